package plan

import (
	"cmp"
	"context"
	"slices"

	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/measure"
)

const (
	runnersUp    = 20 // at an effort of 1
	glimpseParts = 7  // each that is in doubt gets one part in so many of a screening's budget

	// A candidate is in doubt from so many typical edits before the K-th to so many behind it.
	clearLead, clearLag = 0.4, 0.7

	// The weights of bounds in a guess, beside the student's estimate.
	screenShare            = 0.2
	lowerShare, upperShare = 0.45, 0.1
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
// as much as parts them, and the solver's bounds err in other ways. So all are judged by a mean of the
// estimate and the screen, and those that this leaves in doubt by one with the solver's first passes. The hits
// keep the student's scores and order, which depend on the pair alone. If ctx ends, they are the student's first K.
func (s *search) arbitrate(ctx context.Context, list []*ranked) ([]*ranked, error) {
	type guess struct {
		*ranked
		known    measure.Bounds
		distance float64
	}
	byDistance := func(a, b guess) int { return cmp.Compare(a.distance, b.distance) }
	solver, guesses, far := s.probe.Query.NewSolver(), make([]guess, len(list)), s.Measure.Cost(2*list[s.K-1].predicted)
	var g flat.Graph
	for i, c := range list {
		if err := c.Unpack(&g); err != nil {
			return nil, err
		}
		known := measure.Bounds{Lower: max(s.probe.TightBound(&c.Scored), solver.Screen(&g, far)), Upper: measure.Unknown}
		lower := s.Measure.Distance(known.Lower)
		guesses[i] = guess{c, known, max(c.predicted+screenShare*(lower-c.predicted), lower)}
	}
	slices.SortStableFunc(guesses, byDistance)

	kth := guesses[s.K-1].distance
	lag := func(c guess) float64 { return s.learned(c.distance, c.Candidate) - s.learned(kth, c.Candidate) }
	doubtful := guesses[slices.IndexFunc(guesses, func(c guess) bool { return !(lag(c) < -clearLead) }):]
	if end := slices.IndexFunc(doubtful, func(c guess) bool { return lag(c) > clearLag }); end >= 0 {
		doubtful = doubtful[:end]
	}
	for i := range doubtful {
		c := &doubtful[i]
		if err := c.Unpack(&g); err != nil {
			return nil, err
		}
		if solver.Narrow(ctx, &g, &c.known, measure.Unknown, s.scaled(s.screenBudget()/glimpseParts)); ctx.Err() != nil {
			return list[:s.K], ctx.Err()
		}
		lower, upper := s.Measure.Distance(c.known.Lower), s.Measure.Distance(c.known.Upper)
		c.distance = min(max(c.predicted+lowerShare*(lower-c.predicted)+upperShare*(upper-c.predicted), lower), upper)
	}
	slices.SortStableFunc(doubtful, byDistance)

	for i, c := range guesses[:s.K] {
		list[i] = c.ranked
	}
	slices.SortFunc(list[:s.K], byPrediction)
	s.charge(solverStage, len(list), s.K)
	return list[:s.K], nil
}
