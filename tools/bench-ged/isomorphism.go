package main

import (
	"context"
	"fmt"
	"slices"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/tools/internal/measure"
)

func (b *bench) isomorphism(ctx context.Context) error {
	if b.nodes < 100 || b.shuffles < 1 {
		return fmt.Errorf("got %d nodes and %d shuffles: give at least 100 and 1", b.nodes, b.shuffles)
	}
	fmt.Println("| Family | Nodes | Edges | `--within 0`, ms: isomorphic | not | `dedupe`, ms: isomorphic | not |\n|---|--:|--:|--:|--:|--:|--:|")
	for name, pair := range graphtest.Lookalikes(b.nodes) {
		err := b.Row(fmt.Sprint("isomorphism-", b.nodes, "-", b.shuffles, "-", name), func() (string, error) {
			ms, err := b.slowest(ctx, pair)
			return fmt.Sprintf("| %s | %d | %d | %.1f | %.1f | %.1f | %.1f |", name, pair[0].NumNodes(), pair[0].NumEdges(), ms[0], ms[1], ms[2], ms[3]), err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// slowest stores shuffled copies of two lookalikes, and compares each with a copy
// of itself and with one of the other. It returns the most milliseconds of CPU
// time for one pair, in the order of the table's columns.
func (b *bench) slowest(ctx context.Context, pair [2]*graph.Graph) (ms [4]float64, err error) {
	r := graphtest.Rand(2)
	records := make([]graph.Record, 2*b.shuffles+2) // the two in turn
	for i := range records {
		records[i] = graph.Record{ID: fmt.Sprint(i), Graph: graphtest.Permute(r, pair[i%2])}
	}
	db, err := b.store(ctx, records)
	if err != nil {
		return ms, err
	}
	defer db.Close()
	for i, first := range records[:2*b.shuffles] {
		for column := range ms {
			find, second, want := searchWithin0, records[i+2-column%2], 1-column%2
			if column >= 2 {
				find = dedupePair
			}
			took, err := measure.CPU(func() error {
				got, err := find(ctx, db, first, second)
				if err == nil && got != want {
					err = fmt.Errorf("the graphs %s and %s matched %d times, not %d", first.ID, second.ID, got, want)
				}
				return err
			})
			if err != nil {
				return ms, err
			}
			ms[column] = max(ms[column], measure.Milliseconds(took))
		}
	}
	return ms, nil
}

// searchWithin0 returns the number of hits for a, if only b may be one.
func searchWithin0(ctx context.Context, db *simdb.DB, a, b graph.Record) (int, error) {
	result, err := db.Search(ctx, a.Graph, &simdb.SearchOptions{Within: new(0), Filter: among(b.ID)})
	if err != nil {
		return 0, err
	}
	return len(result.Hits), nil
}

// dedupePair returns the number of groups among a and b.
func dedupePair(ctx context.Context, db *simdb.DB, a, b graph.Record) (int, error) {
	groups, err := db.Dedupe(ctx, &simdb.DedupeOptions{Filter: among(a.ID, b.ID)})
	return len(groups), err
}

func among(ids ...string) func(string, map[string]string) bool {
	return func(id string, _ map[string]string) bool { return slices.Contains(ids, id) }
}
