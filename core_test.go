package simdb

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
)

func TestACommonCoreIsTestedLazily(t *testing.T) {
	defer func(usual int) { commonHits = usual }(commonHits)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	db, err := Open(t.TempDir(), nil)
	must(err)
	defer db.Close()
	records := make([]graph.Record, 1500)
	for i := range records {
		records[i], err = graphio.ParseSMILES(fmt.Sprint(strings.Repeat("C", 1+i/30), []string{"[O-]", "O", "N", "[NH3+]", "OC"}[i%5], " m", i), nil)
		must(err)
	}
	records[7], err = graphio.ParseSMILES("CCF m7", nil)
	must(err)
	must(db.Put(t.Context(), records...))
	must(db.Delete(t.Context(), "m0", "m60"))

	search := func(ctx context.Context, o SearchOptions) (ids []string) {
		r, err := db.Search(ctx, records[61].Graph, &o)
		must(err)
		for _, hit := range r.Hits {
			ids = append(ids, hit.ID)
		}
		return ids
	}
	for i, o := range []SearchOptions{
		{Contains: "[O-]", Within: new(0)}, {Contains: "[O-]", Mode: Exact}, {Contains: "[OH]", Mode: WL, Exclude: []string{"m61"}},
		{Contains: "[N+]", Mode: Exact, Where: "nodes > 5"}, {Contains: "F"},
	} {
		commonHits = len(records) + 1
		want := search(t.Context(), o)
		commonHits = 0
		if got := search(t.Context(), o); !slices.Equal(got, want) || len(want) == 0 {
			t.Errorf("%+v: the hits are %v, want %v", o, got, want)
		}
		if c := db.current.lastCore.Load(); (c.text == o.Contains) != (o.Contains != "F") || (c.all.Load() == nil) != (i == 0) {
			t.Errorf("%+v: the last common core is %s, after %d tests", o, c.text, c.tests.Load())
		}
	}

	search(t.Context(), SearchOptions{Contains: "[NH2]", Within: new(0)})
	r, err := db.Search(t.Context(), records[61].Graph, &SearchOptions{Contains: "[NH2]", Mode: WL, Timeout: time.Nanosecond})
	if must(err); !r.Incomplete || len(r.Hits) > 0 {
		t.Errorf("with no time to test them, there are %d hits, and incomplete is %v", len(r.Hits), r.Incomplete)
	}
}
