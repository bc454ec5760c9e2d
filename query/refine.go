package query

import (
	"cmp"
	"context"
	"slices"

	"example.com/simdb/index"
)

// The work of a refined search at an effort of 1. Budgets are for one candidate,
// in the solver's units.
const (
	// The screening gives each candidate a small budget, until it meets a limit.
	screenBudget   = 30
	mostCandidates = 3000
	mostNodes      = 200_000 // the candidates times the nodes of the query
	mostOpen       = 300     // the candidates that used up their budget undecided
	patience       = 100     // the candidates, if none but the first took the lead
	patienceFactor = 3       // and this many more for each up to the last that did

	// Then come heats among the candidates that are still open.
	heats      = 3
	heatSize   = 32 // in the first, beside the leaders; each has a quarter of the last
	heatGrowth = 5  // each has this many times the budget of the last
)

// refined is the whole of a search in mode Refined. It also returns the number
// of candidates that it has left undecided.
func (s *search) refined(ctx context.Context) ([]Hit, int, error) {
	r := s.newRace(ctx)
	if s.limited() {
		r.screenLikeliest(ctx)
	}
	if s.Within != nil && len(r.leaders) < s.K {
		r.screenRange(ctx, r.reach())
	}
	r.runHeats(ctx)
	hits, err := r.finish(ctx)
	return hits, r.undecided(), err
}

// limited reports whether the number of hits, and not only a radius, narrows
// the search. A radius of 0 is so narrow that nothing else is of use.
func (s *search) limited() bool { return s.Within == nil || s.radius > 0 && s.K < s.Index.Len() }

// screenLikeliest gives the candidates a small budget each, those that seem
// nearest first, and gives up when none has taken the lead for long. Then it
// turns to any that are left with the query's histogram, so as to miss no isomorph.
func (r *race) screenLikeliest(ctx context.Context) {
	most := min(mostCandidates, mostNodes/max(r.graph.NumNodes(), 1))
	list := r.lineUp(max(r.scaled(most), 4*r.K))
	end, crowd := r.scaled(patience)+2*r.K, r.scaled(mostOpen)+2*r.K
	for done := 0; done < min(end, len(list)) && len(r.open) < crowd && r.running(ctx); {
		// Early batches are small, because they bring the bar down the most.
		size := min(max(r.K-done, done/2, 4), batchSize, len(list)-done)
		batch := make([]*runner, size)
		for i, c := range list[done : done+size] {
			batch[i] = r.enter(c.Row, r.probe.LowerBound(*c))
			r.screened[c.Serial()] = true
		}
		r.run(ctx, batch, r.budget())
		for _, c := range batch {
			if done++; c.leading {
				end = max(end, r.scaled(patience+patienceFactor*done))
			}
		}
	}
	if r.running(ctx) {
		r.screenRange(ctx, 0)
	}
}

// lineUp returns n candidates, those that seem nearest first: by the student
// if it estimates edit distance, and otherwise by WL. The student may move a
// candidate only so far behind its place by WL, so a poor model costs some time
// and little recall.
func (s *search) lineUp(n int) []*index.Candidate {
	const setback = 8
	list := s.shortlist(n)
	keys := make([]uint64, len(list)) // what to sort by, above the place in list
	for i, c := range list {
		keys[i] = uint64(s.probe.Distance(c))<<32 | uint64(i)
	}
	slices.Sort(keys)
	if s.estimatesDistance() {
		byStudent := make([]int, len(list))
		for place, c := range s.rerank(list, n) {
			byStudent[c.at] = place
		}
		for place, key := range keys {
			i := uint32(key)
			keys[place] = uint64(min(byStudent[i], setback*place))<<32 | uint64(i)
		}
		slices.Sort(keys)
	}
	order := make([]*index.Candidate, len(list))
	for place, key := range keys {
		order[place] = &list[uint32(key)]
	}
	return order
}

// screenRange gives a small budget to every other row that the admissible bounds
// of the index cannot put beyond a radius.
func (r *race) screenRange(ctx context.Context, radius int) {
	var batch []*runner
	for c, bound := range r.Index.Within(r.probe, radius) {
		if !r.screened[c.Serial()] {
			if batch = append(batch, r.enter(c.Row, bound)); bound == 0 {
				r.screened[c.Serial()] = true // a wider scan may follow
			}
		}
		if len(batch) == batchSize {
			if r.run(ctx, batch, r.budget()); !r.running(ctx) {
				return
			}
			batch = batch[:0]
		}
	}
	r.run(ctx, batch, r.budget())
}

// runHeats spends ever larger budgets on ever fewer of the open candidates.
func (r *race) runHeats(ctx context.Context) {
	size, budget := r.scaled(heatSize), r.scaled(r.budget())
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

// budget returns the budget of the screening. It grows with the query, as each
// step of the solver does.
func (r *race) budget() int {
	const typical, most = 25, 400 // nodes
	return screenBudget * min(max(r.graph.NumNodes(), typical), most) / typical
}
