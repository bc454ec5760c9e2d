package plan

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// refined is the whole of a search in mode Refined. It also returns the number
// of candidates that it has left undecided.
func (s *search) refined(ctx context.Context) ([]Hit, int, error) {
	s.Effort *= s.Measure.Effort()
	t := s.newTopK()
	if s.limited() {
		t.screenNearest(ctx)
	}
	if s.Within != nil && len(t.best) < s.K && t.err == nil {
		t.screenRange(ctx, t.reach)
	} else if s.Weighted {
		t.screenByBound(ctx)
	}
	t.successiveHalving(ctx)
	t.prove(ctx)
	hits, err := t.finish(ctx)
	return hits, t.undecided(), err
}

// exact is the whole of a search in mode Exact. For the top k, a refined search
// first finds a distance that the k-th hit cannot exceed. Then every row that
// may be within it is solved, with budgets that grow until none is left open.
// So a hard pair never holds up easy ones, which may rule it out.
func (s *search) exact(ctx context.Context) ([]Hit, error) {
	t := s.newTopK()
	if s.limited() {
		t.screenNearest(ctx)
		t.successiveHalving(ctx)
	}
	if !t.fail(ctx.Err()) {
		t.screenRange(ctx, t.reach)
	}
	const growth = 10
	for budget := t.screenBudget(); len(t.open) > 0 && !t.fail(ctx.Err()); {
		budget = min(budget, math.MaxInt/growth) * growth
		t.round(ctx, len(t.open), budget)
	}
	return t.finish(ctx)
}

// limited reports whether the number of hits, and not only a radius, narrows
// the search. A radius of 0 is so narrow that nothing else is of use, unless some edits are free.
func (s *search) limited() bool {
	return s.Within == nil || (s.radius > 0 || min(s.probe.Query.Cheapest()) == 0) && s.K < s.Index.Len()
}

// successiveHalving spends ever larger budgets on ever fewer of the open
// candidates (Jamieson and Talwalkar, 2016).
func (t *topK) successiveHalving(ctx context.Context) {
	const (
		rounds = 3
		first  = 32 // candidates, beside the best; each later round has a quarter as many
		growth = 5  // of the budget
	)
	size, budget := t.scaled(first), t.scaled(t.screenBudget())
	if t.Weighted {
		size *= 3
	}
	for range rounds {
		budget *= growth
		t.round(ctx, size+len(t.best), budget)
		size /= 4
	}
}

// round gives a budget to the n open candidates whose bounds are lowest.
func (t *topK) round(ctx context.Context, n, budget int) {
	const atOnce = 8
	if t.fail(ctx.Err()) {
		return
	}
	open := slices.DeleteFunc(t.open, t.decided)
	slices.SortStableFunc(open, func(a, b *candidate) int { return cmp.Compare(a.Lower+a.Upper, b.Lower+b.Upper) })
	n = min(n, len(open))
	t.open = slices.Clone(open[n:])
	for batch := range slices.Chunk(open[:n], atOnce) {
		t.solve(ctx, batch, budget)
		if t.file(batch); t.fail(ctx.Err()) {
			return
		}
	}
}
