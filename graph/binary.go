package graph

import (
	"encoding/binary"
	"errors"
	"math"

	"example.com/simdb/internal/base/wire"
)

var errEncoding = errors.New("not the binary form of a graph")

// MarshalBinary returns the compact form in which graphs are stored. It never
// fails, and equal graphs have equal bytes. Every number in it is an unsigned varint:
//
//	number of distinct labels, then the length of each, then their bytes
//	number of nodes, number of edges
//	for each node: its label, as an index of the labels
//	for each node u: the number of its neighbours above u, then for each of
//	    them, rising: its gap from the one before (or u), and the edge's label
func (g *Graph) MarshalBinary() ([]byte, error) {
	b := make([]byte, 0, 64+2*len(g.nodes)+len(g.arcs))
	put := func(x int) { b = binary.AppendUvarint(b, uint64(x)) }
	put(len(g.names))
	for _, name := range g.names {
		put(len(name))
	}
	for _, name := range g.names {
		b = append(b, name...)
	}
	put(g.NumNodes())
	put(g.NumEdges())
	for _, label := range g.nodes {
		put(int(label))
	}
	for u := range g.nodes {
		arcs := g.arcsOf(u)
		for len(arcs) > 0 && int(arcs[0].to) < u {
			arcs = arcs[1:]
		}
		put(len(arcs))
		last := u
		for _, a := range arcs {
			put(int(a.to) - last)
			put(int(a.label))
			last = int(a.to)
		}
	}
	return b, nil
}

// Decode returns the graph that [Graph.MarshalBinary] wrote. It keeps no
// reference to data, and allocates no more than a small multiple of its length.
func Decode(data []byte) (*Graph, error) {
	r := wire.NewReader(data)
	names := readNames(&r)
	n, m := r.Count(), r.Count()
	if max(len(names), n, m) >= math.MaxInt32/2 {
		return nil, errEncoding
	}
	g := withNodes(n)
	g.names = names
	for v := range g.nodes {
		g.nodes[v] = int32(r.Below(len(names)))
	}
	links := make([]link, 0, 64)
	for u := 0; u < n && !r.Failed(); u++ {
		v := u
		for range r.Below(n - u) {
			gap := r.Below(n - v)
			if gap == 0 {
				return nil, errEncoding
			}
			v += gap
			links = append(links, link{int32(u), int32(v), int32(r.Below(len(names)))})
		}
	}
	if !r.Done() || len(links) != m {
		return nil, errEncoding
	}
	g.connect(links)
	return g, nil
}

// UnmarshalBinary sets a Graph that is not yet in use to the result of [Decode],
// so that encoders such as gob can carry one.
func (g *Graph) UnmarshalBinary(data []byte) error {
	decoded, err := Decode(data)
	if err == nil {
		*g = *decoded
	}
	return err
}

// readNames reads the label table into a single string.
func readNames(r *wire.Reader) []string {
	names := make([]string, r.Count())
	lengths, total := *r, 0
	for range names {
		total += r.Count()
		r.Require(total <= r.Len())
	}
	text := string(r.Bytes(total))
	if r.Failed() {
		return nil
	}
	for i := range names {
		length := lengths.Count()
		names[i], text = text[:length], text[length:]
	}
	return names
}
