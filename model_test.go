package simdb_test

import (
	"path/filepath"
	"testing"

	"example.com/simdb"
	"example.com/simdb/builtin"
)

func TestRemoveModel(t *testing.T) {
	ctx, records, dir := t.Context(), randomRecords(320), t.TempDir()
	db, err := simdb.Open(dir, nil)
	must(t, err)
	defer func() { db.Close() }()
	wantNone := func(graphs int) {
		t.Helper()
		_, err := db.Search(ctx, records[0].Graph, &simdb.SearchOptions{Mode: simdb.Fast})
		wantError(t, err, simdb.ErrNoModel)
		_, err = db.Check(ctx, nil)
		must(t, err)
		if stats, err := db.Stats(ctx); err != nil || stats.Model != nil || stats.Graphs != graphs || stats.Pairs != 5 {
			t.Fatalf("got %+v, %v", stats, err)
		}
	}
	must(t, db.Put(ctx, records[:300]...))
	_, err = db.Label(ctx, 5, nil)
	must(t, err)
	must(t, db.RemoveModel(ctx, nil)) // of which there is none
	must(t, db.ImportModel(ctx, builtin.Model(), nil))
	must(t, db.Put(ctx, records[300:310]...)) // whose embeddings are in no segment
	must(t, db.RemoveModel(ctx, nil))
	wantNone(310)
	must(t, db.Put(ctx, records[310:]...))
	must(t, db.Close())

	if report, err := simdb.Salvage(ctx, dir, filepath.Join(t.TempDir(), "saved"), nil); err != nil || report.Model || !report.Complete() {
		t.Errorf("a salvage gave %+v, %v", report, err)
	}
	db, err = simdb.Open(dir, nil)
	must(t, err)
	wantNone(320)
	must(t, db.ImportModel(ctx, builtin.Model(), nil))
	_, err = db.Check(ctx, nil)
	must(t, err)
}
