package ged

import (
	"context"
	"math"
	"runtime"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

// hardGraphs returns graphs that are too large, dense or regular to search.
func hardGraphs() map[string]*graph.Graph {
	r := graphtest.Rand(8)
	return map[string]*graph.Graph{
		"polymer":     graphtest.Random(r, 400),
		"protein":     erdosRenyi(r, 1500, 0.003, 20, 1),
		"near-clique": erdosRenyi(r, 89, 0.9, 1, 1),
		"weighted":    erdosRenyi(r, 60, 0.05, 1000, 1000),
		"star":        graphtest.Linked(5000, func(int) []int { return []int{0} }),
		"ring":        graphtest.Linked(3000, func(v int) []int { return []int{v + 1} }),
		"network":     graphtest.Linked(10_000, func(v int) []int { return []int{r.IntN(v + 1), r.IntN(r.IntN(v+1) + 1)} }),
	}
}

func TestShuffledCopiesAreRecognised(t *testing.T) {
	for name, g := range hardGraphs() {
		shuffled := graphtest.Permute(graphtest.Rand(9), g)
		got := distance(t.Context(), g, shuffled, Limits{Below: 1, Budget: 1_000_000})
		if checkResult(t, name, g, shuffled, got, 0, 0); got.Upper != 0 {
			t.Errorf("%s: a shuffled copy is at %d..%d", name, got.Lower, got.Upper)
		}
	}
}

func TestNearCopiesOfLargeGraphsGetTightBounds(t *testing.T) {
	graphs := hardGraphs()
	for _, name := range []string{"polymer", "protein", "network"} {
		const edits = 10
		a, b := graphs[name], perturb(graphtest.Rand(9), graphs[name], edits)
		got := distance(t.Context(), a, b, Limits{Budget: 50_000})
		if checkResult(t, name, a, b, got, 0, edits); got.Upper > 3*edits {
			t.Errorf("%s: %d edits away is bounded by %d..%d", name, edits, got.Lower, got.Upper)
		}
	}
}

// A countdown is a context that ends when it has been looked at a number of times.
type countdown struct {
	context.Context
	looks int
	onEnd func()
}

func (f *countdown) Err() error {
	if f.looks--; f.looks == 0 {
		f.onEnd()
	}
	if f.looks <= 0 {
		return context.Canceled
	}
	return nil
}

// Work is counted by the solver's own budget, so this needs no clock.
func TestWorkStopsWithTheBudgetOrTheContext(t *testing.T) {
	graphs := hardGraphs()
	for name, a := range graphs {
		s, spent, ended := NewSolver(a), false, false
		for _, b := range []*graph.Graph{perturb(graphtest.Rand(10), a, 40), graphs["polymer"], graphs["star"], {}} {
			size := int64(a.NumNodes() + a.NumEdges() + b.NumNodes() + b.NumEdges())
			got := s.Distance(t.Context(), b, Limits{Budget: 2000})
			checkResult(t, name, a, b, got, 0, math.MaxInt)
			spent = spent || s.pair.left <= 0
			if over := -s.pair.left; over > 500*size+workPerUnit*1000 {
				t.Errorf("%s: %d of work beyond the budget, for a size of %d", name, over, size)
			}

			for _, looks := range []int{1, 30} {
				left := int64(0)
				ctx := &countdown{context.Background(), looks, func() { left = s.pair.left - s.aligner.Steps }}
				got = s.Distance(ctx, b, Limits{})
				checkResult(t, name, a, b, got, 0, math.MaxInt)
				if ctx.looks > 0 { // it finished first
					if got.Lower != got.Upper {
						t.Errorf("%s: stopped at %d..%d, though the context had not ended", name, got.Lower, got.Upper)
					}
					continue
				}
				ended = ended || looks > 1
				if after := left - s.pair.left; after > 100*size+workPerUnit*1000 {
					t.Errorf("%s: %d of work after the context ended, for a size of %d", name, after, size)
				}
			}
		}
		if !spent || !ended {
			t.Errorf("%s: the budget cut some work short: %t; the context did: %t", name, spent, ended)
		}
	}
}

func TestMaxMemoryLimitsTheTables(t *testing.T) {
	r := graphtest.Rand(11)
	a, b := graphtest.Random(r, 600), graphtest.Random(r, 600)
	allocated := func(limit int) int {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := distance(t.Context(), a, b, Limits{Budget: 50_000, Memory: limit})
		runtime.ReadMemStats(&after)
		checkResult(t, "Distance", a, b, got, 0, math.MaxInt)
		return int(after.TotalAlloc - before.TotalAlloc)
	}
	const limit, copies = 2 << 20, 1 << 19
	if free, limited := allocated(0), allocated(limit); free <= limit+copies || limited > limit+copies {
		t.Errorf("allocated %d bytes by default and %d with a limit of %d", free, limited, limit)
	}
}

func TestBaselinesAnswerAtAnySize(t *testing.T) {
	graphs := hardGraphs()
	a, b := graphs["network"], perturb(graphtest.Rand(12), graphs["network"], 5)
	checkResult(t, "Hungarian", a, b, Hungarian(a, b), 0, 5)
	checkResult(t, "Beam", a, b, Beam(a, b, math.MaxInt), 0, 5)
}

func TestIsomorphismIsDecidedOnLookalikes(t *testing.T) {
	r := graphtest.Rand(13)
	for name, pair := range graphtest.Lookalikes(100) {
		shuffled := graphtest.Permute(r, pair[0])
		got := distance(t.Context(), pair[0], shuffled, Limits{Budget: 100_000})
		if checkResult(t, name, pair[0], shuffled, got, 0, 0); got.Upper != 0 {
			t.Errorf("%s: a shuffled copy is at %d..%d", name, got.Lower, got.Upper)
		}
		got = distance(t.Context(), pair[1], shuffled, Limits{Below: 1, Budget: 100_000})
		if checkResult(t, name, pair[1], shuffled, got, 1, math.MaxInt); got.Lower == 0 {
			t.Errorf("%s: the other graph is at %d..%d", name, got.Lower, got.Upper)
		}
	}
}
