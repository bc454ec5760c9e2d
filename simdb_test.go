package simdb_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, target error) {
	t.Helper()
	if !errors.Is(err, target) {
		t.Fatalf("got the error %v, want %v", err, target)
	}
}

func openAt(t testing.TB, path string, opts *simdb.Options) *simdb.DB {
	t.Helper()
	db, err := simdb.Open(path, opts)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

// randomRecords have the ids g0, g1 and so on, and their number as a property.
func randomRecords(n int) []graph.Record {
	r := graphtest.Rand(1)
	records := make([]graph.Record, n)
	for i := range records {
		records[i] = graph.Record{ID: fmt.Sprint("g", i), Graph: graphtest.Random(r, 3+r.IntN(8)), Props: map[string]string{"n": fmt.Sprint(i)}}
	}
	return records
}

func openWith(t testing.TB, records ...graph.Record) *simdb.DB {
	t.Helper()
	db := openAt(t, t.TempDir(), nil)
	must(t, db.Put(t.Context(), records...))
	return db
}

// briefly is the least training that there is: its time is up before it starts,
// so it does the same work on any machine.
var briefly = simdb.TrainOptions{Budget: time.Microsecond}

func collect[T any](t testing.TB, seq iter.Seq2[T, error]) (list []T) {
	t.Helper()
	for item, err := range seq {
		must(t, err)
		list = append(list, item)
	}
	return list
}

func storedIDs(t *testing.T, db *simdb.DB) string {
	t.Helper()
	var ids []string
	for _, r := range collect(t, db.Scan(t.Context(), nil)) {
		ids = append(ids, r.ID)
	}
	return strings.Join(ids, " ")
}

func hitIDs(r *simdb.Result) (ids []string) {
	for _, hit := range r.Hits {
		ids = append(ids, hit.ID)
	}
	return ids
}

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := make(map[string]string)
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func TestOpenLeavesOtherFoldersAlone(t *testing.T) {
	for _, c := range []struct {
		name, content string
		want          error
	}{
		{"thesis.tex", "", simdb.ErrNotDatabase},
		{"MANIFEST-000001", "another program's Pebble", simdb.ErrNotDatabase},
		{"SIMDB", "something else", simdb.ErrNotDatabase},
		{"SIMDB", "simdb format 99\n", simdb.ErrNewerFormat},
	} {
		file := writeFile(t, c.name, c.content)
		dir := filepath.Dir(file)
		before := contents(t, dir)
		_, err := simdb.Open(dir, nil)
		wantError(t, err, c.want)
		if c.want == simdb.ErrNewerFormat && !strings.Contains(err.Error(), "format 99") {
			t.Errorf("the error does not name the format: %v", err)
		}
		_, err = simdb.Open(file, nil)
		wantError(t, err, simdb.ErrNotDatabase)
		if !maps.Equal(before, contents(t, dir)) {
			t.Errorf("the folder with %s was changed", c.name)
		}
	}
	absent := filepath.Join(t.TempDir(), "absent")
	for _, opts := range []simdb.Options{{ReadOnly: true}, {MustExist: true}} {
		_, err := simdb.Open(absent, &opts)
		wantError(t, err, simdb.ErrNotDatabase)
		_, err = os.Stat(absent)
		wantError(t, err, fs.ErrNotExist)
	}
}

func TestOneWriterOrManyReaders(t *testing.T) {
	dir, readOnly := t.TempDir(), &simdb.Options{ReadOnly: true}
	writer := openAt(t, dir, nil)
	must(t, writer.Put(t.Context(), randomRecords(2)...))
	for _, opts := range []*simdb.Options{nil, readOnly} {
		_, err := simdb.Open(dir, opts)
		wantError(t, err, simdb.ErrLocked)
	}
	must(t, writer.Close())

	before := contents(t, dir)
	for _, reader := range []*simdb.DB{openAt(t, dir, readOnly), openAt(t, dir, readOnly)} {
		if got := storedIDs(t, reader); got != "g0 g1" {
			t.Errorf("a reader sees %q", got)
		}
		wantError(t, reader.Delete(t.Context(), "g0"), simdb.ErrReadOnly)
		_, err := reader.Check(t.Context(), &simdb.CheckOptions{Rebuild: true})
		wantError(t, err, simdb.ErrReadOnly)
	}
	_, err := simdb.Open(dir, nil)
	wantError(t, err, simdb.ErrLocked)
	if !maps.Equal(before, contents(t, dir)) {
		t.Error("reading changed the folder")
	}
}

func TestWritesAreAllOrNothing(t *testing.T) {
	ctx, records := t.Context(), randomRecords(4)
	db := openWith(t, records[:3]...)
	if db.Put(ctx, records[3], graph.Record{ID: "no graph"}) == nil {
		t.Error("a record without a graph was stored")
	}
	wantError(t, db.Delete(ctx, "g0", "unknown"), simdb.ErrNotFound)
	wantError(t, db.PutPairs(ctx, graph.Pair{A: "g0", B: "g1"}, graph.Pair{A: "g0", B: "unknown"}), simdb.ErrNotFound)
	if ids, pairs := storedIDs(t, db), collect(t, db.Pairs(ctx)); ids != "g0 g1 g2" || pairs != nil {
		t.Errorf("the database holds %s and %v", ids, pairs)
	}
	_, err := db.Get(ctx, "g3")
	wantError(t, err, simdb.ErrNotFound)
}

func TestPairsFollowTheirGraphs(t *testing.T) {
	ctx, records := t.Context(), randomRecords(3)
	db := openWith(t, records...)
	users := graph.Pair{A: "g1", B: "g0", Lower: 40, Upper: 41}
	must(t, db.PutPairs(ctx, users, graph.Pair{A: "g0", B: "g1", Computed: true}, graph.Pair{A: "g2", B: "g2"}))
	report, err := db.Label(ctx, 100, nil)
	must(t, err)
	must(t, db.Put(ctx, records[0])) // the same record again
	if pairs := collect(t, db.Pairs(ctx)); report.Added != 2 || len(pairs) != 3 || !slices.Contains(pairs, users) {
		t.Errorf("the report is %+v, and the pairs are %v", report, pairs)
	}
	must(t, db.Put(ctx, graph.Record{ID: "g2", Graph: records[0].Graph}))
	if pairs := collect(t, db.Pairs(ctx)); !slices.Equal(pairs, []graph.Pair{users}) {
		t.Errorf("after a replacement the pairs are %v", pairs)
	}
	must(t, db.ClearPairs(ctx))
	if report, err := db.Check(ctx, nil); err != nil || report.Pairs != 0 {
		t.Errorf("after clearing: %+v, %v", report, err)
	}
}

func TestIDs(t *testing.T) {
	if got := collect(t, openWith(t, randomRecords(12)...).IDs(t.Context(), "g1")); !slices.Equal(got, []string{"g1", "g10", "g11"}) {
		t.Errorf("got %v", got)
	}
}

func TestBackupWhileWriting(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	records := randomRecords(5000)
	db := openWith(t, records[:50]...)
	_, err := db.Train(ctx, &briefly)
	must(t, err)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for pair := range slices.Chunk(records[50:], 2) {
			if db.Put(ctx, pair...) != nil {
				return
			}
		}
	}()
	dir := filepath.Join(t.TempDir(), "copy")
	err = db.Backup(ctx, dir)
	stop()
	<-done
	must(t, err)
	if db.Backup(t.Context(), dir) == nil {
		t.Error("a backup went over another")
	}

	backup := openAt(t, dir, nil)
	report, err := backup.Check(t.Context(), nil)
	if err != nil || report.Graphs < 50 || report.Graphs%2 != 0 || !strings.HasPrefix(storedIDs(t, db), storedIDs(t, backup)) {
		t.Errorf("the backup is not a past state: %+v, %v", report, err)
	}
	var original, copied bytes.Buffer
	must(t, errors.Join(db.ExportModel(t.Context(), &original), backup.ExportModel(t.Context(), &copied)))
	if !bytes.Equal(original.Bytes(), copied.Bytes()) {
		t.Error("the backup has another model")
	}
}
