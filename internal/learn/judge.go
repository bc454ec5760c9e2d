package learn

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/encoder/calibration"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/query/plan"
)

// A Verdict is a simdb.Verdict.
type Verdict struct {
	Queries             int
	With, Without, Work float64
	Helps               bool
}

// A judge calibrates a new model on queries that it did not learn from, and finds
// out whether a refined search is better with it than with none.
type judge struct {
	Collection
	model    network.Model // a copy, which it amends
	queries  []*query
	progress Reporter
}

// A query is a stored graph with what searches have found for it.
type query struct {
	neighbours
	plain, study, guided plan.Result
	previous             *plan.Result // of a fast search with the model that was replaced, if one was run
	wl, previousFast     Trial
	fast                 map[bool]Trial // by whether the model is taken to help, which gives the solver a say
}

// JudgedK is the number of hits of the searches that judge a model.
const JudgedK = 10

const (
	mostQueries   = 200
	leastQueries  = 8
	mostJudgeWork = 20_000_000 // of the solver, in the first round of searches
)

// keepOnly forgets the queries, and the hits of the previous model, that are no longer stored.
func (j *judge) keepOnly(stored bitset.Set) {
	j.queries = slices.DeleteFunc(j.queries, func(q *query) bool { return !stored.Has(q.serial) })
	for _, q := range j.queries {
		if q.previous != nil {
			q.previous.Hits = slices.DeleteFunc(q.previous.Hits, func(h plan.Hit) bool { return !stored.Has(h.Serial) })
		}
	}
}

// judge returns nil if not one query was done in time. After the soft deadline, unless that is
// zero, it takes only the queries that a verdict needs.
func (j *judge) judge(ctx context.Context, soft time.Time) (*Verdict, error) {
	// The first round is the dearer, and leaves time for the second.
	first, cancel := context.WithCancel(ctx)
	if hard, ok := ctx.Deadline(); ok {
		first, cancel = context.WithTimeout(ctx, time.Until(hard)*2/3)
	}
	defer cancel()
	start, work := time.Now(), 0
	if j.model.Unhelpful = false; j.model.Student.Quantiser != nil {
		j.model.Calibration = calibration.Fit(nil, nil)
	}
	err := j.round(first, 0, j.study, func(done int, q *query) bool {
		work += q.plain.Work + q.study.Work
		return done < leastQueries || work < mostJudgeWork && (soft.IsZero() || time.Since(start) < soft.Sub(start)*3/4)
	})
	if err != nil {
		return nil, err
	}
	j.calibrate()
	if err := j.round(ctx, 1, j.try, func(int, *query) bool { return true }); err != nil || len(j.queries) == 0 {
		return nil, err
	}
	return j.conclude(), nil
}

// round does one of two rounds of work on the queries, and drops those that it has not done when
// more returns false or the time of ctx is up.
func (j *judge) round(ctx context.Context, number int, do func(context.Context, *query) error, more func(done int, q *query) bool) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := 0
	for err = range parallel.Map(slices.Values(j.queries), func(q *query) error { return do(ctx, q) }) {
		if err != nil {
			break
		}
		j.progress.step("recall", number*len(j.queries)+done+1, 2*len(j.queries))
		if done++; !more(done, j.queries[done-1]) {
			cancel()
			break
		}
	}
	if j.queries = j.queries[:done]; errors.Is(err, context.DeadlineExceeded) {
		return nil
	}
	return err
}

// search runs one for q, with a model or with none.
func (j *judge) search(ctx context.Context, q *query, model *encoder.Model, o plan.Options) (plan.Result, error) {
	engine := *j.Engine()
	engine.Model, o.K = model, JudgedK
	return q.search(ctx, j.Collection, &engine, o)
}

func (j *judge) amended() *encoder.Model { return (*encoder.Model)(j.model.Handle()) }

