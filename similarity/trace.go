package similarity

// A tracer reads mappings off a solved forest, from the roots down.
type tracer struct {
	forest
	image []int32 // by node of q
	laid  []int32 // by arc of q: the arc of g that it lies on, or -1
	users []int32 // by node of g: how many nodes of q are there

	queue, loose []int32 // scratch
}

func (t *tracer) begin() {
	t.image, t.users = unmapped(t.image, t.q.nodes()), zeroed(t.users, t.g.nodes())
	t.laid = resized(t.laid, len(t.q.arcs))
}

// trace finds a best relaxed mapping. Among nearly equal choices it avoids the
// nodes that it has used, which steadies the prices.
func (t *tracer) trace() {
	const used = one / 8
	t.begin()
	for _, u := range t.order {
		if t.image[u] < 0 {
			t.settle(u, t.bestPlace(u, used), -1)
		}
		t.lay(u, used)
	}
	t.spend(14 * len(t.order))
}

// round finds a true mapping by following the messages wherever there is room.
// A subtree that is better off apart from its parent waits until all that hangs
// together has been placed, and single nodes wait longest.
func (t *tracer) round() {
	const taken = 1 << 16
	t.begin()
	t.loose = t.loose[:0]
	for _, u := range t.order {
		if t.image[u] >= 0 {
			continue
		}
		if len(t.downFrom(u)) == 0 {
			t.loose = append(t.loose, u)
			continue
		}
		t.settle(u, t.bestPlace(u, taken), -1)
		t.queue = append(t.queue[:0], u)
		for k := 0; k < len(t.queue); k++ {
			x := t.queue[k]
			t.lay(x, taken)
			for _, i := range t.downFrom(x) {
				if !t.chord[i] && t.laid[i] >= 0 {
					t.queue = append(t.queue, t.q.arcs[i].to)
				}
			}
		}
	}
	for _, u := range t.loose {
		t.settle(u, t.bestPlace(u, taken), -1)
	}
	t.spend(18 * len(t.order))
}

// settle puts u at v, with the arc to its parent on the arc j of g.
func (t *tracer) settle(u, v, j int32) {
	t.image[u] = v
	t.users[v]++
	if i := t.up[u]; i >= 0 {
		t.laid[i] = j
	}
}

// bestPlace returns the best node for the subtree of u, if each user of a node
// costs the penalty.
func (t *tracer) bestPlace(u, penalty int32) int32 {
	best := int64(-1 << 62)
	totals := t.totalsOf(u)
	users := t.users[:len(totals)]
	for v, total := range totals {
		best = max(best, int64(int32(total)-penalty*users[v])<<32|int64(v))
	}
	t.spend(len(totals) / 2)
	return int32(best)
}

// lay matches the arcs of u, but for the one to its parent, with arcs of its
// image, and settles the children whose arcs it has matched.
func (t *tracer) lay(u, penalty int32) {
	open := t.downFrom(u)
	if len(open) == 0 {
		return
	}
	v := t.image[u]
	s := site{t.g.start[v], t.g.start[v+1], penalty}
	var closed uint32 // a bit for each arc of v that is not to be had
	if up := t.up[u]; up >= 0 && t.laid[up] >= 0 {
		closed = 1 << (t.laid[up] - s.from)
	}
	wanted, clash := closed, uint32(0)
	for _, i := range open {
		t.laid[i], _ = t.favourite(i, s, closed)
		clash |= wanted & s.bit(t.laid[i])
		wanted |= s.bit(t.laid[i])
	}
	if clash != 0 {
		t.share(open, s, closed)
	}
	for _, i := range open {
		if j := t.laid[i]; j >= 0 && !t.chord[i] {
			t.settle(t.q.arcs[i].to, t.g.arcs[j].to, t.g.arcs[j].back)
		}
	}
}

// A site is the range of arcs of a node of g, with the penalty for each user of
// the node that an arc leads to.
type site struct{ from, to, penalty int32 }

// bit returns the bit of the arc j, or 0 for -1.
func (s site) bit(j int32) uint32 { return uint32(^j) >> 31 << ((j - s.from) & 31) }

// favourite returns the best arc for the arc i of q that is not closed, or -1,
// and its worth. A chord prefers the arc that leads to its other end.
func (t *tracer) favourite(i int32, s site, closed uint32) (j, worth int32) {
	const none = 31
	penalty, partner := s.penalty, int32(-1)
	if t.chord[i] {
		penalty, partner = 0, t.image[t.q.arcs[i].to]
	}
	message, places, users := t.cells[t.message[i]:], t.place[s.from:s.to], t.users
	best, bonus := int32(none), min(s.penalty, one)
	for k, b := range t.g.arcs[s.from:s.to] {
		worth := int32(message[places[k]]) - penalty*users[b.to] + bonus*nodeGain(b.to, partner)
		best = max(best, (worth<<5|int32(k))&(int32(closed&1)-1))
		closed >>= 1
	}
	j = s.from + best&none
	if best == none {
		j = -1
	}
	return j, best >> 5
}

// share gives the open arcs of q distinct arcs: in the best way if they are
// few, and otherwise greedily. It returns their worth.
func (t *tracer) share(open []int32, s site, closed uint32) int32 {
	first, rest := open[0], open[1:]
	j, best := t.favourite(first, s, closed)
	t.laid[first] = j
	t.spend(8)
	if len(rest) == 0 {
		return best
	}
	best += t.share(rest, s, closed|s.bit(j))
	if len(open) >= slots {
		return best
	}
	// The first arc tries its next best choices in turn, and at last none.
	for tried := closed; j >= 0; {
		tried |= s.bit(j)
		var worth int32
		j, worth = t.favourite(first, s, tried)
		laid := [2]int32{t.laid[rest[0]], t.laid[rest[len(rest)-1]]}
		if worth += t.share(rest, s, closed|s.bit(j)); worth > best {
			best, t.laid[first] = worth, j
		} else {
			t.laid[rest[0]], t.laid[rest[len(rest)-1]] = laid[0], laid[1]
		}
	}
	return best
}
