package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"example.com/simdb/graph/graphio"
	"example.com/simdb/tools/bench-scale/internal/job"
	"example.com/simdb/tools/internal/measure"
)

// A sample has the queries to time, and others to warm up with. A larger --queries
// extends it, so the exact answers that are known stay of use.
type sample struct{ queries, warmUp []job.Query }

// draw takes a sample from a pool of queries, which is shuffled once and kept.
func (b *bench) draw(name string, pool func() ([]job.Query, error)) (sample, error) {
	const most = 10_000
	all, err := measure.Kept(&b.Runner, "queries-"+name, func() ([]job.Query, error) {
		all, err := pool()
		rand.New(rand.NewPCG(12, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		return all[:min(len(all), most)], err
	})
	if err == nil && b.queries+b.warmUp > len(all) {
		err = fmt.Errorf("--queries and --warm-up ask for %d queries, and there are %d", b.queries+b.warmUp, len(all))
	}
	if err != nil {
		return sample{}, err
	}
	return sample{all[:b.queries], all[len(all)-b.warmUp:]}, nil
}

// outside draws real molecules from the rows that no collection stores. It passes
// over the first 200 of those, on which the search's settings were chosen.
func (b *bench) outside() (sample, error) {
	return b.draw("outside", func() (pool []job.Query, err error) {
		lines, err := measure.MoleculeRows(million+200, math.MaxInt)
		for _, line := range lines {
			smiles, id := splitRow(line)
			if _, err := graphio.ParseSMILES(smiles, nil); err == nil {
				pool = append(pool, job.Query{ID: id, SMILES: smiles})
			}
		}
		return pool, err
	})
}

// inside draws stored graphs from the first 50,000 of a collection. That is all of
// aids.txt, and the others are in an order that makes any prefix a fair sample.
func (b *bench) inside(ctx context.Context, c collection) (sample, error) {
	return b.draw(c.name, func() (pool []job.Query, err error) {
		path, err := c.source(ctx)
		if err != nil {
			return nil, err
		}
		for entry, err := range graphio.Read(ctx, path, nil) {
			if err != nil {
				return nil, err
			}
			if pool = append(pool, job.Query{ID: entry.ID}); len(pool) == 50_000 {
				break
			}
		}
		return pool, nil
	})
}

// first returns a sample with at most n of the queries.
func (s sample) first(n int) sample {
	return sample{s.queries[:min(n, len(s.queries))], s.warmUp}
}
