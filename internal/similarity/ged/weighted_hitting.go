package ged

import (
	"cmp"
	"encoding/binary"
	"slices"

	"example.com/simdb/internal/similarity/cost"
)

// A weightedHitting is [pair.boundByHitting] under any costs, and with direction.
//
// Pair the nodes of q that a mapping deletes with some that it inserts. That makes it a
// mapping of all of q, as under unit costs, with so many bundles lost, inserted and changed:
// its profile. It costs at least those numbers times the least price of each. So the distance
// is at least the price of the cheapest profile that the [balls] do not rule out.
type weightedHitting struct {
	plain    pair // the skeletons, without contexts or extra nodes
	sides    [2]side
	profiles []profile // that are left, cheapest first
	started  bool
}

// A profile counts the edges of q that are deleted, and the edges and nodes that are relabelled.
type profile struct {
	deleted, edges, nodes int
	price                 int
}

// mostSpare is the most edits of a kind in a profile, beyond those that counting
// demands. A profile with so many stands for all that have more.
const mostSpare = 8

// run rules out profiles until one may be right, or the budget ends. It goes on from there
// when it is called again.
func (h *weightedHitting) run(p *weightedPair) {
	if p.finished() {
		return
	}
	if !h.started {
		h.start(p)
	}
	plain := &h.plain
	if len(h.profiles) == 0 {
		return
	}
	plain.budget = p.budget
	defer func() { p.budget = plain.budget }()
	explains, least := plain.explainer(), plain.leastDeleted()
	for ; len(h.profiles) > 0; h.profiles = h.profiles[1:] {
		next := h.profiles[0]
		if p.raise(next.price); p.settled() || next.deleted == least+mostSpare {
			break
		}
		if e, ok := plain.editsOf(next.deleted, next.edges, next.nodes); ok && explains(e) {
			break
		}
	}
	if !plain.spent() {
		h.profiles = h.profiles[:0]
	}
}

// start lists the profiles, unless the graphs differ too much in their counts.
func (h *weightedHitting) start(p *weightedPair) {
	nodeClass, edgeClass := p.nodes.classes(), p.edges.classes()
	h.load(p, nodeClass, edgeClass)
	h.started, h.profiles = true, h.profiles[:0]

	plain := &h.plain
	q, g := plain.q, plain.g
	surplus, least, leastNodes := g.nodes()-q.nodes(), plain.leastDeleted(), plain.leastRelabelled()
	if surplus+leastNodes+2*least+g.edges()-q.edges()+plain.leastEdges(least) > closeCost {
		return
	}
	_, insertNode, changeNode := p.leastPrices(&p.nodes, nodeClass, distinct(p.q.label), distinct(p.g.label[:p.nowhere]))
	deleteEdge, insertEdge, changeEdge := p.leastPrices(&p.edges, edgeClass, p.q.edgeLabels(), p.g.edgeLabels())
	if slices.Max(p.from.loops)+slices.Max(p.to.loops) > 0 {
		changeNode = min(changeNode, p.edges.cheapest)
	}
	structure := func(deleted int) int {
		return surplus*insertNode + deleted*deleteEdge + (deleted+g.edges()-q.edges())*insertEdge
	}
	spare := func(least, more int) int { // which is enough for all the balls, if it stands for any number
		if more == mostSpare {
			return mostBalls + least
		}
		return least + more
	}
	h.profiles = append(h.profiles, profile{deleted: least + mostSpare, price: structure(least+mostSpare) + leastNodes*changeNode})
	for deleted := least; deleted < least+mostSpare; deleted++ {
		leastEdges := plain.leastEdges(deleted)
		for edges := range mostSpare + 1 {
			for nodes := range mostSpare + 1 {
				price := structure(deleted) + (leastEdges+edges)*changeEdge + (leastNodes+nodes)*changeNode
				if nodes != 1 || surplus+leastNodes > 0 { // to relabel one node changes the counts
					h.profiles = append(h.profiles, profile{deleted, spare(leastEdges, edges), spare(leastNodes, nodes), price})
				}
			}
		}
	}
	slices.SortStableFunc(h.profiles, func(a, b profile) int { return cmp.Compare(a.price, b.price) })
	p.spend(100 * len(h.profiles))
}

// load makes the plain pair. The loops of a node are part of its label.
func (h *weightedHitting) load(p *weightedPair, nodeClass, edgeClass []int32) {
	labels, reversed := map[[2]int32]int32{}, make([]int32, len(edgeClass))
	for i, from := range [...]*skeleton{p.from, p.to} {
		s := &h.sides[i]
		s.label = resized(s.label, from.nodes()-1)
		for v := range s.label {
			s.label[v] = intern(labels, [2]int32{nodeClass[from.label[v]], edgeClass[from.loops[v]]})
		}
		s.start, s.arcs = append(s.start[:0], from.start[:from.nodes()]...), append(s.arcs[:0], from.arcs...)
		for j, a := range from.arcs {
			s.arcs[j].label, reversed[edgeClass[a.label]] = edgeClass[a.label], edgeClass[from.arcs[a.back].label]
		}
		s.maxDegree = from.maxDegree
		s.countStars()
		p.spend(40*s.nodes() + 10*len(s.arcs))
	}
	for i := range h.sides {
		s := &h.sides[i]
		s.labelCount = zeroed(s.labelCount, len(labels))
		for _, label := range s.label {
			s.labelCount[label]++
		}
	}
	h.plain = pair{q: &h.sides[0], g: &h.sides[1], reversed: reversed}
}

// classes numbers the bundles so that two are alike if they differ only in contexts,
// which an edit elsewhere may change. The empty one is 0.
func (c *catalogue) classes() []int32 {
	classes, numbers := make([]int32, len(c.bundles)), map[string]int32{}
	for i, b := range c.bundles {
		c.key = c.key[:0]
		for _, m := range c.members[b.from:b.to] {
			c.key = binary.AppendUvarint(c.key, uint64(m.code/2/c.contexts*2+m.code&1))
		}
		classes[i] = intern(numbers, string(c.key))
	}
	return classes
}

// leastPrices returns no more than it costs to lose one of some bundles of q, to lose one
// of g, and to turn one of the first into one of another class.
func (p *weightedPair) leastPrices(c *catalogue, classes, ofQ, ofG []int32) (lose, insert, change int) {
	const mostPairs = 1 << 14
	lose, insert, change = cost.Dearest, cost.Dearest, cost.Dearest
	for _, a := range ofQ {
		lose = min(lose, c.bundles[a].price(p.swapped))
	}
	for _, b := range ofG {
		insert = min(insert, c.bundles[b].price(!p.swapped))
	}
	if len(ofQ)*len(ofG) > mostPairs {
		return lose, insert, c.cheapest
	}
	for _, a := range ofQ {
		for _, b := range ofG {
			if classes[a] != classes[b] {
				change = min(change, c.bundles[a].price(p.swapped)+c.bundles[b].price(!p.swapped)-max(p.gain(c, a, b), 0))
			}
		}
	}
	p.spend(5 * len(ofQ) * len(ofG))
	return lose, insert, change
}

// intern returns the number of a key, which is the next if it has none.
func intern[Key comparable](numbers map[Key]int32, key Key) int32 {
	number, known := numbers[key]
	if !known {
		number = int32(len(numbers))
		numbers[key] = number
	}
	return number
}
