// Package graph holds the values that every other package of simdb shares: the
// immutable labelled [Graph], the [Record] that names one, and the labelled
// [Pair]. It imports no other package of simdb.
package graph

import (
	"fmt"
	"iter"
	"math"
	"slices"
)

// A Graph is an undirected simple graph with a text label on every node and
// edge; the empty string is a label like any other. Nodes are numbered from 0.
//
// A Graph never changes, so goroutines may share one. The zero value is the
// graph with no nodes. Methods that take a node panic, as a slice does, if it
// is out of range.
type Graph struct {
	names []string // the distinct labels, sorted; a label is an index here
	nodes []int32  // the label of each node
	start []int32  // the arcs of v are arcs[start[v]:start[v+1]]
	arcs  []arc    // each edge once from either end, sorted by the other end
}

type arc struct{ to, label int32 }

// An Edge joins the nodes U and V.
type Edge struct {
	U, V  int
	Label string
}

// New returns the graph that has one node for each label, and the given edges.
// It ignores direction and leaves out self-loops. Parallel edges become one,
// with the least of their labels, so the order of edges never matters.
// [Dropped] tells which edges those rules leave out.
func New(labels []string, edges []Edge) (*Graph, error) {
	n := len(labels)
	if n >= math.MaxInt32 || len(edges) >= math.MaxInt32/2 {
		return nil, fmt.Errorf("a graph of %d nodes and %d edges is too large", n, len(edges))
	}
	var table labelTable
	g := withNodes(n)
	for v, label := range labels {
		g.nodes[v] = table.intern(label)
	}
	links := make([]link, 0, 64)
	for i, e := range edges {
		if e.U < 0 || e.U >= n || e.V < 0 || e.V >= n {
			return nil, fmt.Errorf("edge %d joins nodes %d and %d, but the graph has %d nodes, numbered from 0", i, e.U, e.V, n)
		}
		if e.U != e.V {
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
	g.connect(links)
	if g.simplify(); g.NumEdges() < len(links) {
		return New(labels, slices.Collect(g.Edges())) // without the labels that went with merged edges
	}
	return g, nil
}

// Dropped returns those of edges that [New] leaves out, in their order: the
// self-loops, and all but one of the edges between any two nodes.
func Dropped(edges []Edge) (dropped []Edge) {
	ends := func(e Edge) [2]int { return [2]int{min(e.U, e.V), max(e.U, e.V)} }
	kept := make(map[[2]int]int, len(edges))
	for i, e := range edges {
		if j, ok := kept[ends(e)]; !ok || e.Label < edges[j].Label {
			kept[ends(e)] = i
		}
	}
	for i, e := range edges {
		if e.U == e.V || kept[ends(e)] != i {
			dropped = append(dropped, e)
		}
	}
	return dropped
}

// NumNodes returns the number of nodes.
func (g *Graph) NumNodes() int { return len(g.nodes) }

// NumEdges returns the number of edges.
func (g *Graph) NumEdges() int { return len(g.arcs) / 2 }

// Label returns the label of node v.
func (g *Graph) Label(v int) string { return g.names[g.nodes[v]] }

// Labels returns a copy of the node labels, in order.
func (g *Graph) Labels() []string {
	labels := make([]string, len(g.nodes))
	for v := range labels {
		labels[v] = g.Label(v)
	}
	return labels
}

// Degree returns the number of neighbours of node v.
func (g *Graph) Degree(v int) int { return int(g.start[v+1] - g.start[v]) }

// Neighbors yields the neighbours of node v in rising order, each with the
// label of the edge that leads to it.
func (g *Graph) Neighbors(v int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, a := range g.arcsOf(v) {
			if !yield(int(a.to), g.names[a.label]) {
				return
			}
		}
	}
}

// EdgeLabel returns the label of the edge between u and v, and whether there
// is such an edge.
func (g *Graph) EdgeLabel(u, v int) (label string, ok bool) {
	arcs := g.arcsOf(u)
	i, ok := slices.BinarySearchFunc(arcs, v, func(a arc, v int) int { return int(a.to) - v })
	if !ok {
		return "", false
	}
	return g.names[arcs[i].label], true
}

// Edges yields each edge once, with U < V, ordered by U and then V.
func (g *Graph) Edges() iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for u := range g.nodes {
			for _, a := range g.arcsOf(u) {
				if int(a.to) > u && !yield(Edge{u, int(a.to), g.names[a.label]}) {
					return
				}
			}
		}
	}
}

// Equal reports whether g and h have the same labels and edges under the same
// numbering of nodes. It is not a test of isomorphism.
func (g *Graph) Equal(h *Graph) bool {
	return slices.EqualFunc(g.nodes, h.nodes, func(a, b int32) bool { return g.names[a] == h.names[b] }) &&
		(len(g.nodes) == 0 || slices.Equal(g.start, h.start)) &&
		slices.EqualFunc(g.arcs, h.arcs, func(a, b arc) bool { return a.to == b.to && g.names[a.label] == h.names[b.label] })
}

// String lists the node labels and then the edges, as in "[C C O] 0-1 1-2:double".
func (g *Graph) String() string {
	text := fmt.Append(nil, g.Labels())
	for e := range g.Edges() {
		text = fmt.Appendf(text, " %d-%d", e.U, e.V)
		if e.Label != "" {
			text = fmt.Appendf(text, ":%s", e.Label)
		}
	}
	return string(text)
}

func (g *Graph) arcsOf(v int) []arc { return g.arcs[g.start[v]:g.start[v+1]] }
