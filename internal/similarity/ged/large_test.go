package ged

import (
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
