package simdb_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/remote/wire"
	"example.com/simdb/internal/testing/overhttp"
)

// answer returns the rows of an answer, apart from progress and times, and its error.
func answer(ctx context.Context, s simdb.Searcher, r simdb.Request) (rows []simdb.Row, _ error) {
	for row, err := range s.Do(ctx, r) {
		switch {
		case err != nil:
			return rows, err
		case row.Progress != nil:
			continue
		case row.Result != nil:
			for i := range row.Result.Stages {
				row.Result.Stages[i].Time = 0
			}
		case row.Recall != nil:
			for i := range row.Recall.Rows {
				row.Recall.Rows[i].Time = 0
			}
		case row.Stats != nil:
			row.Stats.DiskBytes = 0
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func ask(t *testing.T, s simdb.Searcher, r simdb.Request) []simdb.Row {
	t.Helper()
	rows, err := answer(t.Context(), s, r)
	must(t, err)
	return rows
}

func searchFor(o simdb.SearchOptions, queries ...graph.Record) simdb.Request {
	return simdb.Request{Search: &simdb.SearchRequest{Queries: queries, Options: o}}
}

func TestEveryRequestSurvivesJSON(t *testing.T) {
	ctx, records := t.Context(), randomRecords(40)
	db := openWith(t, records...)
	_, err := db.Train(ctx, &briefly)
	must(t, err)
	far := overhttp.Reach(t, db)
	below := simdb.Params{Numbers: map[string]float64{"most": 4}}

	asked := make(map[string]bool)
	for _, c := range []struct {
		simdb.Request
		rows int // or -1 for some
	}{
		{searchFor(simdb.SearchOptions{K: 3, Where: "n < :most", Params: below, Timeout: time.Hour}, graph.Record{ID: "g1"}, graph.Record{ID: "no"}, records[2]), 3},
		{searchFor(simdb.SearchOptions{Within: new(0), Mode: simdb.Exact}, records[5]), 1},
		{simdb.Request{Get: []string{"g3", "no", "g3"}}, 3},
		{simdb.Request{Match: &simdb.MatchRequest{Patterns: []simdb.Pattern{{SMARTS: "*"}, {Record: records[2]}}, Options: simdb.MatchOptions{Limit: 1, Records: true}}}, 4},
		{simdb.Request{Get: []string{}}, 0},
		{simdb.Request{Scan: &simdb.ScanOptions{}}, 40},
		{simdb.Request{Scan: &simdb.ScanOptions{Where: "n < :most", Params: below}}, 4},
		{simdb.Request{IDs: new("")}, 40},
		{simdb.Request{IDs: new("g3")}, 11},
		{simdb.Request{Fields: true}, 2},
		{simdb.Request{Pairs: true}, -1},
		{simdb.Request{Embed: []*graph.Graph{records[0].Graph, new(graph.Graph)}}, 2},
		{simdb.Request{Dedupe: &simdb.DedupeOptions{Within: 2}}, -1},
		{simdb.Request{Dedupe: &simdb.DedupeOptions{Same: simdb.SameParent, Where: "n < 3"}}, 4},
		{simdb.Request{Join: &simdb.JoinOptions{K: 1, Where: "n < 3", Records: true}}, 3},
		{simdb.Request{Cluster: &simdb.ClusterOptions{Within: 2, Where: "n < 3"}}, 3},
		{simdb.Request{Pick: &simdb.PickOptions{N: 3}}, 3},
		{simdb.Request{Contrast: &simdb.ContrastOptions{By: "n", Split: new(0.0), Alpha: 1, Records: true}}, 1},
		{simdb.Request{Stats: true}, 1},
		{simdb.Request{ReadOptions: true}, 1},
		{simdb.Request{Eval: &simdb.EvalOptions{Queries: records[:1], Truth: []graph.Pair{{A: "g0", B: "g1", Lower: 2, Upper: 2}}}}, 1},
		{simdb.Request{Recall: &simdb.RecallOptions{Queries: 2, K: 2, Efforts: []float64{1}}}, 1},
		{simdb.Request{Check: &simdb.CheckOptions{}}, 1},
		{simdb.Request{ExportModel: true}, -1},
		{simdb.Request{Scan: &simdb.ScanOptions{Sort: "n", Descending: true, Offset: 2, Limit: 3}}, 4},
		{simdb.Request{Diff: &simdb.CompareRequest{A: graph.Record{ID: "g1"}, B: records[2]}}, 1},
		{simdb.Request{Common: &simdb.CompareRequest{A: graph.Record{ID: "g1"}, B: records[2], Timeout: time.Hour}}, 1},
		{simdb.Request{Label: &simdb.LabelRequest{N: 1}}, 1},
		{simdb.Request{PutPairs: []graph.Pair{{A: "g1", B: "g2", Lower: 1, Upper: 2}}}, 0},
		{simdb.Request{ClearPairs: true}, 0},
		{simdb.Request{Put: records[:2]}, 0},
		{simdb.Request{Update: []simdb.Change{{ID: "g1", Set: map[string]string{"n": "1"}}}}, 0},
		{simdb.Request{Delete: []string{}}, 0},
		{simdb.Request{RemoveModel: true}, 0},
	} {
		text, err := wire.AppendRequest(nil, &wire.Request{Request: c.Request})
		must(t, err)
		asked[strings.ReplaceAll(strings.Split(string(text), `"`)[1], "_", "")] = true
		want, got := ask(t, db, c.Request), ask(t, far, c.Request)
		if len(want) != c.rows && (c.rows >= 0 || len(want) == 0) {
			t.Errorf("%s has %d rows, want %d", text, len(want), c.rows)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s has other rows after a trip through JSON", text)
		}
		for range db.Do(ctx, c.Request) {
			break // which must end the work, or the database could not be closed
		}
	}
	for field := range reflect.TypeFor[simdb.Request]().Fields() {
		if !asked[strings.ToLower(field.Name)] && !slices.Contains([]string{"Backup", "Train", "Load", "LoadPairs", "ImportModel", "Retire", "Upload", "Other"}, field.Name) { // which the tests of the shell and the cluster send
			t.Errorf("no test asks for %s", field.Name)
		}
	}
}

func TestWritesArriveThroughJSON(t *testing.T) {
	records := randomRecords(3)
	db := openWith(t)
	far := overhttp.Reach(t, db)
	ask(t, far, simdb.Request{Put: records})
	ask(t, far, simdb.Request{Update: []simdb.Change{{ID: "g1", Set: map[string]string{"n": "one"}, If: simdb.VersionOf(records[1])}}})
	ask(t, far, simdb.Request{Delete: []string{"g0"}})
	r, err := db.Get(t.Context(), "g1")
	if ids := storedIDs(t, db); err != nil || ids != "g1 g2" || r.Props["n"] != "one" || !r.Graph.Equal(records[1].Graph) {
		t.Errorf("the database has %s, and %+v: %v", ids, r, err)
	}
}

// details spells out all that errors.Is and errors.As can learn of an error.
func details(err error) string {
	text := err.Error()
	for _, kind := range []error{simdb.ErrNotFound, simdb.ErrConflict, simdb.ErrNoModel, simdb.ErrClosed, simdb.ErrCorrupt, context.Canceled} {
		text += fmt.Sprint(" ", errors.Is(err, kind))
	}
	if e, ok := errors.AsType[*simdb.NotFoundError](err); ok {
		text += fmt.Sprintf(" %#v", *e)
	}
	if e, ok := errors.AsType[*simdb.ConflictError](err); ok {
		text += fmt.Sprintf(" %#v", *e)
	}
	if e, ok := errors.AsType[*simdb.FilterError](err); ok {
		text += fmt.Sprintf(" %#v", *e)
	}
	if e, ok := errors.AsType[*simdb.OptionError](err); ok {
		text += " option " + e.Option
	}
	return text
}

func TestErrorsSurviveJSON(t *testing.T) {
	db, closed := openWith(t, randomRecords(3)...), openWith(t)
	must(t, closed.Close())
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	same := func(ctx context.Context, db *simdb.DB, r simdb.Request, detail string) {
		t.Helper()
		_, want := answer(ctx, db, r)
		_, got := answer(ctx, overhttp.Reach(t, db), r)
		if want == nil || got == nil || details(got) != details(want) || !strings.Contains(details(got), detail) {
			t.Errorf("got the error %v, want %v, with %s", got, want, detail)
		}
	}
	for detail, r := range map[string]simdb.Request{
		`NotFoundError{ID:"no"}`: {Delete: []string{"no"}},
		`Expected:"absent"`:      {Update: []simdb.Change{{ID: "g1", Remove: []string{"n"}, If: simdb.Absent}}},
		"Column:3":               {Scan: &simdb.ScanOptions{Where: "n =< 1"}},
		`Field:"m"`:              {Dedupe: &simdb.DedupeOptions{Where: "m = 1"}},
		"option Mode":            searchFor(simdb.SearchOptions{Mode: simdb.Fast}, graph.Record{ID: "g1"}),
		"run train first":        {ExportModel: true},
		"asks for nothing":       {},
		"both Fields and Stats":  {Fields: true, Stats: true},
	} {
		same(t.Context(), db, r, detail)
	}
	same(t.Context(), closed, simdb.Request{Stats: true}, "closed")
	same(ended, db, simdb.Request{Check: new(simdb.CheckOptions)}, "canceled")
}

func TestARequestHoldsNoFunction(t *testing.T) {
	filtered := simdb.Request{Scan: &simdb.ScanOptions{Filter: func(string, map[string]string) bool { return false }}}
	for _, s := range []simdb.Searcher{openWith(t), overhttp.Reach(t, openWith(t))} {
		if _, err := answer(t.Context(), s, filtered); err == nil || !strings.HasSuffix(details(err), "option Filter") {
			t.Errorf("a function got the error %v", err)
		}
	}
}
