package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
)

func (b *bench) deadline(ctx context.Context) error {
	fmt.Println("| Collection | Nodes of the queries | Searches cut short | Median overshoot, ms | Worst, ms |\n|---|--:|--:|--:|--:|")
	err := b.Row("deadline-imdb", func() (string, error) { return overshoot(ctx, b, "IMDB", imdb.at("train"), imdb.at("test")) })
	if err != nil {
		return err
	}
	return b.Row("deadline-dd", func() (string, error) { return overshoot(ctx, b, "DD", proteins) })
}

// overshoot searches a collection for its five largest graphs, in both modes that
// use the solver and with several timeouts, and times those that run out by the clock.
func overshoot(ctx context.Context, b *bench, name string, sources ...source) (string, error) {
	records, err := b.read(ctx, sources...)
	if err != nil {
		return "", err
	}
	db, err := b.store(ctx, records)
	if err != nil {
		return "", err
	}
	defer db.Close()
	slices.SortStableFunc(records, func(a, b graph.Record) int { return b.Graph.NumNodes() - a.Graph.NumNodes() })
	queries := records[:5]

	var late []float64
	for _, query := range queries {
		for _, mode := range []simdb.Mode{simdb.Refined, simdb.Exact} {
			for _, timeout := range []time.Duration{time.Millisecond, 10 * time.Millisecond, 100 * time.Millisecond, time.Second} {
				start := time.Now()
				result, err := db.Search(ctx, query.Graph, &simdb.SearchOptions{Mode: mode, Timeout: timeout, Exclude: []string{query.ID}})
				if err != nil {
					return "", err
				}
				if result.Incomplete {
					late = append(late, (time.Since(start)-timeout).Seconds()*1000)
				}
			}
		}
	}
	if len(late) == 0 {
		return "", errors.New("no search ran out of time")
	}
	slices.Sort(late)
	return fmt.Sprintf("| %s | %d to %d | %d | %.1f | %.1f |", name,
		queries[len(queries)-1].Graph.NumNodes(), queries[0].Graph.NumNodes(), len(late), late[len(late)/2], late[len(late)-1]), nil
}
