package matching

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/encoder/nn"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
)

func parse(t *testing.T, text string) similarity.Costs {
	t.Helper()
	costs, err := similarity.ParseCosts(text)
	if err != nil {
		t.Fatal(err)
	}
	return costs
}

func untrained(t *testing.T, costs similarity.Costs, graphs ...*graph.Graph) *Teacher {
	t.Helper()
	m, err := newTeacher(costs, network.LearnVocabulary(graphs))
	if err != nil {
		t.Fatal(err)
	}
	m.weights = m.layout.Init(graphtest.Rand(1))
	return m
}

// permutation returns the matrix of a mapping, in which the nodes that it deletes
// take the places that are free. It fails if one of those is a real node's.
func permutation(t *nn.Tape, mapping []int, size, places int) (*nn.Tensor, bool) {
	p, free := t.Filled(size, size, 0), size
	for u := range size {
		if u < len(mapping) && mapping[u] >= 0 {
			p.Row(u)[mapping[u]] = 1
			continue
		}
		for free--; slices.Contains(mapping, free); free-- {
		}
		if p.Row(u)[free] = 1; u < len(mapping) && free < places {
			return nil, false
		}
	}
	return p, true
}

func TestGainsPriceAMappingAsTheSolverDoes(t *testing.T) {
	const skewed = "node-insert=1.5,node-delete=3,node-relabel=1.25,edge-insert=0.5,edge-delete=1,edge-relabel=2"
	withVectors := func(r *rand.Rand, n int) *graph.Graph {
		return graphtest.WithRandomVectors(r, graphtest.Random(r, n), 2)
	}
	for _, c := range []struct {
		costs string
		draw  func(*rand.Rand, int) *graph.Graph
	}{
		{"unit", graphtest.Random}, {"chem", graphtest.Random}, {skewed, graphtest.Random},
		{"unit", graphtest.RandomDirected}, {skewed, graphtest.RandomDirected}, {"node-vector=0.05", withVectors},
	} {
		random, costs, compared := graphtest.Rand(2), parse(t, c.costs), 0
		for range 40 {
			a, b := c.draw(random, random.IntN(7)), c.draw(random, random.IntN(7))
			m, solved := untrained(t, costs, a, b), similarity.Distance(t.Context(), a, b, &similarity.Options{Costs: &costs})
			var tape nn.Tape
			tape.Reset(nil, nil)
			g := newGains(&tape, m.prices, m.read(a), m.read(b))
			if p, ok := permutation(&tape, solved.Mapping, g.size, b.NumNodes()); ok {
				compared++
				if got := g.unit * float64(g.cost(&tape, p, g.slope(&tape, p)).Data[0]); !(math.Abs(got-solved.UpperCost) < 1e-3) {
					t.Errorf("%s: from %v to %v, %v costs %v, want %v", c.costs, a, b, solved.Mapping, got, solved.UpperCost)
				}
			}
		}
		if compared < 20 {
			t.Errorf("%s: only %d mappings were permutations", c.costs, compared)
		}
	}
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	random := graphtest.Rand(3)
	a, b := graphtest.RandomDirected(random, 5), graphtest.RandomDirected(random, 6)
	m := untrained(t, similarity.Costs{}, a, b)
	for i := range m.weights {
		m.weights[i] += 0.05 * float32(random.NormFloat64())
	}
	solved := similarity.Distance(t.Context(), a, b, nil)
	l := &lesson{Label{a, b, solved.UpperCost - 3, solved.UpperCost - 3}, m.read(a), m.read(b), solved}
	var tape nn.Tape
	weights, grads, unused := slices.Clone(m.weights), make([]float32, len(m.weights)), make([]float32, len(m.weights))
	m.differentiate(&tape, l, grads)
	for range 10 {
		const h = 1e-3
		direction, want := make([]float64, len(weights)), 0.0
		for i := range direction {
			direction[i] = random.NormFloat64()
			want += direction[i] * float64(grads[i])
		}
		lossAt := func(step float64) float64 {
			for i, w := range weights {
				m.weights[i] = w + float32(step*direction[i])
			}
			return m.differentiate(&tape, l, unused)
		}
		if got := (lossAt(h) - lossAt(-h)) / (2 * h); want == 0 || !(math.Abs(got-want) < 0.02+0.05*math.Abs(want)) {
			t.Errorf("the loss has the slope %v, and the gradient says %v", got, want)
		}
	}
}

