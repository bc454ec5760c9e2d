package labelling

import (
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/similarity/ged"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
)

func TestLabellerReachesEveryPairOnce(t *testing.T) {
	r := graphtest.Rand(3)
	graphs := make([]*graph.Graph, 30)
	var run segment.Run
	for i := range graphs {
		graphs[i] = graphtest.Random(r, r.IntN(12))
		row, sketch := new(segment.Indexer).Index(uint64(i+1), "", graphs[i])
		run.Add(row, &sketch)
	}
	l, err := New(t.Context(), scan.InMemory(segment.Tail{}.With(&run)), ged.Unit{}, func(serial uint64) bool { return serial != 7 }, 0)
	if err != nil {
		t.Fatal(err)
	}
	l.Skip(2, 1)
	seen := map[[2]uint64]bool{{1, 2}: true}
	for {
		labels, err := l.Next(t.Context(), 100)
		if err != nil || len(labels) > 100 {
			t.Fatalf("%d labels, %v", len(labels), err)
		}
		if len(labels) == 0 {
			break
		}
		for _, x := range labels {
			key := pairKey(x.A.Serial, x.B.Serial)
			d := similarity.Distance(t.Context(), graphs[key[0]-1], graphs[key[1]-1], nil).UpperCost
			if seen[key] || slices.Contains(key[:], 7) || d < x.Lower || d > x.Upper {
				t.Fatalf("pair %v at distance %g was labelled [%g, %g]; seen before: %v", key, d, x.Lower, x.Upper, seen[key])
			}
			seen[key] = true
		}
	}
	if want := 29 * 28 / 2; len(seen) != want {
		t.Errorf("%d pairs, want %d", len(seen), want)
	}
}
