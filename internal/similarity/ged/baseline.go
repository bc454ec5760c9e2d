package ged

import (
	"context"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/similarity/assignment"
	"example.com/simdb/internal/similarity/measure"
)

// baselineWork is the most work that a baseline may need, a few seconds' worth.
const baselineWork = 4e9

// Hungarian bounds the distance by the best assignment of nodes, each taken with
// its edges but without their other ends. Graphs too large for that get the
// solver's least budget.
func Hungarian(a, b *graph.Graph) measure.Bounds {
	s := NewSolver(a)
	p := s.begin(context.Background(), s.flatten(b), Limits{})
	if n, m := float64(p.q.nodes()), float64(p.g.nodes()); n*m*max(n, 100) > baselineWork {
		return s.Distance(context.Background(), b, Limits{Budget: 1})
	}
	var m partial
	m.reset(p)
	// An edge is seen from both its ends, so these gains are doubled.
	gains := make([][]int, p.q.nodes())
	for u := range gains {
		gains[u] = make([]int, p.g.nodes())
		for v := range gains[u] {
			gains[u][v] = int(2*nodeGain(p.q.label[u], p.g.label[v]) + m.sides[0].free[u].common(&m.sides[1].free[v]))
		}
	}
	image, _ := assignment.Best(context.Background(), p.q.nodes(), p.g.nodes(), func(u int) []int { return gains[u] })
	twice := 0
	for u, v := range image {
		twice += gains[u][v]
	}
	p.offer(image, p.cost(image))
	p.limitGain(twice / 2)
	return s.bounds()
}

// Beam bounds the distance by a beam search of partial mappings, which it narrows
// to fit baselineWork. Graphs too large for any beam get the solver's least budget.
func Beam(a, b *graph.Graph, width int) measure.Bounds {
	s := NewSolver(a)
	p := s.begin(context.Background(), s.flatten(b), Limits{})
	n, m := float64(p.q.nodes()), float64(p.g.nodes())
	work := 50*n*m + 8*(n*float64(len(p.g.arcs))+m*float64(len(p.q.arcs))) + 10_000
	if width = int(min(float64(max(width, 1)), baselineWork/work)); width == 0 {
		return s.Distance(context.Background(), b, Limits{Budget: 1})
	}

	type child struct{ bound, parent, v int32 }
	var children []child
	level, next := make([]partial, 1), []partial(nil)
	level[0].reset(p)
	for _, u := range searchOrder(p) {
		children = children[:0]
		for i := range level {
			for v := range int32(p.g.nodes()) {
				if level[i].isFree(v) {
					children = append(children, child{int32(level[i].boundWith(u, v)), int32(i), v})
				}
			}
		}
		slices.SortStableFunc(children, func(x, y child) int { return int(x.bound - y.bound) })
		next = resized(next, min(width, len(children)))
		for i := range next {
			next[i].set(&level[children[i].parent])
			next[i].assign(u, children[i].v)
		}
		level, next = next, level
	}
	p.offer(level[0].image(), level[0].bound())
	return s.bounds()
}
