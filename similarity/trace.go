package similarity

// A tracer reads mappings off a solved forest, from the roots down.
type tracer struct {
	*forest
	image []int32 // by node of q
	laid  []int32 // by arc of q: the arc of g that it lies on, or -1
	users []int32 // by node of g: how many nodes of q are there
	queue []int32
	loose []int32
}

func (t *tracer) begin() {
	t.image, t.users = unmapped(t.image, t.q.nodes()), zeroed(t.users, t.g.nodes())
	t.laid = resized(t.laid, len(t.q.arcs))
}

// trace finds a best relaxed mapping. Among nearly equal choices it avoids the
// nodes that it has used.
func (t *tracer) trace() {
	t.begin()
	for _, u := range t.order {
		if t.image[u] < 0 {
			t.settle(u, t.bestPlace(u, int32(32)), -1)
		}
		t.lay(u, int32(32))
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
		if t.rise[u].in[0] == noMessage {
			t.loose = append(t.loose, u)
			continue
		}
		t.settle(u, t.bestPlace(u, taken), -1)
		t.queue = append(t.queue[:0], u)
		for k := 0; k < len(t.queue); k++ {
			x := t.queue[k]
			t.lay(x, taken)
			for i := t.q.start[x]; i < t.q.start[x+1]; i++ {
				if i != t.up[x] && !t.chord[i] && t.laid[i] >= 0 {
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
	q, g, v, up := t.q, t.g, t.image[u], t.up[u]
	first := g.start[v]
	places, arcs := t.place[first:g.start[v+1]], g.arcsOf(v)
	var closed uint32 // the arcs of v that are not to be had
	if up >= 0 && t.laid[up] >= 0 {
		closed = 1 << (t.laid[up] - first)
	}

	var open [maxDegree]int32 // the arcs of u to match
	k := 0
	wanted, clash := closed, false
	for i := q.start[u]; i < q.start[u+1]; i++ {
		if i == up {
			continue
		}
		open[k] = i
		k++
		j, _ := t.favourite(i, places, arcs, closed, penalty)
		t.laid[i] = j
		if j >= 0 {
			clash = clash || wanted>>j&1 != 0
			wanted |= 1 << j
		}
	}
	if clash {
		t.share(open[:k], places, arcs, closed, penalty)
	}
	for _, i := range open[:k] {
		if j := t.laid[i]; j >= 0 {
			t.laid[i] = first + j
			if !t.chord[i] {
				t.settle(q.arcs[i].to, arcs[j].to, arcs[j].back)
			}
		}
	}
}

// worth returns what the arc i of q gains on the arc of g that has the given
// place and leads to w.
func (t *tracer) worth(i, place, w, penalty int32) int32 {
	worth := int32(t.cells[t.message[i]+place])
	if t.chord[i] {
		if t.image[t.q.arcs[i].to] == w {
			return worth + min(penalty, one)
		}
		return worth
	}
	return worth - penalty*t.users[w]
}

// favourite returns the best of the open arcs for the arc i of q, or -1.
func (t *tracer) favourite(i int32, places []int32, arcs []arc, closed uint32, penalty int32) (j, worth int32) {
	best := int32(31)
	for j, place := range places {
		open := int32(closed>>(j&31)&1) - 1
		best = max(best, (t.worth(i, place, arcs[j].to, penalty)<<5|int32(j))&open)
	}
	if best == 31 {
		return -1, 0
	}
	return best & 31, best >> 5
}

// share matches arcs of q with distinct open arcs: in the best way if they are
// few, and otherwise greedily. It returns their worth.
func (t *tracer) share(open, places []int32, arcs []arc, closed uint32, penalty int32) (worth int32) {
	if len(open) == 1 || len(open) >= slots {
		j, worth := t.favourite(open[0], places, arcs, closed, penalty)
		if t.laid[open[0]] = j; j >= 0 {
			closed |= 1 << j
		}
		if len(open) > 1 {
			worth += t.share(open[1:], places, arcs, closed, penalty)
		}
		return worth
	}
	choice, best := int32(-1), t.share(open[1:], places, arcs, closed, penalty)
	for j, place := range places {
		if own := t.worth(open[0], place, arcs[j].to, penalty); own > 0 && closed>>j&1 == 0 {
			if sum := own + t.share(open[1:], places, arcs, closed|1<<j, penalty); sum > best {
				choice, best = int32(j), sum
			}
		}
	}
	if t.laid[open[0]] = choice; choice >= 0 {
		closed |= 1 << choice
	}
	t.share(open[1:], places, arcs, closed, penalty)
	t.spend(10 * len(places))
	return best
}
