package sketch

import "example.com/simdb/internal/base/vec"

// Packed is the stored form of a list. Similar sketches take half the space, by
// frame-of-reference coding: the low corner of their box, and then for each its
// difference from that in four bits a counter (see [vec.AddNibbles]). Others stay as they are.
type Packed struct {
	Nibbles bool
	Bytes   []byte
}

// Pack returns the stored form of l, whose box is given. It may share l.
func (l List) Pack(box *Box) Packed {
	const half = Size / 2
	for i, low := range box.Low {
		if box.High[i]-low > 15 || l.Len() <= 2 {
			return Packed{Bytes: l}
		}
	}
	b := append(make([]byte, 0, PackedSize(true, l.Len())), box.Low[:]...)
	for i := range l.Len() {
		row, out := l.At(i), (*[half]byte)(b[len(b):len(b)+half])
		for j := range out {
			out[j] = (row[j] - box.Low[j]) | (row[half+j]-box.Low[half+j])<<4
		}
		b = b[:len(b)+half]
	}
	return Packed{true, b}
}

// PackedSize returns the length in bytes of n packed sketches.
func PackedSize(nibbles bool, n int) int {
	if nibbles {
		return Size + n*Size/2
	}
	return n * Size
}

// Unpack returns the sketches from one place up to another, in place or in scratch.
func (p *Packed) Unpack(from, to int, scratch List) List {
	if !p.Nibbles {
		return p.Bytes[from*Size : to*Size]
	}
	scratch = scratch[:(to-from)*Size]
	vec.AddNibbles(scratch, p.Bytes[Size+from*Size/2:], (*Sketch)(p.Bytes))
	return scratch
}

// Distances is [List.Distances] for the sketches from one place up to another.
func (p *Packed) Distances(from, to int, s *Sketch, w *Weights, out []uint32) []uint32 {
	if !p.Nibbles {
		return List(p.Bytes[from*Size:to*Size]).Distances(s, w, out)
	}
	vec.NibbleSAD(out[:to-from], p.Bytes[Size+from*Size/2:], (*Sketch)(p.Bytes), s, w)
	return out[:to-from]
}
