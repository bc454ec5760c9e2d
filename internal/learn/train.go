package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/similarity"
)

// TrainOptions are those of simdb.DB.Train.
type TrainOptions struct {
	Architecture encoder.Architecture
	Costs        similarity.Costs
	Kind         *graph.PairKind
	Exclude      []string
	Seed         uint64
	Budget       time.Duration
	Progress     Reporter
}

// Check returns an error for a budget or an architecture that is not allowed.
func (o *TrainOptions) Check() error {
	switch {
	case o.Budget < 0:
		return badOption("Budget", "the budget %v is negative", o.Budget)
	case o.Architecture != encoder.Default && o.Architecture != encoder.Paper:
		return badOption("Architecture", "unknown architecture %q", o.Architecture)
	}
	return nil
}

// A TrainReport says what a model learned from, and how well.
type TrainReport struct {
	*encoder.Report
	Labelled int  // pairs that the solver added
	Excluded int  // graphs
	Computed bool // no pair was a user's

	// Seen holds the graphs that must not judge the model: those that it learned
	// from, and those that the caller excluded, as for a test of their own.
	Seen bitset.Set
}

// Train labels pairs unless the user has, fits a model, and installs it.
func Train(ctx context.Context, db Database, o TrainOptions) (*TrainReport, error) {
	t := &training{TrainOptions: o, db: db, start: time.Now()}
	if err := db.View(ctx, func(c Collection) error { return t.prepare(ctx, c) }); err != nil {
		return nil, err
	}
	var set *dataset
	if err := db.View(ctx, func(c Collection) (err error) { set, err = t.gather(ctx, c); return err }); err != nil {
		return nil, err
	}
	model, report, err := encoder.Train(ctx, set.Dataset, t.encoderOptions())
	if errors.Is(err, encoder.ErrTooFewPairs) {
		return nil, fmt.Errorf("%w; load more graphs, or label more pairs", err)
	} else if err != nil {
		return nil, err
	}
	t.report.Report, t.report.Seen = report, t.excluded.Clone()
	heldOut := t.excluded.Clone()
	for serial, place := range set.places {
		if _, validates := slices.BinarySearch(report.ValidationGraphs, place); validates {
			heldOut.Add(serial)
		} else {
			t.report.Seen.Add(serial)
		}
	}
	return &t.report, db.Install(ctx, model, slices.Collect(heldOut.All()), o.Progress)
}

// A training is one call of Train.
type training struct {
	TrainOptions
	db       Database
	start    time.Time
	excluded bitset.Set
	report   TrainReport
}

// ownPairs returns the number of pairs that Train labels for a collection.
func ownPairs(graphs int) int { return min(2000+24*graphs, 1_000_000) }

// prepare finds the excluded graphs, and labels pairs if none is a user's. It
// marks those as the training's own, so that a later one tops them up after an
// interruption, or when the collection has grown.
func (t *training) prepare(ctx context.Context, c Collection) (err error) {
	if t.excluded, err = serialsOf(c, t.Exclude); err != nil {
		return err
	}
	t.report.Excluded = t.excluded.Count()
	meta := c.Meta()
	if graphs := meta.Graphs - t.report.Excluded; graphs < 2 {
		return fmt.Errorf("%w: a pair takes two graphs, and the database has %d to learn from; load some first", encoder.ErrTooFewPairs, graphs)
	}
	if meta.Pairs > 0 && !meta.OwnPairs || t.Kind != nil && *t.Kind != graph.Distance {
		return nil
	}
	if err := t.db.SetOwnPairs(ctx, true); err != nil {
		return err
	}
	timeLeft := func() bool { return t.Budget == 0 || time.Since(t.start) < t.Budget/3 }
	labels, err := label(ctx, t.db, c, labelGoal{ownPairs(meta.Graphs), t.excluded, t.Seed, timeLeft}, t.Progress)
	t.report.Labelled = labels.Added
	return err
}

// gather reads the pairs to learn from.
func (t *training) gather(ctx context.Context, c Collection) (*dataset, error) {
	var pairs [2][]store.Pair // by kind
	for p, err := range c.Pairs() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if p.Kind <= graph.Similarity && !t.excluded.Has(p.A) && !t.excluded.Has(p.B) {
			pairs[p.Kind] = append(pairs[p.Kind], p)
		}
	}
	kind := graph.Distance
	switch {
	case t.Kind != nil:
		if kind = *t.Kind; kind > graph.Similarity {
			return nil, badOption("Kind", "unknown kind of pair %d", kind)
		}
	case pairs[graph.Similarity] == nil:
	case pairs[graph.Distance] == nil:
		kind = graph.Similarity
	default:
		return nil, badOption("Kind", "the database has both distance and similarity pairs: say which kind to learn from")
	}
	t.report.Computed = !slices.ContainsFunc(pairs[kind], func(p store.Pair) bool { return !p.Computed })
	set := newDataset(kind)
	for _, p := range pairs[kind] {
		a, errA := set.place(c, p.A)
		b, errB := set.place(c, p.B)
		if err := cmp.Or(errA, errB); err != nil {
			return nil, err
		}
		set.Examples = append(set.Examples, encoder.Example{A: a, B: b, Lower: p.Lower, Upper: p.Upper})
	}
	return set, nil
}

func (t *training) encoderOptions() *encoder.Options {
	o := &encoder.Options{Architecture: t.Architecture, Costs: t.Costs, Seed: t.Seed, Progress: func(p encoder.Progress) {
		t.Progress(Progress{p.Stage, p.Step, p.Steps, p.Loss, p.ValidationLoss, p.Remaining})
	}}
	if t.Budget > 0 {
		o.Budget = max(t.Budget-time.Since(t.start), t.Budget/4, 1)
	}
	return o
}
