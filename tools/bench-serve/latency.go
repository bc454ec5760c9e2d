package main

import (
	"context"
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/simdb"
	"example.com/simdb/tools/internal/measure"
)

const repeats = 5

// A replay is a Searcher that has one result ready.
type replay struct{ result atomic.Pointer[simdb.Result] }

func (r *replay) Do(context.Context, simdb.Request) iter.Seq2[simdb.Row, error] {
	return func(yield func(simdb.Row, error) bool) { yield(simdb.Row{Result: r.result.Load()}, nil) }
}

// A way is a row of the table.
type way struct {
	name string
	simdb.Searcher
	least []float64 // for each query, in ms
	cpu   time.Duration
}

// latency times each query in all ways, in turns, and keeps the least of each, which other work on
// the machine disturbs least. A search varies by more than HTTP adds, so one way leaves it out, and
// sends its result again. The CPU time is that of all the repeats, and of client and server.
func (b *bench) latency(ctx context.Context) error {
	db, err := b.open(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	queries, err := sample(ctx, db, b.queries)
	if err != nil {
		return err
	}
	near, far, alone := &way{name: "in-process", Searcher: db}, &way{name: "over HTTP"}, &way{name: "HTTP alone, with the result ready"}
	ready := new(replay)
	err = serve(ctx, db, func(client simdb.Searcher) error {
		far.Searcher = client
		return serve(ctx, ready, func(client simdb.Searcher) error {
			alone.Searcher = client
			for _, q := range queries {
				want, err := topTen(ctx, db, q.ID) // which also brings its pages into memory
				if ready.result.Store(want); err == nil {
					err = timeQuery(ctx, want, near, alone, far)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	more := &way{name: "the difference, query by query", least: floats.SubTo(make([]float64, len(queries)), far.least, near.least), cpu: far.cpu - near.cpu}
	fmt.Printf("| A default top ten, ms; %d queries | median | mean | 90%% | mean CPU |\n|---|--:|--:|--:|--:|\n", len(queries))
	for _, w := range []*way{near, far, more, alone} {
		slices.Sort(w.least)
		fmt.Printf("| %s | %.2f | %.2f | %.2f | %.2f |\n", w.name, stat.Quantile(0.5, stat.Empirical, w.least, nil), stat.Mean(w.least, nil),
			stat.Quantile(0.9, stat.Empirical, w.least, nil), measure.Milliseconds(w.cpu)/float64(repeats*len(queries)))
	}
	return nil
}

func timeQuery(ctx context.Context, want *simdb.Result, ways ...*way) error {
	for _, w := range ways {
		w.least = append(w.least, math.Inf(1))
	}
	for _, w := range slices.Repeat(ways, repeats) {
		var got *simdb.Result
		used, err := measure.CPU(func() (err error) {
			start, least := time.Now(), &w.least[len(w.least)-1]
			got, err = topTen(ctx, w, want.Query.ID)
			*least = min(*least, measure.Milliseconds(time.Since(start)))
			return err
		})
		if w.cpu += used; err != nil {
			return err
		} else if !reflect.DeepEqual(got.Hits, want.Hits) {
			return fmt.Errorf("the hits of %s differ %s", want.Query.ID, w.name)
		}
	}
	return nil
}
