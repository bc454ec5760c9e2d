package ged

import "math"

// A depthFirst solves a pair of any size and density in linear memory, by
// depth-first branch and bound on partial mappings.
//
// Two nodes are twins if exchanging them changes nothing, as in a clique. Of the
// mappings that differ only by twins the search tries just the first: twins of q
// go to rising nodes, and twins of g are taken in order.
type depthFirst struct {
	partial
	order        []int32
	twinQ, twinG []int32 // an earlier twin of each node, or -1
}

func (d *depthFirst) run(p *pair) {
	if p.finished() {
		return
	}
	d.reset(p)
	d.order = searchOrder(p)
	d.twinQ = d.twins(d.twinQ, p.q, func(i int) int32 { return d.order[i] })
	d.twinG = d.twins(d.twinG, p.g, func(i int) int32 { return int32(i) })
	if d.search(0) {
		p.limitGain(p.ceiling() - p.cutoff())
	}
}

// twins looks for a twin of each node of s among those shortly before it.
func (d *depthFirst) twins(twin []int32, s *side, node func(i int) int32) []int32 {
	const reach = 64
	twin = unmapped(twin, s.nodes())
	for i := 0; i < len(twin) && !d.spent(); i++ {
		u := node(i)
		for j := i - 1; j >= max(0, i-reach) && twin[u] < 0; j-- {
			if s.areTwins(u, node(j)) {
				twin[u] = node(j)
			}
			d.spend(4)
		}
	}
	return twin
}

func (s *side) areTwins(u, v int32) bool {
	if s.label[u] != s.label[v] || s.degree(u) != s.degree(v) {
		return false
	}
	for x, y := s.arcsOf(u), s.arcsOf(v); len(x) > 0 && len(y) > 0; {
		switch {
		case x[0].to == v:
			x = x[1:]
		case y[0].to == u:
			y = y[1:]
		case x[0].to != y[0].to || x[0].label != y[0].label:
			return false
		default:
			x, y = x[1:], y[1:]
		}
	}
	return true
}

// search tries every place for the node at a depth, the most hopeful first. It
// reports false if it had to stop before the end.
func (d *depthFirst) search(depth int) bool {
	if depth == len(d.order) {
		d.offer(d.image(), d.bound())
		return !d.settled()
	}
	u, first := d.order[depth], int32(0)
	if twin := d.twinQ[u]; twin >= 0 {
		first = d.image()[twin]
	}
	for level := d.bound(); level < d.cutoff(); {
		next := math.MaxInt
		for v := first; int(v) < d.g.nodes(); v++ {
			if d.spend(1); d.spent() {
				return false
			}
			if twin := d.twinG[v]; !d.isFree(v) || twin >= 0 && d.isFree(twin) {
				continue
			}
			d.assign(u, v)
			bound := d.bound()
			if bound == level && bound < d.cutoff() && !d.search(depth+1) {
				return false
			}
			d.unassign(u, v)
			if bound > level {
				next = min(next, bound)
			}
		}
		level = next
	}
	return true
}
