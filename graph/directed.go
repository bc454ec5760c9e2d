package graph

import (
	"cmp"
	"slices"
)

// NewDirected returns the directed graph that has one node for each label, and
// all the given edges, each from U to V. Self-loops and parallel edges count,
// and the order of edges never matters.
func NewDirected(labels []string, edges []Edge) (*Graph, error) {
	g, links, err := intern(labels, edges, true, nil)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(links, compareLinks)
	g.direct(links)
	return g, nil
}

// Directed reports whether g is directed, as the graphs of [NewDirected] are.
func (g *Graph) Directed() bool { return g.extra != nil && g.extra.directed }

// direct gives g the directed edges links, which are in order. It uses them up.
func (g *Graph) direct(links []link) {
	x := &extra{directed: true, start: make([]int32, len(g.nodes)+1), arcs: make([]arc, len(links))}
	for i, l := range links {
		x.start[l.u+1]++
		x.arcs[i] = arc{l.v, l.label}
	}
	for v := range g.nodes {
		x.start[v+1] += x.start[v]
	}
	g.extra = x
	g.connect(slices.DeleteFunc(links, func(l link) bool { return l.u == l.v }))
	g.simplify()
}

func compareLinks(a, b link) int {
	return cmp.Or(cmp.Compare(a.u, b.u), cmp.Compare(a.v, b.v), cmp.Compare(a.label, b.label))
}

// leaving returns arcs among which are the edges that start at each node.
func (g *Graph) leaving() (start []int32, arcs []arc) {
	if g.Directed() {
		return g.extra.start, g.extra.arcs
	}
	return g.start, g.arcs
}
