package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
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
	Labelled int // pairs that the solver added
	Excluded int // graphs

	Verdict *Verdict // nil if the model was not judged
	Rankers []Trial  // of the modes wl and fast, on the verdict's queries, if no pair was a user's

	PreviousRecall *float64 // as in simdb.TrainReport
	Unjudged       string   // likewise
	Unembedded     bool     // likewise
	Failure        error    // why judging failed, if it did; the model is live all the same
}

// Train labels pairs unless the user has, fits a model, installs it, and judges it.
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
	t.report.Report = report
	// Excluded graphs must not judge the model either: they may be a test of the caller's own.
	heldOut, seen := t.excluded.Clone(), t.excluded.Clone()
	for serial, place := range set.places {
		if _, validates := slices.BinarySearch(report.ValidationGraphs, place); validates {
			heldOut.Add(serial)
		} else {
			seen.Add(serial)
		}
	}
	j := &judge{model: onProbation(model), progress: o.Progress}
	if model.Kind() == graph.Distance && !t.times.unembedded {
		if err := db.View(ctx, func(c Collection) error { return t.chooseQueries(ctx, c, j, seen) }); err != nil {
			return nil, err
		}
	}
	if err := t.install(ctx, j.amended(), slices.Collect(heldOut.All())); err != nil {
		return nil, err
	}
	if model.Kind() != graph.Distance {
		t.report.Unjudged = "similarity"
	} else if t.report.Unembedded {
		t.report.Unjudged = "time"
	} else if t.report.Failure = t.judge(ctx, j); t.report.Failure != nil {
		t.report.Unjudged = "error"
	}
	return &t.report, nil
}

// install switches to a model, with the embeddings of all graphs if there is time for those.
func (t *training) install(ctx context.Context, model *encoder.Model, heldOut []uint64) error {
	if !t.times.unembedded {
		limited, cancel := until(ctx, t.times.embedded)
		defer cancel()
		if err := t.db.Install(limited, model, heldOut, t.Progress); ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
	}
	t.report.Unembedded = true
	return t.db.InstallUnembedded(ctx, model, heldOut)
}

// chooseQueries gives the judge graphs that the new model has not seen, and what the live one finds for them.
func (t *training) chooseQueries(ctx context.Context, c Collection, j *judge, seen bitset.Set) error {
	start := time.Now()
	all, err := c.Serials(ctx)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(t.Seed, 1))
	serials := sample(all, seen, mostQueries, random)
	random.Shuffle(len(serials), func(i, j int) { serials[i], serials[j] = serials[j], serials[i] })
	for _, serial := range serials {
		j.queries = append(j.queries, &query{neighbours: neighbours{serial: serial}})
	}
	if t.computed {
		askPrevious(ctx, c, j.queries, t.Budget)
	}
	if t.Budget > 0 { // the verdict keeps its share, up to the cut-off
		t.times.judged = t.times.judged.Add(time.Since(start))
	}
	return nil
}

// judge has the installed model judged, and stores what that shows.
func (t *training) judge(ctx context.Context, j *judge) error {
	var verdict *Verdict
	var available int // queries
	err := t.db.View(ctx, func(c Collection) error {
		all, err := c.Serials(ctx)
		if err != nil {
			return err
		}
		j.Collection = c
		j.keepOnly(all)
		available = len(j.queries)
		limited, cancel := until(ctx, t.times.cutOff)
		defer cancel()
		verdict, err = j.judge(limited, t.times.judged)
		return err
	})
	if available < leastQueries {
		t.report.Unjudged = "graphs"
	} else if len(j.queries) < leastQueries {
		t.report.Unjudged = "time"
	}
	if err != nil || verdict == nil {
		return err
	}
	if err := t.db.Amend(ctx, j.amended()); err != nil {
		return err
	}
	if t.report.Verdict = verdict; t.computed {
		t.report.Rankers, t.report.PreviousRecall = j.rankers(), j.previousRecall()
	}
	return nil
}

// A training is one call of Train.
type training struct {
	TrainOptions
	db       Database
	start    time.Time
	times    timetable
	excluded bitset.Set
	computed bool // no pair is a user's
	report   TrainReport
}

// ownPairs returns the number of pairs that Train labels for a collection.
func ownPairs(graphs int) int { return min(2000+24*graphs, 120_000) }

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
	t.times = newTimetable(t.start, t.Budget, meta)
	if meta.Pairs > 0 && !meta.OwnPairs || t.Kind != nil && *t.Kind != graph.Distance {
		return nil
	}
	if err := t.db.SetOwnPairs(ctx, true); err != nil {
		return err
	}
	labels, err := label(ctx, t.db, c, labelGoal{ownPairs(meta.Graphs), t.excluded, t.Seed, t.times.labelled}, t.Progress)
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
	t.computed = !slices.ContainsFunc(pairs[kind], func(p store.Pair) bool { return !p.Computed })
	set := newDataset(kind)
	for _, p := range pairs[kind] {
		if t.Budget > 0 && set.cost > t.times.reading && len(set.Examples) >= fewestPairs {
			break
		}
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
		o.Budget = max(time.Until(t.times.fitted), min(t.Budget/4, time.Second/2), 1)
	}
	return o
}
