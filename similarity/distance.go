// Package similarity measures how alike two graphs are by their graph edit
// distance (GED): the least number of nodes and edges to insert, delete or
// relabel in order to turn one into the other, or under other [Costs] the least
// that such edits cost. Between directed graphs, direction counts.
//
// [Distance] and [Solver] prove bounds on the distance, which meet if they are
// given the time, and [NewEditPath] spells out the edits behind the upper one.
// [Common] finds the largest subgraph that two graphs share.
// A nil graph counts as one with no nodes. Of the public packages it imports
// only graph.
package similarity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/internal/similarity/ged"
	"example.com/simdb/internal/similarity/measure"
)

// Score turns the edit distance of two graphs with the given numbers of nodes
// into a similarity between 0 and 1: exp(−2·distance / (nodesA + nodesB)).
func Score(distance float64, nodesA, nodesB int) float64 {
	return ged.Score(distance, nodesA, nodesB)
}

// A Result holds what is proven of an edit distance: Lower ≤ GED ≤ Upper.
type Result struct {
	Lower, Upper int // under costs with fractions, rounded down and up

	// Mapping[v] is the node of the second graph that node v of the first
	// becomes, or -1 if v is deleted. Its edit path costs exactly UpperCost.
	Mapping []int

	// LowerCost and UpperCost are the bounds with their fractions.
	LowerCost, UpperCost float64

	// Err says why there are no bounds: the costs are not valid, only one of the
	// graphs is directed, or vectors count and differ in length.
	Err error `json:"-"`
}

func unitResult(b measure.Bounds) Result {
	return Result{Lower: b.Lower, Upper: b.Upper, Mapping: b.Mapping, LowerCost: float64(b.Lower), UpperCost: float64(b.Upper)}
}

// Exact reports whether the bounds meet, so that both are the distance.
func (r Result) Exact() bool {
	if r.UpperCost != math.Floor(r.UpperCost) {
		return r.LowerCost == r.UpperCost
	}
	return r.Lower == r.Upper && r.Err == nil
}

// Options choose the costs and limit the work on one pair. With nil or the zero value
// the solver goes on until it has the exact distance or its context ends.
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

	// Costs are unit costs if nil.
	Costs *Costs

	// BelowCost is Below with a fraction. If both are given, the lesser counts.
	BelowCost float64
}

// Distance bounds the edit distance between a and b. The result is valid
// whenever it stops, also when ctx ends: only the bounds are wider.
func Distance(ctx context.Context, a, b *graph.Graph, opts *Options) Result {
	return NewSolver(a).Distance(ctx, b, opts)
}

// A Solver compares one graph with many others, and reuses its memory. It
// serves one goroutine at a time. A result never depends on earlier calls.
type Solver struct {
	graph    *graph.Graph
	unit     *ged.Solver // made when first needed, as is weighted
	weighted *weightedSolver
}

// NewSolver returns a solver for the distances from a.
func NewSolver(a *graph.Graph) *Solver { return &Solver{graph: a} }

// LowerBound returns a quick bound that the distance to b, under unit costs, is not
// below. It takes a few microseconds for molecules, and linear time for large graphs.
func (s *Solver) LowerBound(b *graph.Graph) int {
	if b = orEmpty(b); anyDirected(s.graph, b) {
		return s.Distance(context.Background(), b, &Options{Budget: 1}).Lower
	}
	return s.unitSolver().LowerBound(b)
}

// Distance is the function [Distance] from the solver's graph to b.
func (s *Solver) Distance(ctx context.Context, b *graph.Graph, opts *Options) Result {
	var o Options
	if opts != nil {
		o = *opts
	}
	if b = orEmpty(b); o.Costs != nil || anyDirected(s.graph, b) {
		if err := s.prepare(b, o.Costs); err != nil {
			return Result{Err: err}
		}
		if !s.weighted.isUnit || anyDirected(s.graph, b) {
			return s.weighted.distance(ctx, orEmpty(s.graph), b, o)
		}
	}
	return unitResult(s.unitSolver().Distance(ctx, b, o.limits(cost.Unit{Steps: 1, PerOne: 1})))
}

// limits returns those of the options, for costs in a unit.
func (o Options) limits(unit cost.Unit) ged.Limits {
	limits := ged.Limits{Budget: o.Budget, Memory: o.MaxMemory}
	for _, distance := range [...]float64{float64(o.Below), o.BelowCost} {
		if distance > 0 {
			below := measure.Whole(math.Ceil(unit.Costs(distance)))
			limits.Below = min(below, cmp.Or(limits.Below, below))
		}
	}
	return limits
}

func (s *Solver) unitSolver() *ged.Solver {
	if s.unit == nil {
		s.unit = ged.NewSolver(orEmpty(s.graph))
	}
	return s.unit
}

// prepare makes weighted serve some costs, and fails if b cannot be compared under them.
func (s *Solver) prepare(b *graph.Graph, given *Costs) error {
	var costs cost.Table
	if given != nil {
		costs = cost.Table(*given)
	}
	if s.weighted == nil || !s.weighted.costs.Equal(costs) {
		model, err := costs.Model()
		if err != nil {
			return err
		}
		s.weighted = &weightedSolver{costs: costs.Clone(), isUnit: costs.IsUnit(), model: model}
	}
	return checkComparable(orEmpty(s.graph), b, costs)
}

// A weightedSolver serves the costs that were last asked for.
type weightedSolver struct {
	costs  cost.Table
	isUnit bool
	model  *cost.Model
	solver *ged.WeightedSolver
	other  flat.Graph
}

func (w *weightedSolver) distance(ctx context.Context, a, b *graph.Graph, o Options) Result {
	if w.solver == nil {
		w.solver = ged.Weighted{Model: w.model}.NewSolver(flat.Of(a))
	}
	w.other.Set(b)
	bounds := w.solver.Distance(ctx, &w.other, o.limits(w.model.Unit))
	lower, upper := w.model.Unit.Distance(bounds.Lower), w.model.Unit.Distance(bounds.Upper)
	return Result{Lower: int(lower), Upper: int(math.Ceil(upper)), Mapping: bounds.Mapping, LowerCost: lower, UpperCost: upper}
}

// checkComparable fails if the distance of two graphs has no meaning.
func checkComparable(a, b *graph.Graph, costs cost.Table) error {
	if a.Directed() != b.Directed() && a.NumEdges() > 0 && b.NumEdges() > 0 {
		return errors.New("a directed graph cannot be compared with an undirected one")
	}
	if costs.NodeVector != 0 && a.Dim() != b.Dim() && a.NumNodes() > 0 && b.NumNodes() > 0 {
		return fmt.Errorf("node-vector needs vectors of one length, but the graphs' have %d and %d numbers", a.Dim(), b.Dim())
	}
	return nil
}

func anyDirected(a, b *graph.Graph) bool { return orEmpty(a).Directed() || orEmpty(b).Directed() }

func orEmpty(g *graph.Graph) *graph.Graph {
	if g == nil {
		return new(graph.Graph)
	}
	return g
}
