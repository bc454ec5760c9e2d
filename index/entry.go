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
//	nodes, edges, length of the id, length of the graph    unsigned varints
//	the id
//	the graph                                              see graph.Graph.MarshalBinary
//	the sketch                                             128 bytes
//	the bins of the histogram                              4 bytes each, little-endian
//
// The graph is there because the solver rejects most candidates in less time
// than a store takes to find one.
func NewEntry(id string, g *graph.Graph) []byte {
	h := wl.NewHistogram(g)
	s := newSketch(h)
	encoded, _ := g.MarshalBinary() // never fails
	b := make([]byte, 0, 8+len(id)+len(encoded)+len(s)+4*len(h))
	for _, n := range [...]int{g.NumNodes(), g.NumEdges(), len(id), len(encoded)} {
		b = binary.AppendUvarint(b, uint64(n))
	}
	b = append(append(append(b, id...), encoded...), s[:]...)
	for _, bin := range h {
		b = binary.LittleEndian.AppendUint32(b, uint32(bin))
	}
	return b
}

// An entry is the stored form taken apart, without a copy.
type entry struct {
	nodes, edges, idLength int
	text, sketch, bins     []byte // text is the id followed by the graph
}

func parseEntry(b []byte) (entry, error) {
	var counts [4]int
	for i := range counts {
		n, size := binary.Uvarint(b)
		if size <= 0 || n >= 1<<31 {
			return entry{}, errEntry
		}
		counts[i], b = int(n), b[size:]
	}
	text := counts[2] + counts[3]
	if binBytes := len(b) - text - sketchSize; binBytes < 0 || binBytes%4 != 0 {
		return entry{}, errEntry
	}
	return entry{counts[0], counts[1], counts[2], b[:text], b[text:][:sketchSize], b[text+sketchSize:]}, nil
}
