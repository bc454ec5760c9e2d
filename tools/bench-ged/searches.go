package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/learn/recall"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/internal/measure"
)

// draw returns up to n of the records with so many nodes, at random.
func (b *bench) draw(records []graph.Record, n, least, most int) []graph.Record {
	drawn := slices.DeleteFunc(slices.Clone(records), func(r graph.Record) bool {
		return r.Graph.NumNodes() < least || r.Graph.NumNodes() > most
	})
	graphtest.Rand(b.seed).Shuffle(len(drawn), func(i, j int) { drawn[i], drawn[j] = drawn[j], drawn[i] })
	return drawn[:min(len(drawn), n)]
}

// searchFor returns the result for each query, which is left out of its hits, and their mean CPU in ms.
func searchFor(ctx context.Context, db *simdb.DB, queries []graph.Record, o simdb.SearchOptions) (results []*simdb.Result, ms float64, err error) {
	took, err := measure.CPU(func() error {
		for _, query := range queries {
			o.Exclude = []string{query.ID}
			result, err := db.Search(ctx, query.Graph, &o)
			if err != nil {
				return err
			}
			results = append(results, result)
		}
		return nil
	})
	return results, measure.Milliseconds(took) / float64(len(queries)), err
}

// costsRecall compares the default search with the exact one. Where that runs out of
// time, the reference is the best that either found.
func (b *bench) costsRecall(ctx context.Context) error {
	fmt.Printf("| Graphs | Costs | Queries | Recall@10 | CPU, ms | `exact` done in %v | Its CPU, ms |\n|---|---|--:|--:|--:|--:|--:|\n", b.limit/10)
	for _, c := range []struct {
		name string
		source
		costs          similarity.Costs
		queries, nodes int
	}{
		{"control flow, directed | unit", directedFlow, similarity.Costs{}, 200, 30},
		{"control flow, directed | weighted", directedFlow, flowCosts, 200, 30},
		{"AIDS screen | FORI's", aidsScreen, foriCosts, 100, 30},
		{"letters | vectors", letterDrawings.at("train"), letterCosts, 200, 30},
	} {
		err := b.Row(fmt.Sprint("costs-recall-", c.name, b.seed, b.limit), func() (string, error) {
			records, err := b.read(ctx, c.source)
			if err != nil {
				return "", err
			}
			db, err := b.store(ctx, records)
			if err != nil {
				return "", err
			}
			defer db.Close()
			queries := b.draw(records, c.queries, 1, c.nodes)
			found, ms, err := searchFor(ctx, db, queries, simdb.SearchOptions{Costs: c.costs})
			exact, exactMS, exactErr := searchFor(ctx, db, queries, simdb.SearchOptions{Costs: c.costs, Mode: simdb.Exact, Timeout: b.limit / 10})
			if err := cmp.Or(err, exactErr); err != nil {
				return "", err
			}
			sum, done := 0.0, 0
			for i, result := range found {
				if sum += recallOf(result, exact[i]); !exact[i].Incomplete {
					done++
				}
			}
			return fmt.Sprintf("| %s | %d | %.3f | %.1f | %d | %.1f |", c.name, len(queries), sum/float64(len(queries)), ms, done, exactMS), nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func recallOf(found, reference *simdb.Result) float64 {
	distances := map[string]float64{}
	var ids []string
	for _, hit := range found.Hits {
		ids, distances[hit.ID] = append(ids, hit.ID), hit.Distance
	}
	for _, hit := range reference.Hits {
		if d, known := distances[hit.ID]; !known || hit.Distance < d {
			distances[hit.ID] = hit.Distance
		}
	}
	return recall.At(10, ids, distances)
}

// directedSearches is largeSearches with direction, and more queries.
func (b *bench) directedSearches(ctx context.Context) error {
	return b.countProofs(ctx, "flow", directedFlow, 200, [][2]int{{18, 22}, {42, 62}, {200, 342}})
}

// countProofs runs the default search for so many of some graphs in each range of nodes.
func (b *bench) countProofs(ctx context.Context, name string, graphs source, queries int, ranges [][2]int) error {
	records, err := b.read(ctx, graphs)
	if err != nil {
		return err
	}
	db, err := b.store(ctx, records)
	if err != nil {
		return err
	}
	defer db.Close()
	fmt.Println(proofsHeading)
	for _, sizes := range ranges {
		err := b.Row(fmt.Sprint(name, "-", b.seed, "-", sizes[0]), func() (string, error) {
			row, err := searchEach(ctx, db, b.draw(records, queries, sizes[0], sizes[1]))
			return fmt.Sprintf("| %d to %d | %s |", sizes[0], sizes[1], row), err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

const proofsHeading = "| Nodes | Queries | Cut short | All ten proven | Hits proven | Nearest proven | Mean lower bound | Mean upper bound | Mean ms |\n|--:|--:|--:|--:|--:|--:|--:|--:|--:|"

// searchEach returns the cells under proofsHeading, but for the first.
func searchEach(ctx context.Context, db *simdb.DB, queries []graph.Record) (string, error) {
	var cut, all, hits, proven, nearest int
	var lower, upper float64
	results, ms, err := searchFor(ctx, db, queries, simdb.SearchOptions{})
	for _, result := range results {
		if result.Incomplete {
			cut++
		}
		if !slices.ContainsFunc(result.Hits, func(hit simdb.Hit) bool { return !hit.Exact }) {
			all++
		}
		for i, hit := range result.Hits {
			if hits, lower, upper = hits+1, lower+hit.LowerCost, upper+hit.UpperCost; hit.Exact {
				if proven++; i == 0 {
					nearest++
				}
			}
		}
	}
	return fmt.Sprintf("%d | %d | %d | %d of %d | %d | %.1f | %.1f | %.0f", len(queries), cut, all, proven, hits, nearest,
		lower/float64(hits), upper/float64(hits), ms), err
}
