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
	"math"
	"slices"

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

const defaultMemory = 64 << 20

// Distance bounds the edit distance between a and b. The result is valid
// whenever it stops, also when ctx ends: only the bounds are wider.
func Distance(ctx context.Context, a, b *graph.Graph, opts *Options) Result {
	return NewSolver(a).Distance(ctx, b, opts)
}

// A Solver compares one graph with many others, and reuses its memory. It
// serves one goroutine at a time. A result never depends on earlier calls.
type Solver struct {
	graph                  *graph.Graph
	nodeLabels, edgeLabels alphabet
	a, b                   side
	pair                   pair

	brancher brancher
	grower   grower
	improver improver
	annealer annealer
	walker   walker
}

// NewSolver returns a solver for the distances from a.
func NewSolver(a *graph.Graph) *Solver {
	a = orEmpty(a)
	s := &Solver{graph: a}
	for v := range a.NumNodes() {
		s.nodeLabels.learn(a.Label(v))
	}
	for e := range a.Edges() {
		s.edgeLabels.learn(e.Label)
	}
	s.a.load(a, &s.nodeLabels, &s.edgeLabels)
	return s
}

// LowerBound returns a quick bound that the distance to b is not below. It
// takes a few microseconds for molecules, and linear time for large graphs.
func (s *Solver) LowerBound(b *graph.Graph) int {
	p := s.begin(context.Background(), b, Options{Budget: 1})
	if _, _, ok := forestFits(p, defaultMemory); ok {
		s.brancher.start(p)
		p.limitGain(s.brancher.solve() / one)
	}
	return p.lower
}

// Distance is the function [Distance] from the solver's graph to b.
func (s *Solver) Distance(ctx context.Context, b *graph.Graph, opts *Options) Result {
	var o Options
	if opts != nil {
		o = *opts
	}
	if o.MaxMemory <= 0 {
		o.MaxMemory = defaultMemory
	}
	p := s.begin(ctx, b, o)
	if p.lower == 0 && !p.settled() {
		p.testIsomorphism(s.graph, orEmpty(b))
	}
	if !p.settled() {
		s.solve(p, o.MaxMemory)
	}
	return s.result()
}

// solve picks the methods for a pair. A spanning forest holds most of a sparse
// graph, so its relaxation both finds mappings and proves them. With a dense
// graph the work goes first to finding a good mapping by other means. Then either
// search may be the quicker by far, so they take turns of growing length.
func (s *Solver) solve(p *pair, memory int) {
	pass, room, ok := forestFits(p, memory)
	if sparse := 2*p.q.edges() <= 3*p.q.nodes(); ok && sparse {
		s.brancher.start(p)
		s.brancher.descend()
		s.annealer.run(p, p.left/3, room)
		s.brancher.deepen(room)
	} else {
		image := s.grower.grow(p)
		p.offer(image, s.improver.improve(p, image, p.cost(image)))
		s.annealer.run(p, p.left/4*3, room)
		for turn := 16 * pass; ok && !p.finished(); turn = min(turn, math.MaxInt64/4) * 4 {
			p.limit(turn, func() { s.walker.run(p) })
			p.limit(turn, func() {
				if !p.finished() {
					s.brancher.start(p)
					s.brancher.descend()
					s.brancher.deepen(room)
				}
			})
		}
	}
	s.walker.run(p)
}

func orEmpty(g *graph.Graph) *graph.Graph {
	if g == nil {
		return new(graph.Graph)
	}
	return g
}

// begin makes the pair of the solver's graph and b.
func (s *Solver) begin(ctx context.Context, b *graph.Graph, o Options) *pair {
	p := &s.pair
	p.meter, p.below = newMeter(ctx, o.Budget), math.MaxInt
	if o.Below > 0 {
		p.below = o.Below
	}
	s.b.load(orEmpty(b), &s.nodeLabels, &s.edgeLabels)
	p.reset(&s.a, &s.b)
	p.spend(5 * (s.b.nodes() + len(s.b.arcs)))
	return p
}

// forestFits reports whether the forest relaxation suits the pair, the rest of its
// budget and the given bytes of memory. It returns the work of one pass, and the
// bytes that are left for each of annealing and branching.
func forestFits(p *pair, memory int) (pass, room int64, ok bool) {
	const (
		shortPass   = 10_000     // which any budget allows
		longestPass = 10_000_000 // since a pass cannot be interrupted
	)
	room = min(int64(memory), math.MaxInt32)
	if p.q.nodes() == 0 || max(p.q.maxDegree, p.g.maxDegree) > maxDegree {
		return 0, room, false
	}
	pass, bytes := forestCost(p)
	if 2*bytes > room || pass > min(max(shortPass, p.left/4), longestPass) {
		return 0, room, false
	}
	return pass, (room - bytes) / 2, true
}

// result returns what is known of the pair, as seen from the solver's graph.
func (s *Solver) result() Result {
	p := &s.pair
	mapping := slices.Repeat([]int{-1}, s.a.nodes())
	for u, v := range p.best {
		if p.q == &s.a {
			mapping[u] = int(v)
		} else {
			mapping[v] = u
		}
	}
	return Result{p.lower, p.upper, mapping}
}
