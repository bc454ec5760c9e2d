package column

import (
	"encoding/binary"
	"errors"
	"iter"

	"example.com/simdb/internal/base/bitset"
)

// ErrMalformed is the error for bytes that this package did not write.
var ErrMalformed = errors.New("malformed page of a column")

// Rows is a set of the rows of one page, laid out as a [bitset.Set].
type Rows [PageRows / 64]uint64

// Has reports whether row is in r.
func (r *Rows) Has(row int) bool { return r[row/64]>>(row%64)&1 != 0 }

// Add puts row into r.
func (r *Rows) Add(row int) { r[row/64] |= 1 << (row % 64) }

// Remove takes row out of r.
func (r *Rows) Remove(row int) { r[row/64] &^= 1 << (row % 64) }

// AddRange adds the rows that are at least from and below to.
func (r *Rows) AddRange(from, to int) {
	for from < to {
		n := min(to-from, 64-from%64)
		r[from/64] |= ^uint64(0) >> (64 - n) << (from % 64)
		from += n
	}
}

// Or adds the rows of other.
func (r *Rows) Or(other *Rows) {
	for i := range r {
		r[i] |= other[i]
	}
}

// And keeps only the rows of other.
func (r *Rows) And(other *Rows) {
	for i := range r {
		r[i] &= other[i]
	}
}

// AndNot removes the rows of other.
func (r *Rows) AndNot(other *Rows) {
	for i := range r {
		r[i] &^= other[i]
	}
}

// Empty reports whether r has no rows.
func (r *Rows) Empty() bool { return *r == Rows{} }

// Count returns the number of rows.
func (r *Rows) Count() int { return bitset.Set(r[:]).Count() }

// All yields the rows, rising.
func (r *Rows) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for row := range bitset.Set(r[:]).All() {
			if !yield(int(row)) {
				return
			}
		}
	}
}

// A Header says which rows the chunks of a page speak for. A page that has none
// stored has the zero Header, and all its records must be read.
//
// It is stored as Covered and Dead, two bytes each, Hidden, one byte, and then the
// words of Live unless that has every covered row. Numbers are little-endian.
type Header struct {
	Covered int  // the rows from this one on are not in the chunks yet
	Live    Rows // the covered rows that have a record
	Dead    int  // the number of deleted rows whose cells may still be in the chunks
	Hidden  bool // a row has, or once had, a property with the name of a computed field
}

// Admit notes that a row has a record, with the cells of r.
func (h *Header) Admit(row int, r Row) {
	h.Live.Add(row)
	h.Hidden = h.Hidden || r.hides
}

// Encode returns the stored form of h.
func (h *Header) Encode() []byte {
	data := append(appendUint16(appendUint16(nil, h.Covered), h.Dead), 0)
	if h.Hidden {
		data[4] = 1
	}
	if h.Live.Count() < h.Covered {
		for _, word := range h.Live[:(h.Covered+63)/64] {
			data = binary.LittleEndian.AppendUint64(data, word)
		}
	}
	return data
}

// Decode sets h to what Encode wrote, or to the zero Header if data is nil.
func (h *Header) Decode(data []byte) error {
	if *h = (Header{}); data == nil {
		return nil
	}
	if len(data) < 5 || uint16At(data, 0) > PageRows {
		return ErrMalformed
	}
	h.Covered, h.Dead, h.Hidden = uint16At(data, 0), uint16At(data, 1), data[4] != 0
	h.Live.AddRange(0, h.Covered)
	words := data[5:]
	if len(words) > 0 && len(words) != (h.Covered+63)/64*8 {
		return ErrMalformed
	}
	for i := range len(words) / 8 {
		h.Live[i] &= binary.LittleEndian.Uint64(words[8*i:])
	}
	return nil
}

func appendUint16(data []byte, n int) []byte {
	return binary.LittleEndian.AppendUint16(data, uint16(n))
}

func uint16At(data []byte, i int) int { return int(binary.LittleEndian.Uint16(data[2*i:])) }
