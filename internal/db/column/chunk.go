package column

import (
	"cmp"
	"encoding/binary"
	"sort"
	"strings"

	"example.com/simdb/internal/graph/fields"
)

// A Chunk is one field of one page, read in place. The zero Chunk has no cells.
//
// Its stored form has, with little-endian numbers:
//
//	1 byte     the layout of the codes: the bytes of an entry, 1, 2 or 4
//	1 byte     flags: hasOpaque, longOffsets, hasDecimals
//	2 bytes    each for the number of entries, of values, and of those that are numbers
//	entries    the code of each row from the first, padded to a multiple of 64 rows;
//	           or, in the sparse layout, the row and the code of each cell, by row
//	decimals   with hasDecimals, the values that are numbers, in 4 bytes each
//	offsets    where each other value ends, in 2 bytes or with longOffsets in 4
//	text       those values
//
// Each value stands once: first the numbers, by value and then as text, and then
// the others, as text.
type Chunk struct {
	layout, flags   byte
	values, numbers int
	entries         []byte
	decimals        []byte
	offsets, text   []byte
}

// The layouts.
const (
	narrow = 1 // codes below 128
	wide   = 2
	sparse = 4
)

// The flags.
const (
	hasOpaque = 1 << iota
	longOffsets
	hasDecimals
)

// The codes. Those from FirstValue on stand for the values, in order.
const (
	Absent = iota
	// Opaque stands for a value that must be read from the record: one of more
	// than maxValue bytes, or a number that can be read in two ways.
	Opaque
	FirstValue
)

const maxValue = 64

// A Range is the codes that are at least From and below To.
type Range struct{ From, To int }

// Open returns the chunk in data, which it keeps. Nil is the zero Chunk. Damage
// that Open does not see can give wrong values, but no panic.
func Open(data []byte) (Chunk, error) {
	if data == nil {
		return Chunk{}, nil
	}
	if len(data) < 8 {
		return Chunk{}, ErrMalformed
	}
	c := Chunk{layout: data[0], flags: data[1], values: uint16At(data, 2), numbers: uint16At(data, 3)}
	entries := uint16At(data, 1)
	decimals, packed := 8+entries*int(c.layout), 0
	if c.flags&hasDecimals != 0 {
		packed = c.numbers
	}
	offsets := decimals + 4*packed
	text := offsets + (c.values-packed)*2<<(c.flags&longOffsets/longOffsets)
	dense := (c.layout == wide || c.layout == narrow && c.Codes() <= 128) && entries%64 == 0
	if !dense && c.layout != sparse || max(entries, c.values) > PageRows || c.numbers > c.values || text > len(data) {
		return Chunk{}, ErrMalformed
	}
	c.entries, c.decimals, c.offsets, c.text = data[8:decimals], data[decimals:offsets], data[offsets:text], data[text:]
	return c, nil
}

// Codes returns the number of codes, which is above them all.
func (c *Chunk) Codes() int { return FirstValue + c.values }

// Values returns the codes of all values.
func (c *Chunk) Values() Range { return Range{FirstValue, c.Codes()} }

// Numbers returns the codes of the values that are numbers.
func (c *Chunk) Numbers() Range { return Range{FirstValue, FirstValue + c.numbers} }

// Texts returns the codes of the other values.
func (c *Chunk) Texts() Range { return Range{FirstValue + c.numbers, c.Codes()} }

// Code returns the code of a row.
func (c *Chunk) Code(row int) int {
	code := Absent
	switch {
	case c.layout == sparse:
		if i, found := sort.Find(len(c.entries)/sparse, func(i int) int { return row - uint16At(c.entries, 2*i) }); found {
			code = uint16At(c.entries, 2*i+1)
		}
	case c.layout == wide && 2*row < len(c.entries):
		code = uint16At(c.entries, row)
	case c.layout == narrow && row < len(c.entries):
		code = int(c.entries[row])
	}
	return min(code, c.Codes()-1)
}

