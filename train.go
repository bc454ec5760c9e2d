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
			report = &TrainReport{r.TrainPairs, r.ValidationPairs, r.Teacher, r.Student, r.Curve, r.Labelled, r.Excluded, nil}
			if !r.Computed {
				return nil
			}
			// The model is live by now, so a failure here is no error.
			report.Recall, err = d.recall(ctx, RecallOptions{Costs: o.Costs, Modes: []Mode{WL, Fast}, Efforts: []float64{1}, Progress: o.Progress}, r.Seen)
			if err != nil {
				d.log.Warn("the recall of the new model was not measured", "error", err)
			}
			return nil
		})
	})
	return report, learnError(err)
}
