package segment

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"example.com/simdb/internal/base/wire"
)

// A Numbers column is read in place. It is stored as its least value, a width in
// bytes, each value less the least in that width, and 8 zeros, so that any value
// can be loaded as a little-endian word.
type Numbers struct {
	least, mask uint64
	width       int
	data        []byte
}

// At returns the i-th value.
func (c *Numbers) At(i int) uint64 {
	return c.least + binary.LittleEndian.Uint64(c.data[i*c.width:])&c.mask
}

func appendNumbers(b []byte, values []uint64) []byte {
	least := slices.Min(values)
	width := (bits.Len64(slices.Max(values)-least) + 7) / 8
	b = append(binary.AppendUvarint(b, least), byte(width))
	for _, x := range values {
		b = binary.LittleEndian.AppendUint64(b, x-least)[:len(b)+width]
	}
	return binary.LittleEndian.AppendUint64(b, 0)
}

func readNumbers(r *wire.Reader, n int) Numbers {
	least, width := r.Uvarint(), r.Below(9)
	return Numbers{least, 1<<(8*width) - 1, width, r.Bytes(n*width + 8)}
}

// A texts column is stored as Numbers, of where each text starts and where the
// last ends, and then the texts.
type texts[T string | []byte] struct {
	starts Numbers
	data   T
}

func (c *texts[T]) at(i int) T { return c.data[c.starts.At(i):c.starts.At(i+1)] }

func appendTexts[T string | []byte](b []byte, rows []Row, text func(*Row) T) []byte {
	starts := make([]uint64, 1, BlockRows+1)
	for i := range rows {
		starts = append(starts, starts[i]+uint64(len(text(&rows[i]))))
	}
	b = slices.Grow(appendNumbers(b, starts), int(starts[len(rows)]))
	for i := range rows {
		b = append(b, text(&rows[i])...)
	}
	return b
}

// readTexts keeps none of r's bytes, if keep copies them.
func readTexts[T string | []byte](r *wire.Reader, n int, keep func([]byte) T) (c texts[T]) {
	c.starts = readNumbers(r, n+1)
	c.starts.data = bytes.Clone(c.starts.data)
	var end uint64
	for i := 0; i <= n && !r.Failed(); i++ {
		start := c.starts.At(i)
		r.Require(start >= end && start <= uint64(r.Len()))
		end = start
	}
	c.data = keep(r.Bytes(int(end)))
	return c
}
