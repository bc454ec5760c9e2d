package ged

import "math/bits"

// A beam is a beam search for a good mapping. It places the nodes of q one after another,
// and of each length keeps the partial mappings with the highest scores. It is for pairs
// that are too far apart for bounds to guide a search. Unlike annealing, it holds whole
// pieces of q at many places until the rest decides among them.
//
// A score adds to the gain so far a guess at the gain to come, which has three parts:
//
//   - each edge from a placed node to a later one, if its place has room for it;
//   - each edge between free places, as far as q has such edges left;
//   - each wedge, a later node between the newest and another, if their places have common neighbours.
//
// Mappings with the same future are merged, as in dynamic programming.
type beam struct {
	*pair
	beamTables
	ordering

	states, next []beamState // the best first
	rows, spare  []byte      // for each of those: the room of each node of g, and then its image
	size         int         // of such a row

	children, ranked []beamChild
	histogram        []int32  // of the children's scores; all zero between uses
	seen             []uint64 // a hash table of futures, which may forget some
	image            []int32
}

// A beamState is a partial mapping. The room of a node of g is its number of free
// neighbours, with the bit taken if it is not free itself.
type beamState struct {
	places, frontier uint64 // hashes: of the places that it has taken, and of those with edges to come
	gain             int32
	edges            int32 // between free places
}

// A beamChild is a state with the next node at a place.
type beamChild struct {
	parent       int32
	score, place uint16
}

const (
	beamNodes = 256 // the most, so that a byte holds a place
	taken     = 0x80

	// The parts of a score. With degrees up to maxDegree, no child is half of scores below its parent.
	keptEdge     = 32 // all gains are scaled to this
	anchoredEdge = 16
	freeEdge     = 11
	openWedge    = 8 // for each of two common neighbours
	scores       = 4096
)

// beamFits reports whether a beam suits the pair, and the given work and bytes of memory.
func beamFits(p *pair, work, memory int64) bool {
	if p.q.nodes() == 0 || p.g.nodes() > beamNodes || max(p.q.maxDegree, p.g.maxDegree) > maxDegree {
		return false
	}
	cells := beamCells(p)
	return 4*cells+8*scores <= memory && cells/4+4*widthWork(p) <= work
}

// widthWork returns about the work of a pass for each unit of its width.
func widthWork(p *pair) int64 { return int64(p.q.nodes()*(50+p.g.nodes()/4) + 8*p.q.edges()) }

// search shares some work among passes, and offers the mapping of each. A few narrow ones do better than
// one that is wide, since much depends on the order. It ends sooner if the gap that offer leaves is narrow.
func (b *beam) search(p *pair, gains gains, work, memory int64, offer func(image []int32) (gap int)) {
	start, end := p.left, p.left-work
	b.pair = p
	b.fill(p, gains)
	b.restart(p.q, uint64(work)) // so that a call with more work tries other orders
	b.size, b.histogram = int(b.pitch)+p.q.nodes(), resized(b.histogram, scores)

	const interruptible = 4096 // the greatest width, since a step cannot be interrupted
	widest, total := min(max(memory/int64(512+6*b.size), 1), interruptible), work/widthWork(p)
	for passes := max(int64(bits.Len64(uint64(total))*2/3-1), total/widest, 1); passes > 0; passes-- {
		b.pass((p.left-end)/passes, int(min(2*total+1, widest)))
		if end = max(end, start-p.gapWork(offer(b.image))); p.finished() || p.left <= end {
			return
		}
	}
}

// pass places all of q, as widely as the work allows, and leaves the best mapping in image.
func (b *beam) pass(work int64, widest int) {
	n, end := b.q.nodes(), b.left-work
	b.arrange(b.q)
	b.states, b.rows = append(b.states[:0], beamState{edges: int32(b.g.edges())}), resized(b.rows, b.size)
	for v := range b.pitch {
		if b.rows[v] = taken; v < b.places {
			b.rows[v] = byte(b.g.degree(v))
		}
	}
	b.seen = zeroed(b.seen, 2<<bits.Len(uint(widest)))
	b.spend(n*n + len(b.seen)/4)
	for k := range n {
		const stepWork, childWork = 140, 5
		b.advance(b.q, k)
		b.terms = resized(b.terms, 1+len(b.back)+len(b.wedges)+len(b.frontier))
		stateWork, width := 36+b.size/24+len(b.terms)*int(24+b.pitch/lanes)/16, 1
		if !b.cancelled {
			share := (b.left-end)/int64(n-k) - stepWork
			width = int(min(max(share/int64(stateWork+2*childWork), 1), int64(widest)))
		}
		b.expand(int32(width + width/4 + 1)) // since some will be merged
		b.spend(stepWork + len(b.states)*stateWork + len(b.children)*childWork)
		b.keep(width)
	}
	b.image = resized(b.image, n)
	for u, v := range b.rows[b.pitch:b.size] {
		b.image[u] = int32(v)
	}
}

