package similarity

import "math"

// A walker solves a pair of any size and density in linear memory, by a
// depth-first search of partial mappings.
type walker struct {
	partial
	order []int32
	goal  int
}

func (w *walker) run(p *pair, m *improver) {
	if p.finished() {
		return
	}
	w.reset(p)
	w.order = searchOrder(p)
	if w.walk(0) {
		p.limitGain(p.ceiling() - p.cutoff())
	}
}

// walk tries every place for the node at a depth, the most hopeful first. It
// reports false if it had to stop before the end.
func (w *walker) walk(depth int) bool {
	if depth == len(w.order) {
		w.offer(w.image(), w.bound())
		return !w.settled()
	}
	u := w.order[depth]
	for level := w.bound(); level < w.cutoff(); {
		next := math.MaxInt
		for v := range int32(w.g.nodes()) {
			if w.spend(1); w.spent() {
				return false
			}
			if !w.isFree(v) {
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
