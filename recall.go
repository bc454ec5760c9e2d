package simdb

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"example.com/simdb/encoder"
	"example.com/simdb/internal/learn"
	"example.com/simdb/internal/query/plan"
	"example.com/simdb/similarity"
)

// RecallOptions say what to measure the recall of.
type RecallOptions struct {
	// IDs are the stored graphs that serve as queries. Without any, Queries of
	// them are drawn at random, by default 50.
	IDs     []string
	Queries int
	Seed    uint64
	// K is the number of neighbours, by default 10.
	K int
	// Costs are those of the searches.
	Costs similarity.Costs
	// Modes default to WL, Fast if there is a model for the costs, and Refined. Each but
	// WL is run at each of the Efforts, which default to ¼, 1 and 4.
	Modes    []Mode
	Efforts  []float64
	Progress func(Progress)
}

// A RecallReport holds the trade between recall and time on one database.
type RecallReport struct {
	Queries, K int
	Rows       []RecallRow
}

// A RecallRow is one way to search.
type RecallRow struct {
	Mode   Mode
	Effort float64
	Recall float64       // the mean share of the reference's K nearest that it found
	Time   time.Duration // the mean of a query on one core
}

// Recall measures how many of a stored graph's nearest neighbours each mode and
// effort finds, and in what time.
//
// Exact neighbours are mostly out of reach, so the reference is the best that
// is known: the hits of every search that is measured and of a refined search
// at four times the highest effort, from 8 to 1,000. A neighbour that all of them
// miss goes unnoticed, so the figures are upper estimates.
func (d *DB) Recall(ctx context.Context, opts *RecallOptions) (report *RecallReport, err error) {
	err = d.call(ctx, func(ctx context.Context) (err error) {
		report, err = d.recall(ctx, orZero(opts))
		return err
	})
	return report, err
}

func (d *DB) recall(ctx context.Context, o RecallOptions) (report *RecallReport, err error) {
	err = d.viewIndexed(ctx, o.Costs, func(s *state, engine *plan.Engine) error {
		model, _ := s.model() // a damaged one is none
		options, err := o.complete(model)
		if err != nil {
			return err
		}
		trials, queries, err := learn.Recall(ctx, collection{state: s, engine: engine}, options)
		if err != nil {
			return err
		}
		report = &RecallReport{Queries: queries, K: options.K}
		for i, s := range options.Settings {
			report.Rows = append(report.Rows, RecallRow{Mode(s.Mode), s.Effort, trials[i].Recall, trials[i].Time})
		}
		return nil
	})
	return report, err
}

// complete checks o and gives it its defaults, for a model that may be nil.
func (o *RecallOptions) complete(model *encoder.Model) (options learn.RecallOptions, err error) {
	const negative = "the numbers of queries and of neighbours cannot be negative"
	model, other := modelIfFor(model, o.Costs)
	switch {
	case o.K < 0:
		return options, badOption("K", negative)
	case o.Queries < 0:
		return options, badOption("Queries", negative)
	case other != "" && slices.Contains(o.Modes, Fast):
		return options, errOtherCosts(other, o.Costs)
	}
	options = learn.RecallOptions{IDs: o.IDs, Queries: cmp.Or(o.Queries, 50), Seed: o.Seed, K: cmp.Or(o.K, 10), Progress: learnReporter(o.Progress)}
	options.Settings, err = o.settings(model)
	return options, err
}

// settings lists each mode at each of its efforts, for a model that may be nil.
func (o *RecallOptions) settings(model *encoder.Model) (settings []learn.Setting, _ error) {
	modes := o.Modes
	if len(modes) == 0 {
		modes = []Mode{WL, Fast, Refined}
		if model == nil {
			modes = []Mode{WL, Refined}
		}
	}
	for _, mode := range modes {
		efforts := o.Efforts
		if mode == WL || mode == Exact {
			efforts = []float64{1}
		} else if len(efforts) == 0 {
			efforts = []float64{0.25, 1, 4}
		}
		for _, effort := range efforts {
			setting := learn.Setting{Mode: string(mode), Effort: effort}
			if bad, ok := errors.AsType[*OptionError](checkSetting(model, setting)); ok {
				return nil, &OptionError{bad.Option + "s", bad.Err} // Modes or Efforts
			}
			settings = append(settings, setting)
		}
	}
	return settings, nil
}
