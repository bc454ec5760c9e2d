package similarity

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

func randomGraph(t *testing.T, r *rand.Rand, directed bool) *graph.Graph {
	label := func() string { return string(rune('a' + r.IntN(3))) }
	n := r.IntN(5)
	labels, vectors, edges := make([]string, n), make([][]float64, n), make([]graph.Edge, r.IntN(2*n+1))
	for v := range labels {
		labels[v], vectors[v] = label(), []float64{r.NormFloat64(), r.NormFloat64()}
	}
	for i := range edges {
		edges[i] = graph.Edge{U: r.IntN(n), V: r.IntN(n), Label: label()}
	}
	build := graph.New
	if directed {
		build = graph.NewDirected
	}
	g, err := build(labels, edges)
	if err == nil {
		g, err = g.WithVectors(vectors)
	}
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// cheapestPath prices the paths of all the mappings that begin as given.
func cheapestPath(t *testing.T, c Costs, a, b *graph.Graph, mapping []int) float64 {
	if len(mapping) == a.NumNodes() {
		_, costs, err := c.EditPath(a, b, mapping)
		if err != nil {
			t.Fatal(err)
		}
		sum := 0.0
		for _, cost := range costs {
			sum += cost
		}
		return sum
	}
	least := math.Inf(1)
	for v := -1; v < b.NumNodes(); v++ {
		if v < 0 || !slices.Contains(mapping, v) {
			least = min(least, cheapestPath(t, c, a, b, append(mapping, v)))
		}
	}
	return least
}

func TestDistanceIsThatOfTheCheapestPath(t *testing.T) {
	for seed := range uint64(400) {
		r := graphtest.Rand(seed)
		var c Costs
		draw := func() float64 { return max(3*r.Float64()-0.5, 0) }
		if seed%5 == 1 {
			c.Preset = "chem"
		} else if seed%5 > 1 {
			c = Costs{
				NodeInsert: new(draw()), NodeDelete: new(draw()), NodeRelabel: new(draw()), NodeVector: draw() * float64(seed%2),
				EdgeInsert: new(draw()), EdgeDelete: new(draw()), EdgeRelabel: new(draw()),
				NodeDeleteByLabel: map[string]float64{"a": draw()}, EdgeRelabelByLabel: map[string]map[string]float64{"a": {"b": 2 * draw()}},
			}
		}
		directed := r.IntN(2) == 0
		a, b := randomGraph(t, r, directed), randomGraph(t, r, directed)
		got, want := Distance(t.Context(), a, b, &Options{Costs: &c}), cheapestPath(t, c, a, b, nil)
		if !got.Exact() || math.Abs(got.UpperCost-want) > 1e-9 || math.Abs(cheapestPath(t, c, a, b, got.Mapping)-want) > 1e-9 ||
			float64(got.Lower) != math.Floor(got.LowerCost) || float64(got.Upper) != math.Ceil(got.UpperCost) {
			t.Fatalf("%v to %v under %v: got %+v, want %v", a, b, c, got, want)
		}
		if near := Distance(t.Context(), a, b, &Options{Costs: &c, BelowCost: want + 1e-6}); near.UpperCost != got.UpperCost {
			t.Fatalf("seed %d: just below the limit, got %+v, want %v", seed, near, want)
		}
		path, _, _ := c.EditPath(a, b, got.Mapping)
		edited, err := path.Apply(a)
		if rest := Distance(t.Context(), edited, b, nil); err != nil || !rest.Exact() || rest.Upper != 0 {
			t.Fatalf("%v makes %v of %v, not %v: %v", path, edited, a, b, err)
		}
		unit := Distance(t.Context(), a, b, nil).Upper
		for _, bounds := range []Result{Hungarian(a, b), Beam(a, b, 2), {Lower: NewSolver(a).LowerBound(b), Upper: unit}} {
			if bounds.Lower > unit || bounds.Upper < unit {
				t.Fatalf("%v to %v: %+v does not hold %d", a, b, bounds, unit)
			}
		}
	}
}

func TestChemPricesEditsAsDocumented(t *testing.T) {
	const ring, chain = "0-1 1-2 2-3 3-4 4-0", "0-1 1-2 2-3 3-4"
	chem := Costs{Preset: "chem"}
	for _, c := range []struct {
		name string
		a, b *graph.Graph
		want []float64 // for each edit
	}{
		{"like elements", graphtest.Parse("C Cl", "0-1"), graphtest.Parse("C Br", "0-1"), []float64{0.5}},
		{"unlike elements", graphtest.Parse("C C", "0-1"), graphtest.Parse("C S", "0-1"), []float64{1}},
		{"no elements", graphtest.Parse("x y", "0-1"), graphtest.Parse("x z", "0-1"), []float64{1}},
		{"bond order", graphtest.Parse("C C", "0-1:single"), graphtest.Parse("C C", "0-1:double"), []float64{0.75}},
		{"methyl", graphtest.Parse("C C C C C C", ring+" 0-5"), graphtest.Parse("C C C C C", ring), []float64{2.25, 0.75}},
		{"ethyl", graphtest.Parse("C C C C C C C", ring+" 0-5 5-6"), graphtest.Parse("C C C C C", ring), []float64{2.25, 0.75, 0.25, 0.75}},
		{"opened ring", graphtest.Parse("C C C C C", ring), graphtest.Parse("C C C C C", chain), []float64{3.75}},
	} {
		r := Distance(t.Context(), c.a, c.b, &Options{Costs: &chem})
		if _, costs, err := chem.EditPath(c.a, c.b, r.Mapping); err != nil || !slices.Equal(costs, c.want) {
			t.Errorf("%s: the edits cost %v, want %v: %v", c.name, costs, c.want, err)
		}
		if back := Distance(t.Context(), c.b, c.a, &Options{Costs: &chem}); !back.Exact() || back.UpperCost != r.UpperCost {
			t.Errorf("%s costs %v, and %+v the other way", c.name, r.UpperCost, back)
		}
	}
}

func TestVectorsCostTheirDistance(t *testing.T) {
	a, _ := graphtest.Parse("p", "").WithVectors([][]float64{{0, 0}})
	for x, want := range map[float64]float64{1: 0.3 * math.Sqrt2, 1e300: 2} {
		b, _ := a.WithVectors([][]float64{{x, -x}})
		if got := Distance(t.Context(), a, b, &Options{Costs: &Costs{NodeVector: 0.3}}); !got.Exact() || math.Abs(got.UpperCost-want) > 1e-8 {
			t.Errorf("got %+v, want %v", got, want)
		}
	}
}

func TestSolverSeesChangedCosts(t *testing.T) {
	costs := Costs{NodeDelete: new(2.0), NodeInsertByLabel: map[string]float64{"b": 4}, NodeRelabel: new(100.0)}
	s, b := NewSolver(graphtest.Parse("a", "")), graphtest.Parse("b", "")
	for i, change := range []func(){func() {}, func() { *costs.NodeDelete++ }, func() { costs.NodeInsertByLabel["b"]++ }} {
		if change(); s.Distance(t.Context(), b, &Options{Costs: &costs}).Upper != 6+i {
			t.Errorf("change %d is not seen", i)
		}
	}
}

func TestWhatCannotBeComparedIsAnError(t *testing.T) {
	plain := graphtest.Must([]string{"a", "b"}, []graph.Edge{{U: 0, V: 1}})
	directed, _ := graph.NewDirected(plain.Labels(), []graph.Edge{{U: 0, V: 1}})
	placed, _ := plain.WithVectors([][]float64{{0}, {1}})
	for want, c := range map[string]struct {
		b     *graph.Graph
		costs Costs
	}{
		"edge-insert is -1": {plain, Costs{EdgeInsert: new(-1.0)}},
		"directed":          {directed, Costs{}},
		"0 and 1 numbers":   {placed, Costs{NodeVector: 1}},
	} {
		r := Distance(t.Context(), plain, c.b, &Options{Costs: &c.costs})
		_, _, err := c.costs.EditPath(plain, c.b, []int{0, 1})
		if r.Exact() || r.Err == nil || !strings.Contains(r.Err.Error(), want) || err == nil {
			t.Errorf("got %+v and %v, want errors with %q", r, err, want)
		}
	}
}
