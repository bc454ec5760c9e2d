package ged

import (
	"math"

	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/align"
)

// largeNodes is the size from which the relaxation alone may miss that two graphs are close.
const largeNodes = 64

// solveLarge gives turns of growing length to the methods that take nearly linear
// time for a close pair, and to those for any pair.
func (s *Solver) solveLarge(p *pair, b *flat.Graph, memory int) {
	linear := p.linearWork()

	// Under a threshold, most pairs can be ruled out for less.
	if p.below < p.upper {
		p.limit(linear, func() {
			if _, _, ok := relaxationFits(p, memory); ok && p.sparse() {
				s.branchAndBound.start(p)
				s.branchAndBound.solveDual()
			}
		})
	}
	p.limit(min(linear, p.left/2), p.boundByHitting)
	if len(p.best) > 0 && p.finished() {
		return
	}
	s.offerImproved(s.aligner.start(p, &s.own, b, p.q != &s.a))
	for turn := 16 * linear; !p.finished(); turn = min(turn, math.MaxInt64/64) * 4 {
		own, others := turn, 2*turn
		switch _, _, tables := relaxationFits(p, memory); {
		case tables && p.lower > closeCost:
			own, others = 0, p.left
		case !tables && p.q.nodes() > scanLimit: // so the others have little hope
			own, others = min(turn, max(p.left/2, linear)), turn/8
		case p.left < 6*turn:
			own, others = p.left/4, p.left
		}
		p.limit(own/8, p.boundByHitting)
		p.limit(own, func() {
			for !p.finished() && s.offerImproved(s.aligner.next(p)) {
				p.limit(linear, p.boundByHitting)
			}
		})
		p.limit(own, p.boundByHitting)
		p.limit(others, func() {
			if !p.finished() {
				s.search(p, b, memory)
			}
		})
	}
}

// offerImproved offers a mapping after a local search, and reports whether there is one.
func (s *Solver) offerImproved(image []int32) bool {
	if p := &s.pair; image != nil {
		p.offer(image, s.localSearch.improve(p, image, p.cost(image)))
	}
	return image != nil
}

// align offers the aligner's first mapping, and for a large pair its better ones. One that
// keeps the most is seldom far from the cheapest, whatever the costs. They take turns with the
// proofs for close pairs, and leave most of the budget to the relaxation, if that is to follow.
func (s *WeightedSolver) align(relaxation bool) {
	p, moves, linear := &s.pair, &s.branch.moves, s.pair.linearWork()
	s.hitting.started, s.stars = false, starBound{}
	prove := func(work int64) {
		const closeShare = 16 // a close pair costs no more than such a part of the ceiling
		if p.q.nodes() >= largeNodes && p.cutoff() <= p.ceiling/closeShare {
			p.limit(work/2, func() { s.hitting.run(p) })
			p.limit(work/2, func() { s.stars.run(p) })
		}
	}
	if prove(min(2*linear, p.left/4)); p.settled() {
		return
	}
	if moves.improve(p, s.aligner.start(&p.pair, s.graph, s.other.Graph, p.swapped)); p.q.nodes() < largeNodes {
		return
	}
	work := min(p.left/8*7, 2048*linear)
	if relaxation {
		work = min(p.left/4, 128*linear)
	}
	p.limit(work, func() {
		for turn := 4 * linear; turn/4 < work && !p.finished(); turn *= 4 {
			prove(min(turn, p.left/2))
			p.limit(turn, func() {
				for !p.finished() {
					image := s.aligner.next(&p.pair)
					if image == nil {
						return
					}
					moves.improve(p, image)
					prove(2 * linear)
				}
			})
		}
	})
}

// linearWork returns about that of a first alignment.
func (p *pair) linearWork() int64 {
	return 300 * int64(p.q.nodes()+p.q.edges()+p.g.nodes()+p.g.edges())
}

// An aligner proposes mappings of q, and charges a pair for them.
type aligner struct{ align.Aligner }

// start returns a first mapping between the query and a candidate, which is q if they are
// swapped. It takes nearly linear time, even if the budget has less.
func (a *aligner) start(p *pair, query, candidate *flat.Graph, swapped bool) []int32 {
	if swapped {
		query, candidate = candidate, query
	}
	defer a.charge(p)
	return a.Start(p.ctx, query, candidate, min(p.left, 8*p.linearWork()))
}

// next returns a mapping that keeps more than the last, or nil.
func (a *aligner) next(p *pair) []int32 {
	defer a.charge(p)
	return a.Improve(p.ctx, p.left)
}

func (a *aligner) charge(p *pair) {
	p.spend(int(a.Steps))
	a.Steps = 0
}
