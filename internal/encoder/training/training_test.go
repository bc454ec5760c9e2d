package training

import (
	"context"
	"math"
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
)

// labelled returns n small random graphs, and factor times the distance of every pair.
func labelled(n int, factor float64) (graphs []*graph.Graph, labels []Label) {
	random := graphtest.Rand(1)
	for a := range n {
		graphs = append(graphs, graphtest.Random(random, 4+random.IntN(5)))
		for b := range a {
			d := factor * float64(similarity.Distance(context.Background(), graphs[a], graphs[b], nil).Upper)
			labels = append(labels, Label{a, b, d, d})
		}
	}
	return graphs, labels
}

func newSet(t *testing.T, graphs []*graph.Graph, labels []Label) *Set {
	t.Helper()
	s, err := NewSet(t.Context(), graphs, labels, graph.Distance, 0.1, graphtest.Rand(1))
	if err != nil {
		t.Fatal(err)
	}
	s.audit(t.Context())
	return s
}

func defaultRecipe(t *testing.T, s *Set) *Recipe {
	t.Helper()
	recipe, err := Default(t.Context(), s, NoAblation, 0, graphtest.Rand(1))
	if err != nil {
		t.Fatal(err)
	}
	return recipe
}

// TestWholeLossesMatchFiniteDifferences covers every layer and every term of the
// loss, as each recipe puts them together.
func TestWholeLossesMatchFiniteDifferences(t *testing.T) {
	graphs, labels := labelled(8, 1)
	t.Run("plain", func(t *testing.T) { checkGradients(t, newSet(t, graphs, labels)) })
	random := graphtest.Rand(1)
	for i, g := range graphs {
		graphs[i] = graphtest.WithRandomVectors(random, graphtest.RandomDirected(random, g.NumNodes()), 3)
	}
	t.Run("directed, with vectors", func(t *testing.T) { checkGradients(t, newSet(t, graphs, labels)) })
}

func checkGradients(t *testing.T, s *Set) {
	binned, err := Default(t.Context(), s, NoVariants, 0, graphtest.Rand(1))
	if err != nil || !binned.Student.Design.Binned {
		t.Fatal("no binned recipe:", err)
	}
	recipes := []*Recipe{binned, defaultRecipe(t, s)}
	for change := range NoVariants {
		recipes = append(recipes, Paper(s, change))
	}
	for i, recipe := range recipes {
		random := graphtest.Rand(2)
		teacher, student := newRun(s, 1, &recipe.Teacher, random), newRun(s, 1, &recipe.Student, random)
		if err := student.learnFrom(t.Context(), teacher.current.Trained); err != nil {
			t.Fatal(err)
		}
		for _, r := range []*run{student, teacher} {
			for j := range r.weights { // off the kinks on which zero biases would sit
				r.weights[j] += 0.02 * float32(random.NormFloat64())
			}
			h := &r.shards[0]
			h.draw(s, r.stage, random)
			h.differentiate(r)
			grads, start := slices.Clone(h.grads), slices.Clone(r.weights)
			// Each of several stretches of the weights moves along its own gradient.
			for first, n := 0, len(grads)/12; first < len(grads)-n; first += n {
				var norm float64
				for _, g := range grads[first : first+n] {
					norm = math.Hypot(norm, float64(g))
				}
				lossAt := func(distance float64) float64 {
					defer copy(r.weights, start)
					for j := first; j < first+n; j++ {
						r.weights[j] += float32(distance/(norm+1e-30)) * grads[j]
					}
					return h.differentiate(r)
				}
				// A long step may cross a kink, and a short one drowns in rounding.
				agrees := func(step float64) bool {
					return math.Abs((lossAt(step)-lossAt(-step))/(2*step)-norm) <= 0.02*norm+2e-4
				}
				if !slices.ContainsFunc([]float64{1e-3, 2e-4, 5e-3, 4e-5}, agrees) {
					t.Errorf("recipe %d, student %t, weights from %d: the slope is not the gradient's %g", i-2, r == student, first, norm)
				}
			}
		}
	}
}

func TestValidationGraphsAreNeverTrainedOn(t *testing.T) {
	graphs, labels := labelled(40, 1)
	s := newSet(t, graphs, labels)
	if len(s.graphs) != len(graphs) {
		t.Fatal("the test needs distinct graphs")
	}
	for _, query := range s.queries {
		if g := query[0].A; len(s.partners[g]) > 0 || slices.Contains(s.anchors, g) {
			t.Errorf("graph %d is held out, yet has training pairs", g)
		}
	}
	if len(s.queries) != 2 || s.TrainPairs != 38*37/2 || s.TrainPairs+s.ValidationPairs != len(labels) {
		t.Errorf("%d graphs are held out, with %d pairs, leaving %d", len(s.queries), s.ValidationPairs, s.TrainPairs)
	}
}

