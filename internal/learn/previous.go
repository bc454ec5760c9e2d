package learn

import (
	"context"
	"slices"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/query/plan"
)

// askPrevious runs a fast search for each query with the model that is about to be replaced, since
// its embeddings go with it. It stops at a failure, or when it has had its share of the training's
// budget: a new model matters more than its comparison with the old.
func askPrevious(ctx context.Context, c Collection, queries []*query, budget time.Duration) {
	if model := c.Engine().Model; model == nil || model.Kind() != graph.Distance {
		return
	}
	if budget > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, budget/20+time.Second/2)
		defer cancel()
	}
	for err := range parallel.Map(slices.Values(queries), func(q *query) error {
		result, err := q.ask(ctx, c, c.Engine(), plan.Options{Mode: plan.Fast, K: JudgedK})
		if err == nil {
			q.previous = &result
		}
		return err
	}) {
		if err != nil {
			return
		}
	}
}

// previousRecall returns that of the replaced model, or nil unless it has answered all the queries.
func (j *judge) previousRecall() *float64 {
	var trials []Trial
	for _, q := range j.queries {
		if q.previous == nil {
			return nil
		}
		trials = append(trials, q.previousFast)
	}
	return new(mean(trials).Recall)
}
