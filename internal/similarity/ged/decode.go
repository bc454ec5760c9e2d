package ged

// A decoder reads mappings off a solved relaxation, from the roots down.
type decoder struct {
	relaxation
	image    []int32 // by node of q
	arcImage []int32 // by arc of q: the arc of g that it lies on, or -1
	uses     []int32 // by node of g: how many nodes of q are there

	queue, loose []int32 // scratch
	closed       []uint32
}

func (d *decoder) begin() {
	d.image, d.uses = unmapped(d.image, d.q.nodes()), zeroed(d.uses, d.g.nodes())
	d.arcImage = resized(d.arcImage, len(d.q.arcs))
}

func (d *decoder) decode() { d.decodeAvoiding(one / 8) }

// decodeAvoiding finds a best relaxed mapping. Among choices that differ by less
// than used it avoids the nodes that it has used, which steadies the multipliers.
func (d *decoder) decodeAvoiding(used int32) {
	d.begin()
	for _, u := range d.order {
		if d.image[u] < 0 {
			d.put(u, d.bestPlace(u, used), -1)
		}
		d.matchArcs(u, used)
	}
	d.spend(14 * len(d.order))
}

// round finds a true mapping by following the messages wherever there is room.
// A subtree that is better off apart from its parent waits until all that hangs
// together has been placed, and single nodes wait longest.
func (d *decoder) round() {
	const taken = 1 << 16
	d.begin()
	d.loose = d.loose[:0]
	for _, u := range d.order {
		if d.image[u] >= 0 {
			continue
		}
		if len(d.downFrom(u)) == 0 {
			d.loose = append(d.loose, u)
			continue
		}
		d.put(u, d.bestPlace(u, taken), -1)
		d.queue = append(d.queue[:0], u)
		for k := 0; k < len(d.queue); k++ {
			x := d.queue[k]
			d.matchArcs(x, taken)
			for _, i := range d.downFrom(x) {
				if !d.chord[i] && d.arcImage[i] >= 0 {
					d.queue = append(d.queue, d.q.arcs[i].to)
				}
			}
		}
	}
	for _, u := range d.loose {
		d.put(u, d.bestPlace(u, taken), -1)
	}
	d.spend(18 * len(d.order))
}

// put puts u at v, with the arc to its parent on the arc j of g.
func (d *decoder) put(u, v, j int32) {
	d.image[u] = v
	if v != d.nowhere {
		d.uses[v]++
	}
	if i := d.up[u]; i >= 0 {
		d.arcImage[i] = j
	}
}

// bestPlace returns the best node for the subtree of u, if each use of a node
// costs the penalty.
func (d *decoder) bestPlace(u, penalty int32) int32 {
	best := int64(-1 << 62)
	totals := d.totalsOf(u)
	uses := d.uses[:len(totals)]
	for v, total := range totals {
		best = max(best, int64(int32(total)-penalty*uses[v])<<32|int64(v))
	}
	d.spend(len(totals) / 2)
	return int32(best)
}

// matchArcs matches the arcs of u, but for the one to its parent, with arcs of its
// image, and puts the children whose arcs it has matched.
func (d *decoder) matchArcs(u, penalty int32) {
	open := d.downFrom(u)
	if len(open) == 0 {
		return
	}
	v := d.image[u]
	s := arcRange{d.g.start[v], d.g.start[v+1], penalty}
	arrival := int32(-1)
	if up := d.up[u]; up >= 0 {
		arrival = d.arcImage[up]
	}
	if s.to-s.from > maxDegree {
		d.matchManyArcs(open, s, arrival)
	} else {
		closed := s.bit(arrival) // a bit for each arc of v that is not to be had
		wanted, clash := closed, uint32(0)
		for _, i := range open {
			d.arcImage[i], _ = d.bestArc(i, s, closed)
			clash |= wanted & s.bit(d.arcImage[i])
			wanted |= s.bit(d.arcImage[i])
		}
		if clash != 0 {
			d.assignArcs(open, s, closed)
		}
	}
	for _, i := range open {
		if j := d.arcImage[i]; j >= 0 && !d.chord[i] {
			d.put(d.q.arcs[i].to, d.g.arcs[j].to, d.g.arcs[j].back)
		}
	}
}

// matchManyArcs greedily matches the open arcs with more than a word has bits for.
// It looks at those a word at a time.
func (d *decoder) matchManyArcs(open []int32, s arcRange, arrival int32) {
	d.closed = zeroed(d.closed, int(s.to-s.from)/maxDegree+1)
	shut := func(j int32) {
		if j >= 0 {
			d.closed[(j-s.from)/maxDegree] |= 1 << ((j - s.from) % maxDegree)
		}
	}
	shut(arrival)
	for _, i := range open {
		best, most := int32(-1), int32(-1)
		for k, from := 0, s.from; from < s.to; k, from = k+1, from+maxDegree {
			if j, worth := d.bestArc(i, arcRange{from, min(from+maxDegree, s.to), s.penalty}, d.closed[k]); j >= 0 && worth > most {
				best, most = j, worth
			}
		}
		d.arcImage[i] = best
		shut(best)
	}
}

// An arcRange is the range of arcs of a node of g, with the penalty for each use of
// the node that an arc leads to.
type arcRange struct{ from, to, penalty int32 }

// bit returns the bit of the arc j, or 0 for -1.
func (s arcRange) bit(j int32) uint32 { return uint32(^j) >> 31 << ((j - s.from) & 31) }

// bestArc returns the best arc for the arc i of q that is not closed, or -1,
// and its worth. A chord prefers the arc that leads to its other end.
func (d *decoder) bestArc(i int32, s arcRange, closed uint32) (j, worth int32) {
	const none = 31
	penalty, partner := s.penalty, int32(-1)
	if d.chord[i] {
		penalty, partner = 0, d.image[d.q.arcs[i].to]
	}
	message, places, uses := d.cells[d.message[i]:], d.place[s.from:s.to], d.uses
	best, bonus := int32(none), min(s.penalty, one)
	for k, b := range d.g.arcs[s.from:s.to] {
		worth := int32(message[places[k]]) - penalty*uses[b.to] + bonus*nodeGain(b.to, partner)
		best = max(best, (worth<<5|int32(k))&(int32(closed&1)-1))
		closed >>= 1
	}
	j = s.from + best&none
	if best == none {
		j = -1
	}
	return j, best >> 5
}

// assignArcs gives the open arcs of q distinct arcs: in the best way if they are
// few, and otherwise greedily. It returns their worth.
func (d *decoder) assignArcs(open []int32, s arcRange, closed uint32) int32 {
	first, rest := open[0], open[1:]
	j, best := d.bestArc(first, s, closed)
	d.arcImage[first] = j
	d.spend(8)
	if len(rest) == 0 {
		return best
	}
	best += d.assignArcs(rest, s, closed|s.bit(j))
	if len(open) >= slots {
		return best
	}
	// The first arc tries its next best choices in turn, and at last none.
	for tried := closed; j >= 0; {
		tried |= s.bit(j)
		var worth int32
		j, worth = d.bestArc(first, s, tried)
		arcImage := [2]int32{d.arcImage[rest[0]], d.arcImage[rest[len(rest)-1]]}
		if worth += d.assignArcs(rest, s, closed|s.bit(j)); worth > best {
			best, d.arcImage[first] = worth, j
		} else {
			d.arcImage[rest[0]], d.arcImage[rest[len(rest)-1]] = arcImage[0], arcImage[1]
		}
	}
	return best
}
