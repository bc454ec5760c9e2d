package ged

import (
	"math/bits"
	"sync"
)

// closeCost is that beyond which the [balls] are too few, and counting does better.
const closeCost = 32

// boundByHitting proves that close graphs of any size are no closer. The edits are a
// hitting set of the [balls] of each graph, and a bounded search tree (Downey and
// Fellows, 1999) shows when too few cannot be one. The bound rises one edit at a time.
func (p *pair) boundByHitting() {
	if p.finished() || p.cutoff() > closeCost {
		return
	}
	labelled := p.findBalls(p.q, p.g, !p.oneNodeLabel(), mostRadius)
	bare := sync.OnceValue(func() *[2]balls { return p.findBalls(p.q.bare(), p.g.bare(), false, mostRadius) })
	explains := func(e edits) bool { // relabelling does nothing for the bare graphs
		return p.explains(labelled, e) && (e.nodes+e.edges == 0 || p.explains(bare(), edits{lost: e.lost, ends: e.ends}))
	}
	for !p.finished() && !p.possible(p.lower, explains) {
		p.limitGain(p.ceiling() - p.lower - 1)
	}
}

// possible reports false only if no mapping has the given cost. It tries each number
// of deleted edges, which fixes that of inserted ones and leaves the rest to labels.
func (p *pair) possible(cost int, explains func(edits) bool) bool {
	q, g := p.q, p.g
	surplus, relabelledNodes, sharedEnds := g.nodes()-q.nodes(), q.nodes(), 0
	for label, count := range q.labelCount {
		relabelledNodes -= int(min(count, g.labelCount[label]))
	}
	for c := range anyEdge {
		sharedEnds += min(q.ends(c), g.ends(c))
	}
	regular := surplus == 0 && q.maxDegree == g.maxDegree && len(q.arcs) == q.nodes()*q.maxDegree && len(g.arcs) == len(q.arcs)
	p.spend(20 + 2*len(q.labelCount) + 8*(q.maxDegree+g.maxDegree))

	for deleted := max(q.edges()-g.edges(), 0); ; deleted++ {
		inserted := deleted + g.edges() - q.edges()
		rest := cost - surplus - deleted - inserted - relabelledNodes
		if rest < 0 {
			return false
		}
		edges, nodes := max(q.edges()-deleted-sharedEnds/2, 0), relabelledNodes
		switch spare := rest - edges; {
		case spare < 0, spare > 0 && p.stride == 2:
			continue
		case regular && deleted == 1: // to move one edge changes some degree
			continue
		case p.oneNodeLabel(), spare == 1 && surplus+nodes == 0: // to relabel one node changes the counts
			edges += spare
		default: // a node hits all that an edge of it does
			nodes += spare
		}
		ends := 2*inserted - g.leastEnds(surplus) // the others are at inserted nodes
		if ends >= 0 && explains(edits{[2]int{deleted, inserted}, [2]int{ends, 2 * deleted}, edges, nodes}) {
			return true
		}
	}
}

func (p *pair) oneNodeLabel() bool {
	label := p.g.label[0]
	return int(p.q.labelCount[label]) == p.q.nodes() && int(p.g.labelCount[label]) == p.g.nodes()
}

// ends returns twice the number of edges of a class.
func (s *side) ends(class int) (n int) {
	for _, count := range s.starCount {
		n += int(count[class])
	}
	return n
}

// leastEnds returns the sum of the n lowest degrees.
func (s *side) leastEnds(n int) (sum int) {
	for _, count := range s.starCount {
		sum += max(n-(s.nodes()-int(count[anyEdge])), 0)
	}
	return sum
}

// hit reports whether so many touches of each place can hit the open balls, or the
// budget has ended.
func (p *pair) hit(b *balls, open ballSet, touches [places]int) bool {
	if p.spend(30); open == 0 || p.spent() {
		return true
	}
	if bits.OnesCount64(b.apart(open)) > touches[atEnd]+touches[atEdge]+touches[atNode] {
		return false
	}
	for place, sets := range b.hits {
		if touches[place] == 0 {
			continue
		}
		touches[place]--
		p.spend(len(sets))
		for _, set := range sets {
			if set&open&-open != 0 && p.hit(b, open&^set, touches) {
				return true
			}
		}
		touches[place]++
	}
	return false
}
