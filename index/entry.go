package index

import (
	"encoding/binary"
	"errors"

	"example.com/simdb/graph"
	"example.com/simdb/wl"
)

// Format numbers the WL settings of an entry: the hash, the parts and the
// sketch. Entries of different formats cannot be compared.
const Format = 1

var errEntry = errors.New("malformed index entry")

// NewEntry returns the stored form of a graph's row, for [Builder.Add]:
//
//	number of nodes, number of edges, length of the id    unsigned varints
//	the id
//	the sketch                                            128 bytes
//	the bins of the histogram                             4 bytes each, little-endian
func NewEntry(id string, g *graph.Graph) []byte {
	h := wl.NewHistogram(g)
	s := newSketch(h)
	b := make([]byte, 0, 8+len(id)+len(s)+4*len(h))
	for _, n := range [...]int{g.NumNodes(), g.NumEdges(), len(id)} {
		b = binary.AppendUvarint(b, uint64(n))
	}
	b = append(append(b, id...), s[:]...)
	for _, bin := range h {
		b = binary.LittleEndian.AppendUint32(b, uint32(bin))
	}
	return b
}

// An entry is the stored form taken apart, without a copy.
type entry struct {
	nodes, edges     int
	id, sketch, bins []byte
}

func parseEntry(b []byte) (entry, error) {
	var counts [3]int
	for i := range counts {
		n, size := binary.Uvarint(b)
		if size <= 0 || n >= 1<<31 {
			return entry{}, errEntry
		}
		counts[i], b = int(n), b[size:]
	}
	idLength := counts[2]
	if binBytes := len(b) - idLength - sketchSize; binBytes < 0 || binBytes%4 != 0 {
		return entry{}, errEntry
	}
	return entry{counts[0], counts[1], b[:idLength], b[idLength:][:sketchSize], b[idLength+sketchSize:]}, nil
}
