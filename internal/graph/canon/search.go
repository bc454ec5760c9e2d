package canon

import (
	"cmp"
	"math"
	"slices"
)

// A search labels one graph: the caller's, or a component of another search's.
//
// A node of its tree is an equitable partition. Each child individualises one
// vertex of the node's largest cell, and refines. A leaf is an order of all the
// vertices, and the canonical one has the greatest trace, and then the greatest
// renumbered graph. Two equal leaves give an automorphism. Every leaf that equals
// the canonical one is either visited or pruned by automorphisms already found,
// so those generate the whole group.
type search struct {
	adjacency
	partition
	refiner
	decomposition
	work *workspace

	trace          trace
	path, bestPath []int32 // the individualised vertices
	onPath         []bool  // by vertex
	best           []int32 // the order of the best leaf
	bestPlace      []int32

	patience int64 // a node with unlike children ends the search once the budget is below this

	orbits     orbits  // under all the automorphisms found
	pairs      []pair  // of all generators, one after another
	generators []int32 // where each ends in pairs
}

// A pair is two vertices of one orbit. A generator is a list of pairs that stands
// for some automorphisms which move no other vertex.
type pair struct{ u, v int32 }

// reset starts on a graph of n vertices, all in one cell.
func (s *search) reset(n int) {
	s.unite(n)
	s.queued, s.onPath = zeroed(s.queued, n), zeroed(s.onPath, n)
	s.count, s.hits = zeroed(s.count, n), zeroed(s.hits, n)
	s.orbits, s.pairs, s.generators = s.orbits.apart(n), s.pairs[:0], s.generators[:0]
	s.trace.reset()
}

// solve turns an equitable partition into the canonical order.
func (s *search) solve() {
	for s.decompose(); !s.discrete() && !s.work.stopped; s.decompose() {
		if !s.searchOrSplit() {
			if !s.work.stopped {
				copy(s.order, s.best)
				copy(s.place, s.bestPlace)
			}
			return
		}
		s.trace.reset()
		s.refine()
	}
}

// searchOrSplit splits the root's cells by the first invariant that can, and
// reports true, or else finds the best leaf. No invariant can split an orbit, so
// the search goes first, and is broken off only if it meets unlike children and
// has cost about what the invariant would. That changes the time, not the result.
func (s *search) searchOrSplit() (split bool) {
	finished := false
	for _, invariant := range s.invariants() {
		finished = finished || s.searchFor(invariant.cost)
		if s.work.stopped {
			return false
		}
		if s.cellsAreOrbits() {
			break
		}
		if s.splitByHash(invariant.hash(s)) {
			return true
		}
	}
	if !finished {
		s.searchFor(Unlimited)
	}
	return false
}

// searchFor searches from the root, and reports whether it came to the end.
func (s *search) searchFor(steps int64) bool {
	s.trace.reset()
	s.patience = max(s.work.left, 0) - steps
	return s.branch() == onward
}

func (s *search) cellsAreOrbits() bool {
	return !slices.ContainsFunc(s.order, func(v int32) bool { return s.orbits.find(v) != s.orbits.find(s.order[s.cell[v]]) })
}

// A visit to a node returns the depth at which the search goes on, or one of these.
const (
	onward  = math.MaxInt // with the next sibling
	abandon = -1          // not at all
)

// visit explores the child of the present node that individualises v.
func (s *search) visit(v int32) (next int) {
	cuts, at := len(s.trail), s.trace.at
	switch alive := s.descend(v) && s.decompose(); {
	case s.work.stopped:
		next = abandon
	case !alive:
		next = onward
	case s.discrete():
		next = s.leaf()
	default:
		next = s.branch()
	}
	s.ascend(cuts)
	s.trace.at = at
	return next
}

// descend individualises v and refines, and reports whether the trace can still win.
func (s *search) descend(v int32) bool {
	s.path, s.onPath[v] = append(s.path, v), true
	s.individualise(v)
	s.enqueue(s.cell[v])
	return s.refine()
}

