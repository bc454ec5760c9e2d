package simdb_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
)

func passing(t *testing.T, db *simdb.DB, o simdb.ScanOptions) string {
	t.Helper()
	var ids []string
	for _, r := range collect(t, db.Scan(t.Context(), &o)) {
		ids = append(ids, r.ID)
	}
	result, err := db.Search(t.Context(), new(graph.Graph), &simdb.SearchOptions{Mode: simdb.WL, Where: o.Where, Params: o.Params})
	must(t, err)
	if hits := hitIDs(result); !slices.Equal(slices.Sorted(slices.Values(hits)), slices.Sorted(slices.Values(ids))) {
		t.Errorf("%s: a search passes %v, and a scan %v", o.Where, hits, ids)
	}
	return strings.Join(ids, " ")
}

func TestComputedFields(t *testing.T) {
	own := smilesRecord(t, "CCO own", nil)
	own.Props = map[string]string{"rings": "7"}
	db := openWith(t, smilesRecord(t, "C12C3C4C1C5C2C3C45 cubane", nil), smilesRecord(t, "c1ccccc1[O-].[Na+] salt", nil),
		own, graph.Record{ID: "empty", Graph: new(graph.Graph)})
	for filter, want := range map[string]string{
		"nodes = 8":      "cubane salt",
		"edges = 12":     "cubane",
		"rings = 5":      "cubane",
		"rings = 1":      "salt",
		"rings = 7":      "own",
		"rings = 0":      "empty",
		"components = 2": "salt",
		"components = 0": "empty",
	} {
		if got := passing(t, db, simdb.ScanOptions{Where: filter}); got != want {
			t.Errorf("%s passes %q, want %q", filter, got, want)
		}
	}
}

func TestFilterOverManyRanges(t *testing.T) {
	records := randomRecords(5000)
	records[4999].Props["last"] = "yes"
	db := openWith(t, records...)
	params := simdb.Params{Numbers: map[string]float64{"from": 2046}, Text: map[string]string{"last": "yes"}}
	if got, want := passing(t, db, simdb.ScanOptions{Where: ":from <= n < 2049 or last = :last", Params: params}), "g2046 g2047 g2048 g4999"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	next := 0
	collect(t, db.Scan(t.Context(), &simdb.ScanOptions{Where: "nodes > 0", Filter: func(id string, _ map[string]string) bool {
		if id != fmt.Sprint("g", next) {
			t.Fatalf("call %d of the function is for %s", next, id)
		}
		next++
		return false
	}}))
	if next != len(records) {
		t.Errorf("the function saw %d records", next)
	}
}

