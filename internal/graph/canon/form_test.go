package canon

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

func formOf(t testing.TB, g *graph.Graph, steps int64) Form {
	t.Helper()
	f, err := NewForm(t.Context(), g, steps)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// checkIsomorphic fails unless the forms of a and b give a true isomorphism.
func checkIsomorphic(t *testing.T, a, b *graph.Graph, steps int64) Form {
	t.Helper()
	form := formOf(t, a, steps)
	mapping, ok := form.MappingTo(formOf(t, b, steps))
	if !ok {
		t.Fatal("a shuffled copy has another form")
	}
	labels, edges := make([]string, len(mapping)), []graph.Edge(nil)
	for v, image := range mapping {
		labels[image] = a.Label(v)
	}
	for e := range a.Edges() {
		edges = append(edges, graph.Edge{U: mapping[e.U], V: mapping[e.V], Label: e.Label})
	}
	if !graphtest.Must(labels, edges).Equal(b) {
		t.Fatal("the mapping is no isomorphism")
	}
	return form
}

func TestLookalikesAreToldApart(t *testing.T) {
	r := graphtest.Rand(1)
	for _, nodes := range []int{100, 300} {
		for name, pair := range graphtest.Lookalikes(nodes) {
			t.Run(fmt.Sprint(name, " ", nodes), func(t *testing.T) {
				const steps = 50_000_000 // a search that lost its pruning would not end
				a := checkIsomorphic(t, pair[0], graphtest.Permute(r, pair[0]), steps)
				b := checkIsomorphic(t, pair[1], graphtest.Permute(r, pair[1]), steps)
				if _, ok := a.MappingTo(b); ok {
					t.Error("the two have one form")
				}
			})
		}
	}
}

func TestFormsKeepLabels(t *testing.T) {
	graphs := []*graph.Graph{
		{}, graphtest.Parse("a", ""), graphtest.Parse("b", ""), graphtest.Parse("a a", ""), graphtest.Parse("ab c", ""), graphtest.Parse("a bc", ""),
		graphtest.Parse("a a", "0-1"), graphtest.Parse("a a", "0-1:a"), graphtest.Parse("a a b", "0-1"), graphtest.Parse("a b b", "1-2"),
		graphtest.Parse("a a b", "0-1:x 1-2:y"), graphtest.Parse("a a b", "0-1:y 1-2:x"), graphtest.Parse("a a b", "0-1:x 1-2:z"),
		graphtest.Parse("a a a a a a", "0-1"), graphtest.Parse("a a a a a a", "0-2 0-3 0-4 0-5 1-2 1-3 1-4 1-5 2-3 2-4 2-5 3-4 3-5 4-5"), // complements
	}
	r, seen := graphtest.Rand(2), make(map[string]*graph.Graph)
	for n := range 100 {
		graphs = append(graphs, graphtest.Random(r, 4+n))
	}
	for _, g := range graphs {
		key := checkIsomorphic(t, g, graphtest.Permute(r, g), Unlimited).Key
		if seen[key] != nil {
			t.Errorf("%v and %v have one form", g, seen[key])
		}
		seen[key] = g
	}
}

// largeGraphs returns graphs of about n nodes, or of about n edges if they are dense.
func largeGraphs(n int) map[string]*graph.Graph {
	r := graphtest.Rand(3)
	side := 1
	for side*side < n {
		side++
	}
	return map[string]*graph.Graph{
		"no edges":    graphtest.Linked(n, func(int) []int { return nil }),
		"star":        graphtest.Linked(n, func(int) []int { return []int{0} }),
		"path":        graphtest.Linked(n, func(v int) []int { return []int{max(v-1, 0)} }),
		"ring":        graphtest.Linked(n, func(v int) []int { return []int{v + 1} }),
		"binary tree": graphtest.Linked(n, func(v int) []int { return []int{max(v-1, 0) / 2} }),
		"random tree": graphtest.Linked(n, func(v int) []int { return []int{r.IntN(v + 1)} }),
		"ring with twins": graphtest.Linked(n/4*4, func(v int) []int {
			return []int{v/4*4 + 4}
		}),
		"torus":     graphtest.Linked(side*side, func(v int) []int { return []int{v/side*side + (v+1)%side, v + side} }),
		"clique":    graphtest.Linked(side, func(v int) []int { return r.Perm(v) }),
		"bipartite": graphtest.Linked(n/2, func(v int) []int { return []int{0, 1, 2} }),
		"network":   graphtest.Linked(n, func(v int) []int { return []int{r.IntN(v + 1), r.IntN(r.IntN(v+1) + 1)} }),
		"polymer":   graphtest.Random(r, n),
	}
}

func TestLargeGraphsTakeNearlyLinearWork(t *testing.T) {
	const n = 20_000
	for name, g := range largeGraphs(n) {
		t.Run(name, func(t *testing.T) { checkIsomorphic(t, g, graphtest.Permute(graphtest.Rand(4), g), 500*n) })
	}
}

func TestWorkStopsWithTheBudgetOrTheContext(t *testing.T) {
	g := graphtest.Regular(graphtest.Rand(5), 2000, 3)
	whole := formOf(t, g, Unlimited)
	for steps := int64(0); steps < whole.Steps/2; steps = 3*steps + 1 {
		if _, err := NewForm(t.Context(), g, steps); err != errBudget {
			t.Errorf("%d steps of %d: %v", steps, whole.Steps, err)
		}
		if again := formOf(t, g, whole.Steps); again.Key != whole.Key || again.Steps != whole.Steps {
			t.Errorf("a call that stopped after %d steps changed the next", steps)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := NewForm(ctx, g, Unlimited); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v from a context that has ended", err)
	}
	if _, err := Label(ctx, Graph{Colors: make([]uint64, stepsPerPoll)}); !errors.Is(err, context.Canceled) {
		t.Errorf("Label got %v from a context that has ended", err)
	}
}

func benchmarkForm(b *testing.B, name string, g *graph.Graph) {
	r := graphtest.Rand(6)
	copies := []*graph.Graph{graphtest.Permute(r, g), graphtest.Permute(r, g), graphtest.Permute(r, g)}
	b.Run(name, func(b *testing.B) {
		steps := int64(0)
		for i := 0; b.Loop(); i++ {
			steps += formOf(b, copies[i%len(copies)], Unlimited).Steps
		}
		b.ReportMetric(float64(steps)/float64(b.N), "steps/op")
	})
}

func BenchmarkMolecule(b *testing.B) {
	benchmarkForm(b, "45 nodes", graphtest.Random(graphtest.Rand(7), 45))
}

func BenchmarkLarge(b *testing.B) {
	for name, g := range largeGraphs(100_000) {
		benchmarkForm(b, name, g)
	}
	benchmarkForm(b, "3-regular", graphtest.Regular(graphtest.Rand(8), 100_000, 3))
}

func BenchmarkLookalikes(b *testing.B) {
	for name, pair := range graphtest.Lookalikes(1000) {
		benchmarkForm(b, name, pair[0])
		benchmarkForm(b, name, pair[1])
	}
}
