package graphtest

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"example.com/simdb/graph"
)

// A Family makes sparse graphs of about n nodes.
type Family struct {
	Name string
	Make func(r *rand.Rand, n int) *graph.Graph
}

// Families returns kinds of sparse graphs, all with labels. See [Unlabelled].
func Families() []Family {
	linked := func(ends func(r *rand.Rand, n, v int) []int) func(*rand.Rand, int) *graph.Graph {
		return func(r *rand.Rand, n int) *graph.Graph {
			return labelled(r, Linked(n, func(v int) []int { return ends(r, n, v) }))
		}
	}
	return []Family{
		{"random", linked(func(r *rand.Rand, n, _ int) []int { return []int{r.IntN(n), r.IntN(n), r.IntN(n)}[:r.IntN(4)] })},
		{"regular", func(r *rand.Rand, n int) *graph.Graph { return labelled(r, Regular(r, n&^1, 3+r.IntN(3))) }},
		{"tree", tree},
		{"grid", grid},
		{"scale-free", scaleFree},
		{"molecule-like", Random},
		{"control-flow", controlFlow},
	}
}

// Folded returns a graph like that of a protein: a chain whose nodes are also joined to others nearby.
func Folded(r *rand.Rand, n int) *graph.Graph {
	labels := make([]string, n)
	var edges []graph.Edge
	for v := range labels {
		labels[v] = strconv.Itoa(r.IntN(2))
		for u := max(v-5, 0); u < v; u++ {
			if r.IntN((v-u)*(v-u)) < 2 {
				edges = append(edges, graph.Edge{U: u, V: v, Label: "single"})
			}
		}
	}
	return Must(labels, edges)
}

func labelled(r *rand.Rand, g *graph.Graph) *graph.Graph {
	labels, edges := g.Labels(), slices.Collect(g.Edges())
	for v := range labels {
		labels[v] = pick(r, nodeLabels)
	}
	for i := range edges {
		edges[i].Label = pick(r, edgeLabels)
	}
	return Must(labels, edges)
}

// Unlabelled returns g with no labels.
func Unlabelled(g *graph.Graph) *graph.Graph {
	edges := slices.Collect(g.Edges())
	for i := range edges {
		edges[i].Label = ""
	}
	return Must(make([]string, g.NumNodes()), edges)
}

// tree returns a random recursive tree, a deep one or a complete binary one.
func tree(r *rand.Rand, n int) *graph.Graph {
	shape := r.IntN(3)
	return labelled(r, Linked(n, func(v int) []int {
		if v == 0 {
			return nil
		}
		return []int{r.IntN(v), v - 1 - r.IntN(min(v, 10)), (v - 1) / 2}[shape:][:1]
	}))
}

func grid(r *rand.Rand, n int) *graph.Graph {
	width := int(math.Sqrt(float64(n))) / (1 + r.IntN(2))
	n -= n % width
	return labelled(r, Linked(n, func(v int) (ends []int) {
		if v%width > 0 {
			ends = append(ends, v-1)
		}
		if v >= width {
			ends = append(ends, v-width)
		}
		return ends
	}))
}

// scaleFree grows a graph by preferential attachment.
func scaleFree(r *rand.Rand, n int) *graph.Graph {
	stubs, each := []int{0}, 1+r.IntN(3)
	return labelled(r, Linked(n, func(v int) (ends []int) {
		for range each {
			ends = append(ends, stubs[r.IntN(len(stubs))])
		}
		stubs = append(append(stubs, ends...), slices.Repeat([]int{v}, each)...)
		return ends
	}))
}

// controlFlow returns the blocks of a random structured program, without direction.
func controlFlow(r *rand.Rand, n int) *graph.Graph {
	labels, edges := []string{"jump"}, []graph.Edge(nil)
	next := func(from int, edge string) int {
		labels, edges = append(labels, pick(r, []string{"jump", "call"})), append(edges, graph.Edge{U: from, V: len(labels), Label: edge})
		return len(labels) - 1
	}
	var statements func(at, size int) int // returns the last block
	statements = func(at, size int) int {
		for end := len(labels) + size; len(labels) < end; {
			test, inner := at, r.IntN(1+(end-len(labels))/2)>>r.IntN(4)
			labels[test] = "if"
			last := statements(next(test, "true"), inner)
			switch at = next(test, "false"); r.IntN(4) {
			case 0:
				labels[last] = "return"
			case 1: // a loop
				edges = append(edges, graph.Edge{U: next(last, "next"), V: test, Label: "next"})
			case 2: // with an else
				at = next(at, "next")
				fallthrough
			default:
				edges = append(edges, graph.Edge{U: last, V: at, Label: "next"})
			}
		}
		return at
	}
	statements(0, n-1)
	return Must(labels, edges)
}

// Edited returns a shuffled copy of g after the given number of random edits under
// unit costs. A node goes with its edges, which count, and comes with up to two. A
// rewiring, which keeps all degrees, is four edits. New labels are among those of g,
// which must have many more edges than there are edits.
func Edited(r *rand.Rand, g *graph.Graph, edits int) *graph.Graph {
	for edits > 0 {
		labels, edges := g.Labels(), slices.Collect(g.Edges())
		n, made := len(labels), 1
		u, v, e, f := r.IntN(n), r.IntN(n), r.IntN(len(edges)), r.IntN(len(edges))
		switch r.IntN(7) {
		case 0:
			labels[u] = labels[v]
		case 1:
			edges[e].Label = edges[f].Label
		case 2:
			edges = slices.Delete(edges, e, e+1)
		case 3:
			if u != v && !adjacent(g, u, v) {
				edges = append(edges, graph.Edge{U: u, V: v, Label: edges[f].Label})
			}
		case 4:
			labels = append(labels, labels[r.IntN(n)])
			for _, w := range slices.Compact([]int{u, v}[:r.IntN(3)]) {
				edges, made = append(edges, graph.Edge{U: w, V: n, Label: edges[f].Label}), made+1
			}
		case 5:
			labels, edges = withoutNode(labels, edges, u)
			made += g.Degree(u)
		case 6:
			edges, made = slices.Collect(Rewired(r, g, 1).Edges()), 4
		}
		if next := Must(labels, edges); made <= edits && !next.Equal(g) {
			g, edits = next, edits-made
		}
	}
	return Permute(r, g)
}

// withoutNode removes u, and gives its number to the last node.
func withoutNode(labels []string, edges []graph.Edge, u int) ([]string, []graph.Edge) {
	last := len(labels) - 1
	edges = slices.DeleteFunc(edges, func(e graph.Edge) bool { return e.U == u || e.V == u })
	for i, e := range edges {
		if e.V == last {
			edges[i].V = u
		}
	}
	labels[u] = labels[last]
	return labels[:last], edges
}
