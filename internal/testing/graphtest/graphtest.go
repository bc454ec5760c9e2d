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
func Must(labels []string, edges []graph.Edge) *graph.Graph { return must(graph.New(labels, edges)) }

// MustDirected is Must for graph.NewDirected.
func MustDirected(labels []string, edges []graph.Edge) *graph.Graph {
	return must(graph.NewDirected(labels, edges))
}

func must(g *graph.Graph, err error) *graph.Graph {
	if err != nil {
		panic(err)
	}
	return g
}

// Parse builds a graph from labels such as "C C O" and edges such as
// "0-1 1-2:double", or "0>1 1>1:again" for a directed graph. It panics on a mistake.
func Parse(labels, edges string) *graph.Graph {
	number := func(s string) int {
		n, err := strconv.Atoi(s)
		if err != nil {
			panic(err)
		}
		return n
	}
	var list []graph.Edge
	build := Must
	for edge := range strings.FieldsSeq(edges) {
		ends, label, _ := strings.Cut(edge, ":")
		u, v, undirected := strings.Cut(ends, "-")
		if !undirected {
			u, v, _ = strings.Cut(ends, ">")
			build = MustDirected
		}
		list = append(list, graph.Edge{U: number(u), V: number(v), Label: label})
	}
	return build(strings.Fields(labels), list)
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

// RandomDirected returns a graph like those of Random whose edges point either way,
// with some loops, parallel edges and edges back.
func RandomDirected(r *rand.Rand, n int) *graph.Graph {
	g := Random(r, n)
	var edges []graph.Edge
	for e := range g.Edges() {
		for more := true; more; more = r.IntN(5) == 0 {
			if r.IntN(3) == 0 {
				e.U, e.V = e.V, e.U
			}
			edges, e.Label = append(edges, e), pick(r, edgeLabels)
		}
	}
	for v := range n {
		for r.IntN(8) == 0 {
			edges = append(edges, graph.Edge{U: v, V: v, Label: pick(r, edgeLabels)})
		}
	}
	return MustDirected(g.Labels(), edges)
}

// WithRandomVectors returns g with vectors of dim numbers, each a quarter from -1 to 1.
func WithRandomVectors(r *rand.Rand, g *graph.Graph, dim int) *graph.Graph {
	vectors := make([][]float64, g.NumNodes())
	for v := range vectors {
		for range dim {
			vectors[v] = append(vectors[v], float64(r.IntN(9)-4)/4)
		}
	}
	return must(g.WithVectors(vectors))
}

// Permute returns g with its nodes in a random order.
func Permute(r *rand.Rand, g *graph.Graph) *graph.Graph {
	place := r.Perm(g.NumNodes())
	labels, vectors := make([]string, len(place)), make([][]float64, len(place))
	for v, p := range place {
		labels[p], vectors[p] = g.Label(v), g.Vector(v)
	}
	edges := slices.Collect(g.Edges())
	for i, e := range edges {
		edges[i].U, edges[i].V = place[e.U], place[e.V]
	}
	if g.Directed() {
		return must(MustDirected(labels, edges).WithVectors(vectors))
	}
	return must(Must(labels, edges).WithVectors(vectors))
}

func pick(r *rand.Rand, from []string) string { return from[r.IntN(len(from))] }
