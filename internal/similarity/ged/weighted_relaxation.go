package ged

import (
	"math"
	"math/bits"
)

// A scale turns costs into the cells of tables, rounding down.
type scale struct{ times, shift int }

// newScale returns about the finest scale at which span fits in so many cells, and
// total in an int. It is exact if it can be.
func newScale(span, cells, total int) scale {
	const precision = 5 // bits
	s := scale{}
	if span > cells {
		s.shift = bits.Len(uint(span/cells)) + precision
	}
	s.times = cells << s.shift / max(span, 1)
	for s.times > 1 && total > math.MaxInt/4/s.times {
		s.times, s.shift = s.times/2, max(s.shift-1, 0)
	}
	return s
}

func (s scale) cells(cost int) int { return cost * s.times >> s.shift }

// cost returns the least cost that has so many cells.
func (s scale) cost(cells int) int { return (max(cells, 0)<<s.shift + s.times - 1) / s.times }

// gain returns the cells of a gain between two things with the given prices. It is
// the costs that are rounded, so what is kept unchanged still costs exactly 0.
func (s scale) gain(a, b, gain int) int { return s.cells(a) + s.cells(b) - s.cells(a+b-gain) }

// A weightedRelaxation is the [relaxation] of a weighted pair, with its costs rounded
// down to a scale. A mapping that gains g in its tables costs at least top − g cells.
type weightedRelaxation struct {
	branchAndBound
	p     *weightedPair
	scale scale
	top   int
	edit  int // the cells of a typical edit
	lattice

	alike            []int32 // by node of q: the first that has the same gains
	firstOf          []int32 // scratch by label
	nodeSpan, arcRow []span  // of the gains at each node of g, and at each label of its arcs
}

// A span is the least and the greatest of some gains.
type span struct{ least, most int }

var noSpan = span{math.MaxInt, math.MinInt}

func (s *span) add(gain int) { s.least, s.most = min(s.least, gain), max(s.most, gain) }

// start makes the tables of a pair, and the first multipliers.
func (r *weightedRelaxation) start(p *weightedPair) {
	r.p = p
	r.layOut(&p.pair)
	nodes, edge := r.surveyNodes(), r.surveyEdges()

	// If every node gains at every place, none need go nowhere, and the least gain is
	// a constant. The cells go to what differs.
	base, degree := max(nodes.least, 0), min(p.q.maxDegree, p.g.maxDegree)
	most := max(nodes.most-base, 0)
	r.scale = newScale(most+max(degree, 1)*edge, maxMultiplier, p.ceiling)
	r.edit = max(r.scale.cells(max(edge, most/4))/2, 1)

	r.top, r.stride, r.remainders = 0, 1, r.remainders[:0]
	r.fillEdges()
	r.fillNodes(base, edge, nodes.least > 0)
	r.initMultipliers(base)
}

// surveyNodes returns the span of the gains of nodes.
func (r *weightedRelaxation) surveyNodes() span {
	p, all := r.p, noSpan
	r.alike, r.firstOf = resized(r.alike, p.q.nodes()), unmapped(r.firstOf, len(p.nodes.bundles))
	r.nodeSpan = resized(r.nodeSpan, int(p.nowhere))
	for v := range r.nodeSpan {
		r.nodeSpan[v] = noSpan
	}
	for u := range int32(p.q.nodes()) {
		if r.alike[u] = u; p.dim == 0 && p.from.loops[u] == 0 {
			first := &r.firstOf[p.q.label[u]]
			if *first >= 0 {
				r.alike[u] = *first
				continue
			}
			*first = u
		}
		for v := range p.nowhere {
			r.nodeSpan[v].add(p.nodeGain(u, v))
		}
		p.spend(8 * int(p.nowhere))
	}
	for _, s := range r.nodeSpan {
		all.add(s.least)
		all.add(s.most)
	}
	return all
}

