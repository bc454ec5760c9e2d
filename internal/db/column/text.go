package column

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// Matching appends to found, in order, those of some codes whose values contain
// part and pass a test. Part is sought in all the values at once, as they lie end
// to end, so that the test runs only on those that have it.
func (c *Chunk) Matching(found []Range, among Range, part []byte, test func(value []byte) bool) []Range {
	add := func(code int) {
		if n := len(found); n > 0 && found[n-1].To == code {
			found[n-1].To++
		} else {
			found = append(found, Range{code, code + 1})
		}
	}
	code := among.From
	for value := []byte(nil); code < min(among.To, c.firstText()); code++ {
		if value = c.decimal(code).appendTo(value[:0]); bytes.Contains(value, part) && test(value) {
			add(code)
		}
	}
	for from := c.end(code - 1); code < among.To; code++ {
		at := bytes.Index(c.text[from:], part)
		if at < 0 {
			break
		}
		if end := from + at + len(part); c.end(code) < end {
			if code = gallop(Range{code, among.To}, func(code int) bool { return c.end(code) >= end }); code == among.To {
				break
			}
		}
		start, end := c.end(code-1), c.end(code)
		if value := c.text[min(start, end):end]; (start <= from+at || bytes.Contains(value, part)) && test(value) {
			add(code)
		}
		from = end
	}
	return found
}

// gallop is search for a code that is likely to be near the start.
func gallop(r Range, reached func(code int) bool) int {
	step := 2
	for ; r.From+step < r.To && !reached(r.From+step-1); step *= 4 {
		r.From += step
	}
	return search(Range{r.From, min(r.From+step, r.To)}, reached)
}

// Lowered returns c with its ASCII letters in lower case, and whether those are all
// its characters that Unicode folds to ASCII. The values are written to scratch and
// keep their codes, so only [Chunk.Matching] can find them.
func (c *Chunk) Lowered(scratch *[]byte) (lowered Chunk, ok bool) {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	const kelvin, longS = "\u212a", "\u017f"
	text := append(append(slices.Grow((*scratch)[:0], len(c.text)+8), c.text...), make([]byte, 8)...)
	var seen uint64
	for rest := text; len(rest) >= 8; rest = rest[8:] {
		x := binary.LittleEndian.Uint64(rest)
		upper := ((x&^tops + (128-'A')*ones) ^ (x&^tops + (127-'Z')*ones)) & tops &^ x // as in selectNarrow
		binary.LittleEndian.PutUint64(rest, x|upper>>2)
		seen |= x
	}
	lowered, *scratch = *c, text
	lowered.text = text[:len(c.text)]
	return lowered, seen&tops == 0 || !bytes.Contains(text, []byte(kelvin)) && !bytes.Contains(text, []byte(longS))
}
