package ged

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/measure"
	"example.com/simdb/internal/testing/graphtest"
)

func unknown() measure.Bounds { return measure.Bounds{Upper: measure.Unknown} }

// A histogram is what an index knows of a graph: the multisets of a [measure.Difference].
type histogram struct {
	nodes, edges int
	parts        [4]map[string]int
}

func histogramOf(g *graph.Graph) histogram {
	h := histogram{g.NumNodes(), g.NumEdges(), [4]map[string]int{{}, {}, {}, {}}}
	for v, label := range g.Labels() {
		var star []string
		for w, edge := range g.Neighbors(v) {
			star = append(star, edge+":"+g.Label(w))
		}
		slices.Sort(star)
		h.parts[0][label]++
		h.parts[3][fmt.Sprint(label, star)]++
	}
	for e := range g.Edges() {
		u, v := g.Label(e.U), g.Label(e.V)
		h.parts[1][e.Label]++
		h.parts[2][min(u, v)+":"+e.Label+":"+max(u, v)]++
	}
	return h
}

func (h histogram) difference(other histogram) measure.Difference {
	nodes, edges := h.nodes+other.nodes, h.edges+other.edges
	l1 := [4]int{nodes, edges, edges, nodes}
	for i, part := range h.parts {
		for key, count := range part {
			l1[i] -= 2 * min(count, other.parts[i][key])
		}
	}
	return measure.Difference{Nodes: other.nodes, Edges: other.edges, NodeLabels: l1[0], EdgeLabels: l1[1], LabelledEdges: l1[2], Stars: l1[3]}
}

func TestBoundIsAdmissibleAndMonotone(t *testing.T) {
	r := graphtest.Rand(20)
	tight := 0
	for i := range 2000 {
		a, b := anyPair(r, 7)
		if i%2 == 0 {
			a, b = nearPair(r, 15+r.IntN(15))
		}
		want, q, d := distance(t.Context(), a, b, Limits{}).Upper, Unit{}.From(a), histogramOf(a).difference(histogramOf(b))
		d.Distinct = want > 0
		bound := q.Bound(d)
		if bound > want || bound == 0 && d.Distinct {
			t.Fatalf("from %v to %v: %+v is bounded by %d, at a distance of %d", a, b, d, bound, want)
		}
		if bound == want && want > 1 {
			tight++
		}
		for _, l1 := range []*int{&d.Stars, &d.NodeLabels, &d.LabelledEdges, &d.EdgeLabels} {
			*l1 = r.IntN(*l1 + 1)
			less := q.Bound(d)
			if less > bound {
				t.Fatalf("from %v to %v: the underestimate %+v raises the bound from %d to %d", a, b, d, bound, less)
			}
			bound = less
		}
	}
	if tight < 200 {
		t.Errorf("only %d bounds were tight", tight)
	}
}

func TestNarrowAgreesWithBruteForce(t *testing.T) {
	r := graphtest.Rand(21)
	for range 500 {
		a, b := anyPair(r, 7)
		want, solver := bruteForce(a, b), Unit{}.From(a).NewSolver()
		for below := range want + 3 {
			got := unknown()
			solver.Narrow(t.Context(), flat.Of(b), &got, below, 0)
			if got.Lower != want && got.Lower < below || got.Lower > want || want < below && got.Upper != want {
				t.Fatalf("from %v to %v, below %d: %d..%d, but the distance is %d", a, b, below, got.Lower, got.Upper, want)
			}
			if got.Upper != measure.Unknown {
				checkResult(t, "Narrow", a, b, got, want, want)
			}
		}
	}
}

// Beyond the reach of brute force, the screen is checked by the solver without it.
func TestNarrowFindsNearPairsAtTheirThreshold(t *testing.T) {
	r := graphtest.Rand(25)
	for range 400 {
		a, b := nearPair(r, 15+r.IntN(60))
		want, got := distance(t.Context(), a, b, Limits{}).Upper, unknown()
		Unit{}.From(a).NewSolver().Narrow(t.Context(), flat.Of(b), &got, want+1, 0)
		if checkResult(t, "Narrow", a, b, got, want, want); got.Lower != got.Upper {
			t.Fatalf("from %v to %v: %d..%d is not exact", a, b, got.Lower, got.Upper)
		}
	}
}

func TestNarrowResumesUntilTheBoundsMeet(t *testing.T) {
	r := graphtest.Rand(22)
	resumed := 0
	for range 200 {
		a, b := graphtest.Random(r, 8+r.IntN(10)), graphtest.Random(r, 8+r.IntN(10))
		want, solver, got := distance(t.Context(), a, b, Limits{}).Upper, Unit{}.From(a).NewSolver(), unknown()
		for budget := 1; got.Lower < got.Upper; budget *= 4 {
			before := got
			solver.Narrow(t.Context(), flat.Of(b), &got, measure.Unknown, budget)
			if checkResult(t, "Narrow", a, b, got, want, want); got.Lower < before.Lower || got.Upper > before.Upper {
				t.Fatalf("from %v to %v: %d..%d widened to %d..%d", a, b, before.Lower, before.Upper, got.Lower, got.Upper)
			}
			resumed++
		}
	}
	if resumed < 400 {
		t.Errorf("only %d calls", resumed)
	}
}

func TestNarrowDecidesIsomorphismUnderAnyBudget(t *testing.T) {
	r := graphtest.Rand(23)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for name, pair := range graphtest.Lookalikes(100) {
		solver, shuffled := Unit{}.From(pair[0]).NewSolver(), graphtest.Permute(r, pair[0])
		cut, same, other := unknown(), unknown(), unknown()
		solver.Narrow(ended, flat.Of(shuffled), &cut, 1, 1) // which must not spoil later calls
		solver.Narrow(t.Context(), flat.Of(shuffled), &same, 1, 1)
		solver.Narrow(t.Context(), flat.Of(pair[1]), &other, 1, 1)
		if checkResult(t, name, pair[0], shuffled, same, 0, 0); cut.Lower > 0 || same.Upper != 0 || other.Lower == 0 {
			t.Errorf("%s: a copy is at %d..%d, and the other graph at %d..%d", name, same.Lower, same.Upper, other.Lower, other.Upper)
		}
	}
}

func TestRejectionAllocatesNothing(t *testing.T) {
	r := graphtest.Rand(24)
	a := graphtest.Random(r, 20)
	solver, ctx := Unit{}.From(a).NewSolver(), t.Context()
	for range 30 {
		b := perturb(r, a, 8)
		f, below := flat.Of(b), distance(ctx, a, b, Limits{}).Upper
		var got measure.Bounds
		allocations := testing.AllocsPerRun(2, func() {
			got = measure.Bounds{Lower: 1, Upper: measure.Unknown}
			solver.Narrow(ctx, f, &got, below, 0)
		})
		if allocations > 0 || got.Lower < below {
			t.Fatalf("from %v to %v: %v allocations to prove %d of %d", a, b, allocations, got.Lower, below)
		}
	}
}

func TestCostIsTheGreatestWithinADistance(t *testing.T) {
	for distance, want := range map[float64]int{0: 0, 2.9: 2, 3: 3, math.Inf(1): measure.Unknown - 1} {
		if got := (Unit{}).Cost(distance); got != want || (Unit{}).Distance(got) > distance {
			t.Errorf("Cost(%v) = %d, want %d", distance, got, want)
		}
	}
}
