package index

import (
	"encoding/binary"
	"errors"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/wire"
	"example.com/simdb/internal/graph/colour"
	"example.com/simdb/internal/index/sketch"
	"example.com/simdb/wl"
)

// Format numbers the WL settings of an entry: the hash, the parts and the
// sketch. Entries of different formats cannot be compared.
const Format = sketch.Format

var errEntry = errors.New("malformed index entry")

// NewEntry returns the stored form of a graph's row, for [Builder.Add]:
//
//	nodes, edges, length of the id, length of the graph    unsigned varints
//	the id
//	the graph                                              see graph.Graph.MarshalBinary
//	the sketch                                             128 bytes
//	the bins of the histogram                              4 bytes each, little-endian
func NewEntry(id string, g *graph.Graph) []byte {
	h := wl.NewHistogram(g)
	var c colour.Colouring
	c.Set(g)
	s := sketch.Of(&c)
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

// parseEntry returns the id and the graph of an entry. The rest follows from them.
func parseEntry(entry []byte) (id string, g *graph.Graph, err error) {
	r := wire.NewReader(entry)
	_, _, idLength, graphLength := r.Uvarint(), r.Uvarint(), r.Count(), r.Count()
	id, encoded := string(r.Bytes(idLength)), r.Bytes(graphLength)
	r.Bytes(sketch.Size)
	if g, err = graph.Decode(encoded); err != nil || r.Failed() || r.Len()%4 != 0 {
		return "", nil, errEntry
	}
	return id, g, nil
}