// expand ranks the best children of the states: so many if there are, and a few that tie with the last.
func (b *beam) expand(wanted int32) {
	free := freeEdge * 2 * (b.inner + 1) / (b.inner + 2 + max(b.states[0].edges-b.ahead, 0))
	b.free, b.later, b.floor = int16(free), int16(b.ahead), 0
	b.terms[0] = b.nodeRows + b.node*b.pitch
	origin := scores/2 - b.prepare(&b.states[0], b.rows, free)

	// Of the children, so many are above the score last, or at it.
	children, histogram := b.children[:0], b.histogram[:scores]
	last, least, top, above := int32(0), int32(scores-1), int32(0), int32(0)
	for i := range b.states {
		row := b.rows[i*b.size:][:b.size]
		b.base = int16(min(max(origin+b.prepare(&b.states[i], row, free), 0), scores))
		for from := int32(0); from < b.pitch; from += maskPlaces {
			for passed := b.score(row[from:min(from+maskPlaces, b.pitch)], from); passed != 0; passed &= passed - 1 {
				lane := bits.TrailingZeros64(passed) % maskPlaces
				score := min(int32(b.scores[lane]), scores-1)
				children = append(children, beamChild{int32(i), uint16(score), uint16(int(from) + lane)})
				histogram[score]++
				least, top, above = min(least, score), max(top, score), above+1
			}
		}
		if above >= wanted {
			for last = max(last, least); above-histogram[last] >= wanted; last++ {
				above -= histogram[last]
			}
			b.floor = int16(last + 1)
		}
	}

	// A counting sort.
	last, b.children, b.ranked = max(last, least), children, resized(b.ranked, int(above))
	for score, at := top, int32(0); score >= last; score-- {
		histogram[score], at = at, at+histogram[score]
	}
	for _, c := range children {
		if int32(c.score) >= last {
			b.ranked[histogram[c.score]] = c
			histogram[c.score]++
		}
	}
	clear(histogram[least : top+1])
}

// prepare sets the terms of the scores of a state's children, and returns the part that they share.
func (b *beam) prepare(s *beamState, row []byte, free int32) int32 {
	image, terms, pitch := row[b.pitch:], b.terms[1:], b.pitch
	for k, a := range b.back {
		terms[k] = b.edgeRows[a.label] + int32(image[a.to])*pitch
	}
	terms = terms[len(b.back):]
	for k, x := range b.wedges {
		terms[k] = b.wedgeRows + int32(image[x])*pitch
	}
	terms = terms[len(b.wedges):]
	anchored, hash := int32(0), uint64(b.node)
	for k, f := range b.frontier {
		v := int32(image[f.node])
		room := int32(row[v] &^ taken)
		anchored += min(room, f.ahead)
		// With no room to spare, the node loses an edge if a neighbour of its place is taken.
		terms[k] = ifPositive(f.ahead+1-room, b.lossRows+v*pitch)
		hash = (hash + uint64(ifPositive(room, v+1))) * golden
	}
	s.frontier = hash
	return s.gain + free*s.edges + anchoredEdge*anchored
}

// keep makes the best children with different futures the states.
func (b *beam) keep(width int) {
	next, rows := b.next[:0], resized(b.spare, width*b.size)
	shift := bits.LeadingZeros64(uint64(len(b.seen) - 1))
	for _, c := range b.ranked {
		s, v := &b.states[c.parent], int32(c.place)
		from := b.rows[int(c.parent)*b.size:][:b.size]
		room, places := int32(from[v]), s.places+spread(uint64(v+1))
		future := (places + s.frontier + uint64(ifPositive(min(room, b.ahead), v+1))) * golden
		slot := &b.seen[future>>shift]
		if *slot == future && len(next) > 0 {
			continue
		}
		*slot = future

		row := rows[len(next)*b.size:][:b.size]
		copy(row, from)
		image, gain := row[b.pitch:], s.gain+int32(b.cells[b.terms[0]+v])
		for _, a := range b.back {
			gain += int32(b.cells[b.edgeRows[a.label]+int32(image[a.to])*b.pitch+v])
		}
		image[b.node], row[v] = byte(v), row[v]|taken
		for _, a := range b.g.arcsOf(v) {
			row[a.to]--
		}
		if next = append(next, beamState{places: places, gain: gain, edges: s.edges - room}); len(next) == width {
			break
		}
	}
	b.states, b.next, b.rows, b.spare = next, b.states, rows, b.rows
}

// ifPositive returns value if test is positive, and otherwise 0, without a branch.
func ifPositive(test, value int32) int32 { return value & (-test >> 31) }

// golden is the multiplier of Fibonacci hashing.
const golden = 0x9e3779b97f4a7c15

// spread returns a hash of x.
func spread(x uint64) uint64 {
	high, low := bits.Mul64(x*golden, ^x*golden)
	return high ^ low
}