// study searches without the model, and then much further with it.
func (j *judge) study(ctx context.Context, q *query) (err error) {
	if q.plain, err = j.search(ctx, q, nil, plan.Options{}); err != nil {
		return err
	}
	further := plan.Options{Study: true}
	if j.model.Calibration == nil {
		further = plan.Options{Effort: 4}
	}
	q.study, err = j.search(ctx, q, j.amended(), further)
	return err
}

func (j *judge) calibrate() {
	if j.model.Calibration == nil {
		return
	}
	var cases []calibration.Case
	var misfits []float64
	for _, q := range j.queries {
		cases, misfits = append(cases, q.study.Guidance.Cases...), append(misfits, q.study.Guidance.Misfit)
	}
	j.model.Calibration = calibration.Fit(cases, misfits)
}

// try runs the searches that are to be judged.
func (j *judge) try(ctx context.Context, q *query) (err error) {
	if q.guided, err = j.search(ctx, q, j.amended(), plan.Options{}); err != nil {
		return err
	}
	var found [3]plan.Result
	for i, how := range []struct {
		mode  plan.Mode
		model *encoder.Model
	}{{plan.WL, nil}, {plan.Fast, j.amended()}, {plan.Fast, j.Engine().Model}} {
		if found[i], err = j.search(ctx, q, how.model, plan.Options{Mode: how.mode}); err != nil {
			return err
		}
	}
	known := q.neighbours
	if q.previous != nil {
		known.distances = maps.Clone(known.distances) // so that the new model does not depend on the old
		if err := known.note(ctx, j.Collection, *q.previous); err != nil {
			return err
		}
		q.previousFast = known.trial(JudgedK, *q.previous)
	}
	q.wl, q.fast = known.trial(JudgedK, found[0]), map[bool]Trial{true: known.trial(JudgedK, found[1]), false: known.trial(JudgedK, found[2])}
	return nil
}

// conclude gives the verdict, and amends the model by it. The model helps if it finds as much for
// clearly less work, or clearly more for not much more. It must also rank as well as WL, since
// on a few queries the rule for stopping alone can save that much.
func (j *judge) conclude() *Verdict {
	const (
		sameRecall         = 0.005
		lessWork, moreWork = 0.9, 2
	)
	n := float64(len(j.queries))
	v := &Verdict{Queries: len(j.queries)}
	var gains, left []float64
	var missed []bool
	var work, plainWork, overWL float64
	for _, q := range j.queries {
		with, without := q.trial(JudgedK, q.guided).Recall, q.trial(JudgedK, q.plain).Recall
		v.With, v.Without, gains = v.With+with/n, v.Without+without/n, append(gains, with-without)
		work, plainWork = work+float64(q.guided.Work), plainWork+float64(q.plain.Work)
		overWL += q.fast[true].Recall - q.wl.Recall
		if g := q.guided.Guidance; g != nil {
			left, missed = append(left, g.Left), append(missed, with < 1)
		}
	}
	gain := floats.Sum(gains) / n
	floats.AddConst(-gain, gains)
	noise := floats.Norm(gains, 2) / math.Sqrt(n*max(n-1, 1)) // the standard error
	v.Work = work / cmp.Or(plainWork, 1)
	v.Helps = v.Queries >= leastQueries && overWL >= 0 && (v.Work <= lessWork && gain >= -max(noise, sameRecall) || v.Work <= moreWork && gain > max(noise, sameRecall))
	if j.model.Unhelpful = !v.Helps; j.model.Calibration != nil {
		j.model.Calibration.FitPlatt(left, missed)
	}
	return v
}

// rankers returns the mean trials of the modes wl and fast.
func (j *judge) rankers() (means []Trial) {
	var wl, fast []Trial
	for _, q := range j.queries {
		wl, fast = append(wl, q.wl), append(fast, q.fast[!j.model.Unhelpful])
	}
	return []Trial{mean(wl), mean(fast)}
}

// onProbation returns a model of distances as one that refined searches do without until it has been judged.
func onProbation(model *encoder.Model) network.Model {
	parts := *(*network.Handle)(model).Model()
	parts.Unhelpful = parts.Kind == graph.Distance
	return parts
}
