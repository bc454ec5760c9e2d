package ged

// A partial maps some nodes of q, and limits the gain of any way to map the
// rest. Free nodes can at best match by label, the edges from a mapped node to
// free ones with those of its image, and the edges among free nodes with their
// like (the anchor-aware bound of the paper that [pair] cites).
type partial struct {
	*pair
	sides     [2]half // of q and of g
	gainBound int32   // the gain so far, and the limit on the rest but for inner edges
}

type half struct {
	mate   []int32 // of each node, or -1
	free   []star  // the edges from each node to free ones
	inner  star    // the edges among free nodes
	labels []int32 // the number of free nodes with each label
}

// add counts d more edges of a label, and returns the change in s.common(t).
func (s *star) add(label, d int32, t *star) int32 {
	c := class(label) & 7
	before := min(s[c], t[c]) + min(s[anyEdge], t[anyEdge])
	s[c] += d
	s[anyEdge] += d
	return min(s[c], t[c]) + min(s[anyEdge], t[anyEdge]) - before
}

// common returns the most that the edges of s can gain on those of t.
func (s *star) common(t *star) (gain int32) {
	for c := range s {
		gain += min(s[c], t[c])
	}
	return gain
}

// reset makes m the mapping of no nodes.
func (m *partial) reset(p *pair) {
	m.pair, m.gainBound = p, 0
	for i, s := range [2]*side{p.q, p.g} {
		h := &m.sides[i]
		h.mate, h.free, h.inner = unmapped(h.mate, s.nodes()), zeroed(h.free, s.nodes()), star{}
		h.labels = append(h.labels[:0], s.labelCount...)
		for v := range int32(s.nodes()) {
			for _, a := range s.arcsOf(v) {
				if h.free[v].add(a.label, 1, &h.inner); a.to > v {
					h.inner.add(a.label, 1, &h.inner)
				}
			}
		}
		p.spend(3 * (s.nodes() + len(s.arcs)))
	}
	for label, count := range p.q.labelCount {
		m.gainBound += min(count, p.g.labelCount[label])
	}
}

// set makes m a copy of other.
func (m *partial) set(other *partial) {
	m.pair, m.gainBound = other.pair, other.gainBound
	for i := range m.sides {
		h, from := &m.sides[i], &other.sides[i]
		*h = half{append(h.mate[:0], from.mate...), append(h.free[:0], from.free...), from.inner, append(h.labels[:0], from.labels...)}
	}
}

func (m *partial) image() []int32      { return m.sides[0].mate }
func (m *partial) isFree(v int32) bool { return m.sides[1].mate[v] < 0 }

// bound returns a cost that no completion is below, and the cost of a complete mapping.
func (m *partial) bound() int {
	return m.ceiling() - int(m.gainBound+m.sides[0].inner.common(&m.sides[1].inner))
}

// boundWith returns the bound with u mapped to v.
func (m *partial) boundWith(u, v int32) int {
	m.assign(u, v)
	bound := m.bound()
	m.unassign(u, v)
	return bound
}

func (m *partial) assign(u, v int32) {
	q, g := &m.sides[0], &m.sides[1]
	m.shift(u, v, -1)
	q.mate[u], g.mate[v] = v, u
	m.gainBound += q.free[u].common(&g.free[v])
}

func (m *partial) unassign(u, v int32) {
	q, g := &m.sides[0], &m.sides[1]
	m.gainBound -= q.free[u].common(&g.free[v])
	q.mate[u], g.mate[v] = -1, -1
	m.shift(u, v, 1)
}

// shift adds u and v to the free nodes if d is 1, and takes them away if it is -1.
func (m *partial) shift(u, v, d int32) {
	m.gainBound -= d * nodeGain(m.q.label[u], m.g.label[v])
	m.mark(v)
	for _, a := range m.q.arcsOf(u) {
		if w := m.image()[a.to]; w >= 0 && m.edgeTo[w] != 0 {
			m.gainBound -= d * edgeGain(a.label+1, m.edgeTo[w])
		}
	}
	m.unmark(v)
	m.gainBound += m.sides[0].shift(m.q, u, d, &m.sides[1])
	m.gainBound += m.sides[1].shift(m.g, v, d, &m.sides[0])
	m.spend(12 + 4*int(m.q.degree(u)+m.g.degree(v)))
}

// shift is partial.shift for one side. It returns the change in gainBound.
func (h *half) shift(s *side, v, d int32, other *half) int32 {
	label := s.label[v]
	change := min(h.labels[label]+d, other.labels[label]) - min(h.labels[label], other.labels[label])
	h.labels[label] += d
	for _, a := range s.arcsOf(v) {
		if mate := h.mate[a.to]; mate >= 0 {
			change += h.free[a.to].add(a.label, d, &other.free[mate])
		} else {
			h.free[a.to].add(a.label, d, &h.inner)
			h.inner.add(a.label, d, &h.inner)
		}
	}
	return change
}

// searchOrder lists the nodes of q so that each, where it can, follows a
// neighbour, starting from a rare label and a high degree.
func searchOrder(p *pair) []int32 {
	q := p.q
	first, rank := int32(0), int64(-1<<62)
	for u, label := range q.label {
		if r := int64(q.degree(int32(u))) - int64(p.g.count(label)); r > rank {
			first, rank = int32(u), r
		}
	}
	// A node is filed anew each time that one of its neighbours is listed, in
	// the bucket of the number of its listed neighbours.
	const listed = -1
	order, links := make([]int32, 0, q.nodes()), make([]int32, q.nodes())
	buckets := make([][]int32, q.maxDegree+1)
	for u := range int32(q.nodes()) {
		buckets[0] = append(buckets[0], (first+u)%int32(q.nodes()))
	}
	for top := int32(0); len(order) < q.nodes(); {
		if len(buckets[top]) == 0 {
			top--
			continue
		}
		u := buckets[top][0]
		if buckets[top] = buckets[top][1:]; links[u] == listed {
			continue
		}
		order, links[u] = append(order, u), listed
		for _, a := range q.arcsOf(u) {
			if links[a.to] != listed {
				links[a.to]++
				buckets[links[a.to]] = append(buckets[links[a.to]], a.to)
				top = max(top, links[a.to])
			}
		}
	}
	p.spend(10 * (q.nodes() + len(q.arcs)))
	return order
}
