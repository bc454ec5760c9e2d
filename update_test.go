package simdb_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
)

func smilesRecord(t *testing.T, smilesAndID string, opts *graphio.Options) graph.Record {
	t.Helper()
	r, err := graphio.ParseSMILES(smilesAndID, opts)
	must(t, err)
	return r
}

func get(t *testing.T, db *simdb.DB, id string) graph.Record {
	t.Helper()
	r, err := db.Get(t.Context(), id)
	must(t, err)
	return r
}

func TestChangingPropertiesKeepsTheRest(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	db := openAt(t, dir, nil)
	a := smilesRecord(t, "[13CH3]C[O-] a", nil)
	a.Props = map[string]string{"old": "1", "kept": "2"}
	must(t, db.Put(ctx, a, smilesRecord(t, "CCN b", nil)))
	must(t, db.PutPairs(ctx, graph.Pair{A: "a", B: "b", Lower: 1, Upper: 1}))
	expect := func(props map[string]string) simdb.Hit {
		t.Helper()
		result, err := db.Search(ctx, a.Graph, &simdb.SearchOptions{K: 1})
		must(t, err)
		for _, r := range []graph.Record{get(t, db, "a"), result.Hits[0].Record} {
			if !reflect.DeepEqual(r.Props, props) || !slices.Equal(r.Source, a.Source) {
				t.Fatalf("got %v, want the properties %v and the source %v", r, props, a.Source)
			}
		}
		if pairs, ids := collect(t, db.Pairs(ctx)), storedIDs(t, db); len(pairs) != 1 || ids != "a b" {
			t.Fatalf("there are the pairs %v and the ids %s", pairs, ids)
		}
		_, err = db.Check(ctx, nil)
		must(t, err)
		return result.Hits[0]
	}
	expect(a.Props)

	must(t, db.Update(ctx,
		simdb.Change{ID: "a", Set: map[string]string{"new": "3", "empty": ""}},
		simdb.Change{ID: "b", Set: map[string]string{"new": "4"}},
		simdb.Change{ID: "a", Remove: []string{"old", "never"}, If: simdb.VersionOf(a)}))
	hit := expect(map[string]string{"kept": "2", "new": "3", "empty": ""})

	hit.Props = map[string]string{"from": "hit"}
	must(t, db.Put(ctx, hit.Record))
	expect(hit.Props)

	query := collect(t, db.SearchAll(ctx, slices.Values([]graph.Record{{ID: "a"}}), nil))[0].Query
	query.Props["from"] = "query"
	must(t, db.Put(ctx, query))
	must(t, db.Close())
	db = openAt(t, dir, nil)
	expect(query.Props)
}

func TestConditionalWritesAreAtomic(t *testing.T) {
	ctx, records := t.Context(), randomRecords(3)
	db := openWith(t, records[:2]...)
	before := collect(t, db.Scan(ctx, nil))
	good, stale := simdb.Change{ID: "g0", Set: map[string]string{"n": "x"}}, simdb.VersionOf(records[0])

	wantError(t, db.Update(ctx, good, simdb.Change{ID: "g2"}), simdb.ErrNotFound)
	wantError(t, db.PutIf(ctx, map[string]simdb.Version{"g1": simdb.Absent}, records[2], records[1]), simdb.ErrConflict)
	wantError(t, db.PutIf(ctx, map[string]simdb.Version{"g2": stale}, records[2]), simdb.ErrConflict)
	err := db.Update(ctx, good, simdb.Change{ID: "g1", If: stale})
	want := simdb.ConflictError{ID: "g1", Expected: stale, Found: simdb.VersionOf(records[1])}
	if got, ok := errors.AsType[*simdb.ConflictError](err); !ok || *got != want {
		t.Errorf("got %v, want %v", err, &want)
	}
	if after := collect(t, db.Scan(ctx, nil)); !reflect.DeepEqual(after, before) {
		t.Errorf("refused writes left %v", after)
	}
}

