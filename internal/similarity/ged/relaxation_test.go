package ged

import (
	"slices"
	"testing"

	"example.com/simdb/internal/testing/graphtest"
)

// Rounding usually finds the best mapping before any branching, and so would hide
// a bound that cuts it off. This looks at the bounds themselves, dense pairs too.
func TestRelaxationNeverRulesOutABestMapping(t *testing.T) {
	r := graphtest.Rand(5)
	pruned := 0
	for range 1000 {
		x, y := anyPair(r, 9)
		if x.NumNodes() == 0 || y.NumNodes() == 0 {
			continue
		}
		s := NewSolver(x)
		least := s.Distance(t.Context(), y, noTables).Upper
		best := slices.Clone(s.pair.best)

		b := &s.branchAndBound
		b.start(s.begin(t.Context(), s.flatten(y), Limits{}))
		need := (b.ceiling() - least) * one
		for _, u := range r.Perm(len(best)) {
			gain := b.tighten(need)
			if gain < need {
				t.Fatalf("from %v to %v: the relaxed gain %d is below the true %d", x, y, gain, need)
			}
			b.prune(gain, need)
			for u, v := range best {
				if b.gainsOf(int32(u))[v] == forbidden {
					t.Fatalf("from %v to %v: node %d is forbidden from its place in %v", x, y, u, best)
				}
			}
			if slices.Contains(b.gainsOf(int32(u)), forbidden) {
				pruned++
			}
			b.fix(int32(u), best[u])
		}
	}
	if pruned == 0 {
		t.Error("no place was ever forbidden")
	}
}

func TestPassEqualsItsPortableTwin(t *testing.T) {
	r := graphtest.Rand(6)
	for range 200 {
		x, y := graphtest.Random(r, 2+r.IntN(70)), graphtest.Random(r, 2+r.IntN(70))
		s := NewSolver(x)
		b := &s.branchAndBound
		b.start(s.begin(t.Context(), s.flatten(y), Limits{}))
		for v := range b.rowAt(b.multiplier) {
			b.rowAt(b.multiplier)[v] = int16(r.IntN(maxMultiplier+1) >> r.IntN(8))
			b.gainsOf(r.Int32N(int32(b.q.nodes())))[v] = forbidden
		}
		b.solve()
		for _, step := range b.upward {
			step.reply = b.upward[r.IntN(len(b.upward))].in[0]
			floor := int32(lowest)
			if len(b.hubs) > 0 {
				floor = r.Int32N(4 * one)
			}
			clear(b.tableAt(b.work))
			fast, plain := b.tables, b.tables
			fast.cells, plain.cells = slices.Clone(b.cells), slices.Clone(b.cells)
			got, want := fast.pass(&step, floor), plain.passPortable(&step, floor)
			copy(fast.cells[b.work:][:b.table], plain.cells[b.work:]) // scratch
			if got != want || !slices.Equal(fast.cells, plain.cells) {
				t.Fatalf("from %v to %v, step %+v: got %d, want %d, or the cells differ", x, y, step, got, want)
			}
		}
	}
}
