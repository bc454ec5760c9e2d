package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/remote"
	"example.com/simdb/tools/internal/measure"
)

const (
	turns      = 10 // of each way, so that both meet the same training and the same machine
	writeShare = 20 // one request in so many
)

// A tally is what the clients have done one way.
type tally struct {
	done, busy atomic.Int64
	took       time.Duration
}

func (t *tally) rate() float64 { return float64(t.done.Load()) / t.took.Seconds() }

// A soak is one run.
type soak struct {
	*bench
	records []graph.Record // to search for, and to store again under new ids

	mu           sync.Mutex
	acknowledged map[string]*graph.Graph
	failures     []error
}

// soak works on a copy of the database. It fails if there is an error but ErrBusy, or a write is lost.
func (b *bench) soak(ctx context.Context) error {
	s, path := &soak{bench: b, acknowledged: make(map[string]*graph.Graph)}, filepath.Join(b.Scratch, "soak.db")
	original, err := b.open(ctx)
	if err != nil {
		return err
	}
	s.records, err = sample(ctx, original, 5000)
	if err := cmp.Or(err, original.Backup(ctx, path), original.Close()); err != nil {
		return err
	}
	db, err := simdb.Open(path, nil)
	if err != nil {
		return err
	}
	err = serve(ctx, db, func(far simdb.Searcher) error { return s.run(ctx, db, far) })
	if err := cmp.Or(err, db.Close()); err != nil {
		return err
	}
	lost, err := s.lost(ctx, path)
	if err != nil {
		return err
	}
	fmt.Printf("Errors other than 429: %d. Acknowledged writes: %d, of which lost: %d.\n", len(s.failures), len(s.acknowledged), lost)
	if lost > 0 || s.failures != nil {
		return cmp.Or(append(s.failures, errors.New("writes were lost"))...)
	}
	return nil
}

func (s *soak) run(ctx context.Context, db, far simdb.Searcher) error {
	training, stopTraining := context.WithCancel(ctx)
	defer stopTraining()
	var stage atomic.Pointer[string]
	var trainer sync.WaitGroup
	stage.Store(new("starting"))
	trainer.Go(func() {
		for row, err := range far.Do(training, simdb.Request{Train: &simdb.TrainOptions{Budget: s.length / 2}}) {
			switch {
			case row.Progress != nil:
				stage.Store(&row.Progress.Stage)
			case row.Train != nil:
				stage.Store(new("done"))
			case training.Err() == nil:
				s.fail(err)
			}
		}
	})

	var near, overHTTP tally
	fmt.Printf("| %d clients: turn | training | requests a second, in-process | over HTTP | live heap, MiB |\n|--:|---|--:|--:|--:|\n", s.clients)
	for turn := range turns {
		a, b := s.turn(ctx, db, &near, s.length/turns/2), s.turn(ctx, far, &overHTTP, s.length/turns)
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(heap)
		fmt.Printf("| %d | %s | %.0f | %.0f | %d |\n", turn+1, *stage.Load(), a, b, heap[0].Value.Uint64()>>20)
	}
	stopTraining()
	trainer.Wait()
	peak, err := measure.PeakMemory()
	fmt.Printf("\nOver HTTP: %d requests, %.0f a second, %.0f%% of in-process; 429s: %d. Peak memory: %.0f MiB.\n",
		overHTTP.done.Load(), overHTTP.rate(), 100*overHTTP.rate()/near.rate(), overHTTP.busy.Load(), peak/(1<<20))
	return cmp.Or(ctx.Err(), err)
}

// turn has the clients ask one Searcher for a time, and returns their requests a second.
func (s *soak) turn(ctx context.Context, searcher simdb.Searcher, t *tally, length time.Duration) float64 {
	start, before := time.Now(), t.done.Load()
	var clients sync.WaitGroup
	for range s.clients {
		clients.Go(func() {
			for time.Since(start) < length && ctx.Err() == nil {
				switch err := s.ask(ctx, searcher); {
				case err == nil:
					t.done.Add(1)
				case errors.Is(err, remote.ErrBusy):
					t.busy.Add(1)
				default:
					s.fail(err)
				}
			}
		})
	}
	clients.Wait()
	took := time.Since(start)
	t.took += took
	return float64(t.done.Load()-before) / took.Seconds()
}

func (s *soak) ask(ctx context.Context, searcher simdb.Searcher) error {
	r := s.records[rand.IntN(len(s.records))]
	if rand.IntN(writeShare) > 0 {
		_, err := topTen(ctx, searcher, r.ID)
		return err
	}
	r.ID = fmt.Sprintf("soak-%016x", rand.Uint64())
	for _, err := range searcher.Do(ctx, simdb.Request{Put: []graph.Record{r}}) {
		if err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.acknowledged[r.ID] = r.Graph
	return nil
}

func (s *soak) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures = append(s.failures, err)
}

// lost counts the acknowledged writes that the database lacks once it is opened again.
func (s *soak) lost(ctx context.Context, path string) (lost int, _ error) {
	db, err := simdb.Open(path, &simdb.Options{ReadOnly: true})
	if err != nil {
		return 0, err
	}
	defer db.Close()
	for id, g := range s.acknowledged {
		if r, err := db.Get(ctx, id); err != nil || !r.Graph.Equal(g) {
			lost++
		}
	}
	return lost, nil
}
