package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/tools/internal/measure"
)

func (b *bench) rangeSearch(ctx context.Context) error {
	records, err := b.read(ctx, aidsScreen)
	if err != nil {
		return err
	}
	db, err := b.store(ctx, records)
	if err != nil {
		return err
	}
	defer db.Close()
	ids, err := graphio.ReadIDs(measure.Data("molecules/aids-queries.csv"))
	if err != nil {
		return err
	}
	var queries []*graph.Graph
	for _, id := range ids {
		r, err := db.Get(ctx, id)
		if err != nil {
			return err
		}
		queries = append(queries, r.Graph)
	}

	fmt.Println("| Threshold | Hits | AStar-BMao, ms a query | simdb | Times faster |\n|--:|--:|--:|--:|--:|")
	for _, threshold := range b.thresholds {
		radius, err := strconv.Atoi(threshold)
		if err != nil {
			return fmt.Errorf("--thresholds: %w", err)
		}
		if err := b.Row(fmt.Sprint("range-", radius), func() (string, error) { return b.compareRange(ctx, db, queries, radius) }); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) compareRange(ctx context.Context, db *simdb.DB, queries []*graph.Graph, radius int) (string, error) {
	// Quick searches are repeated, so that they outweigh the peer's loading.
	repeats := max(1, 30/max(radius*radius, 1))
	queries = slices.Repeat(queries, repeats)

	hits := 0
	ours, err := measure.CPU(func() error {
		for _, g := range queries {
			result, err := db.Search(ctx, g, &simdb.SearchOptions{Mode: simdb.Exact, Within: &radius})
			if err != nil {
				return err
			}
			hits += len(result.Hits)
		}
		return nil
	})
	if err != nil {
		return "", err
	}

	stored, err := b.unpack(aidsScreen)
	if err != nil {
		return "", err
	}
	all, err := b.writeForPeer("queries", queries)
	if err != nil {
		return "", err
	}
	first, err := b.writeForPeer("first", queries[:1])
	if err != nil {
		return "", err
	}
	out, theirs, err := b.peer.run(ctx, []string{"-d", stored, "-q", all, "-t", strconv.Itoa(radius)}, []string{"-d", stored, "-q", first, "-t", "0"})
	if err != nil {
		return "", err
	}
	if matches := numbersAfter("#matches:", out); !slices.Equal(matches, []int{hits}) {
		return "", fmt.Errorf("simdb has %d hits, and the peer %v", hits, matches)
	}
	return fmt.Sprintf("| %d | %d | %s |", radius, hits/repeats, beside(theirs, ours, len(queries))), nil
}
