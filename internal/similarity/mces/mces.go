// Package mces finds a maximum common edge subgraph: the most edges that a
// one-to-one mapping of nodes keeps, with their labels and those of their ends.
//
// That is an edit distance, in which only a lost edge costs and no label may change,
// so package ged solves it. A subgraph that must be connected or have whole rings
// takes that answer as its bound, and a search closes the gap. Of the similarity
// layer it imports only cost and ged.
package mces

import (
	"context"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/cost"
)

// Constraints has the fields of the public similarity.CommonOptions, which describes them.
type Constraints struct{ Connected, WholeRings bool }

// A Result is a common subgraph, and a limit on the edges of any other.
type Result struct {
	Mapping []int // to the second graph from the ends of Edges, and to -1 from other nodes
	Edges   []int // in order, by their places among those of the first graph
	Upper   int
}

// Find returns the best that it knows when that is proven or ctx ends. If both
// graphs have edges, both or neither must be directed.
func Find(ctx context.Context, a, b *graph.Graph, c Constraints) Result {
	p := newProblem(ctx, a, b, c)
	if c == (Constraints{}) {
		p.best.Upper, _ = p.relax(nil, 0)
	} else {
		newSearch(p).run()
	}
	return p.best
}

// A problem is two graphs whose labels are numbered alike, and the best answer so far.
// The label of an edge is its class: all that another edge must share to stand for it.
type problem struct {
	Constraints
	ctx     context.Context
	a, b    *flat.Graph
	labels  int
	classes []class
	best    Result

	classify cost.Classifier
	cyclic   struct { // scratch of onCycles
		flat.Graph
		nodes, edges []uint8
	}
}

type class struct {
	from, to   int32 // the labels of the ends: the lesser first, unless direction counts
	label      string
	loop, ring bool // ring is set only under WholeRings
}

func newProblem(ctx context.Context, a, b *graph.Graph, c Constraints) *problem {
	p := &problem{Constraints: c, ctx: ctx, a: flat.Of(a), b: flat.Of(b), classify: cost.NewRingClassifier()}
	p.best = Result{Mapping: slices.Repeat([]int{-1}, a.NumNodes()), Upper: min(a.NumEdges(), b.NumEdges())}
	labels, classes := map[string]int32{}, map[class]int32{}
	for _, g := range []*flat.Graph{p.a, p.b} {
		for v, label := range g.Nodes {
			g.Nodes[v] = number(labels, g.NodeLabels[label])
		}
		var inRing []uint8
		if c.WholeRings {
			inRing = p.onCycles(g, edgesWhere(g, func(int) bool { return true }))
		}
		for i, e := range g.Edges {
			k := class{g.Nodes[e.U], g.Nodes[e.V], g.EdgeLabels[e.Label], e.U == e.V, c.WholeRings && inRing[i] != 0}
			if !g.Directed && k.from > k.to {
				k.from, k.to = k.to, k.from
			}
			if g.Edges[i].Label = number(classes, k); len(classes) > len(p.classes) {
				p.classes = append(p.classes, k)
			}
		}
	}
	p.labels = len(labels)
	return p
}

func number[Key comparable](numbers map[Key]int32, key Key) int32 {
	n, known := numbers[key]
	if !known {
		n = int32(len(numbers))
		numbers[key] = n
	}
	return n
}

// edgesWhere returns the places of the edges that pass a test.
func edgesWhere(g *flat.Graph, test func(i int) bool) []int {
	edges := make([]int, 0, len(g.Edges))
	for i := range g.Edges {
		if test(i) {
			edges = append(edges, i)
		}
	}
	return edges
}

func (p *problem) ring(e flat.Edge) bool { return p.classes[e.Label].ring }

// onCycles tells for each of some edges, by a value other than 0, whether it is on
// a cycle of them. The answer holds until the next call.
func (p *problem) onCycles(g *flat.Graph, edges []int) []uint8 {
	c := &p.cyclic
	c.Nodes, c.Edges = g.Nodes, c.Edges[:0]
	for _, i := range edges {
		c.Edges = append(c.Edges, g.Edges[i])
	}
	c.nodes, c.edges = append(c.nodes[:0], make([]uint8, len(g.Nodes))...), append(c.edges[:0], make([]uint8, len(edges))...)
	p.classify(&c.Graph, c.nodes, c.edges)
	return c.edges
}

// withWholeRings removes from some edges those of rings that they do not close.
func (p *problem) withWholeRings(g *flat.Graph, edges []int) []int {
	if !p.WholeRings {
		return edges
	}
	whole := edges[:0]
	for k, cyclic := range p.onCycles(g, edges) {
		if cyclic != 0 || !p.ring(g.Edges[edges[k]]) {
			whole = append(whole, edges[k])
		}
	}
	return whole
}

// keptBy returns the edges of a that a mapping lays on edges of b of their class, one on each.
func (p *problem) keptBy(image []int) []int {
	free := make(map[flat.Edge]int, len(p.b.Edges))
	for _, f := range p.b.Edges {
		free[f]++
	}
	return edgesWhere(p.a, func(i int) bool {
		e := p.a.Edges[i]
		f := flat.Edge{U: int32(image[e.U]), V: int32(image[e.V]), Label: e.Label}
		if !p.a.Directed && f.U > f.V {
			f.U, f.V = f.V, f.U
		}
		free[f]--
		return free[f] >= 0
	})
}

// offer takes the most edges of a mapping that the constraints allow, if they are
// the best so far. It returns an edge of a ring that the mapping keeps in part, or -1.
func (p *problem) offer(image []int) (broken int) {
	kept := p.keptBy(image)
	edges := p.withWholeRings(p.a, slices.Clone(kept))
	broken = -1
	for k, i := range kept {
		if k == len(edges) || edges[k] != i {
			broken = i
			break
		}
	}
	if p.Connected {
		edges = largestComponent(p.a, edges)
	}
	if len(edges) > len(p.best.Edges) {
		p.best.Edges, p.best.Mapping = edges, slices.Repeat([]int{-1}, len(image))
		for _, i := range edges {
			e := p.a.Edges[i]
			p.best.Mapping[e.U], p.best.Mapping[e.V] = image[e.U], image[e.V]
		}
	}
	return broken
}

// largestComponent reduces some edges to the most that are connected, in any direction.
func largestComponent(g *flat.Graph, edges []int) []int {
	parent, size := make([]int32, len(g.Nodes)), make([]int, len(g.Nodes))
	for v := range parent {
		parent[v] = int32(v)
	}
	root := func(v int32) int32 {
		for ; parent[v] != v; v = parent[v] {
			parent[v] = parent[parent[v]]
		}
		return v
	}
	for _, i := range edges {
		parent[root(g.Edges[i].U)] = root(g.Edges[i].V)
	}
	var largest int32
	for _, i := range edges {
		r := root(g.Edges[i].U)
		if size[r]++; size[r] > size[largest] {
			largest = r
		}
	}
	return slices.DeleteFunc(edges, func(i int) bool { return root(g.Edges[i].U) != largest })
}
