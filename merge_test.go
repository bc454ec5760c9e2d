package simdb_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/testing/overhttp"
)

// split returns a database, and a merge of the same records in three parts: one
// that alone has the property "price", an empty one, and one behind JSON.
func split(t *testing.T) (whole *simdb.DB, merged simdb.Searcher) {
	records := randomRecords(60)
	for i, r := range records[:25] {
		r.Props["price"] = fmt.Sprint(i)
	}
	for _, r := range records[25:] {
		r.Props["stock"] = "yes"
	}
	return openWith(t, records...), simdb.Merge(openWith(t, records[:25]...), openWith(t), overhttp.Reach(t, openWith(t, records[25:]...)))
}

func TestAMergeAnswersAsOneDatabase(t *testing.T) {
	whole, merged := split(t)
	requests := []simdb.Request{
		{Get: []string{"g50", "no", "g1"}}, {IDs: new("g2")}, {Stats: true}, {ReadOptions: true}, {Fields: true},
		{Scan: &simdb.ScanOptions{Where: "price < 3 or stock = yes and n > 55"}},
	}
	queries := []graph.Record{{ID: "g1"}, {ID: "no"}, {ID: "g50"}, {ID: "mine", Graph: randomRecords(70)[69].Graph}}
	for _, o := range []simdb.SearchOptions{
		{Mode: simdb.WL}, {Mode: simdb.Exact, Exclude: []string{"g2", "g40"}}, {Mode: simdb.Exact, Within: new(6)},
		{Mode: simdb.Exact, Where: "price < 9"}, {Mode: simdb.Exact, Where: "price is null"}, {Mode: simdb.WL, Where: "price < 9 or stock = yes"},
	} {
		requests = append(requests, searchFor(o, queries...))
	}
	for i, r := range requests {
		want, got := ask(t, whole, r), ask(t, merged, r)
		for _, rows := range [][]simdb.Row{want, got} {
			for j := range rows {
				if rows[j].Parts = nil; rows[j].Result != nil {
					rows[j].Result.Stages, rows[j].Result.Next = nil, ""
					for k := range rows[j].Result.Hits {
						rows[j].Result.Hits[k].Mapping = nil // one of the cheapest
					}
				}
			}
		}
		if len(want) == 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("request %d has the rows\n%+v\nwant\n%+v", i, got, want)
		}
		for range merged.Do(t.Context(), r) {
			break // which must end the work, or the databases could not be closed
		}
	}
	o := simdb.SearchOptions{Mode: simdb.Exact, K: 7, Where: "price > 4 or n > 30"}
	if got, want := idsOf(allPages(t, merged, queries[0], o)), idsOf(allPages(t, whole, queries[0], o)); len(got) != 49 || !slices.Equal(got, want) {
		t.Errorf("the pages have %v, want %v", got, want)
	}
}

func TestAMergeRefusesAFieldThatNoPartHas(t *testing.T) {
	whole, merged := split(t)
	r := searchFor(simdb.SearchOptions{Where: "price < 3 and prize < 3"}, graph.Record{ID: "g1"})
	_, want := answer(t.Context(), whole, r)
	if _, got := answer(t.Context(), merged, r); got == nil || details(got) != details(want) {
		t.Errorf("got the error %v, want %v", got, want)
	}
}

func TestAMergeKeepsRecordsOfOneIDApart(t *testing.T) {
	records := randomRecords(4)
	merged := simdb.Merge(openWith(t, records...), openWith(t, records...))
	row := ask(t, merged, searchFor(simdb.SearchOptions{K: 3}, graph.Record{ID: "g2"}))[0]
	if ids := hitIDs(row.Result); ids[0] != "g2" || ids[1] != ids[2] || !slices.Equal(row.Parts, []int{1, 0, 1}) {
		t.Errorf("the hits are %v, of the parts %v", ids, row.Parts)
	}
	if hits := allPages(t, merged, graph.Record{ID: "g2"}, simdb.SearchOptions{K: 2}); len(hits) != 7 {
		t.Errorf("the pages have %v", idsOf(hits))
	}
}

func TestAMergeIsNeverSilentlyWrong(t *testing.T) {
	ctx := t.Context()
	plain, drawn, closed := openWith(t, randomRecords(3)...), openWith(t), openWith(t)
	_, err := drawn.LoadReader(ctx, strings.NewReader("CCO ethanol\n"), "a.smi", &simdb.LoadOptions{Options: graphio.Options{AsDrawn: true}})
	must(t, errors.Join(err, closed.Close()))
	search := searchFor(simdb.SearchOptions{}, graph.Record{ID: "g1"})
	_, err = answer(ctx, simdb.Merge(plain, drawn), search)
	wantError(t, err, simdb.ErrLabelOptions)
	_, err = answer(ctx, simdb.Merge(plain, closed), search)
	wantError(t, err, simdb.ErrClosed)
	_, err = answer(ctx, simdb.Merge(plain), simdb.Request{Delete: []string{"g1"}})
	wantError(t, err, errors.ErrUnsupported)
	if _, err = answer(ctx, simdb.Merge(), search); err == nil {
		t.Error("a merge of nothing answered")
	}
}
