package ged

import "math"

// A branchAndBound solves a pair by depth-first branch and bound on its relaxation.
type branchAndBound struct {
	dual
	localSearch

	goal    int     // the search is for a mapping that costs less than this
	saved   []int16 // a stack of states of the relaxation
	room    int     // the most cells that saved may hold
	subtree []int32 // by arc of q: the relaxed gain of the subtree that it leads to
}

func (b *branchAndBound) start(p *pair) {
	b.reset(p)
	b.initMultipliers()
}

// solveDual lowers the relaxed gain of the whole pair until it stalls, and rounds
// to a mapping as it goes. Most candidates of a search are rejected in the first
// passes, so under a threshold those are not rounded. A pair that is not settled
// must be left with a mapping, so the rate has to outlast those plain passes.
func (b *branchAndBound) solveDual() {
	const (
		passes, plainPasses = 30, 3
		patience            = 4       // passes without progress before the rate is halved
		firstRate, lastRate = 96, 24  // in 64ths of a full step
		stretch             = 3 * one // the most to aim below the least gain so far
	)
	least, rate, stalled := math.MaxInt, firstRate, 0
	for pass := 0; pass < passes && rate >= lastRate; pass++ {
		gain := b.solve()
		if b.limitGain(gain / one); b.settled() {
			return
		}
		if pass%2 == 0 && (pass >= plainPasses || pass == 0 && b.below > b.upper) || b.spent() {
			b.findMapping()
		}
		if b.finished() {
			return
		}
		if stalled++; gain < least {
			least, stalled = gain, 0
		} else if stalled >= patience {
			rate, stalled = rate/2, 0
		}
		b.decode()
		aim := max((b.ceiling()-b.cutoff())*one, least-stretch)
		if !b.subgradientStep((gain - aim) * rate / 64) {
			b.findMapping()
			return
		}
	}
}

// findMapping rounds the solved relaxation to a mapping, and improves that if it shows promise.
func (b *branchAndBound) findMapping() {
	const promise = 5 // the most that improving is hoped to save
	b.round()
	cost := b.cost(b.image)
	if cost-promise < b.cutoff() {
		cost = b.improve(b.pair, b.image, cost)
	}
	b.offer(b.image, cost)
}

// deepen is iterative deepening: it raises the lower bound one edit at a time, until
// the pair is finished or the search needs more than the given bytes. A goal just
// above the bound forbids the most places, and leaves a better bound if time runs out.
func (b *branchAndBound) deepen(room int64) {
	b.room = int(room / 4) // a cell has two bytes, and saved grows by doubling
	for !b.finished() {
		b.goal, b.saved = b.lower+1, append(b.saved[:0], b.state...)
		if !b.search() {
			return
		}
		copy(b.state, b.saved)
		b.limitGain(b.ceiling() - min(b.goal, b.cutoff()))
	}
}

// search looks at every mapping that the node gains allow and that may reach
// the goal. It reports false if it had to stop before the end.
func (b *branchAndBound) search() bool {
	need := (b.ceiling() - b.goal + 1) * one
	for {
		gain := b.tighten(need)
		if gain < need {
			return true
		}
		if b.findMapping(); b.finished() {
			return false
		}
		u, v := b.prune(gain, need)
		if u < 0 {
			if v == allPlaced {
				b.offer(b.image, b.cost(b.image))
			}
			return !b.settled()
		}

		mark := len(b.saved)
		if mark+len(b.state) > b.room {
			return false
		}
		b.saved = append(b.saved, b.state...)
		b.spend(len(b.state) / 16)
		if b.fix(u, v); !b.search() {
			return false
		}
		copy(b.state, b.saved[mark:])
		b.saved = b.saved[:mark]
		b.gainsOf(u)[v] = forbidden
	}
}

