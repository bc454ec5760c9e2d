package kmeans

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/simdb/internal/index/sketch"
)

// Sketches are drawn around a few centres, or are all the same.
func TestClusterKeepsFamiliesTogether(t *testing.T) {
	const perFamily = 100
	for _, families := range []int{1, 2, 7} {
		r := rand.New(rand.NewPCG(uint64(families), 0))
		items, given := make([]int32, families*perFamily), make(sketch.List, families*perFamily*sketch.Size)
		for i := range items {
			items[i] = int32(i)
			for j := range 16 {
				given.At(i)[i%families*16+j] = byte(10 + r.IntN(families))
			}
		}
		sorted := slices.Clone(given)
		lengths, err := Cluster(t.Context(), items, sorted, perFamily/2, 4)
		if err != nil {
			t.Fatal(err)
		}
		for i, item := range items {
			if *sorted.At(i) != *given.At(int(item)) {
				t.Fatalf("item %d has lost its sketch", item)
			}
		}
		if all := slices.Compact(slices.Sorted(slices.Values(items))); len(all) != len(items) {
			t.Fatalf("%d items of %d are left", len(all), len(items))
		}
		for _, n := range lengths {
			if n == 0 || n > perFamily/2 || slices.ContainsFunc(items[:n], func(i int32) bool { return int(i-items[0])%families != 0 }) {
				t.Fatalf("among %d families there is the cluster %v", families, items[:n])
			}
			items = items[n:]
		}
		if len(items) > 0 {
			t.Errorf("%d items are in no cluster", len(items))
		}
	}
}
