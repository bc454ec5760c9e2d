package network

import (
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/internal/graph/source"
)

// Parts are those of a graph whose labels and vectors are settled.
type Parts struct {
	IDs, Labels []string // the ids may be nil
	Vectors     [][]float64
	Edges       []source.Edge
}

// Assemble returns the record of p, and notes what its graph leaves out.
func (p Parts) Assemble(id string, o format.Options) (r format.Result) {
	if r.Err = format.CheckSize(len(p.Labels), len(p.Edges)); r.Err != nil {
		return r
	}
	if o.Directed {
		r = p.directed()
	} else {
		r = p.undirected(o.SelfLoops)
	}
	if r.ID = id; r.Err == nil && p.Vectors != nil {
		r.Graph, r.Err = r.Graph.WithVectors(p.Vectors)
	}
	return r
}

// directed makes two edges of each undirected one that is no loop.
func (p Parts) directed() (r format.Result) {
	edges := make([]graph.Edge, 0, len(p.Edges))
	for _, e := range p.Edges {
		edges = append(edges, graph.Edge{U: e.U, V: e.V, Label: e.Label})
	}
	for _, e := range p.Edges {
		if !e.Directed && e.U != e.V {
			edges = append(edges, graph.Edge{U: e.V, V: e.U, Label: e.Label})
		}
	}
	if len(edges) > len(p.Edges) {
		r.Notes.Warnings = []string{"there are undirected edges, and under --directed each counts as two, one each way"}
	}
	if r.Err = format.CheckSize(0, len(edges)); r.Err == nil {
		r.Graph, r.Err = graph.NewDirected(p.Labels, edges)
		r.Source = source.Network{IDs: p.IDs}.Encode()
	}
	return r
}

// undirected keeps in the source what a simple graph cannot hold. With
// countLoops, the loops of a node become part of its label.
func (p Parts) undirected(countLoops bool) (r format.Result) {
	plain := make([]graph.Edge, len(p.Edges))
	for i, e := range p.Edges {
		plain[i] = graph.Edge{U: e.U, V: e.V, Label: e.Label}
		if e.U == e.V {
			r.Notes.SelfLoops++
		}
		if e.Directed {
			r.Notes.Directed++
		}
	}
	n, labels := source.Network{IDs: p.IDs}, p.Labels
	if countLoops {
		labels = source.FoldLoops(labels, p.Edges)
		n.Folded = !slices.Equal(labels, p.Labels)
	}
	if r.Graph, r.Err = graph.New(labels, plain); r.Err != nil {
		return r
	}
	r.Notes.Parallel = len(p.Edges) - r.Notes.SelfLoops - r.Graph.NumEdges()
	if r.Notes.Directed+r.Notes.Parallel+r.Notes.SelfLoops > 0 {
		n.Edges = p.Edges
	}
	if countLoops {
		r.Notes.SelfLoops = 0
	}
	r.Source = n.Encode()
	return r
}
