package colour

import (
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/testing/graphtest"
)

// firstDifference returns the first part in which a and b differ, or -1.
func firstDifference(a, b *graph.Graph) int {
	var x, y Colouring
	x.Set(a)
	y.SetFlat(flat.Of(b))
	for part := range 6 {
		if !slices.Equal(slices.Sorted(slices.Values(x.Features(part))), slices.Sorted(slices.Values(y.Features(part)))) {
			return part
		}
	}
	return -1
}

func TestDirectedParts(t *testing.T) {
	for _, c := range []struct {
		labels, a, b string
		part         int
	}{
		{"a b", "0>1", "0>1 0>1", 1},
		{"a b", "0>1", "1>0", 2},
		{"a a", "0>1 1>0", "0>0 1>1", 2},
		{"a a a", "0>1 0>2", "1>0 2>0", 3},
		{"a a", "0>1", "1>0", -1},
	} {
		if got := firstDifference(graphtest.Parse(c.labels, c.a), graphtest.Parse(c.labels, c.b)); got != c.part {
			t.Errorf("%s and %s first differ in part %d, want %d", c.a, c.b, got, c.part)
		}
	}
	r := graphtest.Rand(1)
	for n := range 40 {
		if g := graphtest.RandomDirected(r, n); firstDifference(g, graphtest.WithRandomVectors(r, graphtest.Permute(r, g), 2)) >= 0 {
			t.Errorf("the colours of %v depend on its numbering or its vectors", g)
		}
	}
}
