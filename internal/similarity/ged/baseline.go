package ged

import (
	"context"
	"math"
	"slices"

	"example.com/simdb/graph"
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
	gain := func(u, v int) int32 {
		return 2*nodeGain(p.q.label[u], p.g.label[v]) + m.sides[0].free[u].common(&m.sides[1].free[v])
	}
	image := assign(p.q.nodes(), p.g.nodes(), gain)
	twice := 0
	for u, v := range image {
		twice += int(gain(u, int(v)))
	}
	p.offer(image, p.cost(image))
	p.limitGain(twice / 2)
	return s.bounds()
}

// assign gives each of n rows its own one of m ≥ n columns, for the greatest
// total gain, by shortest augmenting paths (Kuhn, 1955; Tomizawa, 1971).
func assign(n, m int, gain func(row, column int) int32) []int32 {
	gains := make([]int32, n*m)
	for i := range gains {
		gains[i] = gain(i/m, i%m)
	}
	columnOf, rowOf := unmapped(nil, n), unmapped(nil, m)
	rowDual, columnDual := make([]int32, n), make([]int32, m)
	slack, from, reached := make([]int32, m), make([]int32, m), make([]bool, m)
	for start := range int32(n) {
		for c := range slack {
			slack[c], reached[c] = math.MaxInt32, false
		}
		last, length := int32(-1), int32(0)
		for row := start; row >= 0; row = rowOf[last] {
			last = -1
			for c, g := range gains[int(row)*m:][:m] {
				if reached[c] {
					continue
				}
				if d := length + rowDual[row] + columnDual[c] - g; d < slack[c] {
					slack[c], from[c] = d, row
				}
				if last < 0 || slack[c] < slack[last] || slack[c] == slack[last] && rowOf[last] >= 0 && rowOf[c] < 0 {
					last = int32(c)
				}
			}
			length, reached[last] = slack[last], true
		}
		rowDual[start] -= length
		for c, row := range rowOf {
			if reached[c] && row >= 0 {
				columnDual[c] += length - slack[c]
				rowDual[row] -= length - slack[c]
			}
		}
		for last >= 0 {
			row := from[last]
			rowOf[last], columnOf[row], last = row, last, columnOf[row]
		}
	}
	return columnOf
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
