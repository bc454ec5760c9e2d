package training

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/encoder/matching"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/similarity"
)

// Where labels are few and dear, a matching teacher labels the pairs that the student mines.
// They are dear if the solver is slow on the graphs, or if they are not of its distance. The
// teacher must first beat a rival, by the mean squared error on the validation pairs.
const (
	fewLabels = 5    // for each graph; with many more, the student does as well as the teacher
	smallSet  = 4000 // graphs; a larger set needs more pairs than the teacher has time for

	winningRatio = 0.7 // of the teacher's error to the rival's
)

// A teacher is a matching teacher with its metrics on the validation pairs.
type teacher struct {
	*matching.Teacher
	metrics similarity.Metrics
}

// engageTeacher gives s a teacher, if one helps and is ready in a third of the budget.
func (s *Set) engageTeacher(ctx context.Context, o Options) (err error) {
	s.solvable = s.solvable && o.Ablation != NoSolver
	limit, limited := o.Budget/3, ctx
	if !s.needsTeacher(o.Ablation) {
		return nil
	}
	if o.Budget > 0 {
		if limit < s.leastTeacherTime() {
			return nil
		}
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	s.teacher, err = s.trainTeacher(limited, o.Costs, limit, rand.New(rand.NewPCG(o.Seed, 1)))
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, matching.ErrTooLarge) {
		return ctx.Err()
	}
	return err
}

// needsTeacher reports whether labels are few and dear, and the set is one that a teacher can serve.
func (s *Set) needsTeacher(change Ablation) bool {
	nodes, _ := s.meanSize()
	few := len(s.examples) <= fewLabels*len(s.graphs) || change == AlwaysTaught
	dear := !s.solvable || s.budget == denseBudget
	suits := s.Kind == graph.Distance && len(s.graphs) <= smallSet && nodes <= matching.MaxNodes/2
	return few && dear && suits && change != NoDistillation && change != NoVariants
}

// leastTeacherTime returns about how long it takes to train a teacher briefly, and to judge it.
func (s *Set) leastTeacherTime() time.Duration {
	const training = 4000 // in the time of so many estimates
	nodes, _ := s.meanSize()
	estimate := 200*time.Microsecond + time.Duration(nodes*nodes)*250*time.Nanosecond
	return estimate * time.Duration(training+2*s.ValidationPairs) / time.Duration(parallel.Workers())
}

// mineForTeacher has the student of r mine as many pairs as the teacher labels in about the
// time of its steps. The pooled network then only gives the mining its start.
func (s *Set) mineForTeacher(r *Recipe) {
	const pooled = 0.05 // of the steps
	nodes, _ := s.meanSize()
	steps := s.schedule()
	r.Teacher.Steps, r.Student.Steps = int(pooled*steps)+1, int((1-pooled)*steps)+1
	r.Student.Mined, r.Student.Answers = int(steps*min(360/nodes, 24)), 0
}

// trainTeacher returns a teacher that beats its rival, or nil. A limit of 0 is none.
func (s *Set) trainTeacher(ctx context.Context, costs similarity.Costs, limit time.Duration, random *rand.Rand) (*teacher, error) {
	rival, err := s.rivalError(ctx, limit/4, random)
	if err != nil {
		return nil, err
	}
	labels := make([]matching.Label, len(s.examples))
	for i, e := range s.examples {
		distance := func(exponent float32) float64 { return s.metric.Exponent(float64(exponent), &e.Pair) * e.MeanNodes() }
		labels[i] = matching.Label{A: s.graphs[e.A], B: s.graphs[e.B], Lower: distance(e.lower), Upper: distance(e.target)}
	}
	t := new(teacher)
	t.Teacher, err = matching.Train(ctx, labels, matching.Options{Costs: costs, Vocabulary: s.Vocabulary, Seed: random.Uint64(), Budget: limit / 2})
	if err != nil {
		return nil, err
	}
	rankings := make([]similarity.Ranking, len(s.queries))
	err = parallel.For(ctx, len(rankings), func(_, q int) error {
		for _, e := range s.queries[q] {
			exponent, err := t.exponent(ctx, s, &e)
			if err != nil {
				return err
			}
			s.addToRanking(&rankings[q], &e, exponent)
		}
		return nil
	})
	if t.metrics = similarity.Evaluate(rankings); err != nil || t.metrics.MSE > winningRatio*rival {
		return nil, err
	}
	return t, nil
}

// rivalError returns that of the solver's quick upper bounds. If the solver cannot label for s,
// it is that of a pooled network, which has learned from the given labels within a budget.
func (s *Set) rivalError(ctx context.Context, budget time.Duration, random *rand.Rand) (float64, error) {
	if s.solvable {
		var ranking similarity.Ranking
		for e := range evenly(slices.Concat(s.queries...), s.auditSize()) {
			s.addToRanking(&ranking, &e, s.resolve(ctx, e, sparseBudget).Upper/e.MeanNodes())
		}
		return similarity.Evaluate([]similarity.Ranking{ranking}).MSE, ctx.Err()
	}
	recipe, err := Default(ctx, s, NoVariants, 0, random)
	if err != nil {
		return 0, err
	}
	pooled, err := newRun(s, recipe.Shards, &recipe.Teacher, random).fit(ctx, budget, func(Status) {})
	return pooled.Metrics.MSE, err
}

// exponent returns the teacher's estimate for an example of s.
func (t *teacher) exponent(ctx context.Context, s *Set, e *example) (float64, error) {
	distance, err := t.Distance(ctx, s.graphs[e.A], s.graphs[e.B])
	return s.metric.Learned(distance, e.SizeA, e.SizeB) / e.MeanNodes(), err
}

// taughtExample returns the example of two graphs as the teacher labels it. Where the solver
// knows the distance, its quick bounds hold the estimate between them, or prove it needless.
func (s *Set) taughtExample(ctx context.Context, solver *similarity.Solver, a, b int32) example {
	e := s.example(a, b, Label{})
	if e.upper = network.MaxExponent; s.solvable {
		e = s.example(a, b, s.metric.solve(ctx, solver, s.graphs, int(a), int(b), sparseBudget))
	}
	if e.lower < e.upper {
		exponent, _ := s.teacher.exponent(ctx, s, &e) // fails only if ctx ends, and training with it
		e.target = min(max(float32(exponent), e.lower), e.upper)
	}
	e.lower, e.upper = e.target, e.target
	return e
}
