package store_test

// The tests in package db_test drive a whole database through package simdb.
// They are here because only db may touch Pebble's file systems.

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

var scale = flag.Float64("scale", 1, "multiplies the number of simulated runs")

func runs(n int) int {
	if testing.Short() {
		n /= 10
	}
	return max(1, int(float64(n)**scale))
}

// A world is the plain model of a database.
type world struct {
	records map[string]graph.Record
	pairs   map[[2]string]float64 // a user's, lesser id first
	model   []byte
}

func newWorld() world {
	return world{records: map[string]graph.Record{}, pairs: map[[2]string]float64{}}
}

func (w world) clone() world { return world{maps.Clone(w.records), maps.Clone(w.pairs), w.model} }

func (w world) ids() []string { return slices.Sorted(maps.Keys(w.records)) }

func (w world) delete(id string) {
	delete(w.records, id)
	maps.DeleteFunc(w.pairs, func(ids [2]string, _ float64) bool { return ids[0] == id || ids[1] == id })
}

func (w world) String() string {
	var b strings.Builder
	for _, id := range w.ids() {
		r := w.records[id]
		fmt.Fprintln(&b, id, r.Graph, r.Props, r.Source)
	}
	fmt.Fprintln(&b, w.pairs, "model", slices.IndexFunc(models(), func(m []byte) bool { return bytes.Equal(m, w.model) }))
	return b.String()
}

// observe reads a database back into a world, and counts its computed pairs.
func observe(ctx context.Context, db *simdb.DB) (w world, computed int, err error) {
	w = newWorld()
	for r, err := range db.Scan(ctx, nil) {
		if err != nil {
			return w, 0, err
		}
		w.records[r.ID] = r
	}
	for p, err := range db.Pairs(ctx) {
		if err != nil {
			return w, 0, err
		}
		if p.Computed {
			computed++
		} else {
			w.pairs[[2]string{min(p.A, p.B), max(p.A, p.B)}] = p.Upper
		}
	}
	stats, err := db.Stats(ctx)
	if err == nil && stats.Model != nil {
		var model bytes.Buffer
		err = db.ExportModel(ctx, &model)
		w.model = model.Bytes()
	}
	return w, computed, err
}

// models are two tiny model files, with embeddings of different sizes.
var models = sync.OnceValue(func() (files [][]byte) {
	for _, name := range []string{"default", "paper"} {
		file, err := os.ReadFile("../../../encoder/testdata/" + name + ".model")
		if err != nil {
			panic(err)
		}
		files = append(files, file)
	}
	return files
})

// An operation is one write, and the world that it leads to.
type operation struct {
	name  string
	run   func(context.Context, *simdb.DB) error
	after world
}

func randomRecord(r *rand.Rand, id string) graph.Record {
	record := graph.Record{ID: id, Graph: graphtest.Random(r, r.IntN(8)), Props: map[string]string{"n": fmt.Sprint(r.Uint32())}}
	switch r.IntN(40) {
	case 0: // enough to fill a memtable, and so to start a new log and a flush
		record.Props["filler"] = strings.Repeat("x", 150<<10)
	case 1, 2, 3, 4:
		record.Source = []byte{1, 2, 3}
	}
	return record
}

