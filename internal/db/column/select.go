package column

import "encoding/binary"

// Select returns the rows whose codes are in any of the ranges, none of which
// may hold [Absent].
func (c *Chunk) Select(ranges ...Range) (rows Rows) {
	const fewRanges = 3 // more are quicker through a table
	if c.layout == sparse || len(ranges) > fewRanges {
		return c.selectByTable(ranges)
	}
	for _, r := range ranges {
		switch {
		case r.From >= r.To:
		case c.layout == narrow:
			selectNarrow(&rows, c.entries, r)
		case c.layout == wide:
			selectWide(&rows, c.entries, r)
		}
	}
	return rows
}

func (c *Chunk) selectByTable(ranges []Range) (rows Rows) {
	var chosen [2 * PageRows]byte // above any code, and a power of two
	for _, r := range ranges {
		for code := r.From; code < r.To; code++ {
			chosen[code] = 1
		}
	}
	if c.layout == sparse {
		c.each(func(row, code int) { rows[row/64] |= uint64(chosen[code]) << (row % 64) })
		return rows
	}
	var verdicts [PageRows]byte
	if c.layout == narrow {
		for row, code := range c.entries {
			verdicts[row%PageRows] = chosen[code]
		}
	} else {
		for row, rest := 0, c.entries; len(rest) >= 8; row, rest = row+4, rest[8:] {
			x, four := binary.LittleEndian.Uint64(rest), verdicts[row:row+4]
			const mask = uint64(len(chosen) - 1)
			four[0], four[1], four[2], four[3] = chosen[x&mask], chosen[x>>16&mask], chosen[x>>32&mask], chosen[x>>48&mask]
		}
	}
	selectNarrow(&rows, verdicts[:], Range{1, 2})
	return rows
}

// Present returns the rows that have a cell.
func (c *Chunk) Present() Rows { return c.Select(Range{Opaque, c.Codes()}) }

// Opaque returns the rows whose code is [Opaque].
func (c *Chunk) Opaque() Rows {
	if c.flags&hasOpaque == 0 {
		return Rows{}
	}
	return c.Select(Range{Opaque, Opaque + 1})
}

// selectNarrow compares eight codes at a time, within a word (SWAR). No code has
// its top bit set, so adding 128-n sets that bit just if the code is at least n,
// and carries nothing into the next. A multiplication then gathers the top bits.
func selectNarrow(rows *Rows, codes []byte, r Range) {
	const ones, gather = 0x0101010101010101, 0x0002040810204081
	from, to := uint64(128-r.From)*ones, uint64(128-r.To)*ones
	for i := range len(codes) / 64 {
		block := (*[64]byte)(codes[64*i:])
		at := func(j int) uint64 {
			x := binary.LittleEndian.Uint64(block[8*j:])
			return ((x + from) ^ (x + to)) & (ones << 7) * gather >> 56 << (8 * j)
		}
		rows[i] |= at(0) | at(1) | at(2) | at(3) | at(4) | at(5) | at(6) | at(7)
	}
}

// selectWide is selectNarrow for four codes of two bytes.
func selectWide(rows *Rows, codes []byte, r Range) {
	const ones, gather = 0x0001000100010001, 0x0000200040008001
	from, to := uint64(1<<15-r.From)*ones, uint64(1<<15-r.To)*ones
	for i := range len(codes) / 64 {
		block := (*[64]byte)(codes[64*i:])
		at := func(j int) uint64 {
			x := binary.LittleEndian.Uint64(block[8*j:])
			return ((x + from) ^ (x + to)) & (ones << 15) * gather >> 60 << (4 * j)
		}
		rows[i/2] |= (at(0) | at(1) | at(2) | at(3) | at(4) | at(5) | at(6) | at(7)) << (i % 2 * 32)
	}
}
