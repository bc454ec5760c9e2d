package training

import (
	"cmp"
	"context"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/similarity"
)

// The budgets of the solver. A student gains more from many labels than from tight ones.
const (
	sparseBudget = 80   // for a pair that training adds
	denseBudget  = 1000 // the same, where mappings come from annealing
	auditBudget  = 2000 // for a pair of a sample that shows how loose the others are
)

// addGroups labels every new pair within each of n groups of the set's graphs, until a deadline.
func (s *Set) addGroups(ctx context.Context, end deadline, n int, group func(worker, i int) []int32) error {
	lists := make([][]example, n)
	err := parallel.For(ctx, n, func(worker, i int) error {
		if end.passed() {
			return nil
		}
		members := group(worker, i)
		for at, a := range members {
			solver := similarity.NewSolver(s.graphs[a])
			for _, b := range members[:at] {
				if _, known := s.merged[pairKey(a, b)]; !known && a != b && !end.passed() {
					lists[i] = append(lists[i], s.label(ctx, solver, a, b))
				}
			}
		}
		return nil
	})
	added := slices.Concat(lists...)
	loosen(added, s.slack(ctx, added))
	for _, e := range added {
		s.addExample(e)
	}
	s.linkPartners()
	return cmp.Or(err, ctx.Err())
}

// label returns the example of a pair that training adds, given a solver of the distances from a.
func (s *Set) label(ctx context.Context, solver *similarity.Solver, a, b int32) example {
	if s.teacher != nil {
		return s.taughtExample(ctx, solver, a, b)
	}
	return s.example(a, b, s.metric.solve(ctx, solver, s.graphs, int(a), int(b), s.budget))
}

// slack returns how far below the upper bound the distances of examples lie, as a share of the gap
// between their bounds, going by what a larger budget finds for a sample. It is about a half
// for molecules, and near 0 where lower bounds are poor.
func (s *Set) slack(ctx context.Context, examples []example) float32 {
	open := slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return e.lower >= e.upper })
	var fall, gap float64
	for e := range evenly(open, min(s.auditSize()/2, len(examples)/100)) {
		l := s.resolve(ctx, e, auditBudget)
		fall, gap = fall+max(float64(e.upper)*e.MeanNodes()-l.Upper, 0), gap+float64(e.upper-e.lower)*e.MeanNodes()
	}
	return float32(min(fall/max(gap, 1), 1))
}

func loosen(examples []example, slack float32) {
	for i := range examples {
		e := &examples[i]
		e.target = e.upper - slack*(e.upper-e.lower)
	}
}

// audit finds out, from a sample, whether the labels are distances under the costs of the
// set. Only then may the solver add to them, and tell where between their bounds to aim.
func (s *Set) audit(ctx context.Context) {
	const budget, tolerance = 100, 0.01
	if s.Kind != graph.Distance {
		return
	}
	tried, conflicts := 0, 0
	for e := range evenly(s.examples, s.auditSize()) {
		d := s.resolve(ctx, e, budget)
		if tried++; d.Lower > float64(e.upper)*e.MeanNodes()+tolerance || d.Upper < float64(e.lower)*e.MeanNodes()-tolerance {
			conflicts++
		}
	}
	if s.solvable = 50*conflicts <= tried; s.solvable {
		slack := s.slack(ctx, s.examples)
		for _, examples := range append(slices.Clip(s.queries), s.examples) {
			loosen(examples, slack)
		}
	}
}

func (s *Set) auditSize() int {
	nodes, _ := s.meanSize()
	return sampleSize(nodes)
}

// sampleSize returns how many pairs of graphs of a size the solver can look at in passing.
func sampleSize(nodes float64) int { return min(int(10_000/max(nodes, 1))+2, 200) }

func (s *Set) resolve(ctx context.Context, e example, budget int) Label {
	return s.metric.solve(ctx, similarity.NewSolver(s.graphs[e.A]), s.graphs, int(e.A), int(e.B), budget)
}

// evenly yields up to n items from all over a list.
func evenly[T any](list []T, n int) func(yield func(T) bool) {
	return func(yield func(T) bool) {
		n := min(n, len(list))
		for i := 0; i < n && yield(list[i*len(list)/n]); i++ {
		}
	}
}