// surveyEdges returns the greatest gain of an edge.
func (r *weightedRelaxation) surveyEdges() (most int) {
	p := r.p
	r.arcRow = resized(r.arcRow, len(p.edges.bundles))
	for label := range r.arcRow {
		r.arcRow[label] = noSpan
	}
	for _, b := range p.g.arcs {
		s := &r.arcRow[b.label]
		if *s != noSpan {
			continue
		}
		for label, at := range r.gains {
			if at != 0 {
				s.add(p.edgeGain(int32(label), b.label))
			}
		}
		most = max(most, s.most)
	}
	return most
}

func (r *weightedRelaxation) fillEdges() {
	p := r.p
	twice := 0
	for _, a := range p.q.arcs {
		twice += r.scale.cells(p.edges.bundles[a.label].price(p.swapped))
	}
	for _, b := range p.g.arcs {
		twice += r.scale.cells(p.edges.bundles[b.label].price(!p.swapped))
	}
	r.top += twice / 2
	for label, at := range r.gains {
		if at == 0 {
			continue
		}
		table, price := r.cells[at:], p.edges.bundles[label].price(p.swapped)
		for j, b := range p.g.arcs {
			table[r.place[j]] = int16(max(0, r.scale.gain(price, p.edges.bundles[b.label].price(!p.swapped), p.edgeGain(int32(label), b.label))))
		}
		p.spend(4 * len(p.g.arcs))
	}
	r.splitChords()
}

// fillNodes writes the gains of nodes, less base. Unless all are to be mapped, it
// forbids the places that are no better than nowhere even if every edge gains its most.
func (r *weightedRelaxation) fillNodes(base, edge int, all bool) {
	p := r.p
	for _, price := range p.to.price {
		r.top += r.scale.cells(price)
	}
	for u := range int32(p.q.nodes()) {
		price, row := p.from.price[u]-base, r.cells[r.nodeRows+u*r.row:][:r.row]
		if r.top += r.scale.cells(price); r.alike[u] != u {
			copy(row, r.cells[r.nodeRows+r.alike[u]*r.row:])
			continue
		}
		for v := range row {
			row[v] = forbidden
		}
		for v := range p.nowhere {
			if gain := p.nodeGain(u, v) - base; all || gain+min(int(p.g.degree(v)), p.q.maxDegree)*edge > 0 {
				row[v] = int16(r.scale.gain(price, p.to.price[v], gain))
			}
		}
		if !all {
			row[p.nowhere] = 0
		}
	}
}

// initMultipliers is that of [dual], with the span of a node's or an edge's gains for
// the worth of its label, and the least of them for the worth of having it at all.
func (r *weightedRelaxation) initMultipliers(base int) {
	q, g, multipliers := r.q, r.g, r.rowAt(r.multiplier)
	for v, s := range r.nodeSpan {
		worth := r.scale.cells(max(s.most, base)-max(s.least, base)) * int(weight(q.count(g.label[v]), g.count(g.label[v]), scarceLabel, evenLabel))
		var seen star
		for k, b := range g.arcsOf(int32(v)) {
			c, s := class(b.label)&7, r.arcRow[b.label]
			if int(seen[c]) < q.maxDegree {
				worth += r.scale.cells(s.most-s.least) * int(weight(q.starCount[seen[c]][c], g.starCount[seen[c]][c], scarceEnd, evenEnd))
			}
			if seen[c]++; k < q.maxDegree {
				worth += r.scale.cells(s.least) * int(weight(q.starCount[k][anyEdge], g.starCount[k][anyEdge], scarceEnd, evenEnd))
			}
		}
		multipliers[v] = int16(min(worth/one, maxMultiplier))
	}
	r.direction = zeroed(r.direction, g.nodes())
}

// need returns the least gain of a mapping that costs less than goal.
func (r *weightedRelaxation) need(goal int) int {
	need := max(r.top-r.scale.cells(goal-1), math.MinInt32/2)
	return need + modulo(-need, r.stride)
}

// record notes that no mapping gains more than gain.
func (r *weightedRelaxation) record(gain int) {
	r.p.raise(r.scale.cost(r.top - gain + modulo(gain, r.stride)))
}
