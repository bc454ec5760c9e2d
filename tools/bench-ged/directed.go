package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/similarity"
	"example.com/simdb/wl"
)

// directed solves pairs of a control-flow graph and its nearest by WL that differs from it.
func (b *bench) directed(ctx context.Context) error {
	const pairs = 20
	records, err := b.read(ctx, directedFlow)
	if err != nil {
		return err
	}
	histograms := make([]wl.Histogram, len(records))
	for i, r := range records {
		histograms[i] = wl.NewHistogram(r.Graph)
	}
	nearest := func(i int) (best *graph.Graph) {
		least := 0.0
		for j, r := range records {
			d := float64(histograms[i].Distances(histograms[j]).Weighted(records[i].Graph.NumNodes() - r.Graph.NumNodes()))
			if d > 0 && (best == nil || d < least) {
				best, least = r.Graph, d
			}
		}
		return best
	}
	limit := b.limit / 10
	fmt.Printf("| Nodes | Costs | Pairs | Proven in %v | Median CPU, ms | Longest | Median upper bound | Mean gap, %% |\n|---|---|--:|--:|--:|--:|--:|--:|\n", limit)
	for _, size := range [][2]int{{20, 49}, {50, 99}, {100, 200}} {
		queries := slices.DeleteFunc(rand.New(rand.NewPCG(b.seed, 0)).Perm(len(records)), func(i int) bool {
			return records[i].Graph.NumNodes() < size[0] || records[i].Graph.NumNodes() > size[1]
		})[:pairs]
		for k, costs := range []*similarity.Costs{nil, &flowCosts} {
			name := [...]string{"unit", "weighted"}[k]
			err := b.Row(fmt.Sprint("directed-", size, name, limit, b.seed), func() (string, error) {
				var all tally
				var uppers []float64
				gap := 0.0
				for _, i := range queries {
					r, cpu, err := solveFor(ctx, limit, records[i].Graph, nearest(i), costs)
					if err != nil {
						return "", err
					}
					all.add(r, cpu)
					uppers, gap = append(uppers, r.UpperCost), gap+1-r.LowerCost/r.UpperCost
				}
				slices.Sort(uppers)
				return fmt.Sprintf("| %d to %d | %s | %v | %g | %.1f |", size[0], size[1], name, &all, uppers[pairs/2], 100*gap/pairs), nil
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
