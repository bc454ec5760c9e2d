// Package flat is the form of a graph that a search works on: arrays that are
// filled again for each candidate, from a [graph.Graph] or from the packed text
// in which a segment keeps it.
package flat

import (
	"slices"

	"example.com/simdb/graph"
)

// A Graph has the nodes and edges of a [graph.Graph], in the same order. Its
// labels are numbered in order of appearance. The zero value has no nodes.
type Graph struct {
	Nodes                  []int32 // the label of each, in NodeLabels
	Edges                  []Edge  // with U < V, ordered by U and then V
	NodeLabels, EdgeLabels []string

	// Directed makes Edges arcs from U to V, ordered by U, V and the text of the
	// label. An arc may then have U == V, and several may join one pair of nodes.
	Directed bool

	Dim     int       // the length of each node's vector, or 0
	Vectors []float64 // Dim numbers for each node

	numbers map[string]int32 // scratch of Set
	bits    []byte           // scratch of Unpack
}

// An Edge has its label in EdgeLabels.
type Edge struct{ U, V, Label int32 }

// Of returns the flat form of g.
func Of(g *graph.Graph) *Graph {
	f := new(Graph)
	f.Set(g)
	return f
}

// Set makes f the graph g, and reuses its memory.
func (f *Graph) Set(g *graph.Graph) {
	f.Nodes, f.Edges = slices.Grow(f.Nodes[:0], g.NumNodes()), slices.Grow(f.Edges[:0], g.NumEdges())
	f.NodeLabels, f.EdgeLabels = f.NodeLabels[:0], f.EdgeLabels[:0]
	clear(f.numbers)
	for v := range g.NumNodes() {
		f.Nodes = append(f.Nodes, f.number(&f.NodeLabels, g.Label(v)))
	}
	clear(f.numbers)
	for e := range g.Edges() {
		f.Edges = append(f.Edges, Edge{int32(e.U), int32(e.V), f.number(&f.EdgeLabels, e.Label)})
	}
	f.Directed, f.Dim, f.Vectors = g.Directed(), g.Dim(), f.Vectors[:0]
	for v := 0; f.Dim > 0 && v < len(f.Nodes); v++ {
		f.Vectors = append(f.Vectors, g.Vector(v)...)
	}
}

// number returns the place of a label, which it adds if need be. The first few
// are found by search, and any others through the map.
func (f *Graph) number(labels *[]string, label string) int32 {
	const few = 12
	if i := slices.Index((*labels)[:min(len(*labels), few)], label); i >= 0 {
		return int32(i)
	}
	n, known := f.numbers[label]
	if known {
		return n
	}
	if n = int32(len(*labels)); n >= few {
		if f.numbers == nil {
			f.numbers = make(map[string]int32)
		}
		f.numbers[label] = n
	}
	*labels = append(*labels, label)
	return n
}

// Graph returns f as a [graph.Graph]. It fails only if f has been made unsound.
func (f *Graph) Graph() (*graph.Graph, error) {
	labels, edges := make([]string, len(f.Nodes)), make([]graph.Edge, len(f.Edges))
	for v, label := range f.Nodes {
		labels[v] = f.NodeLabels[label]
	}
	for i, e := range f.Edges {
		edges[i] = graph.Edge{U: int(e.U), V: int(e.V), Label: f.EdgeLabels[e.Label]}
	}
	build := graph.New
	if f.Directed {
		build = graph.NewDirected
	}
	g, err := build(labels, edges)
	if err != nil || f.Dim == 0 {
		return g, err
	}
	return g.WithVectors(slices.Collect(slices.Chunk(f.Vectors, f.Dim)))
}
