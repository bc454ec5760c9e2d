package ged

import (
	"cmp"
	"slices"
)

// A seedAndExtend finds a mapping in nearly linear time, for graphs of any size. It
// colours each node by its surroundings out to several depths, pairs nodes whose
// colours are deep and rare, and extends each pair to its neighbours.
type seedAndExtend struct {
	*pair
	colours [2][][depths]uint32 // of the nodes of q and of g
	mate    [2][]int32          // the image of each node of q, and the source of each of g
	queue   []int32             // the nodes of q that have been paired, in order
	all     [2][]entry
	near    [2][]entry
}

// depths is the number of colours of a node: its label, and then the rounds of
// Weisfeiler-Lehman refinement listed in keptRounds.
const depths = 5

var keptRounds = [depths]int{0, 1, 2, 4, 8}

// sureDepth is the least at which a colour that is unique in both graphs is
// taken to mean the same node.
const sureDepth = 2

// An entry is a node that waits to be paired with one of the same key.
type entry struct {
	key        uint64
	node, edge int32 // edge is the label of the edge that led here
}

// find returns a mapping, which is valid until the next call.
func (r *seedAndExtend) find(p *pair) []int32 {
	r.pair, r.queue = p, r.queue[:0]
	for i, s := range r.sides() {
		r.colours[i] = r.refine(r.colours[i], s)
		r.mate[i] = unmapped(r.mate[i], s.nodes())
		r.all[i] = r.all[i][:0]
		for v := range int32(s.nodes()) {
			r.all[i] = append(r.all[i], entry{node: v})
		}
	}
	// A wrong pair misleads all that grows from it, so guesses come last.
	for depth := depths - 1; depth >= sureDepth && r.unfinished(); depth-- {
		r.sort(&r.all, depth)
		r.match(&r.all, true, r.join)
	}
	r.extend(0, true)
	r.extend(0, false)
	seed := func(u, v int32) {
		r.join(u, v)
		r.extend(len(r.queue)-1, false)
	}
	for depth := depths - 1; depth >= -1 && r.unfinished(); depth-- {
		r.sort(&r.all, depth)
		r.match(&r.all, true, seed)
		r.match(&r.all, false, seed)
	}
	free := int32(0)
	for u, v := range r.mate[0] { // any left when the context ended
		if v < 0 {
			for r.mate[1][free] >= 0 {
				free++
			}
			r.join(int32(u), free)
		}
	}
	return r.mate[0]
}

func (r *seedAndExtend) unfinished() bool { return len(r.queue) < r.q.nodes() && !r.cancelled }

func (r *seedAndExtend) sides() [2]*side { return [2]*side{r.q, r.g} }

// refine returns the colours of the nodes of s.
func (r *seedAndExtend) refine(colours [][depths]uint32, s *side) [][depths]uint32 {
	colours = resized(colours, s.nodes())
	now, next := make([]uint32, s.nodes()), make([]uint32, s.nodes())
	for v, label := range s.label {
		now[v] = uint32(label)
	}
	round := 0
	for depth, last := range keptRounds {
		for ; round < last && !r.cancelled; round++ {
			for v := range next {
				sum := scramble(now[v], -1)
				for _, a := range s.arcsOf(int32(v)) {
					sum += scramble(now[a.to], a.label)
				}
				next[v] = sum
			}
			now, next = next, now
			r.spend(2 * (s.nodes() + len(s.arcs)))
		}
		if r.cancelled {
			break
		}
		for v, colour := range now {
			colours[v][depth] = colour
		}
	}
	return colours
}

func scramble(colour uint32, label int32) uint32 {
	x := (uint64(colour)<<32 | uint64(uint32(label+2))) * 0x9e3779b97f4a7c15
	return uint32((x ^ x>>29) * 0xbf58476d1ce4e5b9 >> 32)
}

// sort drops the nodes that have been paired from both lists, and orders the
// rest by their colour at a depth, and then by falling degree. At depth -1 all
// have the same colour.
func (r *seedAndExtend) sort(lists *[2][]entry, depth int) {
	for i, s := range r.sides() {
		list := lists[i][:0]
		for _, e := range lists[i] {
			if r.mate[i][e.node] < 0 {
				if e.key = uint64(^uint32(s.degree(e.node))); depth >= 0 {
					e.key |= uint64(scramble(r.colours[i][e.node][depth], e.edge)) << 32
				}
				list = append(list, e)
			}
		}
		if !r.cancelled {
			slices.SortFunc(list, func(x, y entry) int { return cmp.Compare(x.key, y.key) })
		}
		lists[i] = list
		r.spend(10 + 30*len(list))
	}
}

// match calls do for pairs of free nodes of the same colour in two sorted
// lists: for all, or only where the colour is unique in both.
func (r *seedAndExtend) match(lists *[2][]entry, unique bool, do func(u, v int32)) {
	colour := func(list []entry, i int) uint64 {
		if i < 0 || i >= len(list) {
			return 1 << 32
		}
		return list[i].key >> 32
	}
	alone := func(list []entry, i int) bool {
		return colour(list, i-1) != colour(list, i) && colour(list, i) != colour(list, i+1)
	}
	us, vs := lists[0], lists[1]
	for i, j := 0, 0; i < len(us) && j < len(vs) && !r.cancelled; {
		switch {
		case r.mate[0][us[i].node] >= 0 || colour(us, i) < colour(vs, j):
			i++
		case r.mate[1][vs[j].node] >= 0 || colour(us, i) > colour(vs, j):
			j++
		default:
			if !unique || alone(us, i) && alone(vs, j) {
				do(us[i].node, vs[j].node)
			}
			i, j = i+1, j+1
		}
	}
}

func (r *seedAndExtend) join(u, v int32) {
	r.mate[0][u], r.mate[1][v], r.queue = v, u, append(r.queue, u)
}

// extend pairs neighbours with neighbours as far as they reach, starting from the
// k-th pair. If it is to be sure, it leaves those that have a choice.
func (r *seedAndExtend) extend(k int, sure bool) {
	shallowest := -1
	if sure {
		shallowest = 1
	}
	for ; k < len(r.queue) && r.unfinished(); k++ {
		ends := [2]int32{r.queue[k], r.mate[0][r.queue[k]]}
		for i, s := range r.sides() {
			r.near[i] = r.near[i][:0]
			for _, a := range s.arcsOf(ends[i]) {
				if r.mate[i][a.to] < 0 {
					r.near[i] = append(r.near[i], entry{node: a.to, edge: a.label})
				}
			}
		}
		for depth := depths - 1; depth >= shallowest && len(r.near[0]) > 0 && len(r.near[1]) > 0; depth-- {
			r.sort(&r.near, depth)
			r.match(&r.near, sure, r.join)
		}
	}
}
