package network

import (
	"encoding/binary"
	"math"

	"example.com/simdb/internal/base/vec"
)

// The stored form of an embedding is a byte for each value, and then, in four
// little-endian bytes each, the float32 that scales those values and the graph's
// number of edges. The bytes are signed, and the scale is the graph's own, unless
// the network has a [Quantiser].
const trailerSize = 8

// StoredSize returns the length in bytes of a stored embedding.
func (d Design) StoredSize() int { return d.EmbeddingWidth() + trailerSize }

// Store appends the stored form of an embedding to dst.
func (n Trained) Store(dst []byte, values []float32, edges int) []byte {
	var scale float32
	if n.Quantiser != nil {
		dst, scale = n.Quantiser.append(dst, values), n.Quantiser.Step
	} else {
		scale = max(magnitude(values), 1e-9) / math.MaxInt8
		for _, v := range values {
			dst = append(dst, byte(int32(math.RoundToEven(float64(v/scale)))))
		}
	}
	dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(scale))
	return binary.LittleEndian.AppendUint32(dst, uint32(edges))
}

func magnitude(values []float32) float32 {
	var largest uint32 // the bits of magnitudes are ordered as the magnitudes are
	for _, v := range values {
		largest = max(largest, math.Float32bits(v)&^(1<<31))
	}
	return math.Float32frombits(largest)
}

// Load sets values to those of a stored embedding.
func (n Trained) Load(values []float32, stored []byte) (edges int32) {
	trailer := stored[len(values):]
	if n.Quantiser != nil {
		n.Quantiser.read(values, stored)
	} else {
		vec.Widen(values, stored, math.Float32frombits(binary.LittleEndian.Uint32(trailer)))
	}
	return int32(binary.LittleEndian.Uint32(trailer[4:]))
}

// Alike reports whether two embeddings differ by no more than the order of a
// graph's nodes can explain: that changes the last bits of sums, and so may tip
// the rounding of a stored value by one step.
func (n Trained) Alike(u, v []float32) bool {
	step := max(magnitude(u), magnitude(v)) / math.MaxInt8
	for place := range u {
		i := place
		if q := n.Quantiser; q != nil {
			i, step = int(q.Order[place]), q.step(place)
		}
		if max(u[i]-v[i], v[i]-u[i]) > 1.5*step {
			return false
		}
	}
	return true
}
