// Package similarity measures how alike two graphs are by their graph edit
// distance (GED): the least number of nodes and edges to insert, delete or
// relabel in order to turn one into the other.
//
// [Distance] and [Solver] prove bounds on the distance, which meet if they are
// given the time, and [NewEditPath] spells out the edits behind the upper one.
// A nil graph counts as one with no nodes. Of the public packages it imports
// only graph.
package similarity

import (
	"context"

	"example.com/simdb/graph"
	"example.com/simdb/internal/similarity/ged"
)

// Score turns the edit distance of two graphs with the given numbers of nodes
// into a similarity between 0 and 1: exp(−2·distance / (nodesA + nodesB)).
func Score(distance float64, nodesA, nodesB int) float64 {
	return ged.Score(distance, nodesA, nodesB)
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
	// solver stops as soon as Lower reaches it, and Upper may then be far off.
	Below int

	// Budget, if positive, limits the work. A unit takes a microsecond or two,
	// whatever the graphs, but no clock is read: a budget gives the same result
	// on every machine. Reading the graphs and finding a first mapping, in
	// nearly linear time, are done however small it is. 1,000 settles most
	// pairs of similar molecules.
	Budget int

	// MaxMemory limits the bytes that the solver takes on top of a few copies
	// of the graphs; 64 MiB if it is not positive. With too little for its
	// tables the solver turns to a method that needs none, and is slower.
	MaxMemory int
}

// Distance bounds the edit distance between a and b. The result is valid
// whenever it stops, also when ctx ends: only the bounds are wider.
func Distance(ctx context.Context, a, b *graph.Graph, opts *Options) Result {
	return NewSolver(a).Distance(ctx, b, opts)
}

// A Solver compares one graph with many others, and reuses its memory. It
// serves one goroutine at a time. A result never depends on earlier calls.
type Solver struct{ solver *ged.Solver }

// NewSolver returns a solver for the distances from a.
func NewSolver(a *graph.Graph) *Solver { return &Solver{ged.NewSolver(orEmpty(a))} }

// LowerBound returns a quick bound that the distance to b is not below. It
// takes a few microseconds for molecules, and linear time for large graphs.
func (s *Solver) LowerBound(b *graph.Graph) int { return s.ready().LowerBound(orEmpty(b)) }

// Distance is the function [Distance] from the solver's graph to b.
func (s *Solver) Distance(ctx context.Context, b *graph.Graph, opts *Options) Result {
	var limits ged.Limits
	if opts != nil {
		limits = ged.Limits{Below: opts.Below, Budget: opts.Budget, Memory: opts.MaxMemory}
	}
	return Result(s.ready().Distance(ctx, orEmpty(b), limits))
}

// ready makes the zero Solver that of the graph with no nodes.
func (s *Solver) ready() *ged.Solver {
	if s.solver == nil {
		*s = *NewSolver(nil)
	}
	return s.solver
}

func orEmpty(g *graph.Graph) *graph.Graph {
	if g == nil {
		return new(graph.Graph)
	}
	return g
}
