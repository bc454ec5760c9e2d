package simdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/simdb/db"
	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/labelling"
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
	// default schedule takes from seconds to about ten minutes on two cores.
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
			return fmt.Errorf("the budget %v is negative", t.Budget)
		case t.Architecture != encoder.Default && t.Architecture != encoder.Paper:
			return fmt.Errorf("unknown architecture %q", t.Architecture)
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
	var meta db.Meta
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

	var set *trainingSet
	if err := t.view(func(s *state) (err error) { set, err = t.gather(ctx, s); return err }); err != nil {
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
	heldOut := slices.Clone(t.excluded)
	if err := t.install(ctx, model, heldOut, t.Progress); err != nil {
		return err
	}
	if set.computed {
		// The model is live by now, so nothing that stops this fails the training.
		t.report.Recall, err = t.recall(ctx, RecallOptions{Modes: []Mode{WL, Fast}, Efforts: []float64{1}, Progress: t.Progress}, t.recallQueries(set, heldOut))
		if err != nil {
			t.log.Warn("the recall of the new model was not measured", "error", err)
		}
	}
	return nil
}

// ownPairs returns the number of pairs that Train labels for a collection.
func ownPairs(graphs int) int { return min(2000+20*graphs, 400_000) }

// labelOwnPairs marks the pairs as the training's own, so that a later one tops
// them up after an interruption, or when the collection has grown.
func (t *training) labelOwnPairs(ctx context.Context) error {
	if err := t.write(ctx, func(t *transaction) error { t.SetOwnPairs(true); return nil }); err != nil {
		return err
	}
	var labels LabelReport
	err := t.viewIndexed(ctx, func(s *state, engine *query.Engine) error {
		timeLeft := func() bool { return t.Budget == 0 || time.Since(t.start) < t.Budget/3 }
		labeller := labelling.New(engine.Index, except(nil, t.excluded...), t.Seed)
		return t.label(ctx, s, labeller, labelGoal{ownPairs(s.Meta().Graphs), timeLeft, t.Progress, &labels})
	})
	t.report.Labelled = labels.Added
	return err
}

func (t *training) encoderOptions() *encoder.Options {
	o := &encoder.Options{Architecture: t.Architecture, Seed: t.Seed}
	if t.Budget > 0 {
		o.Budget = max(t.Budget-time.Since(t.start), t.Budget/4)
	}
	if t.Progress != nil {
		o.Progress = func(p encoder.Progress) {
			t.Progress(Progress{p.Stage, p.Step, p.Steps, p.Loss, p.ValidationLoss, p.Remaining})
		}
	}
	return o
}

// recallQueries picks the queries of the closing report: graphs outside the
// training set or held out of it, but none that the user excluded.
func (t *training) recallQueries(set *trainingSet, heldOut []uint64) func(uint64) bool {
	notHeldOut := except(nil, heldOut...)
	return except(func(serial uint64) bool {
		_, used := set.places[serial]
		return !used || notHeldOut != nil && !notHeldOut(serial)
	}, t.excluded...)
}

// A trainingSet is a dataset that remembers where its graphs came from.
type trainingSet struct {
	encoder.Dataset
	serials  []uint64       // of each graph
	places   map[uint64]int // the reverse
	computed bool           // no pair is a user's
}

func (t *training) gather(ctx context.Context, s *state) (*trainingSet, error) {
	var pairs [2][]db.Pair // by kind
	usable := except(func(uint64) bool { return true }, t.excluded...)
	for p, err := range s.Pairs() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if p.Kind <= graph.Similarity && usable(p.A) && usable(p.B) {
			pairs[p.Kind] = append(pairs[p.Kind], p)
		}
	}
	kind := orZero(t.Kind)
	switch {
	case kind > graph.Similarity:
		return nil, fmt.Errorf("unknown kind of pair %d", kind)
	case t.Kind != nil || pairs[graph.Similarity] == nil:
	case pairs[graph.Distance] == nil:
		kind = graph.Similarity
	default:
		return nil, errors.New("the database has both distance and similarity pairs: say which kind to learn from")
	}
	return s.dataset(kind, pairs[kind])
}

// dataset reads the graphs of pairs, each once.
func (s *state) dataset(kind graph.PairKind, pairs []db.Pair) (*trainingSet, error) {
	set := &trainingSet{Dataset: encoder.Dataset{Kind: kind}, places: make(map[uint64]int), computed: true}
	for _, p := range pairs {
		for _, serial := range [...]uint64{p.A, p.B} {
			if _, ok := set.places[serial]; ok {
				continue
			}
			g, err := s.graph(serial)
			if err != nil {
				return nil, err
			}
			set.places[serial] = len(set.Graphs)
			set.Graphs, set.serials = append(set.Graphs, g), append(set.serials, serial)
		}
		set.Examples = append(set.Examples, encoder.Example{A: set.places[p.A], B: set.places[p.B], Lower: p.Lower, Upper: p.Upper})
		set.computed = set.computed && p.Computed
	}
	return set, nil
}
