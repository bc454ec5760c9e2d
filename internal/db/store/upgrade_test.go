package store_test

import (
	"fmt"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"example.com/simdb"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/testing/graphtest"
)

func readOnly(t *testing.T, path string) *simdb.DB {
	t.Helper()
	db, err := simdb.Open(path, &simdb.Options{ReadOnly: true})
	must(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func releasedWorld(t *testing.T) (w world, computed int) {
	w, computed, err := observe(t.Context(), readOnly(t, store.Mount(t, released(t).disk(t))))
	if err != nil || len(w.records) == 0 || len(w.pairs) == 0 || computed == 0 || w.model == nil {
		t.Fatalf("got %v, %v", w, err)
	}
	return w, computed
}

// Every write of an upgrade, and of the Close after it, meets an error and a
// power cut. Readers and the next writer then find all that was there.
func TestUpgradeSurvivesEveryFault(t *testing.T) {
	files := released(t)
	w, computed := releasedWorld(t)
	upgrade := func(t *testing.T, disk *faultyDisk) error {
		db, err := simdb.Open(disk.mount(t), nil)
		if err != nil {
			return err
		}
		return db.Close()
	}
	sound := newFaultyDisk(files.disk(t), graphtest.Rand(0), 0)
	must(t, upgrade(t, sound))
	t.Log(-sound.countdown, "writes")
	for write := range -sound.countdown {
		for try := range 1 + runs(1) {
			t.Run(fmt.Sprint(write, "-", try), func(t *testing.T) {
				t.Parallel()
				disk := newFaultyDisk(files.disk(t), graphtest.Rand(uint64(write<<16+try)), 1+write)
				disk.powerCut = try > 0
				if err := upgrade(t, disk); err != nil {
					wantDiskError(t, "upgrade", err)
				}
				mem := disk.mended()
				path := store.Mount(t, mem)
				db := readOnly(t, path)
				verify(t, db, w)
				must(t, db.Close())

				db, after := open(t, path), w.clone()
				must(t, db.Put(t.Context(), after.add()))
				must(t, db.Close())
				if _, found := verify(t, readOnly(t, path), after); found != computed {
					t.Errorf("%d computed pairs are left of %d", found, computed)
				}
				if got := imageOf(t, mem); got["SIMDB"] != "simdb format 2\n" {
					t.Errorf("it has %q", got["SIMDB"])
				}
			})
		}
	}
}

func TestABackupHasTheFormatOfItsOriginal(t *testing.T) {
	w, _ := releasedWorld(t)
	for i, openAs := range []func(*testing.T, string) *simdb.DB{readOnly, open} {
		mem := vfs.NewCrashableMem()
		path := store.Mount(t, mem)
		must(t, openAs(t, store.Mount(t, released(t).disk(t))).Backup(t.Context(), path))
		if files := imageOf(t, mem); files["SIMDB"] != fmt.Sprintln("simdb format", i+1) || len(files.named("HIGHWATER")) != i {
			t.Errorf("it has %q, and the files %v", files["SIMDB"], files.named(""))
		}
		db, after := open(t, path), w.clone()
		must(t, db.Put(t.Context(), after.add()))
		must(t, db.Close())
		verify(t, readOnly(t, path), after)
	}
}
