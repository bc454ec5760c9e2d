package learn

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/query/plan"
)

// RecallOptions say what to measure the recall of. They have no defaults.
type RecallOptions struct {
	// IDs are the queries. Without any, Queries of them are drawn.
	IDs     []string
	Queries int
	Seed    uint64

	K        int
	Settings []Setting
	Progress Reporter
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
	bySetting := make([][]Trial, len(o.Settings))
	for one := range parallel.Map(slices.Values(serials), func(serial uint64) outcome {
		trials, err := o.try(ctx, c, serial)
		return outcome{trials, err}
	}) {
		if one.err != nil {
			return nil, 0, one.err
		}
		for i, t := range one.trials {
			bySetting[i] = append(bySetting[i], t)
		}
		queries++
		o.Progress.step("recall", queries, len(serials))
	}
	for _, trials := range bySetting {
		means = append(means, mean(trials))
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
	return sample(all, nil, o.Queries, rand.New(rand.NewPCG(o.Seed, 1))), err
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

// Reference returns the setting of the deeper search.
func (o *RecallOptions) Reference() Setting {
	reference := Setting{Mode: "refined", Effort: 8}
	for _, s := range o.Settings {
		reference.Effort = max(reference.Effort, min(4*s.Effort, 1000))
	}
	return reference
}

// try runs one query under every setting.
func (o *RecallOptions) try(ctx context.Context, c Collection, serial uint64) (trials []Trial, err error) {
	settings := append(slices.Clip(o.Settings), o.Reference())

	n, results := neighbours{serial: serial}, make([]plan.Result, len(settings))
	for i, s := range slices.Backward(settings) {
		if results[i], err = n.search(ctx, c, c.Engine(), plan.Options{Mode: plan.Mode(s.Mode), K: o.K, Effort: s.Effort}); err != nil {
			return nil, err
		}
	}
	for _, r := range results[:len(o.Settings)] {
		trials = append(trials, n.trial(o.K, r))
	}
	return trials, nil
}