func TestIsomorphicGraphsAreKeptOnce(t *testing.T) {
	graphs, _ := labelled(3, 1)
	var labels []Label
	for a := 3; a < 30; a++ {
		graphs = append(graphs, graphtest.Permute(graphtest.Rand(uint64(a)), graphs[a%3]))
		for b := range a {
			labels = append(labels, Label{a, b, 1, 1})
		}
	}
	if s := newSet(t, graphs, labels); len(s.graphs) != 3 || len(s.examples) != 6 {
		t.Errorf("kept %d graphs and %d examples, want 3 and 6", len(s.graphs), len(s.examples))
	}
}

func TestASampleHoldsEveryLabelAmongItsGraphs(t *testing.T) {
	graphs, labels := labelled(40, 1)
	s := newSet(t, graphs, labels)
	var m sample
	for seed := range uint64(10) {
		m.draw(s, &Stage{Graphs: 10, Partners: 3}, graphtest.Rand(seed))
		if len(m.graphs) != 10 || len(m.examples) != 45 {
			t.Fatalf("drew %d graphs and %d examples, want 10 and 45", len(m.graphs), len(m.examples))
		}
		checkDistances(t, m.examples, func(place int32) *graph.Graph { return s.graphs[m.graphs[place]] })
	}
}

func checkDistances(t *testing.T, examples []example, graphOf func(int32) *graph.Graph) {
	t.Helper()
	for _, e := range examples {
		d := similarity.Distance(t.Context(), graphOf(e.A), graphOf(e.B), nil).Upper
		exponent := float32(float64(d) / e.MeanNodes())
		if exponent < e.lower-1e-5 || exponent > e.upper+1e-5 || int(e.LowerBound()) > d {
			t.Fatalf("example %+v does not fit the distance %d", e, d)
		}
	}
}

func TestOnlyLabelsUnderOurCostsGetVariantsAndAFloor(t *testing.T) {
	for factor, want := range map[float64]struct{ variants, floor bool }{1: {true, true}, 2: {false, true}, 0.5: {false, false}} {
		graphs, labels := labelled(20, factor)
		s := newSet(t, graphs, labels)
		given := len(s.examples)
		floor := defaultRecipe(t, s).Student.Design.Floor
		if variants := len(s.examples) > given; variants != want.variants || floor != want.floor {
			t.Errorf("distances times %v: variants %t and floor %t, want %+v", factor, variants, floor, want)
		}
		checkDistances(t, s.examples[given:], func(g int32) *graph.Graph { return s.graphs[g] })
	}
}

func TestErrorsWithinBoundsCountForLess(t *testing.T) {
	bounded, exact := &example{lower: 0.2, upper: 0.6, target: 0.6}, &example{lower: 0.6, upper: 0.6, target: 0.6}
	for exponent, share := range map[float64]float64{0.1: 1, 0.4: 0.5, 0.9: 1} {
		got, _ := loss(bounded, exponent)
		if full, _ := loss(exact, exponent); got != share*full || got == 0 {
			t.Errorf("at %v the loss is %v, want %v of %v", exponent, got, share, full)
		}
	}
}

func TestStopsEarlyOnNoiseAndKeepsTheBestWeights(t *testing.T) {
	graphs, labels := labelled(16, 1)
	random := graphtest.Rand(3)
	for i := range labels {
		d := 20 * random.Float64()
		labels[i].Lower, labels[i].Upper = d, d
	}
	design := network.Design{Widths: []int{16}, Residual: true, Fusion: network.Symmetric, Hidden: 16, Joint: 16}
	r := newRun(newSet(t, graphs, labels), 1, &Stage{Design: design, Steps: 2000, Rate: 0.003, Graphs: 16, Partners: 15}, random)
	var last Status
	least := math.Inf(1)
	best, err := r.fit(t.Context(), 0, func(s Status) {
		if last = s; s.Validated {
			least = min(least, s.ValidationLoss)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	copy(r.weights, best.Weights)
	if kept, _, _ := r.validate(t.Context()); last.Step == 2000 || kept != least || last.ValidationLoss <= least {
		t.Errorf("stopped at step %d with loss %v; the kept weights have %v and the best had %v", last.Step, last.ValidationLoss, kept, least)
	}
}

func TestVariantsKeepDirectionAndVectors(t *testing.T) {
	random := graphtest.Rand(1)
	g := graphtest.WithRandomVectors(random, graphtest.Parse("a b c", "0>1 1>2 1>1"), 2)
	for range 100 {
		if h := vary(g, g, random); !h.Directed() || h.NumEdges() != 3 || !slices.Equal(h.Vector(2), g.Vector(2)) {
			t.Fatalf("%v became %v", g, h)
		}
	}
}
