package ged

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/internal/testing/graphtest"
)

// hittingBound returns what counting proves of a pair, and what hitting makes of that.
func hittingBound(t *testing.T, a, b *graph.Graph, below int) (counted, hit int) {
	s := NewSolver(a)
	p := s.begin(t.Context(), s.flatten(b), Limits{Below: below, Budget: 20_000})
	counted = p.lower
	p.boundByHitting()
	return counted, p.lower
}

func TestHittingNeverPassesTheDistance(t *testing.T) {
	r, raised := graphtest.Rand(20), 0
	for i := range 3000 {
		families := graphtest.Families()
		a, b := anyPair(r, 6)
		if i%3 > 0 {
			if a = families[i%len(families)].Make(r, 16+r.IntN(8)); a.NumEdges() < 15 || a.NumEdges() > 36 {
				continue
			}
			if i%2 == 0 {
				a = graphtest.Unlabelled(a)
			}
			b = graphtest.Edited(r, a, 1+r.IntN(5))
		}
		want := distance(t.Context(), a, b, Limits{}).Upper
		for _, pair := range [][2]*graph.Graph{{a, b}, {b, a}} {
			counted, got := hittingBound(t, pair[0], pair[1], closeCost)
			if got > want {
				t.Fatalf("a bound of %d for a distance of %d, from %v to %v", got, want, pair[0], pair[1])
			}
			if got > counted {
				raised++
			}
		}
	}
	if raised < 500 {
		t.Errorf("only %d bounds were above those from counting", raised)
	}
}

func TestLargeGraphsAreProvenClose(t *testing.T) {
	r := graphtest.Rand(21)
	for _, family := range graphtest.Families() {
		for edits := 1; edits <= 5; edits++ {
			labelled := family.Make(r, 600)
			for _, a := range []*graph.Graph{labelled, graphtest.Unlabelled(labelled)} {
				b := graphtest.Edited(r, a, edits)
				got := distance(t.Context(), a, b, Limits{Budget: 100_000})
				if checkResult(t, family.Name, a, b, got, 0, edits); got.Upper > edits || edits <= 3 && got.Lower < got.Upper {
					t.Errorf("%s: %d edits away is bounded by %d..%d", family.Name, edits, got.Lower, got.Upper)
				}
			}
		}
	}
}

func TestRewiringsAreProven(t *testing.T) {
	r := graphtest.Rand(22)
	for _, a := range []*graph.Graph{graphtest.Regular(r, 1000, 3), graphtest.Random(r, 1000), graphtest.Families()[0].Make(r, 1000)} {
		b := graphtest.Permute(r, graphtest.Rewired(r, a, 1))
		got := distance(t.Context(), a, b, Limits{Budget: 400_000})
		if checkResult(t, "Distance", a, b, got, 0, 4); got.Lower != got.Upper {
			t.Errorf("a rewiring is bounded by %d..%d", got.Lower, got.Upper)
		}
	}
}

func TestLargeGraphsAreFoundCloseUnderAnyCosts(t *testing.T) {
	const lost = 4
	r := graphtest.Rand(23)
	w := Weighted{mustModel(t, cost.Table{EdgeDelete: new(1.5), NodeRelabel: new(0.25)})}
	for _, directed := range []bool{false, true} {
		for _, nodes := range []int{100, 1000} {
			regular := flat.Of(graphtest.Regular(r, nodes, 3))
			regular.Directed = directed
			for _, a := range []*flat.Graph{regular, randomFlat(r, nodes, 2*nodes, directed)} {
				got := w.NewSolver(a).Distance(t.Context(), shuffled(r, a, lost), Limits{Budget: 100_000})
				if want := w.Cost(1.5 * lost); got.Lower != want || got.Upper != want {
					t.Errorf("%d nodes, directed %t: got %d..%d, not %d", nodes, directed, got.Lower, got.Upper, want)
				}
			}
		}
	}
}

