package store_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/testing/graphtest"
)

// salvage salvages what is left of a world, and fails the test unless the copy
// is sound and the report owns up to every way in which it differs.
func salvage(t *testing.T, files image, w world) *simdb.SalvageReport {
	t.Helper()
	mem, to := files.disk(t), store.Mount(t, vfs.NewMem())
	report, err := simdb.Salvage(t.Context(), store.Mount(t, mem), to, nil)
	if errors.Is(err, simdb.ErrNewerFormat) { // one bit can turn a digit into another
		return salvage(t, files.with("SIMDB", ""), w)
	}
	must(t, err)
	if !maps.Equal(imageOf(t, mem), files) {
		t.Fatal("the salvage changed the original")
	}
	db, err := simdb.Open(to, &simdb.Options{ReadOnly: true})
	must(t, err)
	defer db.Close()
	checked, err := db.Check(t.Context(), nil)
	must(t, err)
	got, _, err := observe(t.Context(), db)
	must(t, err)
	failf := func(format string, args ...any) {
		t.Helper()
		t.Fatalf("%s; the report is %+v", fmt.Sprintf(format, args...), report)
	}
	if report.Graphs != checked.Graphs || report.Pairs != checked.Pairs || report.Model != (got.model != nil) {
		failf("the copy has %+v", checked)
	}
	if report.Complete() && got.String() != w.String() {
		failf("the copy is not complete")
	}
	revived := 0
	for id, r := range got.records {
		want, live := w.records[id]
		if !live {
			revived++
		}
		if same := live && fmt.Sprint(r.Graph, r.Props, r.Source) == fmt.Sprint(want.Graph, want.Props, want.Source); !same && !slices.Contains(report.Doubtful, id) {
			failf("%s is stale", id)
		}
	}
	// A doubtful record that had been deleted can hide the loss of another.
	if missing := len(w.records) - len(got.records) + revived; report.LostGraphs < missing-revived || len(report.Doubtful) == 0 && report.LostGraphs != missing {
		failf("%d records are missing", missing)
	}
	for ids, distance := range got.pairs {
		if want, live := w.pairs[ids]; (!live || want != distance) && report.DoubtfulPairs == 0 {
			failf("the pair %v is stale", ids)
		}
	}
	if !bytes.Equal(got.model, w.model) && !report.LostModel {
		failf("the model differs")
	}
	return report
}

// large returns a closed database whose records fill many blocks of one table.
func large(t *testing.T) (image, world) {
	r, mem, w := graphtest.Rand(1), vfs.NewCrashableMem(), newWorld()
	for i := range 1000 {
		id := fmt.Sprintf("r%03d", i)
		w.records[id] = graph.Record{ID: id, Graph: graphtest.Random(r, 4), Props: map[string]string{"text": id + strings.Repeat("-", 200)}}
	}
	db := open(t, store.Mount(t, mem))
	must(t, db.Put(t.Context(), slices.SortedFunc(maps.Values(w.records), func(a, b graph.Record) int { return strings.Compare(a.ID, b.ID) })...))
	must(t, db.Close())
	return imageOf(t, mem), w
}

func TestSalvageReadsAroundDamageInATable(t *testing.T) {
	files, w := large(t)
	table := files.last(".sst")
	data := files[table]
	record := strings.Index(data, "r500---")

	r := salvage(t, files.flipped(table, record), w)
	if r.LostGraphs == 0 || r.LostGraphs > 80 || r.Graphs+r.LostGraphs != 1000 || len(r.LostIDs) != r.LostGraphs ||
		!slices.Contains(r.LostIDs, "r500") || len(r.Doubtful) > 0 {
		t.Errorf("with one block damaged: %+v", r)
	}
	if r := salvage(t, files.flipped(table, len(data)-1), w); !r.Complete() {
		t.Errorf("with the footer damaged: %+v", r)
	}
	if r := salvage(t, files.with(table, data[:record]), w); r.Graphs < 420 || r.Graphs+r.LostGraphs != 1000 {
		t.Errorf("cut short: %+v", r)
	}
}

func TestSalvageRevivesNothingInSilence(t *testing.T) {
	_, closed, w := flushes(t, 5)
	mem := closed.disk(t)
	s := store.OpenUncompacted(t, store.Mount(t, mem))
	b := s.NewBatch()
	b.Delete("p001")
	w.delete("p001")
	must(t, b.Commit())
	killed := imageOf(t, mem)
	must(t, s.Close())
	closed = imageOf(t, mem)

	for name, files := range map[string]image{
		"a log":                  killed.with(killed.last(".log"), ""),
		"a table":                closed.without(closed.last(".sst")),
		"a table and a manifest": closed.without(closed.last(".sst"), closed.manifest()),
	} {
		if r := salvage(t, files, w); r.Complete() || !slices.Contains(r.Doubtful, "p001") {
			t.Errorf("with the deletion lost in %s: %+v", name, r)
		}
	}
	if r := salvage(t, closed.without(closed.manifest()), w); !r.Complete() || r.Graphs != 4 {
		t.Errorf("with the deletion intact: %+v", r)
	}
}

func TestSalvageKeepsSettingsOrSaysSo(t *testing.T) {
	mem := vfs.NewCrashableMem()
	db := open(t, store.Mount(t, mem))
	opts := new(simdb.LoadOptions)
	opts.AsDrawn = true
	_, err := db.LoadReader(t.Context(), strings.NewReader("CCO ethanol\n"), "a.smi", opts)
	must(t, errors.Join(err, db.Close()))
	for _, lost := range []bool{false, true} {
		from, to := store.Mount(t, clone(mem)), store.Mount(t, vfs.NewMem())
		if lost {
			store.SpoilHeader(t, from)
		}
		r, err := simdb.Salvage(t.Context(), from, to, nil)
		must(t, err)
		settings, err := open(t, to).ReadOptions(t.Context())
		if err != nil || r.Graphs != 1 || r.LostSettings != lost || settings.AsDrawn == lost {
			t.Errorf("got %+v and %+v, %v", r, settings, err)
		}
	}
}

func TestAnInterruptedSalvageIsNoDatabase(t *testing.T) {
	files, _ := large(t)
	from, to := store.Mount(t, files.disk(t)), store.Mount(t, vfs.NewMem())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := simdb.Salvage(ctx, from, to, &simdb.SalvageOptions{Progress: func(simdb.Progress) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if _, err := simdb.Open(to, nil); !errors.Is(err, simdb.ErrNotDatabase) {
		t.Fatalf("got %v", err)
	}
	if r, err := simdb.Salvage(t.Context(), from, to, nil); err != nil || !r.Complete() {
		t.Fatalf("got %+v, %v", r, err)
	}
}
