package ged

import (
	"cmp"
	"math/bits"
	"slices"
)

// The places at which an edit can touch a graph.
const (
	atEnd  = iota // of an edge that only the other graph has
	atEdge        // that is lost or relabelled
	atNode        // that is relabelled
	places
)

// A ballSet has a bit for each ball, the lowest for the smallest.
type ballSet = uint64

// balls are those parts of one graph of a pair in which some edit must lie. If a node's
// Weisfeiler-Lehman colour after d rounds is absent from the other graph, one is the ball
// of radius d around it. Equal hashes of unequal colours only lose a ball.
type balls struct {
	*side
	all    ballSet
	radius int8               // of the smallest
	inner  []ballSet          // by node: the balls that have it, and not on their rims
	hits   [places][]ballSet  // what one touch can hit; none is within another
	meets  [mostBalls]ballSet // by ball: those that one touch can hit with it
}

const (
	mostBalls  = 64
	mostRadius = 10
)

// apart returns some of a set of balls, small ones first, of which no touch hits two.
func (b *balls) apart(set ballSet) (apart ballSet) {
	for ; set != 0; set &^= apart | b.meets[bits.TrailingZeros64(set)] {
		apart |= set & -set
	}
	return apart
}

// findBalls returns the balls of q and g, which are those of the pair but for some
// edges or all labels. It is told whether nodes may be relabelled. The balls are not to
// be trusted if the budget has ended.
func (p *pair) findBalls(q, g *side, relabel bool, rounds int8) *[2]balls {
	radii := p.findRadii([2]*side{q, g}, min(rounds, mostRadius))
	return &[2]balls{p.listBalls(q, radii[0], relabel), p.listBalls(g, radii[1], relabel)}
}

// findRadii returns, by node, the first round after which its colour is absent from
// the other graph, or 0.
func (p *pair) findRadii(graphs [2]*side, rounds int8) (radii [2][]int8) {
	var colours, next [2][]uint32
	for i, s := range graphs {
		radii[i], colours[i], next[i] = make([]int8, s.nodes()), make([]uint32, s.nodes()), make([]uint32, s.nodes())
		for v, label := range s.label {
			colours[i][v] = uint32(label)
		}
	}
	present := make(colourSet, 2<<bits.Len(uint(p.g.nodes())))
	for round, shared := int8(1), 1; round <= rounds && shared > 0 && !p.spent(); round++ {
		for i, s := range graphs {
			for v, colour := range colours[i] {
				sum := scramble(colour, -1)
				for _, a := range s.arcsOf(int32(v)) {
					sum += scramble(colours[i][a.to], a.label)
				}
				next[i][v] = sum | 1
			}
			p.spend(20*s.nodes() + 2*len(s.arcs))
		}
		colours, next, shared = next, colours, 0
		for i := range graphs {
			clear(present)
			for _, colour := range colours[1-i] {
				*present.slot(colour) = colour
			}
			for v, colour := range colours[i] {
				if radii[i][v] == 0 && *present.slot(colour) == 0 {
					radii[i][v] = round
				} else if radii[i][v] == 0 {
					shared++
				}
			}
		}
	}
	return radii
}

func scramble(colour uint32, label int32) uint32 {
	x := (uint64(colour)<<32 | uint64(uint32(label+2))) * 0x9e3779b97f4a7c15
	return uint32((x ^ x>>29) * 0xbf58476d1ce4e5b9 >> 32)
}

// A colourSet is a hash table of colours that are not 0. Its length is a power of two.
type colourSet []uint32

// slot returns the place of a colour, which holds 0 if it is not there.
func (s colourSet) slot(colour uint32) *uint32 {
	for i := int(colour >> 1); ; i++ {
		if slot := &s[i&(len(s)-1)]; *slot == colour || *slot == 0 {
			return slot
		}
	}
}

// listBalls finds what each touch of s hits, among the smallest balls that hold no neighbour's.
func (p *pair) listBalls(s *side, radii []int8, relabel bool) balls {
	var centres []int64
	for v, radius := range radii {
		arcs := s.arcsOf(int32(v))
		smaller := func(a arc) bool { return radii[a.to] > 0 && radii[a.to] < radius }
		insertedAlone := len(arcs) == 0 && s.nodes() > p.q.nodes() // any other inserted node shows in its edges
		if radius > 0 && !insertedAlone && !slices.ContainsFunc(arcs, smaller) {
			centres = append(centres, int64(radius)<<56|int64(min(len(arcs), 1<<16))<<32|int64(v))
		}
	}
	slices.Sort(centres)
	p.spend(10*s.nodes() + 30*len(centres))

	inner, whole := make([]ballSet, s.nodes()), make([]ballSet, s.nodes()) // by node: its balls, without and with their rims
	b, depth, queue := balls{side: s, inner: inner}, make([]int8, s.nodes()), []int32(nil)
	for i, centre := range centres[:min(len(centres), mostBalls)] {
		if p.spent() {
			break
		}
		ball, v := ballSet(1)<<i, int32(centre)
		b.radius = cmp.Or(b.radius, radii[v])
		queue, depth[v] = append(queue[:0], v), radii[v]
		b.all, whole[v] = b.all|ball, whole[v]|ball
		for k := 0; k < len(queue) && depth[queue[k]] > 0; k++ {
			u := queue[k]
			inner[u] |= ball
			for _, a := range s.arcsOf(u) {
				if whole[a.to]&ball == 0 {
					whole[a.to], depth[a.to], queue = whole[a.to]|ball, depth[u]-1, append(queue, a.to)
				}
			}
			p.spend(5 + 4*int(s.degree(u)))
		}
	}

	var edges []ballSet
	for u, set := range inner {
		for _, a := range s.arcsOf(int32(u)) {
			if set|inner[a.to] != 0 && int(a.to) > u {
				edges = append(edges, set|inner[a.to])
			}
		}
	}
	if !relabel {
		whole = nil
	}
	b.hits = [places][]ballSet{p.maximal(slices.Clone(inner)), p.maximal(edges), p.maximal(whole)}
	for _, sets := range b.hits {
		for _, set := range sets {
			for rest := set; rest != 0; rest &= rest - 1 {
				b.meets[bits.TrailingZeros64(rest)] |= set
			}
		}
	}
	return b
}

// maximal keeps the sets that are within no other, unless the budget ends.
func (p *pair) maximal(sets []ballSet) []ballSet {
	sets = slices.DeleteFunc(sets, func(set ballSet) bool { return set == 0 })
	slices.Sort(sets)
	slices.Reverse(sets) // a set now comes before its subsets
	p.spend(30 * len(sets))
	kept := sets[:0]
	for _, set := range slices.Compact(sets) {
		if !p.spent() && !slices.ContainsFunc(kept, func(other ballSet) bool { return set&^other == 0 }) {
			kept = append(kept, set)
		}
		p.spend(len(kept))
	}
	return kept
}
