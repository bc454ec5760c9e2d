package ged

import (
	"math"
)

// A weightedBranch is [branchAndBound] under any costs.
type weightedBranch struct {
	weightedRelaxation
	moves    weightedSearch
	symmetry symmetry
	steps    int      // of the dual, before each branching
	path     []choice // the branches that have been taken
}

// A choice puts the node u of q at the node v of g.
type choice struct{ u, v int32 }

// run works on a pair in rounds of growing length, until it is finished or branching
// needs more than the given bytes. Each round lowers the relaxed gain of the whole pair
// with more patience than the last, anneals if the bounds are still wide, and branches.
func (b *weightedBranch) run(p *weightedPair, room int64) {
	const (
		lastPatience = 2 // the round after which the dual gets no more
		wide         = 4 // edits between the bounds
	)
	b.start(p)
	b.room = int(room / 4) // a cell has two bytes, and saved grows by doubling
	for round, turn, full := 0, int64(0), false; !p.finished() && !full; round++ {
		level, before := min(round, lastPatience), p.left
		if round > 0 {
			b.chooseStride()
		}
		b.solveDual(4<<(2*level), 2+2*level)
		work, edit := before-p.left, b.scale.cost(b.edit)
		if !p.finished() && p.cutoff()-p.lower > wide*edit && (round > 0 || !p.sparse()) {
			b.moves.anneal(p, b.image, min(max(work, turn), p.left/2), edit)
		}
		b.steps, turn = max(8+8*level, len(b.chords)/2), min(max(3*work, 4*turn), math.MaxInt64/8)
		p.limit(turn, func() {
			b.deepen()
			full = !p.finished()
		})
	}
}

// solveDual lowers the relaxed gain of the whole pair, and rounds to a mapping as it
// goes. It halves its steps after so many passes without progress, and stops when
// they have been halved so many times.
func (b *weightedBranch) solveDual(patience, halvings int) {
	const (
		plainPasses = 3
		firstRate   = 1536 // in 1024ths of a full step
	)
	p := b.p
	least, rate, stalled := math.MaxInt, firstRate, 0
	for pass := 0; rate >= firstRate>>halvings && pass < 8*patience*halvings; pass++ {
		gain := b.solve()
		if b.record(gain); p.settled() {
			return
		}
		if pass%2 == 0 && (pass >= plainPasses || pass == 0 && p.below > p.upper) || p.spent() {
			b.findMapping()
		}
		if p.finished() {
			return
		}
		if stalled++; gain < least {
			least, stalled = gain, 0
		} else if stalled >= patience {
			rate, stalled = rate/2, 0
		}
		aim := max(b.need(p.cutoff())-b.edit/2, least-3*b.edit)
		if b.decodeAvoiding(int32(b.edit * rate / firstRate / 8)); !b.subgradientStep((gain - aim) * rate / 1024) {
			b.findMapping()
			return
		}
	}
}

// findMapping rounds the solved relaxation to a mapping, and improves that if it shows promise.
func (b *weightedBranch) findMapping() {
	const promise = 5 // the most edits that improving is hoped to save
	b.round()
	cost := b.p.cost(b.image)
	if b.offer(b.image, cost); cost > b.lower && cost-b.scale.cost(promise*b.edit) < b.cutoff() {
		b.moves.improve(b.p, b.image)
	}
}

// deepen is iterative deepening, by most of an edit at a time.
func (b *weightedBranch) deepen() {
	for step := b.scale.cost(b.edit*3/4 + 1); !b.finished(); {
		if b.goal = b.lower + step; b.goal+step/2 >= b.cutoff() {
			b.goal = b.cutoff()
		}
		b.saved, b.path = append(b.saved[:0], b.state...), b.path[:0]
		done := b.search()
		if copy(b.state, b.saved); !done {
			return
		}
		b.record(b.need(min(b.goal, b.cutoff())) - 1)
	}
}

// search looks at every mapping that the node gains allow and that may reach
// the goal. It reports false if it had to stop before the end.
func (b *weightedBranch) search() bool {
	for {
		need := b.need(min(b.goal, b.cutoff()))
		gain := b.tighten(need)
		if gain < need {
			return true
		}
		if b.findMapping(); b.finished() {
			return false
		}
		u, v := b.prune(gain, b.need(min(b.goal, b.cutoff())))
		if u < 0 {
			if v == allPlaced {
				b.offer(b.image, b.p.cost(b.image))
			}
			return !b.settled()
		}

		mark, before := len(b.saved), b.left
		if mark+len(b.state) > b.room {
			return false
		}
		b.saved, b.path = append(b.saved, b.state...), append(b.path, choice{u, v})
		b.spend(len(b.state) / 16)
		if b.fix(u, v); !b.search() {
			return false
		}
		copy(b.state, b.saved[mark:])
		b.saved, b.path = b.saved[:mark], b.path[:len(b.path)-1]
		us, vs := b.symmetry.orbits(b.p, b.path, choice{u, v}, before-b.left)
		for _, u := range us {
			for _, v := range vs {
				b.gainsOf(u)[v] = forbidden
			}
		}
	}
}

// tighten takes a few steps toward a relaxed gain below need. It leaves the
// relaxation solved, and returns its gain.
func (b *weightedBranch) tighten(need int) int {
	gain := b.solve()
	for step := 0; step < b.steps && gain >= need && !b.spent(); step++ {
		overshoot := b.edit/20 + 1
		if b.decodeAvoiding(int32(b.edit / 48)); !b.subgradientStep((min(gain-need, 3*b.edit) + overshoot) * 4 / 3) {
			break
		}
		gain = b.solve()
	}
	return gain
}
