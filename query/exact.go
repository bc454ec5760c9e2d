package query

import (
	"context"

	"example.com/simdb/index"
)

// exact is the whole of a search in mode Exact. For the top k, a refined search
// first finds a distance that the k-th hit cannot exceed.
func (s *search) exact(ctx context.Context) ([]Hit, error) {
	best := s.newLeaders()
	if s.Within == nil {
		if err := best.solveAll(ctx, s.likeliestRows(), s.scaled(refinedBudget)); err != nil {
			return best.hits, err
		}
	}
	err := best.solveAll(ctx, s.inRange(best.reach()), 0)
	return best.hits, err
}

// inRange is the stage of admissible bounds: it returns every row that may be
// within radius.
func (s *search) inRange(radius int) []index.Candidate {
	var list []index.Candidate
	for c := range s.Index.Within(s.probe, radius) {
		list = append(list, c)
	}
	s.endStage("bounds", s.Index.Len(), len(list))
	return list
}