// tighten takes a few steps toward a relaxed gain below need. It leaves the
// relaxation solved, and returns its gain.
func (b *branchAndBound) tighten(need int) int {
	const overshoot = one / 5
	steps := max(5, len(b.chords)/2)
	gain := b.solve()
	for step := 0; step < steps && gain >= need && !b.spent(); step++ {
		if b.decode(); !b.subgradientStep((gain - need + overshoot) * 4 / 3) {
			break
		}
		gain = b.solve()
	}
	return gain
}

// fix forbids u every node but v, and v to every other node.
func (b *branchAndBound) fix(u, v int32) {
	gains := b.gainsOf(u)
	gain := gains[v]
	for w := range gains {
		gains[w] = forbidden
	}
	if v != b.nowhere {
		for x := range int32(b.q.nodes()) {
			b.cells[b.nodeRows+x*b.row+v] = forbidden
		}
	}
	gains[v] = gain
}

const allPlaced = 0

// prune is reduced-cost fixing. It sends messages from the roots of the solved
// forest to its leaves, which gives the max-marginals: the best relaxed gain with
// each node at each place. It forbids the places that fall short of need, and
// returns a choice to branch on: the node of highest degree and least room that
// has one, at its best place. There is none, and u is -1, if some node has no
// place left, or if all have one: then v is allPlaced, and image is that mapping.
func (b *branchAndBound) prune(gain, need int) (u, v int32) {
	q := b.q
	b.subtree = zeroed(b.subtree, len(q.arcs))
	for k := len(b.order) - 1; k >= 0; k-- {
		if x := b.order[k]; b.up[x] >= 0 {
			b.subtree[q.arcs[b.up[x]].back] = b.value[x] + b.around(x)
		}
	}
	b.spend(3*b.passWork/2 + q.nodes()*(20+b.g.nodes()))

	u, v = -1, allPlaced
	outside, score := 0, int64(math.MaxInt64) // outside is the gain of all but this tree
	for _, x := range b.order {
		if b.up[x] < 0 {
			outside = gain - int(b.value[x]+b.around(x))
		}
		b.passDown(x)
		places, room, best := b.forbid(x, int32(need-outside)-b.around(x))
		switch s := int64(room) - int64(q.degree(x))<<32; {
		case places == 0:
			return -1, -1
		case places == 1:
			b.fix(x, best)
			b.image[x] = best
		case s < score:
			u, v, score = x, best, s
		}
	}
	return u, v
}

// around returns the relaxed gain of the subtrees next to x, each on its own.
func (b *branchAndBound) around(x int32) (sum int32) {
	for _, gain := range b.subtree[b.q.start[x]:b.q.start[x+1]] {
		sum += gain
	}
	return sum
}

// forbid forbids x the places where its total is below floor. It returns the
// number of the others, the sum of their excess, and the best of them.
func (b *branchAndBound) forbid(x, floor int32) (places, room, best int32) {
	gains, most := b.gainsOf(x), int64(-1)
	for v, total := range b.totalsOf(x) {
		if excess := int32(total) - floor; excess < 0 {
			gains[v] = forbidden
		} else if gains[v] != forbidden {
			places, room, most = places+1, room+excess, max(most, int64(excess)<<32|int64(v))
		}
	}
	return places, room, int32(most)
}

// passDown sends the messages from x to its children, and leaves its totals complete.
func (b *branchAndBound) passDown(x int32) {
	var s update
	others := make([]int32, 0, maxDegree)
	for _, i := range b.downFrom(x) {
		if b.chord[i] {
			continue
		}
		others = others[:0]
		for other := b.q.start[x]; other < b.q.start[x+1]; other++ {
			if other != i {
				others = append(others, other)
			}
		}
		b.plan(&s, x, i, others)
		s.reply = b.message[i]
		b.subtree[b.q.arcs[i].back] = b.apply(&s, others) + b.around(x) - b.subtree[i]
	}
	if i := b.up[x]; i >= 0 && len(others) == 0 { // a leaf
		s = b.upward[x]
		s.reply = b.message[i]
		b.apply(&s, b.downFrom(x))
	}
}
