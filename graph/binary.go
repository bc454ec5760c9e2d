package graph

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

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
//
// A directed graph has no edges there. It, or a graph with vectors, goes on:
//
//	the length of a vector<<1 | directed
//	if directed, the number of edges, and of each its U less the U before, V and label
//	the numbers of the vectors, as little-endian IEEE 754 doubles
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
	undirected := g
	if g.Directed() {
		undirected = withNodes(len(g.nodes))
	}
	put(undirected.NumEdges())
	for _, label := range g.nodes {
		put(int(label))
	}
	for u := range g.nodes {
		arcs := undirected.arcsOf(u)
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
	if g.extra != nil {
		b = g.appendExtra(b)
	}
	return b, nil
}

func (g *Graph) appendExtra(b []byte) []byte {
	put := func(x int) { b = binary.AppendUvarint(b, uint64(x)) }
	if g.Directed() {
		put(g.Dim()<<1 | 1)
		put(g.NumEdges())
		last := 0
		for u := range g.nodes {
			for _, a := range g.extra.arcs[g.extra.start[u]:g.extra.start[u+1]] {
				put(u - last)
				put(int(a.to))
				put(int(a.label))
				last = u
			}
		}
	} else {
		put(g.Dim() << 1)
	}
	for _, x := range g.extra.vectors {
		b = binary.LittleEndian.AppendUint64(b, math.Float64bits(x))
	}
	return b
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
	if r.Failed() || len(links) != m {
		return nil, errEncoding
	}
	if g.connect(links); r.Len() > 0 {
		return g.readExtra(&r)
	}
	return g, nil
}

// readExtra returns g with the direction and the vectors that are the rest of r.
func (g *Graph) readExtra(r *wire.Reader) (*Graph, error) {
	n, kind := len(g.nodes), r.Below(r.Len()+1)
	if kind&1 != 0 {
		r.Require(len(g.arcs) == 0)
		links, u := make([]link, r.Count()), 0
		for i := range links {
			u += r.Below(n - u)
			links[i] = link{int32(u), int32(r.Below(n)), int32(r.Below(len(g.names)))}
		}
		if r.Failed() || !slices.IsSortedFunc(links, compareLinks) {
			return nil, errEncoding
		}
		g.direct(links)
	}
	if kind == 0 || kind > 1 && n == 0 || int64(r.Len()) != 8*int64(n)*int64(kind>>1) {
		return nil, errEncoding
	}
	var numbers []float64
	for r.Len() > 0 {
		x := math.Float64frombits(binary.LittleEndian.Uint64(r.Bytes(8)))
		if !finite(x) || x == 0 && math.Signbit(x) {
			return nil, errEncoding
		}
		numbers = append(numbers, x)
	}
	return g.withNumbers(numbers), nil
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
