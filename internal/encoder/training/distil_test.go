package training

import (
	"slices"
	"testing"
	"time"

	"example.com/simdb/internal/encoder/matching"
	"example.com/simdb/similarity"
)

func TestATeacherServesOnlyFewAndDearLabels(t *testing.T) {
	for _, c := range []struct {
		name   string
		factor float64 // of the labels to the solver's distances
		oneIn  int
		want   bool
	}{{"few of another distance", 3, 5, true}, {"many of it", 3, 1, false}, {"few that the solver can add to", 1, 5, false}} {
		graphs, labels := labelled(30, c.factor)
		s := newSet(t, graphs, slices.DeleteFunc(labels, func(l Label) bool { return (l.A+l.B)%c.oneIn != 0 }))
		if got := s.needsTeacher(NoAblation); got != c.want {
			t.Errorf("%s: a teacher is needed: %v", c.name, got)
		}
		if err := s.engageTeacher(t.Context(), Options{Budget: time.Millisecond}); err != nil || s.teacher != nil {
			t.Errorf("%s: a millisecond gave a teacher, or the error %v", c.name, err)
		}
	}
}

func TestTheSolversBoundsHoldATeachersEstimate(t *testing.T) {
	graphs, labels := labelled(12, 1)
	s := newSet(t, graphs, labels)
	tooFar := []matching.Label{{A: graphs[0], B: graphs[1], Lower: 10 * labels[0].Upper, Upper: 10 * labels[0].Upper}}
	taught, err := matching.Train(t.Context(), tooFar, matching.Options{Vocabulary: s.Vocabulary})
	if err != nil {
		t.Fatal(err)
	}
	s.teacher = &teacher{Teacher: taught}
	truth := s.examples[0]
	for _, s.solvable = range []bool{true, false} {
		e := s.label(t.Context(), similarity.NewSolver(s.graphs[truth.A]), truth.A, truth.B)
		if s.solvable && e.target != truth.target || !s.solvable && e.target < 5*truth.target {
			t.Errorf("with the solver (%v), the target is %v for a true %v", s.solvable, e.target, truth.target)
		}
	}
}
