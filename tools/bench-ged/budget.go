package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/internal/measure"
)

// A method is a way to bound the distance of two graphs.
type method struct {
	name  string
	solve func(a, b *graph.Graph) similarity.Result
}

var hungarian = method{"Hungarian", similarity.Hungarian}

func beam(width int) method {
	return method{fmt.Sprint("Beam, width ", width), func(a, b *graph.Graph) similarity.Result { return similarity.Beam(a, b, width) }}
}

func budgeted(ctx context.Context, budget int) method {
	name := fmt.Sprint("Distance, budget ", budget)
	if budget == 0 {
		name = "Distance, no budget"
	}
	return method{name, func(a, b *graph.Graph) similarity.Result {
		return similarity.Distance(ctx, a, b, &similarity.Options{Budget: budget})
	}}
}

func (b *bench) budget(ctx context.Context) error {
	pairs, err := nearPairs(ctx, b)
	if err != nil {
		return err
	}
	n, sum := float64(len(pairs)), 0
	for _, p := range pairs {
		sum += similarity.Distance(ctx, p[0], p[1], nil).Upper
	}
	fmt.Printf("%d pairs, at a mean distance of %.1f.\n\n", len(pairs), float64(sum)/n)
	fmt.Println("| Method | CPU, µs a pair | Upper bound, mean excess | Lower bound, mean shortfall | Proven, % |\n|---|--:|--:|--:|--:|")
	for _, m := range []method{hungarian, beam(10), beam(100), budgeted(ctx, 10), budgeted(ctx, 100), budgeted(ctx, 1000), budgeted(ctx, 0)} {
		err := b.Row("budget-"+m.name, func() (string, error) {
			var lower, upper, proven int
			cpu, err := measure.CPU(func() error {
				for _, p := range pairs {
					r := m.solve(p[0], p[1])
					if lower, upper = lower+r.Lower, upper+r.Upper; r.Exact() {
						proven++
					}
				}
				return ctx.Err()
			})
			return fmt.Sprintf("| %s | %.0f | %.2f | %.2f | %.0f |", m.name,
				cpu.Seconds()*1e6/n, float64(upper-sum)/n, float64(sum-lower)/n, 100*float64(proven)/n), err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// nearPairs returns pairs like those that a search has to solve: a molecule of 25
// to 50 atoms, and one of its 100 nearest by WL at a log-uniform rank.
func nearPairs(ctx context.Context, b *bench) ([][2]*graph.Graph, error) {
	records, err := b.read(ctx, aidsScreen)
	if err != nil {
		return nil, err
	}
	db, err := b.store(ctx, records)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	var pairs [][2]*graph.Graph
	for random := rand.New(rand.NewPCG(1, 0)); len(pairs) < 1000; {
		r := records[random.IntN(len(records))]
		if n := r.Graph.NumNodes(); n < 25 || n > 50 {
			continue
		}
		rank := int(math.Pow(101, random.Float64()))
		near, err := db.Search(ctx, r.Graph, &simdb.SearchOptions{Mode: simdb.WL, K: rank, Exclude: []string{r.ID}})
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, [2]*graph.Graph{r.Graph, near.Hits[rank-1].Graph})
	}
	return pairs, nil
}