func TestConcurrentChangesAllSurvive(t *testing.T) {
	ctx, db := t.Context(), openWith(t)
	increment := func(viaUpdate bool) error {
		r, err := db.Get(ctx, "counter")
		if err != nil && !errors.Is(err, simdb.ErrNotFound) {
			return err
		}
		n, _ := strconv.Atoi(r.Props["n"])
		version, props := simdb.VersionOf(r), map[string]string{"n": strconv.Itoa(n + 1)}
		if viaUpdate && version != simdb.Absent {
			return db.Update(ctx, simdb.Change{ID: "counter", Set: props, If: version})
		}
		return db.PutIf(ctx, map[string]simdb.Version{"counter": version}, graph.Record{ID: "counter", Graph: new(graph.Graph), Props: props})
	}
	var wg sync.WaitGroup
	for worker := range 8 {
		wg.Go(func() {
			for done := 0; done < 25; {
				if err := increment(worker%2 == 0); err == nil {
					done++
				} else if !errors.Is(err, simdb.ErrConflict) {
					t.Error(err)
					return
				}
			}
		})
	}
	wg.Wait()
	if n := get(t, db, "counter").Props["n"]; n != "200" {
		t.Errorf("%s of 200 changes survived", n)
	}
}

func TestPutDropsOnlyStaleSources(t *testing.T) {
	ctx, db := t.Context(), openWith(t)
	const lines = `{"id":"arrows","nodes":["a","b","c"],"edges":[[1,0,"","directed"],[1,1]]}
{"id":"named","nodes":["a","b"],"node_ids":["x","y"]}
{"id":"coarse","nodes":["water"],"atoms":["O"]}`
	_, err := db.LoadReader(ctx, strings.NewReader(lines), "a.jsonl", nil)
	must(t, err)
	records := collect(t, db.Scan(ctx, nil))
	for i, opts := range []*graphio.Options{nil, {AsDrawn: true}, {NodeLabel: "none"}, {EdgeLabel: "none"}} {
		records = append(records, smilesRecord(t, fmt.Sprint("C1=CC=CC=C1[O-].[Na+] m", i), opts))
	}
	for _, r := range records {
		r.Props = map[string]string{"seen": "yes"}
		must(t, db.Put(ctx, r))
		if got := get(t, db, r.ID); len(r.Source) == 0 || !slices.Equal(got.Source, r.Source) {
			t.Errorf("%s lost its source", r.ID)
		}
	}
	rewired, _ := graph.New([]string{"a", "b", "c"}, []graph.Edge{{U: 0, V: 2}})
	for id, g := range map[string]*graph.Graph{
		"arrows": rewired, "named": rewired,
		"m0": smilesRecord(t, "c1ccccc1[S-].[Na+]", nil).Graph,
		"m1": smilesRecord(t, "C1CCCCC1[O-].[Na+]", nil).Graph,
	} {
		r := get(t, db, id)
		r.Graph = g
		must(t, db.Put(ctx, r))
		if got := get(t, db, id); got.Source != nil || !got.Graph.Equal(g) {
			t.Errorf("%s has the graph %v and the source of another", id, got.Graph)
		}
	}
}

func TestResultsGoThroughJSON(t *testing.T) {
	a, empty := smilesRecord(t, "[13CH3]C[O-] a", nil), graph.Record{ID: "empty", Graph: new(graph.Graph)}
	a.Props = map[string]string{"größe": "<1>\n"}
	db := openWith(t, a, empty, smilesRecord(t, "c1ccncc1 b", nil))
	for _, mode := range []simdb.Mode{simdb.WL, simdb.Exact} {
		for _, result := range collect(t, db.SearchAll(t.Context(), slices.Values([]graph.Record{{ID: "a"}, empty}), &simdb.SearchOptions{Mode: mode})) {
			throughJSON(t, result)
		}
	}
	pair := graph.Pair{A: "a", B: "b", Kind: graph.Similarity, Lower: 0.1, Upper: 1.0 / 3, Computed: true}
	throughJSON(t, graphio.Entry{Record: a, File: "f", Index: 2, Notes: graphio.Notes{SelfLoops: 1}})
	throughJSON(t, graphio.PairRow{Pair: pair, File: "f", Line: 3})
}

// throughJSON compares values as fmt prints them, which for a graph is its content.
func throughJSON[T any](t *testing.T, value T) {
	t.Helper()
	data, err := json.Marshal(value)
	must(t, err)
	var back T
	must(t, json.Unmarshal(data, &back))
	if got, want := fmt.Sprintf("%+v", back), fmt.Sprintf("%+v", value); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func BenchmarkUpdate(b *testing.B) {
	records := randomRecords(10_000)
	db, changes := openWith(b, records...), make([]simdb.Change, len(records))
	for round := 0; b.Loop(); round++ {
		for i, r := range records {
			changes[i] = simdb.Change{ID: r.ID, Set: map[string]string{"round": strconv.Itoa(round)}}
		}
		must(b, db.Update(b.Context(), changes...))
	}
}
