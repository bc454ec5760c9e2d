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
	for explains := p.explainer(); !p.finished() && !p.possible(p.lower, explains); {
		p.limitGain(p.ceiling() - p.lower - 1)
	}
}

// explainer returns [pair.explains] for the graphs with their labels, and without.
func (p *pair) explainer() func(edits) bool {
	labelled := p.findBalls(p.q, p.g, !p.oneNodeLabel(), mostRadius)
	bare := sync.OnceValue(func() *[2]balls { return p.findBalls(p.q.bare(), p.g.bare(), false, mostRadius) })
	return func(e edits) bool { // relabelling does nothing for the bare graphs
		return p.explains(labelled, e) && (e.nodes+e.edges == 0 || p.explains(bare(), edits{lost: e.lost, ends: e.ends}))
	}
}

// possible reports false only if no mapping has the given cost. It tries each number
// of deleted edges, which fixes that of inserted ones and leaves the rest to labels.
func (p *pair) possible(cost int, explains func(edits) bool) bool {
	q, g := p.q, p.g
	surplus, relabelledNodes := g.nodes()-q.nodes(), p.leastRelabelled()
	p.spend(20 + 2*len(q.labelCount) + 8*(q.maxDegree+g.maxDegree))

	for deleted := p.leastDeleted(); ; deleted++ {
		inserted := deleted + g.edges() - q.edges()
		rest := cost - surplus - deleted - inserted - relabelledNodes
		if rest < 0 {
			return false
		}
		edges, nodes := p.leastEdges(deleted), relabelledNodes
		switch spare := rest - edges; {
		case spare < 0, spare > 0 && p.stride == 2:
			continue
		case p.oneNodeLabel(), spare == 1 && surplus+nodes == 0: // to relabel one node changes the counts
			edges += spare
		default: // a node hits all that an edge of it does
			nodes += spare
		}
		if e, ok := p.editsOf(deleted, edges, nodes); ok && explains(e) {
			return true
		}
	}
}

// editsOf returns those of a mapping that deletes just so many edges of q, and relabels at
// most so many edges and nodes. It reports false if the degrees allow none.
func (p *pair) editsOf(deleted, edges, nodes int) (_ edits, ok bool) {
	q, g := p.q, p.g
	surplus, inserted := g.nodes()-q.nodes(), deleted+g.edges()-q.edges()
	regular := surplus == 0 && q.maxDegree == g.maxDegree && len(q.arcs) == q.nodes()*q.maxDegree && len(g.arcs) == len(q.arcs)
	ends := 2*inserted - g.leastEnds(surplus)    // the others are at inserted nodes
	ok = ends >= 0 && !(regular && deleted == 1) // to move one edge changes some degree
	return edits{[2]int{deleted, inserted}, [2]int{ends, 2 * deleted}, edges, nodes}, ok
}

// leastDeleted returns the edges of q that the degrees of g have no room for.
func (p *pair) leastDeleted() int {
	kept := 0
	for k := range min(p.q.maxDegree, p.g.maxDegree) {
		kept += int(min(p.q.starCount[k][anyEdge], p.g.starCount[k][anyEdge]))
	}
	return p.q.edges() - kept/2
}

// leastRelabelled returns the nodes of q that find none with their label.
func (p *pair) leastRelabelled() int {
	nodes := p.q.nodes()
	for label, count := range p.q.labelCount {
		nodes -= int(min(count, p.g.labelCount[label]))
	}
	return nodes
}

// leastEdges returns the edges of q that must be relabelled, if so many are deleted.
func (p *pair) leastEdges(deleted int) int {
	sharedEnds := 0
	for c := range anyEdge {
		sharedEnds += min(p.q.ends(c), p.g.ends(c))
	}
	return max(p.q.edges()-deleted-sharedEnds/2, 0)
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
