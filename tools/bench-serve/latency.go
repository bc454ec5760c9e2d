package main

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"example.com/simdb"
	"example.com/simdb/tools/internal/measure"
)

const repeats = 5

// latency times each query both ways, in turns, and keeps the least of each, which other work on
// the machine disturbs least. The CPU time is that of all the repeats, and of client and server.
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
	var times [3][]float64 // in-process, over HTTP, and their difference
	var cpu [2]time.Duration
	err = serve(ctx, db, func(far simdb.Searcher) error {
		for _, q := range queries {
			want, err := topTen(ctx, db, q.ID) // which also brings its pages into memory
			if err != nil {
				return err
			}
			least := [2]time.Duration{time.Hour, time.Hour}
			for turn := range 2 * repeats {
				var got *simdb.Result
				way := turn % 2
				used, err := measure.CPU(func() (err error) {
					start := time.Now()
					got, err = topTen(ctx, []simdb.Searcher{db, far}[way], q.ID)
					least[way] = min(least[way], time.Since(start))
					return err
				})
				if cpu[way] += used; err != nil {
					return err
				} else if !reflect.DeepEqual(got.Hits, want.Hits) {
					return fmt.Errorf("the hits of %s differ", q.ID)
				}
			}
			for i, d := range []time.Duration{least[0], least[1], least[1] - least[0]} {
				times[i] = append(times[i], measure.Milliseconds(d))
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	fmt.Printf("| A default top ten, ms; %d queries | median | mean | 90%% | mean CPU |\n|---|--:|--:|--:|--:|\n", len(queries))
	for i, name := range []string{"in-process", "over HTTP", "more, query by query"} {
		slices.Sort(times[i])
		used := []time.Duration{cpu[0], cpu[1], cpu[1] - cpu[0]}[i] / time.Duration(repeats*len(queries))
		fmt.Printf("| %s | %.2f | %.2f | %.2f | %.2f |\n", name, stat.Quantile(0.5, stat.Empirical, times[i], nil), stat.Mean(times[i], nil),
			stat.Quantile(0.9, stat.Empirical, times[i], nil), measure.Milliseconds(used))
	}
	return nil
}