// ascend moves back to the parent, whose partition had the given number of cuts.
func (s *search) ascend(cuts int) {
	last := len(s.path) - 1
	s.path, s.onPath[s.path[last]] = s.path[:last], false
	s.undo(cuts)
}

// branch visits one child of the present node from each orbit of the
// automorphisms that fix the path to it.
func (s *search) branch() (next int) {
	depth, target := len(s.path), s.largest()
	first := slices.Min(s.members(target))
	if next := s.visit(first); next < depth {
		return next
	}
	children := slices.Clone(s.members(target))
	slices.Sort(children)
	stabiliser, known := s.orbits, 0
	if depth > 0 {
		stabiliser = orbits(nil).apart(len(s.order))
	}
	for _, v := range children[1:] {
		if depth > 0 {
			known = s.joinFixingPath(stabiliser, known)
		}
		if stabiliser.find(v) != v {
			continue
		}
		next := s.visit(v)
		if next < depth {
			return next
		}
		if next == onward && s.work.left < s.patience {
			return abandon
		}
	}
	return onward
}

// joinFixingPath applies to o those generators, from the given one on, that move
// no vertex of the path. It returns the number of generators.
func (s *search) joinFixingPath(o orbits, from int) int {
	for i := from; i < len(s.generators); i++ {
		pairs := s.pairs[:s.generators[i]]
		if i > 0 {
			pairs = pairs[s.generators[i-1]:]
		}
		s.work.spend(len(pairs))
		if !slices.ContainsFunc(pairs, func(p pair) bool { return s.onPath[p.u] || s.onPath[p.v] }) {
			for _, p := range pairs {
				o.join(p.u, p.v)
			}
		}
	}
	return len(s.generators)
}

// leaf compares a discrete partition with the best so far. If they are equal,
// so are the subtrees in which their paths part, and the present one is left.
func (s *search) leaf() (next int) {
	order := 1
	if !s.trace.ahead {
		if order = cmp.Compare(s.trace.at, len(s.trace.best)); order == 0 {
			order = s.compareWithBest()
		}
	}
	switch {
	case order > 0:
		s.best, s.bestPlace = append(s.best[:0], s.order...), append(s.bestPlace[:0], s.place...)
		s.bestPath, s.trace.ahead = append(s.bestPath[:0], s.path...), false
	case order == 0:
		for i, v := range s.order {
			s.relate(v, s.best[i])
		}
		s.endGenerator(true)
		for depth, v := range s.path {
			if v != s.bestPath[depth] {
				return depth
			}
		}
	}
	return onward
}

// compareWithBest orders the graph as the present leaf numbers it and as the
// best one does, by the first entry of their adjacency matrices that differs.
func (s *search) compareWithBest() int {
	s.work.spend(len(s.order) + len(s.links))
	difference := s.count // by place
	for i, v := range s.order {
		ours, theirs := s.linksOf(v), s.linksOf(s.best[i])
		for _, l := range ours {
			difference[s.place[l.to]] = l.kind + 1
		}
		differs := len(ours) != len(theirs)
		for _, l := range theirs {
			at := s.bestPlace[l.to]
			difference[at] -= l.kind + 1
			differs = differs || difference[at] != 0
		}
		if differs {
			order := difference[slices.IndexFunc(difference, func(d int32) bool { return d != 0 })]
			clear(difference)
			return int(order)
		}
	}
	return 0
}

// relate adds to the generator in the making that u and v share an orbit.
func (s *search) relate(u, v int32) {
	if u != v {
		s.orbits.join(u, v)
		s.pairs = append(s.pairs, pair{u, v})
	}
}

// endGenerator closes the generator in the making, and keeps or drops it.
func (s *search) endGenerator(keep bool) {
	from := 0
	if n := len(s.generators); n > 0 {
		from = int(s.generators[n-1])
	}
	if keep && len(s.pairs) > from {
		s.generators = append(s.generators, int32(len(s.pairs)))
	} else {
		s.pairs = s.pairs[:from]
	}
}
