package similarity

// A market moves the prices and shares of a forest so as to lower its gain, by
// subgradient steps with momentum.
type market struct {
	tracer
	trend []int32 // by node of g: its recent excess of users, in sixteenths
}

// open sets the first prices. A node costs what it would gain by each feature
// that is scarcer in g than in q, which makes the first pass nearly as tight as
// countedGain even before it looks at structure.
func (m *market) open() {
	q, g := m.q, m.g
	scarce := func(inQ, inG int32) int32 {
		switch {
		case inQ > inG:
			return one * 13 / 16
		case inQ == inG:
			return one / 2
		}
		return 0
	}
	var worth [maxDegree]star
	for k := range min(q.maxDegree, g.maxDegree) {
		for c := range worth[k] {
			worth[k][c] = scarce(q.starCount[k][c], g.starCount[k][c]) * 2 / 5 // an edge has two ends
		}
	}
	prices := m.rowAt(m.price)
	for v, label := range g.label {
		price := scarce(q.labelCount[label], g.labelCount[label])
		var seen star
		for k, b := range g.arcsOf(int32(v)) {
			c := class(b.label) & 7
			price += worth[seen[c]][c] + worth[k][anyEdge]
			seen[c]++
		}
		prices[v] = int16(price)
	}
	m.trend = zeroed(m.trend, g.nodes())
}

// adjust takes a step that would lower the relaxed gain by drop if the traced
// mapping stayed the best (Polyak, 1969). It reports false if that mapping
// gives no direction.
func (m *market) adjust(drop int) bool {
	const (
		unit      = 16 // one user, in a trend
		sharePace = 3  // shares are many and each is seldom touched, so they move faster
		precision = 12 // bits
	)
	prices := m.rowAt(m.price)
	users, trend := m.users[:len(prices)], m.trend[:len(prices)]
	norm := 0
	for v, price := range prices {
		d := trend[v]/4 + unit*(users[v]-1)
		trend[v] = d
		d = max(d, -int32(price))
		norm += int(d) * int(d)
	}
	for _, i := range m.chords {
		if here, there := m.chordEnds(i); here != there {
			norm += 2 * unit * unit * sharePace
		}
	}
	if norm == 0 {
		return false
	}
	size := int64(drop) * unit << precision / int64(norm)
	for v, price := range prices {
		prices[v] = int16(min(max(int64(price)+(size*int64(trend[v])+1<<(precision-1))>>precision, 0), maxPrice))
	}
	shift := int32(min(size*unit*sharePace>>precision, 2*one))
	for _, i := range m.chords {
		if here, there := m.chordEnds(i); here != there {
			m.shiftShare(i, here, -shift)
			m.shiftShare(i, there, shift)
		}
	}
	m.spend(20 + 3*len(prices) + 10*len(m.chords))
	return true
}

// chordEnds returns the arcs of g on which the tail and the head of the chord i
// have laid it, or -1.
func (m *market) chordEnds(i int32) (here, there int32) {
	here, there = m.laid[i], m.laid[m.q.arcs[i].back]
	if there >= 0 {
		there = m.g.arcs[there].back
	}
	return here, there
}

// shiftShare moves part of the gain of the chord i on the arc j from its head
// to its tail.
func (m *market) shiftShare(i, j, amount int32) {
	if j < 0 {
		return
	}
	tail := &m.cells[m.message[i]+m.place[j]]
	head := &m.cells[m.message[m.q.arcs[i].back]+m.place[m.g.arcs[j].back]]
	moved := int16(min(max(amount, -int32(*tail)), int32(*head)))
	*tail, *head = *tail+moved, *head-moved
}
