package simdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/learn/labelling"
	"example.com/simdb/internal/similarity/ged"
	"example.com/simdb/query"
	"example.com/simdb/similarity"
)

// TrainOptions say how to train a model.
type TrainOptions struct {
	// Architecture is encoder.Default, or encoder.Paper for the published one.
	Architecture encoder.Architecture
	// Kind chooses the pairs to learn from, if there are pairs of both kinds.
	Kind *graph.PairKind
	// Exclude lists ids that take no part in labelling or training, such as
	// those of test queries. They are embedded like any other.
	Exclude []string
	// Seed repeats a run on the same machine, unless Budget is set.
	Seed uint64
	// Budget, if not 0, limits the time spent on labelling and training. The
	// default schedule takes from seconds to 10 or 20 minutes on two cores.
	Budget   time.Duration
	Progress func(Progress)
}

// A TrainReport says what a model learned from, and how well.
type TrainReport struct {
	TrainPairs, ValidationPairs int
	Teacher, Student            similarity.Metrics // on the validation pairs
	Curve                       []encoder.Progress // the losses at each validation

	Labelled int // pairs that the solver added
	Excluded int // ids of TrainOptions.Exclude that were found

	// Recall compares WL with Fast on queries that the model did not learn from.
	// It is measured if the model learned from computed pairs alone.
	Recall *RecallReport
}

// Train fits a teacher network to the labelled pairs, distils a student from it,
// embeds every graph with the student, and switches to the new model. Unless the
// caller has stored pairs, it first has the solver label as many as suit the size
// of the collection, as [DB.Label] does.
//
// Searches and writes go on meanwhile. If Train fails or ctx ends before the
// switch, the previous model stays live; pairs that were labelled are kept.
func (d *DB) Train(ctx context.Context, opts *TrainOptions) (*TrainReport, error) {
	t := &training{DB: d, TrainOptions: orZero(opts), start: time.Now()}
	err := d.callToWrite(ctx, func() error {
		switch {
		case t.Budget < 0:
			return badOption("Budget", "the budget %v is negative", t.Budget)
		case t.Architecture != encoder.Default && t.Architecture != encoder.Paper:
			return badOption("Architecture", "unknown architecture %q", t.Architecture)
		}
		return d.trainer.with(ctx, func() error { return t.run(ctx) })
	})
	if err != nil {
		return nil, err
	}
	return &t.report, nil
}

// A training is one call of Train.
type training struct {
	*DB
	TrainOptions
	start    time.Time
	excluded []uint64
	report   TrainReport
}

func (t *training) run(ctx context.Context) error {
	var meta store.Meta
	err := t.view(func(s *state) (err error) {
		meta = s.Meta()
		t.excluded, err = s.serialsOf(t.Exclude)
		return err
	})
	if err != nil {
		return err
	}
	t.report.Excluded = len(t.excluded)
	if graphs := meta.Graphs - len(t.excluded); graphs < 2 {
		return fmt.Errorf("%w: a pair takes two graphs, and the database has %d to learn from; load some first", ErrTooFewPairs, graphs)
	}
	if (meta.Pairs == 0 || meta.OwnPairs) && orZero(t.Kind) == graph.Distance {
		if err := t.labelOwnPairs(ctx); err != nil {
			return err
		}
	}

	var set *graphSet
	var computed bool
	if err := t.view(func(s *state) (err error) { set, computed, err = t.gather(ctx, s); return err }); err != nil {
		return err
	}
	model, report, err := encoder.Train(ctx, set.Dataset, t.encoderOptions())
	if errors.Is(err, ErrTooFewPairs) {
		return fmt.Errorf("%w; load more graphs, or label more pairs", err)
	} else if err != nil {
		return err
	}
	t.report.TrainPairs, t.report.ValidationPairs = report.TrainPairs, report.ValidationPairs
	t.report.Teacher, t.report.Student, t.report.Curve = report.Teacher, report.Student, report.Curve
	validation := make(map[uint64]bool)
	for _, i := range report.ValidationGraphs {
		validation[set.serials[i]] = true
	}
	heldOut := slices.AppendSeq(slices.Clone(t.excluded), maps.Keys(validation))
	if err := t.install(ctx, model, heldOut, t.Progress); err != nil {
		return err
	}
	if !computed {
		return nil
	}
	// The queries are graphs that the model did not learn from, and that the
	// caller did not exclude. It is live by now, so a failure here is no error.
	unseen := except(func(serial uint64) bool { _, used := set.places[serial]; return !used || validation[serial] }, t.excluded...)
	options := RecallOptions{Modes: []Mode{WL, Fast}, Efforts: []float64{1}, Progress: t.Progress}
	if t.report.Recall, err = t.recall(ctx, options, unseen); err != nil {
		t.log.Warn("the recall of the new model was not measured", "error", err)
	}
	return nil
}

