package plan

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/simdb/internal/similarity/measure"
)

// refined is the whole of a search in mode Refined.
func (s *search) refined(ctx context.Context, r *Result) (err error) {
	if c := s.calibration(); c != nil && s.Within == nil {
		if g := s.guided(ctx, c); g != nil {
			r.Guidance = new(g.Guidance)
			r.Hits, err = g.finish(ctx)
			return err
		}
		s.distrusted = true
		s.stages[wlStage].In, s.stages[wlStage].Out = 0, 0 // the same graphs are scanned again
	}
	if s.Measure.Hidden() == measure.Contexts {
		s.Effort *= 2
	}
	t := s.newTopK()
	if s.limited() {
		t.screenNearest(ctx)
	}
	if s.Within != nil && len(t.best) < s.K && t.err == nil {
		t.screenRange(ctx, t.reach)
	} else if s.weighted() {
		t.screenByBound(ctx)
	}
	t.successiveHalving(ctx)
	t.prove(ctx)
	r.Hits, err = t.finish(ctx)
	r.Undecided = t.undecided()
	return err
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

const (
	halvingRounds = 3
	halvingGrowth = 5 // of the budget
)

// successiveHalving spends ever larger budgets on ever fewer of the open
// candidates (Jamieson and Talwalkar, 2016).
func (t *topK) successiveHalving(ctx context.Context) {
	const first = 32 // candidates, beside the best; each later round has a quarter as many
	size, budget := t.scaled(first), t.scaled(t.screenBudget())
	if t.weighted() {
		size *= 3
	}
	for round := range halvingRounds {
		if round == 1 && t.beyondProof() {
			t.race(ctx)
			return
		}
		budget *= halvingGrowth
		t.round(ctx, size+len(t.best), budget)
		size /= 4
	}
}

// round gives a budget to the n open candidates whose bounds are lowest.
func (t *topK) round(ctx context.Context, n, budget int) {
	t.roundBy(ctx, func(c *candidate) float64 { return float64(c.Lower + c.Upper) }, n, budget)
}

// roundBy gives a budget to the n open candidates whose keys are lowest.
func (t *topK) roundBy(ctx context.Context, key func(*candidate) float64, n, budget int) {
	const atOnce = 8
	if t.fail(ctx.Err()) {
		return
	}
	open := slices.DeleteFunc(t.open, t.decided)
	slices.SortStableFunc(open, func(a, b *candidate) int { return cmp.Compare(key(a), key(b)) })
	n = min(n, len(open))
	t.open = slices.Clone(open[n:])
	for batch := range slices.Chunk(open[:n], atOnce) {
		t.solve(ctx, batch, budget)
		if t.file(batch); t.fail(ctx.Err()) {
			return
		}
	}
}