func TestFilterOnAnEmptiedDatabase(t *testing.T) {
	db, filter := openWith(t, randomRecords(2)...), simdb.ScanOptions{Where: "n < 1"}
	if got := passing(t, db, filter); got != "g0" {
		t.Fatalf("got %q", got)
	}
	must(t, db.Delete(t.Context(), "g0", "g1"))
	if got := passing(t, db, filter); got != "" {
		t.Errorf("got %q", got)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestErrorsHaveTypes(t *testing.T) {
	ctx, records := t.Context(), randomRecords(3)
	records[1].Props["n"] = "1,250"
	db := openWith(t, records...)
	search := func(o simdb.SearchOptions) error { return errorOf(db.Search(ctx, records[0].Graph, &o)) }

	for _, want := range []simdb.FilterError{
		{Where: "n < 'x", Column: 5, Reason: `filter "n < 'x", column 5: this ' is never closed: add '`},
		{Where: "m < 1", Field: "m", Reason: `no graph has the field "m"; the fields are ["id" "n"], and the computed ["components" "edges" "formula" "nodes" "rings" "smiles" "weight"]`},
		{Where: "n < 5", Field: "n", ID: "g1", Reason: `filter "n < 5", graph "g1": its n is "1,250", which may mean 1250 or 1.25, and the filter depends on which: update it to one of them`},
	} {
		err := search(simdb.SearchOptions{Where: want.Where})
		got, ok := errors.AsType[*simdb.FilterError](err)
		if !ok || (simdb.FilterError{Where: got.Where, Column: got.Column, Field: got.Field, ID: got.ID, Reason: err.Error()}) != want {
			t.Errorf("got %#v, want %#v", err, want)
		}
	}

	for option, errs := range map[string][]error{
		"Mode":    {search(simdb.SearchOptions{Mode: "best"}), search(simdb.SearchOptions{Mode: simdb.Fast})},
		"K":       {search(simdb.SearchOptions{K: -1}), errorOf(db.Recall(ctx, &simdb.RecallOptions{K: -1}))},
		"Effort":  {search(simdb.SearchOptions{Effort: -1})},
		"Within":  {search(simdb.SearchOptions{Within: new(-1)}), search(simdb.SearchOptions{Mode: simdb.WL, Within: new(1)})},
		"Timeout": {search(simdb.SearchOptions{Timeout: -1})},
		"Params":  {search(simdb.SearchOptions{Params: simdb.Params{Text: map[string]string{"a": "b"}}})},
		"Modes":   {errorOf(db.Recall(ctx, &simdb.RecallOptions{Modes: []simdb.Mode{"best"}}))},
		"Efforts": {errorOf(db.Recall(ctx, &simdb.RecallOptions{Efforts: []float64{-1}}))},
		"Budget":  {errorOf(db.Train(ctx, &simdb.TrainOptions{Budget: -1}))},
		"Kind":    {errorOf(db.Train(ctx, &simdb.TrainOptions{Kind: new(graph.PairKind(9))}))},
		"n":       {errorOf(db.Label(ctx, -1, nil))},
		"Set":     {db.Update(ctx, simdb.Change{ID: "g0", Set: map[string]string{"": "x"}})},
		"Remove":  {db.Update(ctx, simdb.Change{ID: "g0", Set: map[string]string{"n": "x"}, Remove: []string{"n"}})},
	} {
		for _, err := range errs {
			if got, ok := errors.AsType[*simdb.OptionError](err); !ok || got.Option != option {
				t.Errorf("got %#v, want an error of the option %s", err, option)
			}
		}
	}
	wantError(t, search(simdb.SearchOptions{Mode: simdb.Fast}), simdb.ErrNoModel)

	lookups := []error{
		errorOf(db.Get(ctx, "x")), db.Delete(ctx, "g0", "x"), db.Update(ctx, simdb.Change{ID: "x"}),
		db.PutPairs(ctx, graph.Pair{A: "g0", B: "x"}), errorOf(db.Recall(ctx, &simdb.RecallOptions{IDs: []string{"x"}})),
	}
	for _, err := range db.SearchAll(ctx, slices.Values([]graph.Record{{ID: "x"}}), nil) {
		lookups = append(lookups, err)
	}
	for _, err := range lookups {
		wantError(t, err, simdb.ErrNotFound)
		if got, ok := errors.AsType[*simdb.NotFoundError](err); !ok || got.ID != "x" || got.Error() != `graph "x": not found` {
			t.Errorf("got %#v, want the id that was not found", err)
		}
	}
}

func BenchmarkFilter(b *testing.B) {
	db := openWith(b, randomRecords(100_000)...)
	for _, filter := range []string{"n < 0", "rings < 0"} {
		b.Run(filter, func(b *testing.B) {
			for b.Loop() {
				must(b, errorOf(db.Search(b.Context(), new(graph.Graph), &simdb.SearchOptions{Mode: simdb.WL, Where: filter})))
			}
		})
	}
}

func TestAFilterIsAStageWithinTheTimeout(t *testing.T) {
	records := randomRecords(100)
	db := openWith(t, records...)
	o := simdb.SearchOptions{Mode: simdb.WL, Where: "n < 30"}
	result, err := db.Search(t.Context(), records[0].Graph, &o)
	must(t, err)
	if first := result.Stages[0]; first.Name != "filter" || first.In != 100 || first.Out != 30 || result.Incomplete {
		t.Errorf("got %+v", result)
	}

	o.Timeout = time.Millisecond
	o.Filter = func(string, map[string]string) bool { time.Sleep(2 * o.Timeout); return true }
	result, err = db.Search(t.Context(), records[0].Graph, &o)
	if err != nil || !result.Incomplete || len(result.Hits) > 0 {
		t.Errorf("a filter that outlasts the timeout gives %+v, %v", result, err)
	}
}

func TestARepeatedFilterSeesItsParamsAndEachWrite(t *testing.T) {
	db := openWith(t, randomRecords(100)...)
	below := func(limit float64, want string) {
		t.Helper()
		if got := passing(t, db, simdb.ScanOptions{Where: "n < :limit", Params: simdb.Params{Numbers: map[string]float64{"limit": limit}}}); got != want {
			t.Errorf("below %g are %q, want %q", limit, got, want)
		}
	}
	below(2, "g0 g1")
	below(3, "g0 g1 g2")
	below(2, "g0 g1")
	must(t, db.Delete(t.Context(), "g0"))
	below(2, "g1")
}