// ownPairs returns the number of pairs that Train labels for a collection.
func ownPairs(graphs int) int { return min(2000+24*graphs, 1_000_000) }

// labelOwnPairs marks the pairs as the training's own, so that a later one tops
// them up after an interruption, or when the collection has grown.
func (t *training) labelOwnPairs(ctx context.Context) error {
	if err := t.write(ctx, func(t *transaction) error { t.SetOwnPairs(true); return nil }); err != nil {
		return err
	}
	var labels LabelReport
	err := t.viewIndexed(ctx, func(s *state, engine *query.Engine) error {
		timeLeft := func() bool { return t.Budget == 0 || time.Since(t.start) < t.Budget/3 }
		labeller := labelling.New(engine.Index, ged.Unit{}, except(nil, t.excluded...), t.Seed)
		return t.label(ctx, s, labeller, labelGoal{ownPairs(s.Meta().Graphs), timeLeft, t.Progress, &labels})
	})
	t.report.Labelled = labels.Added
	return err
}

func (t *training) encoderOptions() *encoder.Options {
	o := &encoder.Options{Architecture: t.Architecture, Seed: t.Seed}
	if t.Budget > 0 {
		o.Budget = max(t.Budget-time.Since(t.start), t.Budget/4, 1)
	}
	if t.Progress != nil {
		o.Progress = func(p encoder.Progress) {
			t.Progress(Progress{p.Stage, p.Step, p.Steps, p.Loss, p.ValidationLoss, p.Remaining})
		}
	}
	return o
}

// gather reads the pairs to learn from, and reports whether none is a user's.
func (t *training) gather(ctx context.Context, s *state) (_ *graphSet, computed bool, _ error) {
	var pairs [2][]store.Pair // by kind
	usable := except(func(uint64) bool { return true }, t.excluded...)
	for p, err := range s.Pairs() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, false, err
		}
		if p.Kind <= graph.Similarity && usable(p.A) && usable(p.B) {
			pairs[p.Kind] = append(pairs[p.Kind], p)
		}
	}
	kind := orZero(t.Kind)
	switch {
	case kind > graph.Similarity:
		return nil, false, badOption("Kind", "unknown kind of pair %d", kind)
	case t.Kind != nil || pairs[graph.Similarity] == nil:
	case pairs[graph.Distance] == nil:
		kind = graph.Similarity
	default:
		return nil, false, badOption("Kind", "the database has both distance and similarity pairs: say which kind to learn from")
	}
	set := newGraphSet(kind)
	for _, p := range pairs[kind] {
		a, errA := set.place(s, p.A)
		b, errB := set.place(s, p.B)
		if err := cmp.Or(errA, errB); err != nil {
			return nil, false, err
		}
		set.Examples = append(set.Examples, encoder.Example{A: a, B: b, Lower: p.Lower, Upper: p.Upper})
	}
	return set, !slices.ContainsFunc(pairs[kind], func(p store.Pair) bool { return !p.Computed }), nil
}
