package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/db/fuse"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/testing/graphtest"
)

// A faultyDisk fails at a chosen write. Either the power is cut, which loses
// what was not synced, or the disk is full, for that write or from then on.
type faultyDisk struct {
	mem    *vfs.MemFS
	random *rand.Rand

	mu        sync.Mutex
	countdown int // writes until the fault; none is coming if it is 0
	powerCut  bool
	lasting   bool
	struck    bool
	survivor  *vfs.MemFS // what a power cut left
}

func (d *faultyDisk) inject(op errorfs.Op) error {
	if op.Kind.ReadOrWrite() != errorfs.OpIsWrite {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.struck && (d.lasting || d.powerCut) {
		return syscall.ENOSPC
	}
	if d.countdown--; d.countdown != 0 {
		return nil
	}
	if d.struck = true; d.powerCut {
		d.survivor = d.mem.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: 50 * d.random.IntN(3), RNG: d.random})
	}
	return syscall.ENOSPC
}

func newFaultyDisk(mem *vfs.MemFS, r *rand.Rand, countdown int) *faultyDisk {
	return &faultyDisk{mem: mem, random: graphtest.Rand(r.Uint64()), countdown: countdown, powerCut: r.IntN(2) == 0, lasting: r.IntN(2) == 0}
}

func (d *faultyDisk) mount(t *testing.T) string {
	return store.Mount(t, errorfs.Wrap(d.mem, errorfs.InjectorFunc(d.inject)))
}

// mended returns the disk as the next run of the program finds it.
func (d *faultyDisk) mended() *vfs.MemFS {
	if d.survivor != nil {
		return d.survivor
	}
	return d.mem
}

func wantDiskError(t *testing.T, what string, err error) {
	t.Helper()
	if !errors.Is(err, simdb.ErrIO) || !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("%s: got %v, want ErrIO with its cause", what, err)
	}
}

// Each run strikes one database with ten faults, at random writes of random
// operations and of Open. After each, the database holds all that was
// acknowledged, holds the failed operation whole or not at all, and checks clean.
func TestFaults(t *testing.T) {
	var mu sync.Mutex
	faults := make(map[string]int) // by the operation that met them
	t.Run("runs", func(t *testing.T) {
		for seed := range runs(120) {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				r, w, mem := graphtest.Rand(uint64(seed)), newWorld(), vfs.NewCrashableMem()
				for range 10 {
					disk := newFaultyDisk(mem, r, 1+r.IntN(160))
					acknowledged, computed, failed := runUntilFault(t, r, disk, w)
					mem = disk.mended()
					db := open(t, store.Mount(t, mem))
					worlds := []world{acknowledged, failed.after}
					which, found := verify(t, db, worlds...)
					if which == 0 && found < computed {
						t.Fatalf("%d computed pairs are left of %d", found, computed)
					}
					if w = worlds[which]; which == 0 && failed.run != nil {
						must(t, failed.run(t.Context(), db)) // the rerun carries on
						w = failed.after
					}
					must(t, db.Close())
					mu.Lock()
					faults[failed.name]++
					mu.Unlock()
				}
			})
		}
	})
	t.Log("faults:", faults)
	for _, name := range []string{"open", "put", "load", "delete", "pair", "update", "label", "switch", "rebuild"} {
		if faults[name] == 0 && runs(120) >= 120 {
			t.Errorf("no fault struck %s", name)
		}
	}
}

// runUntilFault returns the last acknowledged world, with its number of computed
// pairs, and the operation that failed.
func runUntilFault(t *testing.T, r *rand.Rand, disk *faultyDisk, w world) (world, int, operation) {
	db, err := simdb.Open(disk.mount(t), nil)
	if err != nil {
		wantDiskError(t, "open", err)
		return w, 0, operation{name: "open", after: w}
	}
	defer db.Close()
	for {
		op := randomOperation(r, w)
		if err := op.run(t.Context(), db); err != nil {
			wantDiskError(t, op.name, err)
			// Writes stay refused, while reads go on from the acknowledged state.
			wantDiskError(t, "the next put", db.Put(t.Context(), randomRecord(r, "late")))
			_, computed := verify(t, db, w)
			wantDiskError(t, "close", db.Close())
			return w, computed, op
		}
		w = op.after
	}
}

// A user or an interrupted Open may have made a folder without making it durable.
func TestAFolderMadeEarlierSurvivesAPowerCut(t *testing.T) {
	for _, made := range []string{"data", "data/db"} {
		mem, w := vfs.NewCrashableMem(), newWorld()
		must(t, mem.MkdirAll("data", 0o755))
		if made != "data" {
			must(t, fuse.SyncDir(mem, "."))
			must(t, mem.MkdirAll(made, 0o755))
		}
		db := open(t, store.Mount(t, mem))
		w.records["a"] = graph.Record{ID: "a", Graph: graphtest.Random(graphtest.Rand(1), 3)}
		must(t, db.Put(t.Context(), w.records["a"]))
		must(t, db.Close())

		db = open(t, store.Mount(t, mem.CrashClone(vfs.CrashCloneCfg{})))
		verify(t, db, w)
		must(t, db.Close())
	}
}

// Work of several commits, struck part of the way, leaves a sound database, and
// the rerun completes it.
func TestFaultsInLongWork(t *testing.T) {
	r, w := graphtest.Rand(1), newWorld()
	var records []graph.Record
	for i := range 9000 {
		records = append(records, graph.Record{ID: fmt.Sprint(i), Graph: graphtest.Random(r, 3)})
		w.records[records[i].ID] = records[i]
	}
	w.model = models()[1]
	work := func(t *testing.T, db *simdb.DB) error {
		if err := db.ImportModel(t.Context(), bytes.NewReader(models()[0]), nil); err != nil {
			return err
		}
		if err := load(t.Context(), db, records); err != nil {
			return err
		}
		return db.ImportModel(t.Context(), bytes.NewReader(models()[1]), nil)
	}
	run := func(t *testing.T, disk *faultyDisk) {
		if db, err := simdb.Open(disk.mount(t), nil); err == nil {
			_ = work(t, db) // fails if the fault is in it
			db.Close()
		}
	}
	sound := newFaultyDisk(vfs.NewCrashableMem(), r, 0)
	run(t, sound)
	writes, n := -sound.countdown, runs(10)
	for i := range n {
		disk := newFaultyDisk(vfs.NewCrashableMem(), r, 1+writes*(2*i+1)/(2*n))
		t.Run(fmt.Sprint(disk.countdown), func(t *testing.T) {
			t.Parallel()
			run(t, disk)
			db := open(t, store.Mount(t, disk.mended()))
			_, err := db.Check(t.Context(), nil)
			must(t, err)
			must(t, work(t, db))
			verify(t, db, w)
		})
	}
}

func TestUnfinishedBackupIsNoDatabase(t *testing.T) {
	db, r, mem := open(t, t.TempDir()), graphtest.Rand(1), vfs.NewMem()
	must(t, db.Put(t.Context(), randomRecord(r, "a")))
	disk := &faultyDisk{mem: mem, countdown: 20, lasting: true}
	wantDiskError(t, "backup", db.Backup(t.Context(), disk.mount(t)))
	path := store.Mount(t, mem)
	if _, err := simdb.Open(path, nil); !errors.Is(err, simdb.ErrNotDatabase) {
		t.Fatalf("got %v", err)
	}
	must(t, db.Backup(t.Context(), path))
	_, err := open(t, path).Get(t.Context(), "a")
	must(t, err)
}
