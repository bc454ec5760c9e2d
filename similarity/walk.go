package similarity

import "math"

// A walker solves a pair of any size and density in linear memory, by a
// depth-first search of partial mappings.
//
// Two nodes are twins if exchanging them changes nothing, as in a clique. Of the
// mappings that differ only by twins the walker tries just the first: twins of q
// go to rising nodes, and twins of g are taken in order.
type walker struct {
	partial
	order        []int32
	twinQ, twinG []int32 // an earlier twin of each node, or -1
}

func (w *walker) run(p *pair) {
	if p.finished() {
		return
	}
	w.reset(p)
	w.order = searchOrder(p)
	w.twinQ = w.twins(w.twinQ, p.q, func(i int) int32 { return w.order[i] })
	w.twinG = w.twins(w.twinG, p.g, func(i int) int32 { return int32(i) })
	if w.walk(0) {
		p.limitGain(p.ceiling() - p.cutoff())
	}
}

// twins looks for a twin of each node of s among those shortly before it.
func (w *walker) twins(twin []int32, s *side, node func(i int) int32) []int32 {
	const reach = 64
	twin = unmapped(twin, s.nodes())
	for i := 0; i < len(twin) && !w.spent(); i++ {
		u := node(i)
		for j := i - 1; j >= max(0, i-reach) && twin[u] < 0; j-- {
			if s.areTwins(u, node(j)) {
				twin[u] = node(j)
			}
			w.spend(4)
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

// walk tries every place for the node at a depth, the most hopeful first. It
// reports false if it had to stop before the end.
func (w *walker) walk(depth int) bool {
	if depth == len(w.order) {
		w.offer(w.image(), w.bound())
		return !w.settled()
	}
	u, first := w.order[depth], int32(0)
	if twin := w.twinQ[u]; twin >= 0 {
		first = w.image()[twin]
	}
	for level := w.bound(); level < w.cutoff(); {
		next := math.MaxInt
		for v := first; int(v) < w.g.nodes(); v++ {
			if w.spend(1); w.spent() {
				return false
			}
			if twin := w.twinG[v]; !w.isFree(v) || twin >= 0 && w.isFree(twin) {
				continue
			}
			w.assign(u, v)
			bound := w.bound()
			if bound == level && bound < w.cutoff() && !w.walk(depth+1) {
				return false
			}
			w.unassign(u, v)
			if bound > level {
				next = min(next, bound)
			}
		}
		level = next
	}
	return true
}
