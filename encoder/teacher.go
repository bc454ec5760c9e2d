package encoder

import (
	"cmp"
	"context"
	"math"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/encoder/matching"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/similarity"
)

// matchingTeacher returns that of m, or nil if m was taught by a pooled network alone.
func (m *Model) matchingTeacher() (*matching.Teacher, error) {
	if m.parts().Matching == nil {
		return nil, nil
	}
	costs, err := similarity.ParseCosts(m.Costs())
	if err != nil {
		return nil, err
	}
	return matching.TeacherOf(m.parts().Matching, costs, m.parts().Vocabulary)
}

// matchingScores returns the similarity that the matching teacher gives each example of data.
func (m *Model) matchingScores(ctx context.Context, data Dataset) ([]float64, error) {
	teacher, err := m.matchingTeacher()
	if err := cmp.Or(err, m.check(data)); err != nil {
		return nil, err
	}
	scores := make([]float64, len(data.Examples))
	err = parallel.For(ctx, len(scores), func(_, i int) error {
		a, b := data.Graphs[data.Examples[i].A], data.Graphs[data.Examples[i].B]
		distance, err := teacher.Distance(ctx, a, b)
		scores[i] = max(similarity.Score(distance, a.NumNodes(), b.NumNodes()), math.Exp(-network.MaxExponent))
		return err
	})
	if err != nil {
		return nil, err
	}
	return scores, nil
}
