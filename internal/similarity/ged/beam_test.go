package ged

import (
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/internal/testing/graphtest"
)

func TestScoreEqualsItsPortableTwin(t *testing.T) {
	const rows, pitch = 20, 2 * maskPlaces
	r := graphtest.Rand(14)
	for range 500 {
		fast := scoring{
			cells: make([]int16, rows*pitch), terms: make([]int32, 1+r.IntN(rows)),
			base: int16(r.IntN(scores)), later: int16(r.IntN(maxDegree)), free: int16(r.IntN(2 * freeEdge)),
		}
		fast.floor = fast.base + int16(r.IntN(200)-100)
		for i := range fast.cells {
			fast.cells[i] = int16(r.IntN(2*keptEdge) - keptEdge)
		}
		for i := range fast.terms {
			fast.terms[i] = r.Int32N(rows) * pitch
		}
		rooms, from := make([]byte, lanes*(1+r.IntN(maskPlaces/lanes))), r.Int32N(2)*maskPlaces
		for i := range rooms {
			rooms[i] = byte(r.IntN(maxDegree+1) + taken*r.IntN(2))
		}
		plain := fast
		got, want := fast.score(rooms, from), plain.scorePortable(rooms, from)
		for i := range rooms {
			if got != want || want>>i&1 == 1 && fast.scores[i] != plain.scores[i] {
				t.Fatalf("for the rooms %v, %x pass with %v; want %x with %v", rooms, got, fast.scores, want, plain.scores)
			}
		}
	}
}

// beamCost returns the cost of the best mapping that the beam alone finds in some work.
func beamCost(t *testing.T, a, b *graph.Graph, work int64) int {
	s := NewSolver(a)
	p := s.begin(t.Context(), s.flatten(b), Limits{})
	if p.lower = -1000; !beamFits(p, work, defaultMemory) { // so that no gap is narrow
		t.Fatalf("no beam fits %v and %v", a, b)
	}
	s.beam.search(p, unitGains{p}, work, defaultMemory, func(image []int32) int {
		p.offer(image, p.cost(image))
		return p.gap()
	})
	if cost := mappingCost(a, b, s.mapping()); cost != p.upper {
		t.Fatalf("from %v to %v the beam's mapping %v costs %d, and not %d", a, b, s.mapping(), cost, p.upper)
	}
	return p.upper
}

// If merging lost a mapping that it should not, no width would make up for that.
func TestWideBeamIsExact(t *testing.T) {
	r := graphtest.Rand(15)
	for range 200 {
		if a, b := anyPair(r, 6); min(a.NumNodes(), b.NumNodes()) > 0 {
			if got, want := beamCost(t, a, b, 10_000_000), bruteForce(a, b); got != want {
				t.Fatalf("from %v to %v a wide beam finds %d, want %d", a, b, got, want)
			}
		}
	}
}

func TestNarrowBeamMapsTheLargestAndDensestPairs(t *testing.T) {
	r := graphtest.Rand(16)
	band := graphtest.Linked(beamNodes, func(v int) (later []int) {
		for i := range maxDegree / 2 {
			later = append(later, v+1+i)
		}
		return later
	})
	graphs := []*graph.Graph{band, erdosRenyi(r, maxDegree+1, 1, 2, 3), erdosRenyi(r, beamNodes, 0.03, 50, 2), erdosRenyi(r, 70, 0, 2, 1)}
	for _, a := range graphs {
		for _, b := range graphs {
			beamCost(t, a, b, 1_000_000)
		}
	}
}

func TestSmallBudgetsFindTheEditsOfDensePairs(t *testing.T) {
	const pairs, edits = 40, 24
	r, limits := graphtest.Rand(17), Limits{Budget: 500}
	doubled := Weighted{mustModel(t, cost.Table{
		NodeInsert: new(2.0), NodeDelete: new(2.0), NodeRelabel: new(1.0), EdgeInsert: new(2.0), EdgeDelete: new(2.0), EdgeRelabel: new(1.0),
	})}
	var excess, weightedExcess []int
	for range pairs {
		a := graphtest.Folded(r, 40)
		b := perturb(r, a, edits)
		got := distance(t.Context(), a, b, limits)
		checkResult(t, "Distance", a, b, got, 0, edits)
		excess = append(excess, got.Upper-edits)
		weightedExcess = append(weightedExcess, doubled.NewSolver(flat.Of(a)).Distance(t.Context(), flat.Of(b), limits).Upper-2*edits)
	}
	for _, list := range [][]int{excess, weightedExcess} {
		if slices.Sort(list); list[pairs-3] > 0 {
			t.Errorf("the upper bounds exceed the cost of the edits by %v", list)
		}
	}
}