// each calls use for the rows that have a cell, rising.
func (c *Chunk) each(use func(row, code int)) {
	for i := range len(c.entries) / max(int(c.layout), 1) {
		row, code := i, 0
		switch c.layout {
		case narrow:
			code = int(c.entries[i])
		case wide:
			code = uint16At(c.entries, i)
		default:
			row, code = uint16At(c.entries, 2*i)%PageRows, uint16At(c.entries, 2*i+1)
		}
		if code != Absent {
			use(row, min(code, c.Codes()-1))
		}
	}
}

// Value returns the value of one of the codes of [Chunk.Values].
func (c *Chunk) Value(code int) string {
	if code < c.firstText() {
		return string(c.decimal(code).appendTo(make([]byte, 0, 16)))
	}
	return string(c.textOf(code))
}

// firstText returns the first code whose value is stored as text.
func (c *Chunk) firstText() int { return FirstValue + len(c.decimals)/4 }

func (c *Chunk) decimal(code int) decimal {
	return decimal(binary.LittleEndian.Uint32(c.decimals[4*(code-FirstValue):]))
}

func (c *Chunk) textOf(code int) []byte {
	to := c.end(code)
	return c.text[min(c.end(code-1), to):to]
}

// end returns where in the text the value of a code ends.
func (c *Chunk) end(code int) int {
	i := code - c.firstText()
	switch {
	case i < 0:
		return 0
	case c.flags&longOffsets != 0:
		return int(min(binary.LittleEndian.Uint32(c.offsets[4*i:]), uint32(len(c.text))))
	}
	return min(uint16At(c.offsets, i), len(c.text))
}

// Number returns the value of one of the codes of [Chunk.Numbers].
func (c *Chunk) Number(code int) float64 {
	if code < c.firstText() {
		return c.decimal(code).number()
	}
	x, _, _ := fields.Readings(c.Value(code))
	return x
}

// FindNumber returns the codes of the numbers that equal x. The lesser ones come
// before it, and the greater ones after, even if it is empty.
func (c *Chunk) FindNumber(x float64) Range {
	all := c.Numbers()
	from := search(all, func(code int) bool { return c.Number(code) >= x })
	to := from
	for to < all.To && c.Number(to) == x {
		to++
	}
	return Range{from, to}
}

// FindAmongTexts is FindNumber for the values that are no numbers.
func (c *Chunk) FindAmongTexts(text string) Range {
	code := search(c.Texts(), func(code int) bool { return string(c.textOf(code)) >= text })
	if code < c.Codes() && string(c.textOf(code)) == text {
		return Range{code, code + 1}
	}
	return Range{code, code}
}

// FindText returns the code of a value, or an empty range.
func (c *Chunk) FindText(text string) Range {
	k, _ := keyOf(text)
	if !k.numeric {
		return c.FindAmongTexts(text)
	}
	for r := c.FindNumber(k.number); r.From < r.To; r.From++ {
		if c.Value(r.From) == text {
			return Range{r.From, r.From + 1}
		}
	}
	return Range{}
}

// search returns the first code of r that has reached a goal, or r.To. It tries
// the ends first, since they decide most pages of a field that rises or falls.
func search(r Range, reached func(code int) bool) int {
	switch {
	case r.From == r.To || reached(r.From):
		return r.From
	case !reached(r.To - 1):
		return r.To
	}
	return r.From + sort.Search(r.To-r.From, func(i int) bool { return reached(r.From + i) })
}

// A key is a value, with what orders it.
type key struct {
	text    string
	number  float64
	numeric bool
}

func keyOf(value string) (k key, opaque bool) {
	if len(value) > maxValue {
		return key{text: value}, true
	}
	if d, ok := parseDecimal(value); ok {
		return key{value, d.number(), true}, false
	}
	grouped, withComma, numeric := fields.Readings(value)
	return key{value, grouped, numeric}, grouped != withComma
}

func (k *key) compare(other *key) int {
	switch {
	case k.numeric && !other.numeric:
		return -1
	case other.numeric && !k.numeric:
		return +1
	case k.number != other.number:
		return cmp.Compare(k.number, other.number)
	}
	return strings.Compare(k.text, other.text)
}
