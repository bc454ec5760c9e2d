package simdb_test

import (
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

// Successive halving alone leaves these pairs at 17 edits and at 19.
func TestSearchProvesLargeGraphsClose(t *testing.T) {
	ladder := circularLadder(600)
	for _, seed := range []uint64{10, 11} {
		db := openWith(t, graph.Record{ID: "edited", Graph: graphtest.Edited(graphtest.Rand(seed), ladder, 5)})
		result, err := db.Search(t.Context(), ladder, nil)
		must(t, err)
		if hit := result.Hits[0]; hit.Lower != 5 || hit.Upper != 5 {
			t.Errorf("seed %d: got %d..%d, not 5", seed, hit.Lower, hit.Upper)
		}
	}
}
