package ged

import (
	"math/bits"
	"math/rand/v2"
)

// A weightedSearch is [localSearch] under any costs. The node that must make way
// goes to the place left free or to nowhere, whichever gains more.
type weightedSearch struct {
	source []int32 // the node of q at each node of g, or -1
	places []int32 // that the moving node looks at
	offers []placeOffer
	random rand.PCG
}

// A placeOffer is what the edges of the moving node would gain at a node of g.
type placeOffer struct {
	edges  int
	turned int // the edge to the node that is there, if the two exchange places
	listed bool
}

func (m *weightedSearch) begin(p *weightedPair, image []int32) {
	m.source, m.offers = unmapped(m.source, p.g.nodes()), zeroed(m.offers, p.g.nodes())
	for u, v := range image {
		m.source[v] = int32(u)
	}
	m.source[p.nowhere] = -1
}

// improve changes a mapping until no move gains, and offers it.
func (m *weightedSearch) improve(p *weightedPair, image []int32) {
	m.begin(p, image)
	n := int32(len(image))
	for u, idle := int32(0), int32(0); idle < n && !p.spent(); u = (u + 1) % n {
		if idle++; m.move(p, image, u, 0) > 0 {
			idle = 0
		}
	}
	p.offer(image, p.cost(image))
}

// anneal is simulated annealing from the best mapping, in the given work. Its
// temperatures are those of [annealer], with edit for the cost of a typical edit.
func (m *weightedSearch) anneal(p *weightedPair, image []int32, work int64, edit int) {
	copy(image, p.best)
	m.begin(p, image)
	m.random.Seed(uint64(work), 0)
	for cost, end := p.upper, p.left-work; p.left > end && !p.finished(); {
		temperature := cold + int((hot-cold)*((p.left-end)>>8)/(work>>8+1))
		for u := 0; u < len(image) && !p.spent(); u++ {
			cost -= m.move(p, image, int32(u), temperature*edit/2)
			p.offer(image, cost)
		}
	}
	m.improve(p, image)
}

// move makes the best exchange in which u gains, and returns the total gain. At a
// temperature, in 256ths of a cost, it adds noise to the gains, and u may lose.
func (m *weightedSearch) move(p *weightedPair, image []int32, u int32, temperature int) (gain int) {
	home := image[u]
	m.list(p, image, u)
	now := p.nodeGain(u, home) + m.offers[home].edges
	place, other, best := home, p.nowhere, m.noise(temperature)
	for _, v := range m.places {
		o := m.offers[v]
		m.offers[v] = placeOffer{}
		if v == home || p.spent() {
			continue
		}
		change, noise := p.nodeGain(u, v)+o.edges-now, m.noise(temperature)
		if change+o.turned+noise <= 0 {
			continue
		}
		goes := p.nowhere
		if x := m.source[v]; x >= 0 {
			change -= p.nodeGain(x, v) + p.edgeGains(x, v, u, image)
			if atHome := p.nodeGain(x, home) + p.edgeGains(x, home, u, image) + o.turned; atHome >= 0 {
				change, goes = change+atHome, home
			}
		}
		if change+noise > best {
			gain, place, other, best = change, v, goes, change+noise
		}
	}
	p.spend(6 * len(m.places))
	if place != home {
		x := m.source[place]
		m.source[home] = -1
		if x >= 0 {
			image[x], m.source[other] = other, x
		}
		image[u], m.source[place] = place, u
		m.source[p.nowhere] = -1
	}
	return gain
}

// noise is nearly exponential, as in [annealer.visit].
func (m *weightedSearch) noise(temperature int) int {
	if temperature == 0 {
		return 0
	}
	x := m.random.Uint64() | 1
	return ((bits.LeadingZeros64(x)<<4|int(x>>8&15))*temperature + int(x>>16&4095)) >> 12
}

// list finds the places where u would keep an edge, and nowhere. If it keeps none
// now, or has a vector, any place of a small graph may be better.
func (m *weightedSearch) list(p *weightedPair, image []int32, u int32) {
	m.places = m.places[:0]
	at := func(v int32) *placeOffer {
		o := &m.offers[v]
		if !o.listed {
			o.listed, m.places = true, append(m.places, v)
		}
		return o
	}
	at(p.nowhere)
	for _, a := range p.q.arcsOf(u) {
		w := image[a.to]
		for _, b := range p.g.arcsOf(w) {
			at(b.to).edges += p.edgeGain(a.label, p.g.arcs[b.back].label)
			if b.to == image[u] {
				at(w).turned = p.edgeGain(a.label, b.label)
			}
		}
		if p.spend(2 + 4*int(p.g.degree(w))); p.spent() {
			return
		}
	}
	if p.g.nodes() <= scanLimit && (p.dim > 0 || m.offers[image[u]].edges == 0) {
		for v := range p.nowhere {
			at(v)
		}
	}
}
