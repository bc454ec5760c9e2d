package store_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
)

// Random writes, with reopens, keep a database equal to the plain model, and
// its searches equal to a full scan of that model.
func TestRandomOperations(t *testing.T) {
	for seed := range runs(20) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r, w := graphtest.Rand(uint64(seed)), newWorld()
			path := store.Mount(t, vfs.NewMem())
			db := open(t, path)
			for range 50 {
				op := randomOperation(r, w)
				must(t, op.run(t.Context(), db))
				w = op.after
				checkFilter(t, db, w)
				if r.IntN(10) == 0 {
					must(t, db.Close())
					db = open(t, path)
					verify(t, db, w)
				}
				if r.IntN(3) > 0 {
					checkSearches(t, db, w, graphtest.Random(r, r.IntN(8)), 1+r.IntN(8))
				}
			}
			verify(t, db, w)
		})
	}
}

func checkSearches(t *testing.T, db *simdb.DB, w world, query *graph.Graph, k int) {
	t.Helper()
	type hit struct {
		distance int
		id       string
	}
	var all []hit
	for id, r := range w.records {
		all = append(all, hit{similarity.Distance(t.Context(), query, r.Graph, nil).Upper, id})
	}
	slices.SortFunc(all, func(a, b hit) int { return cmp.Or(a.distance-b.distance, cmp.Compare(a.id, b.id)) })
	search := func(opts simdb.SearchOptions) (hits []hit) {
		result, err := db.Search(t.Context(), query, &opts)
		must(t, err)
		for _, h := range result.Hits {
			if want := w.records[h.ID].Graph; want == nil || !h.Graph.Equal(want) {
				t.Fatalf("%s finds %s as %v, want %v", result.Mode, h.ID, h.Graph, want)
			}
			hits = append(hits, hit{h.Upper, h.ID})
		}
		return hits
	}
	if got, want := search(simdb.SearchOptions{Mode: simdb.Exact, K: k}), all[:min(k, len(all))]; !slices.Equal(got, want) {
		t.Fatalf("the nearest %d to %v are %v, want %v", k, query, got, want)
	}
	modes := []simdb.Mode{simdb.WL, simdb.Refined, simdb.Fast}
	if w.model == nil {
		modes = modes[:2]
	}
	for _, mode := range modes {
		if got := search(simdb.SearchOptions{Mode: mode, K: 1000}); len(got) != len(all) {
			t.Fatalf("%s finds %d graphs of %d", mode, len(got), len(all))
		}
	}
	want := slices.DeleteFunc(all, func(h hit) bool { return h.distance > k })
	if got := search(simdb.SearchOptions{Mode: simdb.Exact, Within: &k}); !slices.Equal(got, want) {
		t.Fatalf("within %d of %v are %v, want %v", k, query, got, want)
	}
}
