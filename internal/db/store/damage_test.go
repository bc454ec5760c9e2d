package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/testing/graphtest"
)

// filled returns a closed database with a model and pairs, in several tables.
func filled(t *testing.T) (*vfs.MemFS, world) {
	r, w, mem := graphtest.Rand(3), newWorld(), vfs.NewCrashableMem()
	for len(w.records) < 20 || len(w.pairs) < 2 || w.model == nil {
		db := open(t, store.Mount(t, mem))
		for range 25 {
			op := randomOperation(r, w)
			if op.after.hasFiller() {
				continue // Pebble takes seconds to report damage in so large a record
			}
			must(t, op.run(t.Context(), db))
			w = op.after
		}
		must(t, db.Close())
	}
	return mem, w
}

func clone(mem *vfs.MemFS) *vfs.MemFS {
	return mem.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: 100, RNG: graphtest.Rand(0)})
}

// damage flips a bit of data or cuts it short. Half the time it aims at the end,
// where a table has its index.
func damage(seed int, data []byte) []byte {
	r := graphtest.Rand(uint64(seed))
	at := len(data) - 1 - r.IntN([]int{len(data), min(len(data), 1200)}[r.IntN(2)])
	if r.IntN(5) == 0 {
		return data[:at]
	}
	data = bytes.Clone(data)
	data[at] ^= 1 << r.IntN(8)
	return data
}

func TestDamagedTables(t *testing.T) {
	sound, w := filled(t)
	names, err := sound.List("data/db")
	must(t, err)
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, ".sst") })
	slices.Sort(names)
	query, caught := graphtest.Random(graphtest.Rand(1), 6), 0
	answer := func(mem *vfs.MemFS, readOnly bool) (string, error) {
		db, err := simdb.Open(store.Mount(t, mem), &simdb.Options{ReadOnly: readOnly})
		if err != nil {
			return "", err
		}
		defer db.Close()
		got, _, err := observe(t.Context(), db)
		if err != nil {
			return "", err
		}
		result, err := db.Search(t.Context(), query, &simdb.SearchOptions{Mode: simdb.Fast})
		if err != nil {
			return "", err
		}
		return fmt.Sprint(got, result.Hits), nil
	}
	want, err := answer(sound, true)
	if err != nil || !strings.HasPrefix(want, w.String()) {
		t.Fatalf("the sound database gives %.1000s, %v", want, err)
	}
	for seed := range runs(200) {
		mem := clone(sound)
		name := "data/db/" + names[seed%len(names)]
		f, err := mem.Open(name)
		must(t, err)
		data, err := io.ReadAll(f)
		must(t, errors.Join(err, f.Close()))
		f, err = mem.Create(name, vfs.WriteCategoryUnspecified)
		must(t, err)
		_, err = f.Write(damage(seed, data))
		must(t, errors.Join(err, f.Close()))

		switch got, err := answer(mem, seed%3 == 0); {
		case errors.Is(err, simdb.ErrCorrupt):
			caught++
		case err != nil || got != want:
			t.Fatalf("seed %d: error %v, answer %.1000s", seed, err, got)
		}
	}
	if caught == 0 {
		t.Error("no damage was ever met")
	}
}

func TestDamagedModelFiles(t *testing.T) {
	mem, w := filled(t)
	db := open(t, store.Mount(t, mem))
	for seed := range runs(300) {
		err := db.ImportModel(t.Context(), bytes.NewReader(damage(seed, models()[0])), nil)
		if !errors.Is(err, simdb.ErrCorrupt) && !errors.Is(err, simdb.ErrNewerFormat) {
			t.Fatalf("seed %d: got %v", seed, err)
		}
	}
	verify(t, db, w)
}