// nearby returns g after a few edits of any kind, some of which turn an edge round or exchange labels.
func nearby(r *rand.Rand, g *flat.Graph, edits int) *flat.Graph {
	h := shuffled(r, g, 0)
	for range edits {
		n := int32(len(h.Nodes))
		u, v, i := r.Int32N(n), r.Int32N(n), r.IntN(len(h.Edges))
		switch e := &h.Edges[i]; r.IntN(7) {
		case 0:
			h.Nodes[u], h.Nodes[v] = h.Nodes[v], h.Nodes[u]
		case 1:
			h.Nodes[u] = h.Nodes[v]
		case 2:
			e.Label = r.Int32N(int32(len(h.EdgeLabels)))
		case 3:
			e.U, e.V = e.V, e.U
		case 4:
			e.V = v
		case 5:
			h.Edges = append(h.Edges, flat.Edge{U: u, V: v, Label: e.Label})
		case 6:
			h.Nodes, h.Vectors, e.V = append(h.Nodes, h.Nodes[u]), append(h.Vectors, make([]float64, h.Dim)...), n
		}
	}
	if h = shuffled(r, h, 0); !h.Directed {
		h.Edges = slices.DeleteFunc(h.Edges, func(e flat.Edge) bool { return e.U == e.V })
		h.Edges = slices.CompactFunc(h.Edges, func(e, f flat.Edge) bool { return e.U == f.U && e.V == f.V })
	}
	return h
}

// These bounds serve only large pairs, so here they are called on small ones: those that brute
// force can solve, and those with room for balls, which the relaxation can.
func TestBoundsForClosePairsNeverPassTheDistance(t *testing.T) {
	var raised, tight [2]int
	for seed := range uint64(weightedSeeds) {
		r := graphtest.Rand(seed)
		model, directed, nodes := randomModel(t, r), r.IntN(2) == 0, 2+r.IntN(4)
		if seed%3 == 0 {
			model = mustModel(t, cost.Table{})
		}
		if seed%2 == 0 {
			nodes += 10
		}
		a := randomFlat(r, nodes, nodes+r.IntN(nodes), directed)
		if len(a.Edges) == 0 {
			continue
		}
		b := nearby(r, a, 1+r.IntN(min(4, nodes/2)))
		if r.IntN(2) == 0 {
			a, b = b, a
		}
		s := Weighted{model}.NewSolver(a)
		want := s.Distance(t.Context(), b, Limits{Budget: 2000}).Upper
		if nodes < 10 {
			want = newOracle(model, a, b).distance(nil)
		}
		p, counted := &s.pair, s.counter.bound(&s.other)
		s.hitting.started, s.stars = false, starBound{}
		for i, run := range []func(*weightedPair){s.hitting.run, s.stars.run} {
			p.lower, p.upper = 0, p.ceiling+1
			for _, budget := range []int{1 + r.IntN(100), 2000} {
				p.budget = newBudget(t.Context(), budget)
				run(p)
			}
			if p.lower > want {
				t.Fatalf("seed %d, bound %d: %d for a distance of %d\nfrom %+v\nto %+v", seed, i, p.lower, want, a, b)
			}
			if p.lower > counted {
				if raised[i]++; p.lower == want {
					tight[i]++
				}
			}
		}
	}
	if min(tight[0], tight[1]) < weightedSeeds/20 {
		t.Errorf("only %d bounds were above those from counting, and %d of them exact", raised, tight)
	}
}

func TestLargeGraphsAreProvenCloseUnderAnyCosts(t *testing.T) {
	r := graphtest.Rand(24)
	check := func(name string, table cost.Table, a, b *flat.Graph, want float64) {
		w := Weighted{mustModel(t, table)}
		if got := w.NewSolver(a).Distance(t.Context(), b, Limits{Budget: 300_000}); got.Lower != w.Cost(want) || got.Upper != got.Lower {
			t.Errorf("%s: got %v to %v, not %v", name, w.Distance(got.Lower), w.Distance(got.Upper), want)
		}
	}
	cubic := flat.Of(graphtest.Regular(r, 2000, 3))
	check("chem", cost.Table{Preset: cost.ChemName}, shuffled(r, cubic, 1), cubic, cost.ChemPreset().Model().Unit.Distance(
		cost.ChemPreset()[cost.Bond]+2*cost.ChemPreset()[cost.RingBranch]))

	moved := shuffled(r, cubic, 0)
	moved.Edges[0].V, moved.Edges[1000].V = moved.Edges[0].V+1, moved.Edges[1000].V+1
	check("costs", cost.Table{EdgeDelete: new(1.5), EdgeInsert: new(0.25)}, cubic, shuffled(r, moved, 0), 3.5)

	cubic.Directed = true
	turned := shuffled(r, cubic, 1)
	for _, i := range []int{0, 1000} {
		turned.Edges[i].U, turned.Edges[i].V = turned.Edges[i].V, turned.Edges[i].U
	}
	check("direction", cost.Table{}, cubic, shuffled(r, turned, 0), 5)
}
