package ged

import (
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/testing/graphtest"
)

// screened returns a solver whose screen has just bounded a pair, and that bound.
func screened(a, b *graph.Graph, below int) (*Solver, int) {
	s, f := Unit{}.From(a).NewSolver().(*Solver), flat.Of(b)
	return s, s.screen.bound(f, s.nodeLabels.translate(f.NodeLabels), s.edgeLabels.translate(f.EdgeLabels), below)
}

func TestScreenIsAdmissible(t *testing.T) {
	r := graphtest.Rand(30)
	beyondCounting := 0
	for i := range 4000 {
		a, b := anyPair(r, 8)
		most := 0
		if i%2 == 0 {
			most = distance(t.Context(), a, b, Limits{}).Upper
		} else {
			a, most = graphtest.Random(r, 20+r.IntN(115)), r.IntN(6)
			if b = perturb(r, a, most); i%4 == 1 {
				a, b = b, a
			}
		}
		_, counted := screened(a, b, 0)
		if _, got := screened(a, b, most+1); got > most {
			t.Fatalf("from %v to %v: the screen says %d, but the distance is at most %d", a, b, got, most)
		} else if got > counted {
			beyondCounting++
		}
	}
	if beyondCounting < 50 {
		t.Errorf("the pass raised only %d bounds", beyondCounting)
	}
}

func TestScreenCountsAsThePairDoes(t *testing.T) {
	r := graphtest.Rand(31)
	on := 0
	for range 500 {
		a, b := graphtest.Random(r, 1+r.IntN(60)), erdosRenyi(r, r.IntN(maxPacked+1), r.Float64()*r.Float64(), 2, 2)
		if r.IntN(2) == 0 {
			b = graphtest.Random(r, r.IntN(maxPacked+1))
		}
		if s, got := screened(a, b, 0); s.screen.nodes > 0 && s.nodeLabels.size() <= anyEdge {
			p := s.begin(t.Context(), flat.Of(b), Limits{})
			if on++; got != p.ceiling()-p.countedGain() {
				t.Fatalf("from %v to %v: %d, want %d", a, b, got, p.ceiling()-p.countedGain())
			}
		}
	}
	if on < 100 {
		t.Errorf("the screen was on for only %d queries", on)
	}
}

func TestSweepEqualsItsPortableTwin(t *testing.T) {
	r := graphtest.Rand(32)
	blocks := map[int32]bool{}
	for range 600 {
		a, b := graphtest.Random(r, 1+r.IntN(maxPacked)), graphtest.Random(r, 1+r.IntN(maxPacked))
		s, _ := screened(a, b, max(a.NumNodes(), b.NumNodes())+a.NumEdges()+b.NumEdges())
		fast, plain := s.screen.byteTables, s.screen.byteTables
		if len(fast.cells) <= int(s.screen.messages) { // there was no pass
			continue
		}
		blocks[fast.blocks] = true
		clear(fast.cells[s.screen.messages:])
		plain.cells = slices.Clone(fast.cells)
		updates, floor := s.screen.updates[:b.NumNodes()], r.Int32N(2)*byteBias
		if got, want := fast.sweep(updates, floor), plain.sweepPortable(updates, floor); got != want || !slices.Equal(fast.cells, plain.cells) {
			t.Fatalf("from %v to %v: got %d, want %d, or the cells differ", a, b, got, want)
		}
	}
	if len(blocks) < 3 {
		t.Errorf("the only numbers of blocks were %v", blocks)
	}
}

func TestEdgeColouringIsProper(t *testing.T) {
	r := graphtest.Rand(33)
	found, refused := 0, 0
	for i := range 600 {
		g := graphtest.Regular(r, 6+2*r.IntN(10), 3+i%2)
		if i == 0 {
			g = erdosRenyi(r, 5, 1, 1, 1) // which needs five colours
		}
		s := &NewSolver(g).a
		colouring := colourEdges(s)
		if colouring == nil {
			if refused++; s.maxDegree < slots {
				t.Fatalf("%v has no colouring", g)
			}
			continue
		}
		found++
		for v, arcs := range colouring {
			for i := s.start[v]; i < s.start[v+1]; i++ {
				if colour := slices.Index(arcs[:], i); colour < 0 || colouring[s.arcs[i].to][colour] != s.arcs[i].back {
					t.Fatalf("%v: arc %d is wrong in %v", g, i, colouring)
				}
			}
		}
	}
	if found < 300 || refused == 0 {
		t.Errorf("%d colourings were found, and %d were not", found, refused)
	}
}
