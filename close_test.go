package simdb_test

import (
	"fmt"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

// The histograms of regular graphs are all the same, so only the solver can tell which is close.
func TestSearchFindsACloseRegularGraph(t *testing.T) {
	r := graphtest.Rand(1)
	for _, nodes := range []int{100, 2000} {
		db, err := simdb.Open(t.TempDir(), nil)
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		records := make([]graph.Record, 6)
		for i := range records {
			records[i] = graph.Record{ID: fmt.Sprint(i), Graph: graphtest.Regular(r, nodes, 3)}
		}
		if err := db.Put(t.Context(), records...); err != nil {
			t.Fatal(err)
		}
		for i, edits := range []int{1, 3} {
			want := records[len(records)-1-i]
			result, err := db.Search(t.Context(), graphtest.Edited(r, want.Graph, edits), &simdb.SearchOptions{K: 3})
			if err != nil {
				t.Fatal(err)
			}
			if hit := result.Hits[0]; hit.ID != want.ID || hit.Upper > edits || hit.Lower != hit.Upper {
				t.Errorf("%d nodes: the first hit is %s at %v..%v, though %s is %d edits away", nodes, hit.ID, hit.Lower, hit.Upper, want.ID, edits)
			}
		}
	}
}