func TestReadErrors(t *testing.T) {
	files, w := large(t) // of more blocks than Open reads
	var broken atomic.Bool
	path := store.Mount(t, errorfs.Wrap(files.disk(t), errorfs.InjectorFunc(func(op errorfs.Op) error {
		if broken.Load() && op.Kind == errorfs.OpFileReadAt {
			return syscall.EIO
		}
		return nil
	})))
	db, err := simdb.Open(path, &simdb.Options{ReadOnly: true})
	must(t, err)
	defer db.Close()
	broken.Store(true)
	if _, err := db.Search(t.Context(), new(graph.Graph), nil); !errors.Is(err, simdb.ErrIO) {
		t.Errorf("got %v, want ErrIO", err)
	}
	broken.Store(false)
	if result, err := db.Search(t.Context(), new(graph.Graph), &simdb.SearchOptions{K: 3}); err != nil || len(result.Hits) != 3 {
		t.Errorf("the second try gave %v, %v", result, err)
	}
	verify(t, db, w)
}

func TestCheckFindsDisagreements(t *testing.T) {
	sound := vfs.NewCrashableMem()
	db, r := open(t, store.Mount(t, sound)), graphtest.Rand(1)
	for _, id := range []string{"a", "b", "c"} {
		must(t, db.Put(t.Context(), graph.Record{ID: id, Graph: graphtest.Random(r, 5), Source: []byte{1}}))
	}
	must(t, db.PutPairs(t.Context(), graph.Pair{A: "a", B: "b", Upper: 4}))
	must(t, db.ImportModel(t.Context(), bytes.NewReader(models()[0]), nil))
	stats, err := db.Stats(t.Context())
	must(t, errors.Join(err, db.Close()))

	for _, c := range []struct {
		problem  string
		mendable bool
		value    []byte
		family   byte
		numbers  []uint64
	}{
		{`WL index entry of "b"`, true, append([]byte{1 << 2}, make([]byte, 4095)...), 't', []uint64{0}},
		{"WL index entry 9 has no record", true, []byte("junk"), 'w', []uint64{9}},
		{`embedding of "a"`, true, nil, 'e', []uint64{1, 1}},
		{`embedding of "a"`, true, bytes.Repeat([]byte{9}, stats.Model.EmbeddingBytes), 'e', []uint64{1, 1}},
		{`id "a" does not match`, false, []byte{2}, 's', []uint64{1}},
		{"has lost a graph", false, nil, 'r', []uint64{2}},
		{"one side only", false, nil, 'p', []uint64{2, 1}},
	} {
		path := store.Mount(t, clone(sound))
		store.Tamper(t, path, c.value, c.family, c.numbers...)
		db := open(t, path)
		report, err := db.Check(t.Context(), nil)
		if !errors.Is(err, simdb.ErrCorrupt) || !strings.Contains(strings.Join(report.Problems, "\n"), c.problem) {
			t.Errorf("got %v, %q; want %s", err, report.Problems, c.problem)
		}
		if _, err := db.Search(t.Context(), new(graph.Graph), nil); c.mendable && c.value == nil && !errors.Is(err, simdb.ErrCorrupt) {
			t.Errorf("%s: a search gave %v", c.problem, err)
		}
		if _, err := db.Check(t.Context(), &simdb.CheckOptions{Rebuild: true}); (err == nil) != c.mendable {
			t.Errorf("%s: the rebuild gave %v", c.problem, err)
		}
		must(t, db.Close())
	}
}

func TestDamagedModelCanBeReplaced(t *testing.T) {
	mem, w := filled(t)
	path := store.Mount(t, mem)
	store.Tamper(t, path, []byte("junk"), 'n', 0)
	db := open(t, path)
	if _, err := db.Search(t.Context(), new(graph.Graph), nil); !errors.Is(err, simdb.ErrCorrupt) {
		t.Errorf("got %v", err)
	}
	_, err := db.Label(t.Context(), 40, nil)
	must(t, err)
	must(t, db.ImportModel(t.Context(), bytes.NewReader(w.model), nil))
	verify(t, db, w)
	checkSearches(t, db, w, new(graph.Graph), 3)
}
