package ged

import (
	"context"
	"math"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/measure"
)

// Limits bound the work on one pair. One that is not positive has no effect.
type Limits struct {
	Below  int // only distances less than this matter
	Budget int // in steps of about a microsecond
	Memory int // in bytes, for tables; defaultMemory otherwise
}

const defaultMemory = 64 << 20

// A Solver bounds the distances under unit costs from one graph to many others,
// and reuses its memory. It serves one goroutine at a time. A result never
// depends on earlier calls.
type Solver struct {
	*query
	nodeLabels, edgeLabels alphabet
	a, b                   side
	pair                   pair
	screen                 screen
	own                    flat.Graph // the query's
	other                  flat.Graph // scratch, for the methods that take a graph

	branchAndBound branchAndBound
	aligner        aligner
	localSearch    localSearch
	beam           beam
	annealer       annealer
	depthFirst     depthFirst
}

// NewSolver returns a solver for the distances from a.
func NewSolver(a *graph.Graph) *Solver { return newSolver(&query{graph: a}) }

func newSolver(q *query) *Solver {
	s := &Solver{query: q}
	s.own.Set(q.graph)
	s.nodeLabels.learn(s.own.NodeLabels)
	s.edgeLabels.learn(s.own.EdgeLabels)
	s.a.load(&s.own, &s.nodeLabels, &s.edgeLabels)
	return s
}

// Narrow is that of [measure.Solver]. Whatever the budget, it decides whether the
// distance is 0. It allocates nothing for a graph that it rules out, unless
// that takes a test of isomorphism or more memory than any before.
func (s *Solver) Narrow(ctx context.Context, g *flat.Graph, known *measure.Bounds, below, budget int) int {
	if below = min(below, known.Upper); known.Lower >= below {
		return 0
	}
	if known.Lower = max(known.Lower, s.Screen(g, below)); known.Lower >= below {
		return 0
	}
	p := s.begin(ctx, g, Limits{Below: below, Budget: budget})
	if p.limitGain(p.ceiling() - known.Lower); p.lower == 0 && !p.settled() {
		s.decideIsomorphism(g)
	}
	if !p.settled() {
		s.solve(p, g, defaultMemory)
	}
	known.Lower = max(known.Lower, p.lower)
	if p.lower < below && p.upper < known.Upper {
		known.Upper, known.Mapping = p.upper, s.mapping()
	}
	return p.used()
}

// Screen is that of [measure.Solver].
func (s *Solver) Screen(g *flat.Graph, below int) int {
	return s.screen.bound(g, s.nodeLabels.translate(g.NodeLabels), s.edgeLabels.translate(g.EdgeLabels), below)
}

// Distance bounds the distance to b. There is a mapping however soon it stops.
func (s *Solver) Distance(ctx context.Context, b *graph.Graph, limits Limits) measure.Bounds {
	if limits.Memory <= 0 {
		limits.Memory = defaultMemory
	}
	p := s.begin(ctx, s.flatten(b), limits)
	if p.lower == 0 && !p.settled() {
		p.testIsomorphism(s.graph, b)
	}
	if !p.settled() {
		s.solve(p, &s.other, limits.Memory)
	}
	return s.bounds()
}

// LowerBound returns what counting and one pass of the relaxation prove of the distance to b.
func (s *Solver) LowerBound(b *graph.Graph) int {
	p := s.begin(context.Background(), s.flatten(b), Limits{Budget: 1})
	if _, _, ok := relaxationFits(p, defaultMemory); ok {
		s.branchAndBound.start(p)
		p.limitGain(s.branchAndBound.solve() / one)
	}
	return p.lower
}

func (s *Solver) flatten(b *graph.Graph) *flat.Graph {
	s.other.Set(b)
	return &s.other
}

// begin makes the pair of the solver's graph and b.
func (s *Solver) begin(ctx context.Context, b *flat.Graph, limits Limits) *pair {
	p := &s.pair
	p.budget, p.below = newBudget(ctx, limits.Budget), math.MaxInt
	if limits.Below > 0 {
		p.below = limits.Below
	}
	s.b.load(b, &s.nodeLabels, &s.edgeLabels)
	p.reset(&s.a, &s.b)
	p.spend(5 * (s.b.nodes() + len(s.b.arcs)))
	return p
}

// solve works on the pair of the solver's graph and b.
func (s *Solver) solve(p *pair, b *flat.Graph, memory int) {
	if p.q.nodes() >= largeNodes {
		s.solveLarge(p, b, memory)
	} else {
		s.search(p, b, memory)
	}
}

// search picks the methods for a pair. A spanning forest holds most of a sparse
// graph, so its relaxation both finds mappings and proves them. With a dense
// graph the work goes first to finding a good mapping by exploring. Then either
// search may be the quicker by far, so they take turns of growing length.
func (s *Solver) search(p *pair, b *flat.Graph, memory int) {
	pass, room, ok := relaxationFits(p, memory)
	if ok && p.sparse() {
		s.branchAndBound.start(p)
		s.branchAndBound.solveDual()
		s.explore(p, p.left/3, room)
		s.branchAndBound.deepen(room)
	} else {
		s.exploreDense(p, b, room)
		for turn := 16 * pass; ok && !p.finished(); turn = min(turn, math.MaxInt64/4) * 4 {
			p.limit(turn, func() { s.depthFirst.run(p) })
			p.limit(turn, func() {
				if !p.finished() {
					s.branchAndBound.start(p)
					s.branchAndBound.solveDual()
					s.branchAndBound.deepen(room)
				}
			})
		}
	}
	s.depthFirst.run(p)
}

// relaxationFits reports whether the relaxation suits the pair, the rest of its
// budget and the given bytes of memory. It returns the work of one pass, and the
// bytes that are left for each of exploring and branching.
func relaxationFits(p *pair, memory int) (pass, room int64, ok bool) {
	if max(p.q.maxDegree, p.g.maxDegree) > maxDegree {
		return 0, min(int64(memory), math.MaxInt32), false
	}
	return tablesFit(p, memory)
}

// tablesFit is relaxationFits for gains that are scaled to suit the degrees.
func tablesFit(p *pair, memory int) (pass, room int64, ok bool) {
	const (
		shortPass   = 10_000     // which any budget allows
		longestPass = 10_000_000 // since a pass cannot be interrupted
	)
	room = min(int64(memory), math.MaxInt32)
	if p.q.nodes() == 0 {
		return 0, room, false
	}
	pass, bytes := relaxationCost(p)
	if 2*bytes > room || pass > min(max(shortPass, p.left/4), longestPass) {
		return 0, room, false
	}
	return pass, (room - bytes) / 2, true
}

// bounds returns what is known of the pair.
func (s *Solver) bounds() measure.Bounds {
	return measure.Bounds{Lower: s.pair.lower, Upper: s.pair.upper, Mapping: s.mapping()}
}

// mapping returns the best mapping of the pair, as seen from the solver's graph.
func (s *Solver) mapping() []int { return s.pair.bestMapping(s.a.nodes(), s.pair.q != &s.a) }
