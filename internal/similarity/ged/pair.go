package ged

import "slices"

// A pair is the problem that every method here works on, with the best that is
// known of its answer.
//
// With unit costs some cheapest edit path deletes no node of the smaller graph,
// q, so it is enough to map q one-to-one into the larger graph, g (Chang et al.,
// ICDE 2020). A mapping gains 1 for each node that keeps its label, 1 for each
// edge that lands on an edge, and 1 more if that has the same label. Its cost
// is ceiling() less its gain.
type pair struct {
	q, g *side
	budget
	nowhere  int32   // the node of g that any number of nodes may share, or -1; see [weightedPair]
	reversed []int32 // by label of an arc: that of the arc back; nil if they are the same

	lower, upper int
	best         []int32 // a mapping that costs upper; empty until there is one
	below        int     // only costs below this matter
	stride       int     // the costs of two mappings differ by a multiple of this

	edgeTo []int32 // scratch by node of g; all zero between uses
}

func (p *pair) ceiling() int { return p.g.nodes() + p.q.edges() + p.g.edges() }

// cutoff returns the least cost that is of no more interest.
func (p *pair) cutoff() int { return min(p.upper, p.below) }

// gap returns the number of edits between the bounds that matter.
func (p *pair) gap() int { return p.cutoff() - p.lower }

func (p *pair) settled() bool  { return p.lower >= p.cutoff() }
func (p *pair) finished() bool { return p.settled() || p.spent() }

// sparse reports whether a spanning forest holds most of q.
func (p *pair) sparse() bool { return 2*p.q.edges() <= 3*p.q.nodes() }

// reset starts on the graphs a and b.
func (p *pair) reset(a, b *side) {
	p.q, p.g = a, b
	if a.nodes() > b.nodes() || a.nodes() == b.nodes() && a.edges() > b.edges() {
		p.q, p.g = b, a
	}
	p.best, p.upper = p.best[:0], p.ceiling()+p.q.nodes()
	p.edgeTo = zeroed(p.edgeTo, p.g.nodes())
	p.lower, p.stride, p.nowhere = 0, 1, -1
	if plain(a, b) {
		p.stride = 2
	}
	p.limitGain(p.countedGain())
}

// plain reports whether all nodes have one label and all edges have one label,
// so that every mapping gains the same for nodes and an even number for edges.
func plain(a, b *side) bool {
	if len(a.labelCount) != 2 || b.labelCount[0] > 0 || a.edges() == 0 {
		return false
	}
	for _, s := range []*side{a, b} {
		for _, e := range s.arcs {
			if e.label != 1 {
				return false
			}
		}
	}
	return true
}

// limitGain records that no mapping gains more than gain.
func (p *pair) limitGain(gain int) {
	gain -= (gain - p.q.nodes()) & (p.stride - 1)
	p.lower = max(p.lower, min(p.ceiling()-gain, p.upper))
}

// countedGain limits the gain by comparing the multisets of node labels, and
// the degree sequences in each class of edges.
func (p *pair) countedGain() int {
	gain := 0
	for label, count := range p.q.labelCount {
		gain += int(min(count, p.g.labelCount[label]))
	}
	var ends star
	for k := range min(p.q.maxDegree, p.g.maxDegree) {
		for c := range ends {
			ends[c] += min(p.q.starCount[k][c], p.g.starCount[k][c])
		}
	}
	for _, count := range ends {
		gain += int(count / 2)
	}
	return gain
}

func nodeGain(a, b int32) int32 {
	if a == b {
		return 1
	}
	return 0
}

func edgeGain(a, b int32) int32 { return 1 + nodeGain(a, b) }

// cost returns the cost of a mapping of every node of q.
func (p *pair) cost(image []int32) int {
	twice := int32(0)
	for u, v := range image {
		p.mark(v)
		twice += 2*nodeGain(p.q.label[u], p.g.label[v]) + p.markedGain(int32(u), image)
		p.unmark(v)
	}
	p.spend(2 * (len(p.q.arcs) + len(p.g.arcs)))
	return p.ceiling() - int(twice/2)
}

// mark notes in edgeTo the label, plus 1, of each edge of node v of g.
func (p *pair) mark(v int32) {
	for _, b := range p.g.arcsOf(v) {
		p.edgeTo[b.to] = b.label + 1
	}
}

func (p *pair) unmark(v int32) {
	for _, b := range p.g.arcsOf(v) {
		p.edgeTo[b.to] = 0
	}
}

// markedGain returns what the edges of u would gain with u at the marked node.
func (p *pair) markedGain(u int32, image []int32) (gain int32) {
	for _, a := range p.q.arcsOf(u) {
		label := p.edgeTo[image[a.to]]
		gain += min(label, 1) + nodeGain(label, a.label+1)
	}
	return gain
}

// offer keeps a mapping of the given cost if it is the best so far.
func (p *pair) offer(image []int32, cost int) {
	if cost < p.upper {
		p.upper, p.best = cost, append(p.best[:0], image...)
	}
}

// bestMapping returns the best mapping as seen from q, or if swapped from g, which has so many nodes.
func (p *pair) bestMapping(nodes int, swapped bool) []int {
	mapping := slices.Repeat([]int{-1}, nodes)
	for u, v := range p.best {
		switch {
		case v == p.nowhere:
		case swapped:
			mapping[v] = u
		default:
			mapping[u] = int(v)
		}
	}
	return mapping
}
