package simdb

import (
	"context"

	"example.com/simdb/graph"
	"example.com/simdb/internal/learn"
	"example.com/simdb/similarity"
)

// EvalOptions give the pairs on which to judge the model. Without any, it is
// judged on the stored pairs of the graphs that were excluded from its training,
// or that served only to validate it.
type EvalOptions struct {
	// Queries are graphs that need not be stored.
	Queries []graph.Record
	// Truth labels pairs of a query and a stored graph, and may hold others,
	// which are ignored. The upper of two bounds is taken for the truth. Under
	// asymmetric costs a pair counts only if its A is the query.
	Truth []graph.Pair
	// Costs, if not nil, are those of the truth, and must be the model's.
	Costs *similarity.Costs
}

// An EvalReport holds the accuracy of each way of scoring.
type EvalReport struct {
	Queries, Pairs       int
	Teacher, Student, WL similarity.Metrics
}

// Eval scores each query against all the stored graphs that its labels name,
// with no prefilter and no solver, and compares the scores with the labels.
func (d *DB) Eval(ctx context.Context, opts *EvalOptions) (report *EvalReport, err error) {
	o := orZero(opts)
	err = d.read(ctx, func(ctx context.Context, s *state) error {
		model, err := s.trainedModel()
		if err != nil {
			return err
		}
		costs := costsName(model.Costs())
		if o.Costs != nil && o.Costs.String() != model.Costs() {
			return badOption("Costs", "the model was trained for the costs %s, and cannot be judged under %s", costs, costsName(o.Costs.String()))
		}
		for _, q := range o.Queries {
			if err := validate(q); err != nil {
				return &OptionError{"Queries", err}
			}
		}
		trained, err := similarity.ParseCosts(model.Costs())
		if err != nil {
			return err
		}
		measure, err := s.measure(trained)
		if err != nil {
			return err
		}
		r, err := learn.Eval(ctx, collection{state: s, costs: costs}, model, measure, o.Queries, o.Truth)
		report = (*EvalReport)(r)
		return learnError(err)
	})
	return report, err
}
