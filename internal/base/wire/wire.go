// Package wire decodes varints and MessagePack from bytes that may be damaged.
//
// A reader checks every length against its input before anything is allocated.
// Its first failure sticks: from then on it is empty and returns zeros, so a
// caller decodes straight through and asks once, at the end.
package wire

import "encoding/binary"

// AppendText appends a text after its length, as [Reader.Text] reads it.
func AppendText[T string | []byte](b []byte, text T) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

// A Reader reads unsigned varints and runs of bytes. A copy reads on by itself.
type Reader struct {
	data   []byte
	at     int
	failed bool
}

// NewReader returns a reader of data.
func NewReader(data []byte) Reader { return Reader{data: data} }

// Len returns the number of bytes not yet read.
func (r *Reader) Len() int { return len(r.data) - r.at }

// Failed reports whether anything was missing or out of range.
func (r *Reader) Failed() bool { return r.failed }

// Done reports whether all of the input was read, and nothing failed.
func (r *Reader) Done() bool { return !r.failed && r.at == len(r.data) }

// Require fails unless ok.
func (r *Reader) Require(ok bool) {
	if !ok {
		r.at, r.failed = len(r.data), true
	}
}

// Uvarint reads a number of any size.
func (r *Reader) Uvarint() uint64 { return r.UpTo(1<<64 - 1) }

// Small reads a number if it is below 128, and otherwise nothing. It is inlined, for hot loops.
func (r *Reader) Small() (x uint64, ok bool) {
	if uint(r.at) >= uint(len(r.data)) || r.data[r.at] >= 0x80 {
		return 0, false
	}
	r.at++
	return uint64(r.data[r.at-1]), true
}

// UpTo reads a number that is at most limit.
func (r *Reader) UpTo(limit uint64) uint64 {
	x, size := binary.Uvarint(r.data[r.at:])
	if size <= 0 || x > limit {
		r.Require(false)
		return 0
	}
	r.at += size
	return x
}

// Below reads a number that is less than limit, such as an index.
func (r *Reader) Below(limit int) int {
	x, size := binary.Uvarint(r.data[r.at:])
	if size <= 0 || x >= uint64(max(limit, 0)) {
		r.Require(false)
		return 0
	}
	r.at += size
	return int(x)
}

// Count reads the number of some things that follow and take a byte or more each.
func (r *Reader) Count() int { return r.Below(r.Len()) }

// Bytes returns the next n bytes, without a copy.
func (r *Reader) Bytes(n int) []byte {
	if uint(n) > uint(r.Len()) {
		r.Require(false)
		return nil
	}
	r.at += n
	return r.data[r.at-n : r.at : r.at]
}

// Text reads a length and that many bytes.
func (r *Reader) Text() string { return string(r.Bytes(r.Count())) }
