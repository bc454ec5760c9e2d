package ged

import (
	"example.com/simdb/internal/similarity/cost"
)

// A weightedPair is a [pair] under any costs.
//
// Deleting all of one graph and inserting all of the other costs ceiling. A mapping
// saves some of that for each node that it keeps, and for each edge of the skeletons
// that lands on an edge: these are its gains. A node's may be negative, so nodes of
// both graphs may stay unmapped. Those of q go to nowhere, the extra node of g.
//
// Its methods hide those of pair that know unit costs.
type weightedPair struct {
	pair
	bundler
	model    *cost.Model
	from, to *skeleton // of q and of g
	swapped  bool      // q is the candidate
	smaller  side      // q, which lacks its extra node
	ceiling  int

	dim   int   // of the vectors, if they count
	moves []int // the price of the vectors of each node of q and of g, unless they are too many
}

// reset starts on the skeletons of the query and a candidate, with the mapping of no nodes.
func (p *weightedPair) reset(a, b *skeleton, dim, memory int) {
	p.from, p.to = a, b
	if p.swapped = a.nodes() > b.nodes() || a.nodes() == b.nodes() && a.edges() > b.edges(); p.swapped {
		p.from, p.to = b, a
	}
	p.smaller = p.from.side
	p.smaller.label = p.smaller.label[:p.from.nodes()-1]
	p.q, p.g, p.nowhere = &p.smaller, &p.to.side, int32(p.to.nodes()-1)
	p.edgeTo = zeroed(p.edgeTo, p.g.nodes())
	p.ceiling, p.best = a.total+b.total, resized(p.best, p.q.nodes())
	p.lower, p.upper = 0, p.ceiling
	for u := range p.best {
		p.best[u] = p.nowhere
	}
	p.nodes.tabulate()
	p.edges.tabulate()
	p.spend(10*(b.nodes()+len(b.arcs)) + 10*(len(p.nodes.table)+len(p.edges.table)))

	p.dim, p.moves = dim, p.moves[:0]
	const longest = 1 << 22 // work, since this cannot be interrupted
	if size := p.q.nodes() * int(p.nowhere); dim > 0 && size*(dim+4) <= longest && 8*size <= memory/4 {
		for u := range int32(p.q.nodes()) {
			for v := range p.nowhere {
				p.moves = append(p.moves, p.move(u, v))
			}
		}
	}
}

func (p *weightedPair) move(u, v int32) int {
	p.spend(p.dim + 4)
	return p.model.Move(p.from.vectors[int(u)*p.dim:][:p.dim], p.to.vectors[int(v)*p.dim:][:p.dim])
}

// gain returns that of a bundle of q on one of g.
func (p *weightedPair) gain(c *catalogue, a, b int32) int {
	if p.swapped {
		a, b = b, a
	}
	if at := int(b)*c.kept + int(a); at < len(c.table) {
		return c.table[at]
	}
	gain := c.match(a, b)
	p.spend(c.work)
	c.work = 0
	return gain
}

// edgeGain returns what an arc of q with the label a gains on one of g with the label b.
func (p *weightedPair) edgeGain(a, b int32) int { return max(p.gain(&p.edges, a, b), 0) }

// nodeGain returns what u and its loops gain at v.
func (p *weightedPair) nodeGain(u, v int32) int {
	gain := p.gain(&p.nodes, p.q.label[u], p.g.label[v])
	if loops := p.from.loops[u]; loops != 0 {
		gain += p.edgeGain(loops, p.to.loops[v])
	}
	switch {
	case p.dim == 0 || v == p.nowhere:
		return gain
	case len(p.moves) > 0:
		return gain - p.moves[int(u)*int(p.nowhere)+int(v)]
	}
	return gain - p.move(u, v)
}

// edgeGains returns what the edges of u, but for one to skip, would gain with u at v.
func (p *weightedPair) edgeGains(u, v, skip int32, image []int32) (gain int) {
	p.mark(v)
	for _, a := range p.q.arcsOf(u) {
		if label := p.edgeTo[image[a.to]]; label != 0 && a.to != skip {
			gain += p.edgeGain(a.label, label-1)
		}
	}
	p.unmark(v)
	p.spend(6 + 2*int(p.q.degree(u)+p.g.degree(v)))
	return gain
}

// cost returns the cost of a mapping, or if that is above the ceiling some cost that is too.
func (p *weightedPair) cost(image []int32) int {
	nodes, ends := 0, 0
	for u, v := range image {
		if nodes += p.nodeGain(int32(u), v); nodes < -p.ceiling {
			return p.ceiling + 1
		}
		ends += p.edgeGains(int32(u), v, -1, image)
	}
	return p.ceiling - nodes - ends/2
}

// typicalEdit returns the mean price of a node or an edge, and at least 1.
func (p *weightedPair) typicalEdit() int {
	return max(p.ceiling/(p.q.nodes()+p.g.nodes()+p.q.edges()+p.g.edges()), 1)
}

// gap is that of [pair], in typical edits.
func (p *weightedPair) gap() int { return (p.cutoff() - p.lower) / p.typicalEdit() }

// raise records that no mapping costs less than lower.
func (p *weightedPair) raise(lower int) { p.lower = max(p.lower, min(lower, p.upper)) }
