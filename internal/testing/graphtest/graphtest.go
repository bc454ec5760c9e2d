// Package graphtest makes graphs for tests.
package graphtest

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph"
)

var (
	nodeLabels = []string{"C", "C", "C", "N", "O"}
	edgeLabels = []string{"single", "single", "double"}
)

// Rand returns a generator that always gives the same numbers for one seed.
func Rand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// Must returns graph.New(labels, edges), and panics if that fails.
func Must(labels []string, edges []graph.Edge) *graph.Graph {
	g, err := graph.New(labels, edges)
	if err != nil {
		panic(err)
	}
	return g
}

// Parse builds a graph from labels such as "C C O" and edges such as
// "0-1 1-2:double". It panics on a mistake.
func Parse(labels, edges string) *graph.Graph {
	number := func(s string) int {
		n, err := strconv.Atoi(s)
		if err != nil {
			panic(err)
		}
		return n
	}
	var list []graph.Edge
	for edge := range strings.FieldsSeq(edges) {
		ends, label, _ := strings.Cut(edge, ":")
		u, v, _ := strings.Cut(ends, "-")
		list = append(list, graph.Edge{U: number(u), V: number(v), Label: label})
	}
	return Must(strings.Fields(labels), list)
}

// Linked returns an unlabelled graph of n nodes, in which each node is joined to
// those that ends returns for it, modulo n.
func Linked(n int, ends func(v int) []int) *graph.Graph {
	var edges []graph.Edge
	for v := range n {
		for _, w := range ends(v) {
			edges = append(edges, graph.Edge{U: v, V: w % n})
		}
	}
	return Must(make([]string, n), edges)
}

// Random returns a sparse labelled graph of n nodes, a little like a molecule:
// a tree with a few edges missing and a few added.
func Random(r *rand.Rand, n int) *graph.Graph {
	labels := make([]string, n)
	var edges []graph.Edge
	for v := range labels {
		labels[v] = pick(r, nodeLabels)
		if v > 0 && r.IntN(12) > 0 {
			edges = append(edges, graph.Edge{U: v - 1 - r.IntN(min(v, 3)), V: v, Label: pick(r, edgeLabels)})
		}
		if r.IntN(4) == 0 {
			edges = append(edges, graph.Edge{U: r.IntN(n), V: v, Label: pick(r, edgeLabels)})
		}
	}
	return Must(labels, edges)
}

// Permute returns g with its nodes in a random order.
func Permute(r *rand.Rand, g *graph.Graph) *graph.Graph {
	place := r.Perm(g.NumNodes())
	labels := make([]string, len(place))
	for v, p := range place {
		labels[p] = g.Label(v)
	}
	edges := slices.Collect(g.Edges())
	for i, e := range edges {
		edges[i].U, edges[i].V = place[e.U], place[e.V]
	}
	return Must(labels, edges)
}

func pick(r *rand.Rand, from []string) string { return from[r.IntN(len(from))] }
