package ged

import (
	"context"
	"slices"

	"example.com/simdb/internal/graph/canon"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/measure"
)

// A WeightedSolver is a [Solver] for [Weighted]. It shares the relaxation, its decoder
// and its screen's kernel with that, and fills their tables from a model of costs.
type WeightedSolver struct {
	*weightedQuery
	nodeLabels, edgeLabels alphabet
	other                  reading
	a, b                   skeleton
	pair                   weightedPair
	counter                counter
	screen                 weightedScreen

	branch      weightedBranch
	aligner     aligner
	beam        beam
	hitting     weightedHitting
	stars       starBound
	enumeration enumeration
	image       []int32 // scratch
}

func newWeightedSolver(q *weightedQuery) *WeightedSolver {
	s := newUnscreenedSolver(q)
	s.screen.prepare(q, &s.other)
	return s
}

// newUnscreenedSolver leaves the query as the graph that has been read.
func newUnscreenedSolver(q *weightedQuery) *WeightedSolver {
	s := &WeightedSolver{weightedQuery: q, nodeLabels: q.nodes.labels, edgeLabels: q.edges.labels}
	s.other.contexts = newContexts(q.model)
	s.read(q.graph)
	s.other.find(q.graph)
	s.counter.prepare(q, &s.other)

	p := &s.pair
	p.model, p.directed = q.model, q.graph.Directed
	p.nodes, p.edges = newCatalogue(q.model.Nodes, &s.nodeLabels, q.nodes.cheapest), newCatalogue(q.model.Edges, &s.edgeLabels, q.edges.cheapest)
	p.load(&s.a, &s.other, false)
	p.nodes.kept, p.edges.kept = len(p.nodes.bundles), len(p.edges.bundles)
	return s
}

// read makes g the other graph, still without its contexts.
func (s *WeightedSolver) read(g *flat.Graph) {
	s.other.Graph = g
	s.other.nodeLabels, s.other.edgeLabels = s.nodeLabels.translate(g.NodeLabels), s.edgeLabels.translate(g.EdgeLabels)
}

// Narrow is that of [measure.Solver]. Whatever the budget, it finds a graph that is
// isomorphic to the query. It allocates nothing for a graph that the screens rule out.
func (s *WeightedSolver) Narrow(ctx context.Context, g *flat.Graph, known *measure.Bounds, below, budget int) int {
	if below = min(below, known.Upper); known.Lower >= below {
		return 0
	}
	if known.Lower = max(known.Lower, s.Screen(g, below)); known.Lower >= below {
		return 0
	}
	p := s.solve(ctx, known.Lower, Limits{Below: below, Budget: budget}, true)
	known.Lower = max(known.Lower, p.lower)
	if p.lower < below && p.upper < known.Upper {
		known.Upper, known.Mapping = p.upper, s.mapping()
	}
	return p.used()
}

// Distance bounds the distance to b. There is a mapping however soon it stops.
func (s *WeightedSolver) Distance(ctx context.Context, b *flat.Graph, limits Limits) measure.Bounds {
	if limits.Below <= 0 {
		limits.Below = measure.Unknown
	}
	p := s.solve(ctx, s.Screen(b, limits.Below), limits, limits.Budget <= 0)
	return measure.Bounds{Lower: p.lower, Upper: p.upper, Mapping: s.mapping()}
}

// Between is [WeightedSolver.Distance] for a single pair, under a positive Below. It
// does without the screen, whose tables repay only many comparisons.
func (w Weighted) Between(ctx context.Context, a, b *flat.Graph, limits Limits) measure.Bounds {
	s := newUnscreenedSolver(w.from(a))
	s.read(b)
	s.other.find(b)
	p := s.solve(ctx, s.counter.bound(&s.other), limits, false)
	return measure.Bounds{Lower: p.lower, Upper: p.upper, Mapping: s.mapping()}
}

// Screen is that of [measure.Solver]. It reads g.
func (s *WeightedSolver) Screen(g *flat.Graph, below int) int {
	s.read(g)
	s.other.find(g)
	lower, ok := s.screen.bound(&s.other, below)
	if !ok {
		lower = 0
	}
	if lower >= below {
		return lower
	}
	return max(lower, s.counter.bound(&s.other))
}

// solve works on the graph that has been read, of which a lower bound is known.
func (s *WeightedSolver) solve(ctx context.Context, lower int, limits Limits, decideIsomorphism bool) *weightedPair {
	if limits.Memory <= 0 {
		limits.Memory = defaultMemory
	}
	p := &s.pair
	p.budget, p.below, p.nodes.ctx, p.edges.ctx = newBudget(ctx, limits.Budget), limits.Below, ctx, ctx
	p.nodes.forget()
	p.edges.forget()
	p.load(&s.b, &s.other, true)
	p.reset(&s.a, &s.b, s.vectorLength(s.other.Graph), limits.Memory)
	if p.raise(lower); p.lower == 0 && !p.settled() {
		s.testIsomorphism(decideIsomorphism)
	}
	if p.q.nodes() == 0 {
		p.raise(p.upper)
	} else if !p.settled() {
		s.search(limits.Memory)
	}
	if p.edges.interrupted { // so nothing that rests on gains can be trusted
		p.reset(&s.a, &s.b, 0, 0)
		p.raise(lower)
	}
	return p
}

// vectorLength returns that of the vectors of g and the query, or 0 if they do not count.
func (q *weightedQuery) vectorLength(g *flat.Graph) int {
	if q.model.Vector == 0 || g.Dim != q.graph.Dim {
		return 0
	}
	return g.Dim
}

// testIsomorphism decides whether the graphs are isomorphic, if it must or if a
// share of the budget is enough.
func (s *WeightedSolver) testIsomorphism(must bool) {
	const longest = 1 << 22 // steps, since they cannot be interrupted
	p, steps := &s.pair, int64(canon.Unlimited)
	if !must {
		steps = min(p.left/2/workPerStep, longest)
	}
	alike := s.a.edges() == s.b.edges() && slices.Equal(s.a.labelCount, s.b.labelCount)
	if alike && (steps < stepsPerArc*int64(p.q.nodes()+len(p.q.arcs)) || !s.branch.symmetry.testIsomorphism(p, steps)) {
		return
	}
	if p.upper > 0 && p.dim == 0 {
		p.raise(min(s.Cheapest()))
	}
}

// search picks the methods for a pair, much as [Solver.search] does.
func (s *WeightedSolver) search(memory int) {
	p, b := &s.pair, &s.branch
	_, room, ok := tablesFit(&p.pair, memory/8*5)                // the rest is for vectors, and for more tables of gains
	if !p.sparse() && !p.directed && p.onlyBeam(p.gap(), room) { // direction makes the dual worth its while
		if s.explore(p.left, room); p.finished() || p.gap() > wideGap {
			return
		}
	}
	if !ok || !p.sparse() || p.q.nodes() >= largeNodes {
		if p.dim > 0 {
			s.image = nearestPlaces(p, s.image)
			b.moves.improve(p, s.image)
		}
		if s.align(ok); !ok || !p.sparse() {
			s.explore(min(p.left/2, 128*p.linearWork()), room)
		}
	}
	switch n, m := p.q.nodes(), p.g.nodes(); {
	case p.settled():
	case ok:
		b.run(p, room)
	case n <= scanLimit:
		s.image = resized(s.image, n)
		b.moves.anneal(p, s.image, min(p.left/4*3, 16*int64(n*m)*firstRun), p.typicalEdit())
	}
	s.enumeration.run(p)
}

func (s *WeightedSolver) mapping() []int { return s.pair.bestMapping(s.a.nodes()-1, s.pair.swapped) }
