package store_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/testing/graphtest"
)

// history returns a database after several sessions of random writes, as it is
// left by a kill in the last of them, and by closing that. The last spans logs.
func history(t *testing.T, seed uint64) (killed, closed image, w world) {
	r, mem := graphtest.Rand(seed), vfs.NewCrashableMem()
	w = newWorld()
	files := func() image {
		if seed%2 == 0 {
			return imageOf(t, clone(mem)) // with obsolete files, as if their removal had not reached the disk
		}
		return imageOf(t, mem)
	}
	for session := range 1 + seed%5 {
		db := open(t, store.Mount(t, mem))
		for i := range 40 {
			if session == seed%5 && i == 20 {
				for n := range 270 {
					record := graph.Record{ID: fmt.Sprint("padding", n%40), Graph: graphtest.Random(r, 1+n/40), Source: []byte{1, 2, 3}}
					record.Props = map[string]string{"n": strings.Repeat(fmt.Sprint(n, " "), 250)}
					must(t, db.Put(t.Context(), record))
					w.delete(record.ID)
					w.records[record.ID] = record
				}
			}
			op := randomOperation(r, w)
			flushes := op.name == "switch" && session == seed%5 && i >= 20
			if flushes || op.after.hasFiller() { // Pebble takes seconds to report damage in so large a record
				continue
			}
			must(t, op.run(t.Context(), db))
			w = op.after
		}
		killed = files()
		must(t, db.Close())
	}
	return killed, files(), w
}

func (w world) hasFiller() bool {
	return slices.ContainsFunc(w.ids(), func(id string) bool { return w.records[id].Props["filler"] != "" })
}

// outcome opens damaged files and reads them through. It fails the test unless
// they give the whole world or a fitting error.
func outcome(t *testing.T, files image, w world, readOnly bool) string {
	t.Helper()
	mem := files.disk(t)
	db, err := simdb.Open(store.Mount(t, mem), &simdb.Options{ReadOnly: readOnly})
	if err != nil {
		if !errors.Is(err, simdb.ErrNewerFormat) && (!errors.Is(err, simdb.ErrCorrupt) || !strings.Contains(err.Error(), "salvage")) {
			t.Fatalf("Open gave %v", err)
		}
		if !maps.Equal(imageOf(t, mem), files) {
			t.Fatalf("the folder was changed by an open that gave %v", err)
		}
		return "refused"
	}
	defer db.Close()
	got, _, err := observe(t.Context(), db)
	if err == nil && got.String() != w.String() {
		t.Fatalf("in silence, it holds %d records and not the %d that were acknowledged, or other ones", len(got.records), len(w.records))
	}
	if err == nil {
		_, err = db.Check(t.Context(), nil)
	}
	if errors.Is(err, simdb.ErrCorrupt) {
		return "failed a read"
	}
	must(t, err)
	return "whole"
}

// Each run flips a bit of one file, or cuts it short. The database is then whole
// or gives an error, and a salvage tells the truth. With -scale 10 there are 2,000.
func TestDamageIsNeverSilent(t *testing.T) {
	type target struct {
		state, name string
		files       image
		world       world
	}
	var targets []target
	for seed := range uint64(min(runs(3), 10)) {
		killed, closed, w := history(t, 1+seed)
		for i, files := range []image{killed, closed} {
			for _, name := range files.named("") {
				if files[name] != "" {
					targets = append(targets, target{[]string{"killed", "closed"}[i], name, files, w})
				}
			}
		}
	}
	var mu sync.Mutex
	tally := make(map[string]int)
	t.Run("runs", func(t *testing.T) {
		for seed := range runs(200) {
			c := targets[seed%len(targets)]
			t.Run(fmt.Sprint(seed, "-", c.state, "-", c.name), func(t *testing.T) {
				t.Parallel()
				files := c.files.with(c.name, string(damage(seed, []byte(c.files[c.name]))))
				result := outcome(t, files, c.world, seed/len(targets)%2 == 1)
				if report := salvage(t, files, c.world); result == "whole" && !report.Complete() && !strings.HasSuffix(c.name, ".sst") {
					t.Errorf("it is whole, but its salvage is not: %+v", report)
				}
				mu.Lock()
				defer mu.Unlock()
				tally[result]++
				tally[fmt.Sprint(c.state, " ", strings.Trim(c.name, "0123456789.-"), ": ", result)]++
			})
		}
	})
	for _, kind := range slices.Sorted(maps.Keys(tally)) {
		t.Log(kind, tally[kind])
	}
	if tally["whole"] == 0 || tally["refused"] == 0 {
		t.Error("the damage had only one kind of outcome")
	}
}

func TestALostFileIsNeverSilent(t *testing.T) {
	killed, closed, w := history(t, 2)
	for state, files := range map[string]image{"killed": killed, "closed": closed} {
		for _, name := range files.named("") {
			t.Run(state+"-"+name, func(t *testing.T) {
				t.Parallel()
				outcome(t, files.without(name), w, false)
				if report := salvage(t, files.without(name), w); !report.Complete() && !strings.HasSuffix(name, ".sst") && !strings.HasSuffix(name, ".log") {
					t.Errorf("the salvage is not complete: %+v", report)
				}
			})
		}
	}
}

// add returns a new record, which it adds to the world.
func (w world) add() graph.Record {
	r := graph.Record{ID: fmt.Sprintf("p%03d", len(w.records)), Graph: graphtest.Random(graphtest.Rand(uint64(len(w.records))), 3)}
	w.records[r.ID] = r
	return r
}

