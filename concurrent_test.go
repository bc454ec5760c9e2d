package simdb_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
)

// Writers put and delete twins together, so a search that sees one consistent
// state finds both twins or neither, with one score under any model.
func TestReadersWritersAndTraining(t *testing.T) {
	records := randomRecords(60)
	db := openWith(t, records...)
	_, err := db.Train(t.Context(), &briefly)
	must(t, err)

	ctx, stop := context.WithCancel(t.Context())
	var wg sync.WaitGroup
	repeat := func(step func(i int) error) {
		wg.Go(func() {
			for i := 0; ctx.Err() == nil; i++ {
				if err := step(i); err != nil && ctx.Err() == nil {
					t.Error(err)
					return
				}
			}
		})
	}
	for writer := range 2 {
		repeat(func(i int) error {
			id, g := fmt.Sprint("twin", writer, "-", i), records[i%len(records)].Graph
			if err := db.Put(ctx, graph.Record{ID: id + "a", Graph: g}, graph.Record{ID: id + "b", Graph: g}); err != nil || i%10 == 0 {
				return err
			}
			return db.Delete(ctx, id+"a", id+"b")
		})
	}
	for reader := range 2 {
		repeat(func(i int) error {
			result, err := db.Search(ctx, records[0].Graph, &simdb.SearchOptions{Mode: allModes[(i+reader)%4], K: 1 << 20})
			if err != nil {
				return err
			}
			scores := make(map[string][]float64)
			for _, hit := range result.Hits {
				if strings.HasPrefix(hit.ID, "twin") {
					scores[hit.ID[:len(hit.ID)-1]] = append(scores[hit.ID[:len(hit.ID)-1]], hit.Similarity)
				}
			}
			for id, s := range scores {
				if len(s) != 2 || s[0] != s[1] {
					return fmt.Errorf("%s: %s has the scores %v", result.Mode, id, s)
				}
			}
			return nil
		})
	}
	repeat(func(int) error { _, err := db.Check(ctx, nil); return err })
	for seed := range uint64(2) {
		if _, err := db.Train(ctx, &simdb.TrainOptions{Seed: seed, Budget: 150 * time.Millisecond}); err != nil {
			t.Error(err)
		}
	}
	stop()
	wg.Wait()
	_, err = db.Check(t.Context(), nil)
	must(t, err)
}

func TestCloseWaitsForCallsInFlight(t *testing.T) {
	db := openWith(t, randomRecords(3)...)
	closed := make(chan error, 1)
	seen := 0
	for _, err := range db.Scan(t.Context(), nil) {
		must(t, err)
		if seen++; seen == 1 {
			go func() { closed <- db.Close() }()
			for err == nil {
				_, err = db.Get(t.Context(), "g0")
			}
			wantError(t, err, simdb.ErrClosed)
		}
		if len(closed) > 0 {
			t.Fatal("Close returned during a scan")
		}
	}
	if err := <-closed; err != nil || seen != 3 {
		t.Errorf("Close gave %v after %d records", err, seen)
	}
	wantError(t, db.Put(t.Context()), simdb.ErrClosed)
	_, err := db.Search(t.Context(), new(graph.Graph), nil)
	wantError(t, err, simdb.ErrClosed)
}

// Each of these calls would never end by itself.
func TestCancellingStopsLongWorkAndLeaksNothing(t *testing.T) {
	before := runtime.NumGoroutine()
	hard := hardRecords()
	db := openWith(t, hard...)
	exact := &simdb.SearchOptions{Mode: simdb.Exact}
	for name, call := range map[string]func(context.Context) error{
		"search": func(ctx context.Context) error { _, err := db.Search(ctx, hard[0].Graph, exact); return err },
		"batch": func(ctx context.Context) (err error) {
			for _, err = range db.SearchAll(ctx, slices.Values(slices.Repeat(hard, 20)), exact) {
			}
			return err
		},
		"load": func(ctx context.Context) error {
			_, err := db.LoadRecords(ctx, func(yield func(graph.Record, error) bool) {
				for yield(hard[0], nil) {
				}
			}, nil)
			return err
		},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if err := call(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", name, err)
		}
		cancel()
	}
	must(t, db.Close())
	for range 6000 { // only a failure waits so long
		if runtime.NumGoroutine() <= before {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	stacks := make([]byte, 1<<16)
	t.Errorf("goroutines are left:\n%s", stacks[:runtime.Stack(stacks, true)])
}
