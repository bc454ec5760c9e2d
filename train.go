package simdb

import (
	"context"
	"time"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/learn"
	"example.com/simdb/similarity"
)

// TrainOptions say how to train a model.
type TrainOptions struct {
	// Architecture is encoder.Default, or encoder.Paper for the published one.
	Architecture encoder.Architecture
	// Costs are those of the distances to learn, as in [LabelOptions]; a user's pairs are
	// taken to follow them. The model records them, and serves no search under others.
	Costs similarity.Costs
	// Kind chooses the pairs to learn from, if there are pairs of both kinds.
	Kind *graph.PairKind
	// Exclude lists ids that take no part in labelling or training, such as
	// those of test queries. They are embedded like any other.
	Exclude []string
	// Seed repeats a run on the same machine, unless Budget is set.
	Seed uint64
	// Budget, if not 0, is the time for all of it: Train ends within 1.2 times that and 5
	// seconds. If that is too short to embed every graph, see [ModelStats.Unembedded].
	// The default schedule takes from seconds to about five minutes on two cores.
	Budget   time.Duration
	Progress func(Progress)
}

// A TrainReport says what a model learned from, and how well.
type TrainReport struct {
	TrainPairs, ValidationPairs int
	Teacher, Student            similarity.Metrics // on the validation pairs
	BaselineMSE                 float64            // of the best constant, on those: a useful student has less
	Curve                       []encoder.Progress // the losses at each validation

	Labelled int // pairs that the solver added
	Excluded int // ids of TrainOptions.Exclude that were found

	// Recall compares WL with Fast on queries that the model did not learn from.
	// It is measured if the model learned from computed pairs alone, and there was time.
	Recall *RecallReport
	// PreviousRecall is that of Fast on the same queries with the model that was replaced, which
	// may have learned from them. It is nil if there was none for these costs, or no time.
	PreviousRecall *float64
	// Verdict is nil if the model was not judged. Refined searches then do without it.
	Verdict *Verdict
	// Unjudged says why there is no Verdict, or one on too few queries to count: the model learned a
	// "similarity", the budget left no "time", too few "graphs" were held out, or an "error" was logged.
	Unjudged string
	// Unembedded says that the budget was too short to embed every graph: see [ModelStats.Unembedded].
	Unembedded bool
}

// A Verdict compares the default search with a new model and with none, on stored graphs
// that the model did not learn from.
type Verdict struct {
	Queries       int
	With, Without float64 // the recall@10 of each, against the best that a longer search found
	Work          float64 // of the solver with the model, over that without

	// Helps says that it finds as much for less work, or more for not much more, and that Fast ranks
	// no worse than WL. If not, or if the queries are too few to tell, only Fast uses the model.
	Helps bool
}

// Train fits a teacher network to the labelled pairs, distils a student from it,
// embeds every graph with the student, and switches to the new model. Unless the
// caller has stored pairs, it first has the solver label as many as suit the size
// of the collection, as [DB.Label] does.
//
// Searches and writes go on meanwhile. If Train fails or ctx ends before the
// switch, the previous model stays live; pairs that were labelled are kept.
func (d *DB) Train(ctx context.Context, opts *TrainOptions) (report *TrainReport, err error) {
	o := orZero(opts)
	options := learn.TrainOptions{
		Architecture: o.Architecture, Costs: o.Costs, Kind: o.Kind, Exclude: o.Exclude, Seed: o.Seed, Budget: o.Budget, Progress: learnReporter(o.Progress),
	}
	err = d.callToWrite(ctx, func(ctx context.Context) error {
		if err := options.Check(); err != nil {
			return err
		}
		return d.trainer.with(ctx, func() error {
			db := learnDB{d, o.Costs}
			if o.Kind == nil || *o.Kind == graph.Distance {
				if err := db.prepareToLabel(ctx); err != nil {
					return err
				}
			}
			r, err := learn.Train(ctx, db, options)
			if err != nil {
				return err
			}
			if r.Failure != nil { // the model is live by now, so that is no error
				d.log.Warn("the new model was not judged, so refined searches do without it", "error", r.Failure)
			}
			report = &TrainReport{
				TrainPairs: r.TrainPairs, ValidationPairs: r.ValidationPairs, Teacher: r.Teacher, Student: r.Student, BaselineMSE: r.BaselineMSE, Curve: r.Curve,
				Labelled: r.Labelled, Excluded: r.Excluded, PreviousRecall: r.PreviousRecall, Verdict: (*Verdict)(r.Verdict), Unjudged: r.Unjudged, Unembedded: r.Unembedded,
			}
			if t := r.Rankers; t != nil {
				report.Recall = &RecallReport{r.Verdict.Queries, learn.JudgedK, []RecallRow{{WL, 1, t[0].Recall, t[0].Time}, {Fast, 1, t[1].Recall, t[1].Time}}}
			}
			return nil
		})
	})
	return report, learnError(err)
}