// flushes returns a database that has had runs of puts, a commit for each, with
// a flush between any two runs. It is as a kill leaves it, and as Close does.
func flushes(t *testing.T, counts ...int) (killed, closed image, w world) {
	mem, w := vfs.NewCrashableMem(), newWorld()
	s := store.OpenUncompacted(t, store.Mount(t, mem))
	for i, n := range counts {
		if i > 0 {
			must(t, s.Flush())
		}
		for range n {
			r, b := w.add(), s.NewBatch()
			b.Put(r.ID, store.NewContent(r), nil)
			must(t, b.Commit())
		}
	}
	killed = imageOf(t, mem)
	must(t, s.Close())
	return killed.withoutOldLogs(), imageOf(t, mem), w
}

func wantRefused(t *testing.T, files image, w world) {
	t.Helper()
	for _, readOnly := range []bool{true, false} {
		if got := outcome(t, files, w, readOnly); got != "refused" {
			t.Fatalf("read-only %v: got %q", readOnly, got)
		}
	}
	if got := outcome(t, files.without("LOCK"), w, false); got != "refused" {
		t.Fatalf("without its lock: got %q", got)
	}
}

func TestDamageInTheMiddleOfTheLog(t *testing.T) {
	killed, _, w := flushes(t, 150)
	log := killed.last(".log")
	damaged := killed.flipped(log, len(killed[log])/2)
	for _, files := range []image{damaged, damaged.asFormat1()} {
		wantRefused(t, files, w)
		if r := salvage(t, files, w); r.Graphs != 149 || r.LostGraphs != 1 || r.LostCommits != 1 || len(r.Doubtful) > 90 {
			t.Errorf("got %+v", r)
		}
	}
}

func TestTheLastCommitBeforeAKillIsMissed(t *testing.T) {
	killed, _, w := flushes(t, 5, 5)
	log := killed.last(".log")
	for _, files := range []image{killed.flipped(log, len(killed[log])-1), killed.with(log, killed[log][:len(killed[log])-1])} {
		wantRefused(t, files, w)
		if r := salvage(t, files, w); r.Graphs != 9 || r.LostGraphs != 1 || r.LostCommits != 1 {
			t.Errorf("got %+v", r)
		}
		// Format 1 cannot tell that from a crash, and its salvage must not claim to.
		if r, err := simdb.Salvage(t.Context(), store.Mount(t, files.asFormat1().disk(t)), t.TempDir(), nil); err != nil || r.LostCommits != 1 {
			t.Errorf("in format 1: got %+v, %v", r, err)
		}
	}
}

func TestAManifestThatLosesTheLastTables(t *testing.T) {
	for _, counts := range [][]int{{5}, {5, 5}, {5, 5, 1}} {
		_, closed, w := flushes(t, counts...)
		manifest := closed.manifest()
		damaged := closed.flipped(manifest, len(closed[manifest])-20)
		for _, files := range []image{damaged, damaged.asFormat1()} {
			wantRefused(t, files, w)
			if r := salvage(t, files, w); !r.Complete() {
				t.Errorf("got %+v", r)
			}
		}
	}
}

// The newest log has the last commit and a header that counts every record, but
// the tables before it are forgotten.
func TestAManifestThatLosesTheMiddleOfHistory(t *testing.T) {
	for _, counts := range [][]int{{5, 5}, {5, 5, 5}} {
		killed, _, w := flushes(t, counts...)
		damaged := killed.flipped(killed.manifest(), len(killed[killed.manifest()])-20)
		for _, files := range []image{damaged, damaged.asFormat1()} {
			wantRefused(t, files, w)
			if r := salvage(t, files, w); !r.Complete() {
				t.Errorf("got %+v", r)
			}
		}
		_, err := simdb.Open(store.Mount(t, damaged.disk(t)), nil)
		if !strings.Contains(err.Error(), "middle of its history") {
			t.Errorf("got %v", err)
		}
	}
}

func TestASoundFormat1DatabaseIsNotRefused(t *testing.T) {
	for seed := range runs(40) {
		r, w := graphtest.Rand(uint64(seed)), newWorld()
		_, closed, _ := flushes(t, 0)
		disk := newFaultyDisk(closed.disk(t), r, 30+r.IntN(400))
		acknowledged, _, failed := runUntilFault(t, r, disk, w)
		db := open(t, store.Mount(t, imageOf(t, disk.mended()).asFormat1().disk(t)))
		verify(t, db, acknowledged, failed.after)
		must(t, db.Close())
	}
}

// A power cut may leave anything in the slot that was being written.
func TestATornMarkDoesNoHarm(t *testing.T) {
	killed, _, w := flushes(t, 2, 3)
	for _, slot := range []int{0, 4096} {
		mem := killed.flipped("HIGHWATER", slot+7).disk(t)
		verify(t, open(t, store.Mount(t, mem)), w)
		if got := outcome(t, imageOf(t, mem).flipped("HIGHWATER", 4096-slot+7), w, false); got != "whole" {
			t.Errorf("the slot at %d was not mended: %s", slot, got)
		}
	}
	wantRefused(t, killed.flipped("HIGHWATER", 7).flipped("HIGHWATER", 4096+7), w)
	wantRefused(t, killed.without("HIGHWATER"), w)
}

func TestANewerSchemaIsRefusedUnchanged(t *testing.T) {
	mem := vfs.NewCrashableMem()
	s, err := store.Open(store.Mount(t, mem), store.Options{})
	must(t, err)
	b := s.NewBatch()
	b.SetSettings(store.Settings{NormalForm: 99})
	must(t, b.Commit())
	wantRefused(t, imageOf(t, mem), newWorld())
	must(t, s.Close())
}
