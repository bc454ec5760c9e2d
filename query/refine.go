package query

import (
	"cmp"
	"context"
	"slices"
)

// The work of a refined search at an effort of 1. Budgets are for one candidate,
// in the solver's units.
const (
	refinedCandidates = 2000 // the most that are screened
	patience          = 150  // how many are screened at least
	patienceFactor    = 6    // and how many for each up to the last that took the lead
	screenBudget      = 60

	heats      = 3  // the rounds after the screening
	heatSize   = 64 // the candidates in the first; each has a quarter of the last
	heatGrowth = 5  // each has this many times the budget of the last
)

// refined is the whole of a search in mode Refined.
func (s *search) refined(ctx context.Context) ([]Hit, error) {
	r := s.newRace()
	if s.limited() {
		r.screenLikeliest(ctx)
	}
	if s.Within != nil && len(r.leaders) < s.K {
		r.screenRange(ctx)
	}
	r.runHeats(ctx)
	return r.finish(ctx)
}

// limited reports whether the number of hits, and not only a radius, narrows
// the search. A radius of 0 is so narrow that nothing else is of use.
func (s *search) limited() bool { return s.Within == nil || s.radius > 0 && s.K < s.Index.Len() }

// screenLikeliest gives the candidates a small budget each, those that seem
// nearest first, and gives up when none has taken the lead for long.
func (r *race) screenLikeliest(ctx context.Context) {
	list := r.likeliest(max(r.scaled(refinedCandidates), 4*r.K))
	end := r.scaled(patience) + 2*r.K
	for done := 0; done < min(end, len(list)) && r.running(ctx); {
		// Early batches are small, because they bring the bar down the most.
		size := min(max(r.K-done, done/2, 4), batchSize, len(list)-done)
		batch := make([]*runner, size)
		for i, c := range list[done : done+size] {
			batch[i] = r.enter(c.Row, r.probe.LowerBound(*c.Candidate))
			r.screened[c.Serial()] = true
		}
		r.run(ctx, batch, r.budget(screenBudget))
		for _, c := range batch {
			if done++; c.leading {
				end = max(end, r.scaled(patience+patienceFactor*done))
			}
		}
	}
}

// screenRange gives a small budget to every other row that the admissible bounds
// of the index cannot rule out.
func (r *race) screenRange(ctx context.Context) {
	var batch []*runner
	for c, bound := range r.Index.Within(r.probe, r.reach()) {
		if !r.screened[c.Serial()] {
			batch = append(batch, r.enter(c.Row, bound))
		}
		if len(batch) == batchSize {
			if r.run(ctx, batch, r.budget(screenBudget)); !r.running(ctx) {
				return
			}
			batch = batch[:0]
		}
	}
	r.run(ctx, batch, r.budget(screenBudget))
}

// runHeats spends ever larger budgets on ever fewer of the open candidates.
func (r *race) runHeats(ctx context.Context) {
	size, budget := r.scaled(heatSize), r.budget(screenBudget)
	for range heats {
		budget *= heatGrowth
		r.runHeat(ctx, size+len(r.leaders), budget)
		size /= 4
	}
}

// runHeat gives a budget to the n most promising of the open candidates.
func (r *race) runHeat(ctx context.Context, n, budget int) {
	if !r.running(ctx) {
		return
	}
	open := slices.DeleteFunc(r.open, r.decided)
	slices.SortStableFunc(open, func(a, b *runner) int { return cmp.Compare(a.promise(), b.promise()) })
	n = min(n, len(open))
	r.open = slices.Clone(open[n:])
	for batch := range slices.Chunk(open[:n], heatBatchSize) {
		if r.run(ctx, batch, budget); !r.running(ctx) {
			return
		}
	}
}

// promise orders candidates by a guess at their distance.
func (c *runner) promise() int { return c.Lower + c.Upper }

// budget scales a budget by the size of the query, since a step of the solver
// takes time in proportion to the square of that.
func (r *race) budget(base int) int {
	const typical, most = 25, 100 // nodes
	n := min(max(r.graph.NumNodes(), typical), most)
	return base * n * n / (typical * typical)
}
