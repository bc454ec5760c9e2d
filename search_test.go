package simdb_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
)

var allModes = []simdb.Mode{simdb.WL, simdb.Fast, simdb.Refined, simdb.Exact}

func TestEveryMode(t *testing.T) {
	ctx, records := t.Context(), randomRecords(200)
	db := openWith(t, records[:150]...)
	_, err := db.Train(ctx, &briefly)
	must(t, err)
	novel := graph.Record{ID: "novel", Graph: graphtest.Parse("Xe Kr C", "0-1:dative 1-2")}
	must(t, db.Put(ctx, append(records[150:], novel)...))

	for _, mode := range allModes {
		search := func(g *graph.Graph, opts simdb.SearchOptions) *simdb.Result {
			t.Helper()
			opts.Mode = mode
			result, err := db.Search(ctx, g, &opts)
			must(t, err)
			return result
		}
		for _, r := range []graph.Record{records[3], records[170], novel} {
			result := search(graphtest.Permute(graphtest.Rand(1), r.Graph), simdb.SearchOptions{})
			i := slices.Index(hitIDs(result), r.ID)
			if len(result.Hits) != 10 || i < 0 || result.Hits[i].Similarity != 1 || result.Hits[9].Similarity >= 1 || len(result.Stages) == 0 {
				t.Errorf("%s: searching for %s gives %+v", mode, r.ID, result)
			}
		}
		if result := search(new(graph.Graph), simdb.SearchOptions{K: math.MaxInt}); len(result.Hits) != 201 {
			t.Errorf("%s: a k above the size gives %d hits", mode, len(result.Hits))
		}
		result := search(records[3].Graph, simdb.SearchOptions{
			Where: "n >= 190 or id = g3", Exclude: []string{"g3", "unknown"}, K: 8,
			Filter: func(id string, _ map[string]string) bool { return id != "g195" },
		})
		if ids := hitIDs(result); len(ids) != 8 || slices.ContainsFunc(ids, func(id string) bool { return len(id) < 4 || id[:3] != "g19" || id == "g195" }) {
			t.Errorf("%s: the filtered hits are %v", mode, ids)
		}
	}
}

func TestHitsCarryTheirEditPaths(t *testing.T) {
	query := graphtest.Random(graphtest.Rand(9), 9)
	result, err := openWith(t, randomRecords(50)...).Search(t.Context(), query, nil)
	must(t, err)
	if len(result.Hits) != 10 {
		t.Fatalf("got %d hits, want 10", len(result.Hits))
	}
	for _, hit := range result.Hits {
		path, err := similarity.NewEditPath(query, hit.Graph, hit.Mapping)
		if err != nil || len(path) != hit.Upper || hit.Distance != float64(hit.Upper) || !hit.Exact || hit.Props["n"] == "" {
			t.Errorf("%+v has the path %v, %v", hit, path, err)
		}
	}
}

func TestScoresDoNotDependOnWhatElseIsStored(t *testing.T) {
	records := randomRecords(100)
	whole, part := openWith(t, records...), openWith(t, records[40:50]...)
	_, err := whole.Train(t.Context(), &briefly)
	must(t, err)
	var model strings.Builder
	must(t, whole.ExportModel(t.Context(), &model))
	must(t, part.ImportModel(t.Context(), strings.NewReader(model.String()), nil))
	for _, mode := range allModes {
		a, errA := whole.Search(t.Context(), records[0].Graph, &simdb.SearchOptions{Mode: mode, Where: "n >= 40 and n < 50"})
		b, errB := part.Search(t.Context(), records[0].Graph, &simdb.SearchOptions{Mode: mode})
		must(t, errors.Join(errA, errB))
		if len(a.Hits) != 10 || !slices.EqualFunc(a.Hits, b.Hits, func(a, b simdb.Hit) bool { return a.ID == b.ID && a.Similarity == b.Similarity }) {
			t.Errorf("%s: got %v and %v", mode, a.Hits, b.Hits)
		}
	}
}

func TestBadSearches(t *testing.T) {
	db := openWith(t, randomRecords(3)...)
	for want, opts := range map[string]simdb.SearchOptions{
		"run train":                 {Mode: simdb.Fast},
		"unknown mode":              {Mode: "best"},
		"at least 1 hit":            {K: -1},
		"-2 is negative":            {Within: new(-2)},
		"no distances":              {Mode: simdb.WL, Within: new(1)},
		"effort":                    {Effort: math.NaN()},
		`the fields are ["id" "n"]`: {Where: "m > 1"},
	} {
		if _, err := db.Search(t.Context(), new(graph.Graph), &opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", opts, err, want)
		}
	}
	for _, mode := range []simdb.Mode{simdb.WL, simdb.Refined, simdb.Exact} {
		if result, err := openWith(t).Search(t.Context(), new(graph.Graph), &simdb.SearchOptions{Mode: mode}); err != nil || len(result.Hits) != 0 {
			t.Errorf("%s in an empty database: %v, %v", mode, result, err)
		}
	}
}

func TestSearchAllKeepsOrder(t *testing.T) {
	records := randomRecords(60)
	db := openWith(t, records...)
	queries := slices.Clone(records)
	queries[1].Graph = nil
	queries[2] = graph.Record{ID: "unknown"}
	i := 0
	for result, err := range db.SearchAll(t.Context(), slices.Values(queries), &simdb.SearchOptions{Within: new(0)}) {
		if i == 2 {
			wantError(t, err, simdb.ErrNotFound)
		} else if must(t, err); result.Query.ID != queries[i].ID || slices.Contains(hitIDs(result), queries[i].ID) != (i != 1) {
			t.Errorf("result %d is for %s, with the hits %v", i, result.Query.ID, hitIDs(result))
		}
		i++
	}
	if i != len(queries) {
		t.Errorf("%d results for %d queries", i, len(queries))
	}
}

// hardRecords are too large and too unlike for any solver to prove their distances.
func hardRecords() []graph.Record {
	r := graphtest.Rand(1)
	return []graph.Record{{ID: "a", Graph: graphtest.Random(r, 300)}, {ID: "b", Graph: graphtest.Random(r, 300)}}
}

func TestTimeoutCutsALongShortlist(t *testing.T) {
	records := randomRecords(1500)
	db := openWith(t, records[:40]...)
	_, err := db.Train(t.Context(), &briefly)
	must(t, err)
	must(t, db.Put(t.Context(), records[40:]...))
	for _, mode := range []simdb.Mode{simdb.WL, simdb.Fast} {
		result, err := db.Search(t.Context(), records[0].Graph, &simdb.SearchOptions{Mode: mode, K: len(records), Timeout: time.Nanosecond})
		if must(t, err); !result.Incomplete || len(result.Hits) == 0 || len(result.Hits) == len(records) {
			t.Errorf("%s has %d hits, and incomplete is %v", mode, len(result.Hits), result.Incomplete)
		}
	}
}

func TestTimeoutGivesAnIncompleteResult(t *testing.T) {
	records := hardRecords()
	db := openWith(t, records[0])
	for timeout := time.Nanosecond; timeout < time.Minute; timeout *= 4 { // until there is time for a first path
		result, err := db.Search(t.Context(), records[1].Graph, &simdb.SearchOptions{Mode: simdb.Exact, Timeout: timeout})
		if err != nil || !result.Incomplete || len(result.Hits) > 0 && result.Hits[0].Exact {
			t.Fatalf("after %v: got %+v, %v", timeout, result, err)
		}
		if len(result.Hits) == 1 {
			return
		}
	}
	t.Error("no timeout left a hit")
}
