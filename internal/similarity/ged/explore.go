package ged

import "example.com/simdb/internal/graph/flat"

// wideGap is the number of edits between the bounds beyond which a small budget proves nothing of a dense pair.
const wideGap = 8

// gapWork returns the most work that a search for mappings deserves, if the bounds
// are so many edits apart. Branching closes a narrow gap sooner.
func (p *pair) gapWork(gap int) int64 {
	const (
		narrowGap  = 3
		workPerGap = 50 // for each pair of nodes, times the square of the rest of the gap
	)
	rest := int64(min(max(gap-narrowGap, 0), 100))
	return rest * rest * int64(p.q.nodes()) * int64(p.g.nodes()) * workPerGap
}

// onlyBeam reports whether all the budget of a dense pair, whose bounds are so many edits apart, is to go to the beam.
// It is too small for the aligner and for proofs to repay their shares.
func (p *pair) onlyBeam(gap int, memory int64) bool {
	return gap > wideGap && p.left < 16*p.linearWork() && beamFits(p, min(p.left, p.gapWork(gap)), memory)
}

// exploreDense gives a dense pair a mapping, and most of its budget to finding better ones.
func (s *Solver) exploreDense(p *pair, b *flat.Graph, memory int64) {
	if !p.finished() && p.onlyBeam(p.gap(), memory) {
		s.explore(p, p.left, memory)
		return
	}
	if len(p.best) == 0 {
		s.offerImproved(s.aligner.start(p, &s.own, b, p.q != &s.a))
	}
	proofs := p.left / 4
	if p.gap() > 2*wideGap {
		proofs /= 2
	}
	s.explore(p, p.left-proofs, memory)
}

// explore looks for better mappings without the help of bounds, for longer the wider
// those are, and with no more than the given work and memory. Where a beam fits, annealing only polishes its mapping.
func (s *Solver) explore(p *pair, work, memory int64) {
	if work = min(work, p.gapWork(p.gap())); work <= 0 || p.finished() {
		return
	}
	if !beamFits(p, work, memory) {
		s.annealer.run(p, hot, work, memory)
		return
	}
	end := p.left - work
	s.beam.search(p, unitGains{p}, work/8*7, memory, func(image []int32) int {
		s.offerImproved(image)
		return p.gap()
	})
	s.annealer.run(p, warm, min(p.left-end, p.gapWork(p.gap())/8), memory)
}

// explore is [Solver.explore] under any costs, where a beam fits.
func (s *WeightedSolver) explore(work, memory int64) {
	p := &s.pair
	if work = min(work, p.gapWork(p.gap())); !p.finished() && beamFits(&p.pair, work, memory) {
		s.beam.search(&p.pair, p, work, memory, func(image []int32) int {
			s.branch.moves.improve(p, image)
			return p.gap()
		})
	}
}
