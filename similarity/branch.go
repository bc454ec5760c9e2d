package similarity

import "math"

// A brancher solves a pair by branch and bound on its forest.
type brancher struct {
	market
	improver
	forest forest

	goal   int     // the search is for a mapping that costs less than this
	saved  []int16 // a stack of states of the forest
	room   int     // the most cells that saved may hold
	full   bool    // whether the search has run out of that room
	beyond []int32 // by arc of q: the relaxed gain of the subtree that it leads to
	fixed  []int32
}

func (b *brancher) start(p *pair) {
	b.market.forest = &b.forest
	b.forest.reset(p)
	b.open()
}

// run raises the lower bound of the pair one step at a time, until it is
// finished or the search needs more than the given bytes.
func (b *brancher) run(room int64) {
	p := b.pair
	b.room, b.full = int(room/2), false
	for !p.finished() && !b.full {
		b.goal = p.lower + 1
		b.saved = append(b.saved[:0], b.state...)
		exhausted := b.search()
		copy(b.state, b.saved)
		if exhausted {
			p.limitGain(p.ceiling() - min(b.goal, p.cutoff()))
		}
	}
}

// descend lowers the relaxed gain of the whole pair until it stalls, and rounds
// to a mapping as it goes.
func (b *brancher) descend() {
	p := b.pair
	least, pace, stalled := math.MaxInt, 72, 0
	for pass := 0; ; pass++ {
		gain := b.solve()
		if p.limitGain(gain / one); p.settled() {
			return
		}
		if p.spent() || p.below > p.upper && pass == 0 || pass >= 3 && pass%2 == 0 {
			b.try()
		}
		if stalled++; gain < least {
			least, stalled = gain, 0
		} else if stalled >= 4 {
			pace, stalled = pace/2, 0
		}
		if p.finished() || pace < 16 || pass > 100 {
			return
		}
		b.trace()
		aim := max((p.ceiling()-p.cutoff())*one, least-384)
		if !b.adjust((gain - aim) * pace / 64) {
			b.try()
			return
		}
	}
}

// try rounds the solved forest to a mapping, and improves that if it shows promise.
func (b *brancher) try() {
	p := b.pair
	b.round()
	cost := p.cost(b.image)
	if cost < p.cutoff()+5 {
		cost = b.improve(p, b.image, cost)
	}
	p.offer(b.image, cost)
}

// need returns the least gain that the search is after, in fixed point.
func (b *brancher) need() int {
	gain := b.ceiling() - min(b.goal, b.cutoff()) + 1
	return (gain + (gain-b.q.nodes())&(b.stride-1)) * one
}

// search looks at every mapping that the node gains allow and that may reach
// the goal. It reports false if it had to stop before the end.
func (b *brancher) search() bool {
	for {
		gain := b.solve()
		for range 4 {
			if gain < b.need() {
				return true
			}
			b.trace()
			if !b.adjust((gain - b.need() + 32) * 72 / 64) {
				break
			}
			gain = b.solve()
		}
		if gain < b.need() {
			return true
		}
		if b.try(); b.finished() {
			return false
		}
		u, v, alive := b.prune(gain)
		if !alive || u < 0 {
			return true
		}

		mark := len(b.saved)
		if b.full = mark+len(b.state) > b.room; b.full {
			return false
		}
		b.saved = append(b.saved, b.state...)
		b.fix(u, v)
		if !b.search() {
			return false
		}
		copy(b.state, b.saved[mark:])
		b.saved = b.saved[:mark]
		b.gainsOf(u)[v] = banned
		b.spend(len(b.state) / 16)
	}
}

// fix bans u from every node but v, and every other node from v.
func (b *brancher) fix(u, v int32) {
	gains := b.gainsOf(u)
	gain := gains[v]
	for w := range gains {
		gains[w] = banned
	}
	for x := range int32(b.q.nodes()) {
		b.cells[b.nodeRows+x*b.row+v] = banned
	}
	gains[v] = gain
}

// prune sends messages from the roots of the solved forest to its leaves. That
// gives the best relaxed gain with each node at each place, and it bans the
// places that fall short. It returns the choice to branch on, with u = -1 if
// there is none left; or false, if some node has no place.
func (b *brancher) prune(gain int) (u, v int32, alive bool) {
	q := b.q
	b.beyond = zeroed(b.beyond, len(q.arcs))
	around := func(x int32) (sum int32) {
		for _, gain := range b.beyond[q.start[x]:q.start[x+1]] {
			sum += gain
		}
		return sum
	}
	for k := len(b.order) - 1; k >= 0; k-- {
		if x := b.order[k]; b.up[x] >= 0 {
			b.beyond[q.arcs[b.up[x]].back] = b.value[x] + around(x)
		}
	}
	b.spend(3*b.passWork/2 + q.nodes()*(20+b.g.nodes()))

	u = -1
	b.fixed = b.fixed[:0]
	rest, need, score := 0, b.need(), math.MaxInt // rest is the gain outside this tree
	for _, x := range b.order {
		sum := around(x)
		if b.up[x] < 0 {
			rest = gain - int(b.value[x]+sum)
		}
		b.spread(x, sum)
		floor := int32(need - rest - int(sum))
		gains, totals := b.gainsOf(x), b.totalsOf(x)
		count, weight, best := 0, 0, int64(-1)
		for w, total := range totals {
			if slack := int32(total) - floor; slack < 0 {
				gains[w] = banned
			} else if gains[w] >= 0 {
				count++
				weight += int(slack) + 64
				best = max(best, int64(slack)<<32|int64(w))
			}
		}
		switch count {
		case 0:
			return -1, -1, false
		case 1:
			b.fix(x, int32(best))
			b.image[x] = int32(best)
		default:
			if s := weight - int(q.degree(x))<<20; s < score {
				u, v, score = x, int32(best), s
			}
		}
	}
	if u < 0 {
		b.offer(b.image, b.cost(b.image))
	}
	return u, v, true
}

// spread sends the messages from x to its children, and leaves its totals
// complete. The gains beyond the arcs of x add up to sum.
func (b *brancher) spread(x, sum int32) {
	var s step
	sent := false
	for i := b.q.start[x]; i < b.q.start[x+1]; i++ {
		if i != b.up[x] && !b.chord[i] {
			b.plan(&s, x, i)
			s.reply = b.message[i]
			b.beyond[b.q.arcs[i].back] = b.take(&s, x, i) + sum - b.beyond[i]
			sent = true
		}
	}
	if i := b.up[x]; !sent && i >= 0 {
		s = b.rise[x]
		s.reply = b.message[i]
		b.take(&s, x, i)
	}
}
