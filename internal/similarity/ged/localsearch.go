package ged

// A localSearch moves one node of q to a better place, and
// the node that was there to the place left free, for as long as that gains.
type localSearch struct {
	source    []int32 // the node of q at each node of g, or -1
	edgeGains []int32 // by node of g: what the edges of the moving node would gain there
	places    []int32 // the nodes of g where that is not 0
}

// scanLimit is the size of g up to which a node that gains nothing looks at
// every place for one with its label.
const scanLimit = 512

// improve changes a mapping of the given cost, and returns its new cost.
func (m *localSearch) improve(p *pair, image []int32, cost int) int {
	m.source, m.edgeGains = unmapped(m.source, p.g.nodes()), zeroed(m.edgeGains, p.g.nodes())
	for u, v := range image {
		m.source[v] = int32(u)
	}
	n := int32(len(image))
	for u, idle := int32(0), int32(0); idle < n && cost > p.lower && !p.spent(); u = (u + 1) % n {
		idle++
		if gain := m.move(p, image, u); gain > 0 {
			cost, idle = cost-int(gain), 0
		}
	}
	return cost
}

// move makes the best exchange in which u gains, and returns the total gain.
func (m *localSearch) move(p *pair, image []int32, u int32) (gain int32) {
	q, g, home := p.q, p.g, image[u]
	p.mark(home)
	now := nodeGain(q.label[u], g.label[home]) + p.markedGain(u, image)
	p.unmark(home)
	work := 4 + 3*int(q.degree(u)+g.degree(home))/2
	if now == 1+2*q.degree(u) {
		p.spend(work)
		return 0
	}

	m.places = m.places[:0]
	for _, a := range q.arcsOf(u) {
		for _, b := range g.arcsOf(image[a.to]) {
			v := b.to
			if v == home { // in an exchange with this neighbour, the edge turns round
				v = image[a.to]
			}
			if m.edgeGains[v] == 0 {
				m.places = append(m.places, v)
			}
			m.edgeGains[v] += edgeGain(a.label, b.label)
		}
		work += 2 * int(g.degree(image[a.to]))
	}
	if now == 0 && g.nodes() <= scanLimit {
		for v, label := range g.label {
			if label == q.label[u] && m.edgeGains[v] == 0 {
				m.places = append(m.places, int32(v))
			}
		}
		work += g.nodes()
	}

	place := home
	for _, v := range m.places {
		change := m.edgeGains[v] + nodeGain(q.label[u], g.label[v]) - now
		m.edgeGains[v] = 0
		if p.spent() {
			continue
		}
		if x := m.source[v]; change > 0 && x >= 0 {
			change += p.gainAt(x, home, u, image) - p.gainAt(x, v, u, image)
			p.spend(10 + 3*int(q.degree(x)+g.degree(v)+g.degree(home)))
		}
		if change > gain {
			gain, place = change, v
		}
	}
	p.spend(work)
	x := m.source[place]
	if x >= 0 {
		image[x] = home
	}
	m.source[home], m.source[place], image[u] = x, u, place
	return gain
}

// gainAt returns what x and its edges, but for one to skip, would gain at v.
func (p *pair) gainAt(x, v, skip int32, image []int32) int32 {
	p.mark(v)
	p.edgeTo[image[skip]] = 0
	gain := nodeGain(p.q.label[x], p.g.label[v]) + p.markedGain(x, image)
	p.unmark(v)
	return gain
}
