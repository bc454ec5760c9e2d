package query

import (
	"cmp"
	"context"
	"slices"

	"example.com/simdb/index"
	"example.com/simdb/similarity"
)

// The work of a refined search at an effort of 1.
const (
	refinedCandidates = 150
	refinedBudget     = 20000 // for each candidate
)

// refined is the whole of a search in mode Refined.
func (s *search) refined(ctx context.Context) ([]Hit, error) {
	best := s.newLeaders()
	if s.Within != nil {
		err := best.solveAll(ctx, s.inRange(s.radius), s.scaled(refinedBudget))
		return best.hits, err
	}
	err := best.solveAll(ctx, s.likeliestRows(), s.scaled(refinedBudget))
	return best.hits, err
}

func (s *search) likeliestRows() []index.Candidate {
	var list []index.Candidate
	for _, c := range s.likeliest(max(s.scaled(refinedCandidates), 2*s.K)) {
		list = append(list, *c.Candidate)
	}
	return list
}

// leaders are the best hits so far, in order.
type leaders struct {
	*search
	solver *similarity.Solver
	hits   []Hit
}

func (s *search) newLeaders() *leaders {
	return &leaders{search: s, solver: similarity.NewSolver(s.graph)}
}

// reach returns the greatest distance that could still make a hit.
func (l *leaders) reach() int {
	if len(l.hits) < l.K {
		return l.radius
	}
	return l.hits[l.K-1].Upper
}

// solveAll is the solver's stage.
func (l *leaders) solveAll(ctx context.Context, list []index.Candidate, budget int) error {
	defer func() { l.endStage("solver", len(list), len(l.hits)) }()
	for _, c := range list {
		if l.probe.LowerBound(c) > l.reach() {
			continue
		}
		g, err := c.Graph()
		if err != nil {
			return err
		}
		r := l.solver.Distance(ctx, g, &similarity.Options{Below: l.reach() + 1, Budget: budget})
		if r.Upper <= l.reach() {
			l.hits = slices.DeleteFunc(l.hits, func(h Hit) bool { return h.Serial == c.Serial() })
			l.hits = append(l.hits, Hit{
				Serial: c.Serial(), ID: c.ID(), Distance: float64(r.Upper), Lower: r.Lower, Upper: r.Upper, Mapping: r.Mapping,
				Similarity: similarity.Score(float64(r.Upper), l.graph.NumNodes(), g.NumNodes()),
			})
			slices.SortFunc(l.hits, func(a, b Hit) int { return cmp.Or(a.Upper-b.Upper, cmp.Compare(a.ID, b.ID)) })
			l.hits = l.hits[:min(l.K, len(l.hits))]
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}