// labelled returns pairs of small graphs with their distances, and their vocabulary.
func labelled(ctx context.Context, n int, costs similarity.Costs) ([]Label, *network.Vocabulary) {
	random, labels := graphtest.Rand(4), make([]Label, n)
	var graphs []*graph.Graph
	for i := range labels {
		a, b := graphtest.Random(random, 3+random.IntN(4)), graphtest.Random(random, 3+random.IntN(4))
		d := similarity.Distance(ctx, a, b, &similarity.Options{Costs: &costs})
		labels[i], graphs = Label{a, b, d.LowerCost, d.UpperCost}, append(graphs, a, b)
	}
	return labels, network.LearnVocabulary(graphs)
}

func estimate(t *testing.T, m *Teacher, a, b *graph.Graph) float64 {
	t.Helper()
	distance, err := m.Distance(t.Context(), a, b)
	if err != nil {
		t.Fatal(err)
	}
	return distance
}

func TestTeacherLearnsCostsThatItWasNotGiven(t *testing.T) {
	labels, vocabulary := labelled(t.Context(), 200, parse(t, "node-insert=4,node-delete=4,node-relabel=3"))
	m, err := Train(t.Context(), labels[50:], Options{Vocabulary: vocabulary})
	if err != nil {
		t.Fatal(err)
	}
	stored, err := TeacherOf(m.Numbers(), similarity.Costs{}, vocabulary)
	if err != nil {
		t.Fatal(err)
	}
	var learned, rescaled float64
	for _, l := range labels[:50] {
		d := estimate(t, m, l.A, l.B)
		if again := estimate(t, stored, l.A, l.B); again != d {
			t.Fatalf("the stored teacher gives %v for %v", again, d)
		}
		learned += math.Pow(d-l.Upper, 2)
		rescaled += math.Pow(float64(m.scale)*similarity.Distance(t.Context(), l.A, l.B, nil).UpperCost-l.Upper, 2)
	}
	if !(learned < rescaled/2) {
		t.Errorf("the teacher's squared error is %v, and that of the rescaled unit distance %v", learned, rescaled)
	}
	if _, err := TeacherOf(m.Numbers()[1:], similarity.Costs{}, vocabulary); err == nil {
		t.Error("a teacher was made of too few numbers")
	}
}

func TestGraphsPastTheLimitsAreLeftToTheSolver(t *testing.T) {
	path := func(n int) *graph.Graph { return graphtest.Linked(n, func(v int) []int { return []int{max(v-1, 0)} }) }
	var star []graph.Edge
	for i := range maxRelations + 1 {
		star = append(star, graph.Edge{V: i + 1, Label: fmt.Sprint(i)})
	}
	small, large := path(3), path(MaxNodes+1)
	m := untrained(t, similarity.Costs{}, small)
	for g, skipped := range map[*graph.Graph]bool{
		new(graph.Graph): false, path(1): false, path(MaxNodes): false,
		large: true, graphtest.Must(make([]string, len(star)+1), star): true,
	} {
		d, least := estimate(t, m, small, g), math.Abs(float64(g.NumNodes()-small.NumNodes()))
		if (m.read(g) == nil) != skipped || !(d > least/2) || skipped && d != m.solve(t.Context(), small, g).UpperCost {
			t.Errorf("a graph of %d nodes has the estimate %v; it is to be skipped: %v", g.NumNodes(), d, skipped)
		}
	}
	if _, err := Train(t.Context(), []Label{{small, large, 1, 300}}, Options{Vocabulary: m.vocabulary}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("training on large graphs alone gave %v", err)
	}
}

func TestWorkStopsWithItsBudgetOrContext(t *testing.T) {
	labels, vocabulary := labelled(t.Context(), 20, similarity.Costs{})
	m := untrained(t, similarity.Costs{}, labels[0].A)
	if late, tooSoon := progress(minSteps, 1000, time.Second, time.Second), progress(minSteps/2, 1000, time.Hour, time.Second); late != 1 || tooSoon != 0.5 {
		t.Errorf("with the budget spent, the schedule is at %v after the fewest steps, and at %v after half of them", late, tooSoon)
	}
	ended, cancel := context.WithDeadline(t.Context(), time.Now())
	defer cancel()
	if _, err := Train(ended, labels, Options{Vocabulary: vocabulary}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("past its deadline, Train gave %v", err)
	}
	if _, err := m.Distance(ended, labels[0].A, labels[0].B); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("past its deadline, Distance gave %v", err)
	}
}
