package query

import (
	"context"
	"math"
)

// exact is the whole of a search in mode Exact. For the top k, a refined search
// first finds a distance that the k-th hit cannot exceed. Then every row that
// may be within it is solved, with budgets that grow until none is left open.
// So a hard pair never holds up easy ones, which may rule it out.
func (s *search) exact(ctx context.Context) ([]Hit, error) {
	r := s.newRace(ctx)
	if s.limited() {
		r.screenLikeliest(ctx)
		r.runHeats(ctx)
	}
	if r.running(ctx) {
		r.screenRange(ctx, r.reach())
	}
	const growth = 10
	for budget := r.budget(); len(r.open) > 0 && r.running(ctx); {
		budget = min(budget, math.MaxInt/growth) * growth
		r.runHeat(ctx, len(r.open), budget)
	}
	return r.finish(ctx)
}
