package bitset

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestASetAgreesWithAMap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var s Set
	want := make(map[uint64]bool)
	for range 2000 {
		n := r.Uint64N(300)
		switch before := s.Clone(); r.IntN(4) {
		case 0:
			s.Remove(n)
			if before.Has(n) != want[n] {
				t.Fatalf("removing %d changed a clone", n)
			}
			delete(want, n)
		case 1:
			var other Set
			other.Add(n)
			s.AndNot(other)
			delete(want, n)
		default:
			s.Add(n)
			want[n] = true
		}
		if got := slices.Collect(s.All()); !slices.Equal(got, slices.Sorted(maps.Keys(want))) || s.Count() != len(want) || s.Has(n) != want[n] {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