func randomOperation(r *rand.Rand, before world) operation {
	w, ids := before.clone(), before.ids()
	switch choice := r.IntN(13); {
	case choice == 12 && len(ids) > 0:
		record := w.records[ids[r.IntN(len(ids))]]
		record.Props = maps.Clone(record.Props)
		record.Props["n"] = fmt.Sprint(r.Uint32())
		w.records[record.ID] = record
		return operation{"update", func(ctx context.Context, db *simdb.DB) error {
			return db.Update(ctx, simdb.Change{ID: record.ID, Set: map[string]string{"n": record.Props["n"]}})
		}, w}
	case choice < 2 && len(ids) > 0:
		id := ids[r.IntN(len(ids))]
		w.delete(id)
		return operation{"delete", func(ctx context.Context, db *simdb.DB) error { return db.Delete(ctx, id) }, w}
	case choice < 4 && len(ids) > 1:
		i := r.IntN(len(ids) - 1)
		p := graph.Pair{A: ids[i+1+r.IntN(len(ids)-i-1)], B: ids[i], Upper: float64(r.IntN(9))}
		w.pairs[[2]string{p.B, p.A}] = p.Upper
		return operation{"pair", func(ctx context.Context, db *simdb.DB) error { return db.PutPairs(ctx, p) }, w}
	case choice == 4:
		n := r.IntN(30)
		return operation{"label", func(ctx context.Context, db *simdb.DB) error { _, err := db.Label(ctx, n, nil); return err }, w}
	case choice == 5:
		w.model = models()[r.IntN(2)]
		return operation{"switch", func(ctx context.Context, db *simdb.DB) error {
			return db.ImportModel(ctx, bytes.NewReader(w.model), nil)
		}, w}
	case choice == 6:
		return operation{"rebuild", func(ctx context.Context, db *simdb.DB) error {
			_, err := db.Check(ctx, &simdb.CheckOptions{Rebuild: true})
			return err
		}, w}
	}
	var records []graph.Record
	if r.IntN(12) == 0 { // enough to be sealed, to be merged with an earlier such load, and to make what that replaces worth freeing
		for n := range 260 {
			record := graph.Record{ID: fmt.Sprint("many", n+r.IntN(2)*260), Graph: graphtest.Random(r, 3), Props: map[string]string{"n": fmt.Sprint(r.Uint32())}}
			if old, ok := w.records[record.ID]; ok && !old.Graph.Equal(record.Graph) {
				w.delete(record.ID)
			}
			records, w.records[record.ID] = append(records, record), record
		}
		return operation{"bulk load", func(ctx context.Context, db *simdb.DB) error { return load(ctx, db, records) }, w}
	}
	put := r.IntN(2) == 0
	for _, n := range r.Perm(25)[:1+r.IntN(6)] {
		record := randomRecord(r, fmt.Sprint("g", n))
		records = append(records, record)
		if old, ok := w.records[record.ID]; !ok || !old.Graph.Equal(record.Graph) || !bytes.Equal(old.Source, record.Source) {
			w.delete(record.ID) // with its pairs
		}
		w.records[record.ID] = record
	}
	if put {
		return operation{"put", func(ctx context.Context, db *simdb.DB) error { return db.Put(ctx, records...) }, w}
	}
	return operation{"load", func(ctx context.Context, db *simdb.DB) error { return load(ctx, db, records) }, w}
}

func load(ctx context.Context, db *simdb.DB, records []graph.Record) error {
	_, err := db.LoadRecords(ctx, func(yield func(graph.Record, error) bool) {
		for i := 0; i < len(records) && yield(records[i], nil); i++ {
		}
	}, &simdb.LoadOptions{Replace: true})
	return err
}

func open(t *testing.T, path string) *simdb.DB {
	t.Helper()
	db, err := simdb.Open(path, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		db.Close()
		db = nil // package testing keeps this function until all sibling runs end
	})
	return db
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// verify checks that db is sound and is one of the worlds. It returns that
// world's place, and the number of computed pairs.
func verify(t *testing.T, db *simdb.DB, worlds ...world) (which, computed int) {
	t.Helper()
	_, err := db.Check(t.Context(), nil)
	must(t, err)
	got, computed, err := observe(t.Context(), db)
	must(t, err)
	text := got.String()
	if which = slices.IndexFunc(worlds, func(w world) bool { return w.String() == text }); which < 0 {
		t.Fatalf("the database holds\n%.3000v\nwant one of\n%.3000v", got, worlds)
	}
	checkFilter(t, db, got)
	return which, computed
}

// checkFilter compares a filter, which reads the columns, with the plain model.
func checkFilter(t *testing.T, db *simdb.DB, w world) {
	t.Helper()
	filter, numbered := "nodes > 3", false
	var got, want []string
	for _, id := range w.ids() {
		n, err := strconv.Atoi(w.records[id].Props["n"])
		if numbered = numbered || err == nil; w.records[id].Graph.NumNodes() > 3 || err == nil && n < 2e9 {
			want = append(want, id)
		}
	}
	if numbered {
		filter += " or n < 2e9"
	}
	for r, err := range db.Scan(t.Context(), &simdb.ScanOptions{Where: filter}) {
		must(t, err)
		got = append(got, r.ID)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Fatalf("%s passes %v, want %v", filter, got, want)
	}
}
