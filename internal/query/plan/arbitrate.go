package plan

import (
	"cmp"
	"context"
	"slices"

	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/measure"
)

const (
	runnersUp     = 10  // at an effort of 1
	glimpseBudget = 8   // for each, in the solver's units
	clearLead     = 1   // the typical edits before the K-th at which a hit needs no second opinion
	glimpseShare  = 0.6 // the weight of the middle of the bounds, beside the student's estimate
)

// runnersUp returns how many candidates of a fast search, after the student's first K, may still
// become hits. That takes a student which is known to agree with the solver, and a query for
// which the solver's first passes take microseconds and say much. In a small collection they
// would take longer than the rest of the search.
func (s *search) runnersUp() int {
	const smallCollection = 5000
	if s.calibration() == nil || s.Within != nil || s.Index.Len() < smallCollection || s.probe.Nodes > smallGraph || 2*s.probe.Edges > 3*s.probe.Nodes {
		return 0
	}
	return s.scaled(runnersUp)
}

// arbitrate chooses K of the student's best. The student is off by about an edit, which is
// as much as parts them, and the solver's first passes err in other ways. So each that is in doubt
// is judged by a mean of the two. The hits keep the student's scores and order, which depend on the
// pair alone. If ctx ends, they are the student's first K.
func (s *search) arbitrate(ctx context.Context, list []*ranked) ([]*ranked, error) {
	solver, guesses := s.probe.Query.NewSolver(), make(map[*ranked]float64, len(list))
	var g flat.Graph
	kth := list[s.K-1]
	for _, c := range list {
		if s.learned(c.predicted, c.Candidate) < s.learned(kth.predicted, c.Candidate)-clearLead {
			continue // with a guess of 0
		}
		if err := c.Unpack(&g); err != nil {
			return nil, err
		}
		known := measure.Bounds{Lower: s.probe.TightBound(&c.Scored), Upper: measure.Unknown}
		if solver.Narrow(ctx, &g, &known, measure.Unknown, glimpseBudget); ctx.Err() != nil {
			return list[:s.K], ctx.Err()
		}
		lower, upper := s.Measure.Distance(known.Lower), s.Measure.Distance(known.Upper)
		guesses[c] = min(max(glimpseShare*(lower+upper)/2+(1-glimpseShare)*c.predicted, lower), upper)
	}
	slices.SortStableFunc(list, func(a, b *ranked) int { return cmp.Compare(guesses[a], guesses[b]) })
	slices.SortFunc(list[:s.K], byPrediction)
	s.charge(solverStage, len(list), s.K)
	return list[:s.K], nil
}
