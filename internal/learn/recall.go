package learn

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/learn/recall"
	"example.com/simdb/internal/similarity/measure"
)

// RecallOptions say what to measure the recall of. They have no defaults.
type RecallOptions struct {
	// IDs are the queries. Without any, Queries of them are drawn from the graphs
	// outside Avoid.
	IDs     []string
	Queries int
	Avoid   bitset.Set
	Seed    uint64

	K        int
	Settings []Setting
	Progress Reporter
}

// A Trial is how one setting did, on one query or on average.
type Trial struct {
	Recall float64
	Time   time.Duration
}

// Recall returns the mean trial of each setting, and the number of queries. The
// reference is the best that is known from all of them and from a deeper search.
func Recall(ctx context.Context, c Collection, o RecallOptions) (means []Trial, queries int, _ error) {
	serials, err := o.queries(ctx, c)
	if err != nil {
		return nil, 0, err
	}
	if len(serials) == 0 || c.Meta().Graphs < 2 {
		return nil, 0, errors.New("there are too few graphs to measure recall on")
	}
	type outcome struct {
		trials []Trial
		err    error
	}
	means = make([]Trial, len(o.Settings))
	for one := range parallel.Map(slices.Values(serials), func(serial uint64) outcome {
		trials, err := o.try(ctx, c, serial)
		return outcome{trials, err}
	}) {
		if one.err != nil {
			return nil, 0, one.err
		}
		for i, t := range one.trials {
			means[i].Recall += t.Recall
			means[i].Time += t.Time
		}
		queries++
		o.Progress.step("recall", queries, len(serials))
	}
	for i := range means {
		means[i].Recall /= float64(queries)
		means[i].Time /= time.Duration(queries)
	}
	return means, queries, nil
}

func (o *RecallOptions) queries(ctx context.Context, c Collection) (serials []uint64, _ error) {
	for _, id := range o.IDs {
		ref, err := c.Find(id)
		if err != nil {
			return nil, err
		}
		serials = append(serials, ref.Serial)
	}
	if serials != nil {
		return serials, nil
	}
	all, err := c.Serials(ctx)
	return sample(all, o.Avoid, o.Queries, rand.New(rand.NewPCG(o.Seed, 1))), err
}

// sample draws up to n members of all that are not to be avoided, by reservoir sampling.
func sample(all, avoid bitset.Set, n int, random *rand.Rand) (drawn []uint64) {
	seen := 0
	for serial := range all.All() {
		if avoid.Has(serial) {
			continue
		}
		if seen++; seen <= n {
			drawn = append(drawn, serial)
		} else if i := random.IntN(seen); i < n {
			drawn[i] = serial
		}
	}
	return drawn
}

// try runs one query under every setting.
func (o *RecallOptions) try(ctx context.Context, c Collection, serial uint64) ([]Trial, error) {
	const budget = 5000 // for a hit that came with no bounds
	g, err := c.Graph(serial)
	if err != nil {
		return nil, err
	}
	reference := Setting{Mode: "refined", Effort: 8}
	for _, s := range o.Settings {
		reference.Effort = max(reference.Effort, min(4*s.Effort, 1000))
	}
	settings := append(slices.Clip(o.Settings), reference)

	distances := make(map[uint64]int) // the least upper bound of every hit
	trials, found := make([]Trial, len(settings)), make([][]uint64, len(settings))
	solver := c.Measure().From(g).NewSolver()
	for i, setting := range slices.Backward(settings) {
		start := time.Now()
		hits, err := c.Search(ctx, g, setting, o.K, serial)
		if err != nil {
			return nil, err
		}
		trials[i].Time = time.Since(start)
		for _, hit := range hits {
			found[i] = append(found[i], hit.Serial)
			switch least, known := distances[hit.Serial]; {
			case hit.HasBounds && (!known || hit.Upper < least):
				distances[hit.Serial] = hit.Upper
			case !known:
				h, err := c.Graph(hit.Serial)
				if err != nil {
					return nil, err
				}
				bounds := measure.Bounds{Upper: measure.Unknown}
				solver.Narrow(ctx, flat.Of(h), &bounds, measure.Unknown, budget)
				distances[hit.Serial] = bounds.Upper
			}
		}
	}
	for i := range trials {
		trials[i].Recall = recall.At(o.K, found[i], distances)
	}
	return trials[:len(o.Settings)], ctx.Err()
}
