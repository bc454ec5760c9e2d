// Package graph holds the values that every other package of simdb shares: the
// immutable labelled [Graph], the [Record] that names one, and the labelled
// [Pair]. It imports no other package of simdb.
package graph

import (
	"fmt"
	"iter"
	"slices"
)

// A Graph has a text label on every node and edge; the empty string is a label
// like any other. Nodes are numbered from 0. The graphs of [New] are undirected
// and simple. Those of [NewDirected] may have self-loops and parallel edges.
// Either kind may have a vector on every node: see [Graph.WithVectors].
//
// A Graph never changes, so goroutines may share one. The zero value is the
// graph with no nodes. Methods that take a node panic, as a slice does, if it
// is out of range.
type Graph struct {
	names []string // the distinct labels, sorted; a label is an index here
	nodes []int32  // the label of each node
	start []int32  // the arcs of v are arcs[start[v]:start[v+1]]
	arcs  []arc    // each edge once from either end, sorted by the other end
	extra *extra   // nil if the graph is undirected and has no vectors
}

// An extra is what most graphs do without. The arcs of a directed graph are those
// that New would make of its edges, and serve only to find neighbours.
type extra struct {
	directed bool
	start    []int32
	arcs     []arc     // each directed edge once, from its source, sorted by target and label
	vectors  []float64 // of each node in turn
}

func (g *Graph) extras() extra {
	if g.extra == nil {
		return extra{}
	}
	return *g.extra
}

type arc struct{ to, label int32 }

// An Edge joins the nodes U and V. In a directed graph, it leads from U to V.
type Edge struct {
	U, V  int
	Label string
}

// New returns the graph that has one node for each label, and the given edges.
// It ignores direction and leaves out self-loops. Parallel edges become one,
// with the least of their labels, so the order of edges never matters.
// [Dropped] tells which edges those rules leave out.
func New(labels []string, edges []Edge) (*Graph, error) {
	g, links, err := intern(labels, edges, false, make([]link, 0, 64))
	if err != nil {
		return nil, err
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
func (g *Graph) NumEdges() int {
	if g.Directed() {
		return len(g.extra.arcs)
	}
	return len(g.arcs) / 2
}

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

// Degree returns the number of [Graph.Neighbors] of node v.
func (g *Graph) Degree(v int) int { return int(g.start[v+1] - g.start[v]) }

// Neighbors yields the neighbours of node v in rising order, each with the
// label of the edge that leads to it. In a directed graph they are the other
// nodes that have an edge to or from v, each once, with the least label of those edges.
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
// is such an edge. In a directed graph, that is the least label of the edges from u to v.
func (g *Graph) EdgeLabel(u, v int) (label string, ok bool) {
	start, arcs := g.leaving()
	arcs = arcs[start[u]:start[u+1]]
	i, ok := slices.BinarySearchFunc(arcs, v, func(a arc, v int) int { return int(a.to) - v })
	if !ok {
		return "", false
	}
	return g.names[arcs[i].label], true
}

// Edges yields each edge once, ordered by U, V and label. Unless g is directed, U < V.
func (g *Graph) Edges() iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		start, arcs := g.leaving()
		directed := g.Directed()
		for u := range g.nodes {
			for _, a := range arcs[start[u]:start[u+1]] {
				if (int(a.to) > u || directed) && !yield(Edge{u, int(a.to), g.names[a.label]}) {
					return
				}
			}
		}
	}
}

// Equal reports whether g and h have the same labels, edges, direction and vectors
// under the same numbering of nodes. It is not a test of isomorphism.
func (g *Graph) Equal(h *Graph) bool {
	gStart, gArcs := g.leaving()
	hStart, hArcs := h.leaving()
	return g.Directed() == h.Directed() && slices.Equal(g.extras().vectors, h.extras().vectors) &&
		slices.EqualFunc(g.nodes, h.nodes, func(a, b int32) bool { return g.names[a] == h.names[b] }) &&
		(len(g.nodes) == 0 || slices.Equal(gStart, hStart)) &&
		slices.EqualFunc(gArcs, hArcs, func(a, b arc) bool { return a.to == b.to && g.names[a.label] == h.names[b.label] })
}

// String lists the node labels and then the edges, as in "[C C O] 0-1 1-2:double".
// A directed edge is "0>1", and a vector follows its label, as in "C[0.5 2]".
func (g *Graph) String() string {
	labels, joint := g.Labels(), '-'
	if g.Directed() {
		joint = '>'
	}
	if g.Dim() > 0 {
		for v := range labels {
			labels[v] += fmt.Sprint(g.vector(v))
		}
	}
	text := fmt.Append(nil, labels)
	for e := range g.Edges() {
		text = fmt.Appendf(text, " %d%c%d", e.U, joint, e.V)
		if e.Label != "" {
			text = fmt.Appendf(text, ":%s", e.Label)
		}
	}
	return string(text)
}

func (g *Graph) arcsOf(v int) []arc { return g.arcs[g.start[v]:g.start[v+1]] }
