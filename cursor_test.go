package simdb_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
)

// allPages returns the hits of one query, page after page to the last.
func allPages(t *testing.T, s simdb.Searcher, q graph.Record, o simdb.SearchOptions) (hits []simdb.Hit) {
	t.Helper()
	for range 100 {
		r := ask(t, s, searchFor(o, q))[0].Result
		if r.Offset != len(hits) {
			t.Fatalf("the offset is %d after %d hits", r.Offset, len(hits))
		}
		if hits, o.After = append(hits, r.Hits...), r.Next; r.Next == "" {
			return hits
		}
	}
	t.Fatal("the pages do not end")
	return nil
}

func idsOf(hits []simdb.Hit) []string { return hitIDs(&simdb.Result{Hits: hits}) }

func TestPagesShowEveryGraphOnce(t *testing.T) {
	db, q := openWith(t, randomRecords(120)...), graph.Record{ID: "g7"}
	_, err := db.Train(t.Context(), &briefly)
	must(t, err)
	for _, mode := range allModes {
		// So little effort that Fast and Refined miss graphs, which later pages find.
		o := simdb.SearchOptions{Mode: mode, K: 13, Effort: 0.02, Where: "n < 100"}
		ids := idsOf(allPages(t, db, q, o))
		if distinct := slices.Compact(slices.Sorted(slices.Values(ids))); len(ids) != 99 || len(distinct) != 99 {
			t.Errorf("%s: the pages have %d hits, %d of them different; want 99", mode, len(ids), len(distinct))
		}
		if o.K = 99; mode == simdb.WL || mode == simdb.Exact {
			if whole := hitIDs(ask(t, db, searchFor(o, q))[0].Result); !slices.Equal(ids, whole) {
				t.Errorf("%s: the pages have\n%v\nand one search has\n%v", mode, ids, whole)
			}
		}
	}
}

func TestPagesOutliveWrites(t *testing.T) {
	ctx, records := t.Context(), randomRecords(20)
	db, q := openWith(t, records...), records[0].Graph
	page, err := db.Search(ctx, q, &simdb.SearchOptions{K: 5})
	must(t, err)
	must(t, db.Delete(ctx, page.Hits[0].ID))
	must(t, db.Put(ctx, graph.Record{ID: page.Hits[1].ID, Graph: q}, graph.Record{ID: "later", Graph: q}))
	rest, err := db.Search(ctx, q, &simdb.SearchOptions{K: 99, Mode: simdb.Exact, After: page.Next})
	must(t, err)
	if ids := hitIDs(rest); len(ids) != 16 || ids[0] != "later" || slices.Contains(ids, page.Hits[1].ID) || rest.Next != "" {
		t.Errorf("after %v come %v", hitIDs(page), ids)
	}
}

func TestACursorHoldsForOneSearch(t *testing.T) {
	records := randomRecords(20)
	db, q := openWith(t, records...), records[0]
	next := ask(t, db, searchFor(simdb.SearchOptions{}, q))[0].Result.Next
	refused := func(s simdb.Searcher, q graph.Record, o simdb.SearchOptions, why string) {
		t.Helper()
		_, err := answer(t.Context(), s, searchFor(o, q))
		if e, ok := errors.AsType[*simdb.OptionError](err); !ok || e.Option != "After" || !strings.Contains(e.Error(), why) {
			t.Errorf("%+v got the error %v, want %q", o, err, why)
		}
	}
	refused(db, records[1], simdb.SearchOptions{After: next}, "another graph")
	refused(db, q, simdb.SearchOptions{After: next, Where: "n > 1"}, "another filter")
	refused(db, q, simdb.SearchOptions{After: next, Within: new(0)}, "another filter")
	refused(simdb.Merge(db, openWith(t)), q, simdb.SearchOptions{After: next}, "this is of 2")
	for i := 1; i < len(next); i++ {
		refused(db, q, simdb.SearchOptions{After: next[:i]}, "damaged")
		refused(db, q, simdb.SearchOptions{After: next[:i] + string(next[i]^1) + next[i+1:]}, "damaged")
	}
}
