package graph

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A link is an edge whose label has been interned.
type link struct{ u, v, label int32 }

// intern returns a graph of the labelled nodes whose arcs are yet to be set, and
// appends the edges to links, with or without the self-loops.
func intern(labels []string, edges []Edge, loops bool, links []link) (*Graph, []link, error) {
	n := len(labels)
	if n >= math.MaxInt32 || len(edges) >= math.MaxInt32/2 {
		return nil, nil, fmt.Errorf("a graph of %d nodes and %d edges is too large", n, len(edges))
	}
	var table labelTable
	g := withNodes(n)
	for v, label := range labels {
		g.nodes[v] = table.intern(label)
	}
	for i, e := range edges {
		if e.U < 0 || e.U >= n || e.V < 0 || e.V >= n {
			return nil, nil, fmt.Errorf("edge %d joins nodes %d and %d, but the graph has %d nodes, numbered from 0", i, e.U, e.V, n)
		}
		if loops || e.U != e.V {
			links = append(links, link{int32(e.U), int32(e.V), table.intern(e.Label)})
		}
	}
	var rank []int32
	g.names, rank = table.sorted()
	for v, label := range g.nodes {
		g.nodes[v] = rank[label]
	}
	for i := range links {
		links[i].label = rank[links[i].label]
	}
	return g, links, nil
}

// withNodes returns a graph of n nodes whose labels and arcs are yet to be set.
func withNodes(n int) *Graph {
	words := make([]int32, 2*n+1)
	return &Graph{nodes: words[:n:n], start: words[n:]}
}

// connect lays out the arcs of links by a counting sort, which keeps the arcs
// of each node in the order of links.
func (g *Graph) connect(links []link) {
	for _, l := range links {
		g.start[l.u]++
		g.start[l.v]++
	}
	for v := 1; v < len(g.start); v++ {
		g.start[v] += g.start[v-1]
	}
	g.arcs = make([]arc, 2*len(links))
	for _, l := range slices.Backward(links) {
		g.start[l.u]--
		g.arcs[g.start[l.u]] = arc{l.v, l.label}
		g.start[l.v]--
		g.arcs[g.start[l.v]] = arc{l.u, l.label}
	}
}

// simplify sorts the arcs of each node, and of parallel ones keeps the least.
func (g *Graph) simplify() {
	kept := g.arcs[:0]
	for v := range g.nodes {
		arcs := g.arcsOf(v)
		g.start[v] = int32(len(kept))
		if !rising(arcs) {
			slices.SortFunc(arcs, func(a, b arc) int {
				if a.to != b.to {
					return int(a.to - b.to)
				}
				return int(a.label - b.label)
			})
		}
		last := int32(-1)
		for _, a := range arcs {
			if a.to != last {
				kept, last = append(kept, a), a.to
			}
		}
	}
	g.start[len(g.nodes)] = int32(len(kept))
	g.arcs = kept
}

func rising(arcs []arc) bool {
	for i := 1; i < len(arcs); i++ {
		if arcs[i-1].to >= arcs[i].to {
			return false
		}
	}
	return true
}

// A labelTable numbers labels in order of appearance. Most graphs have a
// handful, for which a linear search beats a map.
type labelTable struct {
	names []string
	index map[string]int32 // the names after the first fewLabels
}

const fewLabels = 12

func (t *labelTable) intern(name string) int32 {
	for i, known := range t.names[:min(len(t.names), fewLabels)] {
		if len(known) == len(name) && (name == "" || known[0] == name[0] && (len(name) == 1 || known == name)) {
			return int32(i)
		}
	}
	id := int32(len(t.names))
	switch {
	case id == 0:
		t.names = make([]string, 0, 8)
	case id >= fewLabels:
		if known, ok := t.index[name]; ok {
			return known
		}
		if t.index == nil {
			t.index = make(map[string]int32)
		}
		t.index[name] = id
	}
	t.names = append(t.names, name)
	return id
}

// sorted returns the names in order, and for each number its place there.
func (t *labelTable) sorted() (names []string, rank []int32) {
	order := make([]int32, 0, fewLabels)
	for id := range t.names {
		order = append(order, int32(id))
	}
	slices.SortFunc(order, func(a, b int32) int {
		x, y := t.names[a], t.names[b]
		if x != "" && y != "" && x[0] != y[0] {
			return int(x[0]) - int(y[0])
		}
		return strings.Compare(x, y)
	})
	names, rank = slices.Clone(t.names), make([]int32, len(order))
	for place, id := range order {
		names[place], rank[id] = t.names[id], int32(place)
	}
	return names, rank
}
