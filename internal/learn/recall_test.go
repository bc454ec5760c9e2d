package learn

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/simdb/internal/base/bitset"
)

func TestSampleIsUniformOverWhatIsNotAvoided(t *testing.T) {
	all, avoid := bitset.Set{0b1111_1110}, bitset.Set{0b0100_1000}
	random := rand.New(rand.NewPCG(1, 2))
	if got := sample(all, avoid, 9, random); !slices.Equal(got, []uint64{1, 2, 4, 5, 7}) {
		t.Errorf("asked for more than there are, it drew %v", got)
	}
	counts := make(map[uint64]int)
	for range 5000 {
		for _, serial := range sample(all, avoid, 2, random) {
			counts[serial]++
		}
	}
	for _, serial := range []uint64{1, 2, 4, 5, 7} {
		if n := counts[serial]; n < 1850 || n > 2150 || len(counts) != 5 {
			t.Fatalf("5000 draws of two gave %v", counts)
		}
	}
}
