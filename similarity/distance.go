// Package similarity measures how alike two graphs are by their graph edit
// distance (GED): the least number of nodes and edges to insert, delete or
// relabel in order to turn one into the other. Of simdb it imports only graph.
package similarity

import (
	"context"
	"math"

	"example.com/simdb/graph"
)

// Score turns the edit distance of two graphs with the given numbers of nodes
// into a similarity between 0 and 1: exp(−2·distance / (nodesA + nodesB)).
func Score(distance float64, nodesA, nodesB int) float64 {
	if nodesA+nodesB == 0 {
		return 1
	}
	return math.Exp(-2 * distance / float64(nodesA+nodesB))
}

// A Result holds what is proven of an edit distance: Lower ≤ GED ≤ Upper.
type Result struct {
	Lower, Upper int

	// Mapping[v] is the node of the second graph that node v of the first
	// becomes, or -1 if v is deleted. Its edit path costs exactly Upper.
	Mapping []int
}

// Exact reports whether the bounds meet, so that both are the distance.
func (r Result) Exact() bool { return r.Lower == r.Upper }

// Options limit the work on one pair. With nil or the zero value the solver
// goes on until it has the exact distance or its context ends.
type Options struct {
	// Below, if positive, says that only distances less than it matter. The
	// solver stops as soon as Lower reaches it.
	Below int

	// Budget, if positive, limits the work. The same budget gives the same
	// result on every machine.
	Budget int

	// MaxMemory, if positive, limits the bytes that the search takes on top of
	// a few copies of the graphs.
	MaxMemory int
}

// Distance bounds the edit distance between a and b. The result is valid
// whenever it stops, also when ctx ends: only the bounds are wider.
func Distance(ctx context.Context, a, b *graph.Graph, opts *Options) Result {
	return NewSolver(a).Distance(ctx, b, opts)
}

// A Solver compares one graph with many others, and reuses its memory. It
// serves one goroutine at a time.
type Solver struct {
	nodeIDs, edgeIDs map[string]int32
	a, b             side
	q, g             *side
}

// NewSolver returns a solver for the distances from a.
func NewSolver(a *graph.Graph) *Solver {
	s := &Solver{nodeIDs: map[string]int32{}, edgeIDs: map[string]int32{}}
	s.load(&s.a, a)
	return s
}

// LowerBound returns a quick bound that the distance to b is not below.
func (s *Solver) LowerBound(b *graph.Graph) int {
	s.pair(b)
	return s.root().bound()
}

// Distance is the function [Distance] from the solver's graph to b.
func (s *Solver) Distance(ctx context.Context, b *graph.Graph, opts *Options) Result {
	var o Options
	if opts != nil {
		o = *opts
	}
	s.pair(b)
	n := len(s.q.label)
	lower := s.root().bound()
	if o.Below <= 0 {
		o.Below = math.MaxInt
	}
	if o.Budget <= 0 {
		o.Budget = math.MaxInt / 64
	}
	best := s.beam(1)
	left := o.Budget * 20
	for width := 8; width <= 128 && lower < min(best.bound(), o.Below) && left > width*n*n/2 && ctx.Err() == nil; width *= 4 {
		left -= width * n * n / 2
		if p := s.beam(width); p.bound() < best.bound() {
			best = p
		}
	}
	p, order := s.root(), s.order()
	var dive func(depth int) bool
	dive = func(depth int) bool {
		if depth == n {
			best = p.clone()
			return true
		}
		for v := range p.source {
			if left--; left%1024 == 0 && ctx.Err() != nil {
				left = 0
			}
			if p.source[v] < 0 && left > 0 {
				p.assign(order[depth], int32(v))
				found := p.bound() <= lower && dive(depth+1)
				p.unassign(order[depth], int32(v))
				if found {
					return true
				}
			}
		}
		return false
	}
	for lower < min(best.bound(), o.Below) && !dive(0) && left > 0 {
		lower++
	}
	return s.result(lower, best)
}

// Hungarian bounds the distance by one assignment of nodes.
func Hungarian(a, b *graph.Graph) Result { return Beam(a, b, 1) }

// Beam bounds the distance by a beam search of the given width.
func Beam(a, b *graph.Graph, width int) Result {
	s := NewSolver(a)
	return s.result(s.LowerBound(b), s.beam(max(width, 1)))
}
