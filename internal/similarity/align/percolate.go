package align

// A percolation extends a partial matching until one graph has no free node, the
// surest pair first. A pair is witnessed by each matched pair that it is next to in
// both graphs, and a pair with no witness is a seed.
type percolation struct {
	union
	budget
	tactics

	mate    []int32 // by node, or -1
	anchors []int32 // by free node: the number of its matched neighbours
	free    [2]int32
	queue   queue // of the free nodes of the first graph

	whole    colouring  // of the graphs as they are
	anchored colouring  // of the nodes that were free when it was last made
	residual *colouring // that, or whole until some are matched

	// Scratch of rank, valid where its stamp is the present one.
	stamp     int32
	marks     []mark  // by node
	cellMarks []int32 // by cell of residual
}

// tactics are what differs from one percolation to the next.
type tactics struct {
	salt        int32 // of the noise
	noise       int32 // the most that is added to the score of a pair
	wholeWeight int32 // in eighths: the share of the evidence that is not from residual
	seedDoubt   int32 // the evidence that a seed must exceed
	sureMargin  int32 // a pair that leads its rivals by less is a guess
	patience    int32 // a guess waits for new colours if 1/patience of the free nodes have been matched since the last
	spare       int32 // and this many guesses wait in any case
}

type mark struct {
	tried, wanted int32 // stamps: it has been scored; it is the mate of a neighbour
	kind          kind  // of the link to that neighbour
}

// The terms of the score of a pair, beside the evidence of its colours.
const (
	witnessScore  = 50 // for an edge that is conserved, and again for its label
	conflictScore = -100
	labelScore    = -50 // if the labels differ
	degreeScore   = -80 // times the share by which the degrees differ
)

const (
	sure      = 1 << 16 // is added to the priority of a pair that is no guess
	hubDegree = 32      // the neighbours of a node with more are found by their colours
)

// extend matches the free nodes. When the budget ends it goes by colours alone.
func (p *percolation) extend() {
	p.free, p.anchors = [2]int32{}, resized(p.anchors, len(p.mate))
	for v := range p.nodes() {
		if p.mate[v] < 0 {
			p.free[p.side(v)]++
			p.anchors[v] = 0
			for _, l := range p.linksOf(v) {
				if p.mate[l.to] >= 0 {
					p.anchors[v]++
				}
			}
		}
	}
	p.spend(2*len(p.mate) + 8*int(p.free[0]+p.free[1]))
	for first := true; min(p.free[0], p.free[1]) > 0; first = false {
		if p.spent() && !first {
			p.matchByColour()
			return
		}
		if p.residual = &p.whole; p.free[0] < p.split {
			p.residual = &p.anchored
			p.residual.refine(&p.union, p.mate, nil, 0, &p.budget)
		}
		p.spread()
	}
}

// spread matches pairs until it is time for new colours. It matches at least one,
// unless the budget ends.
func (p *percolation) spread() {
	p.stamp, p.marks = 0, filled(p.marks, p.nodes(), mark{})
	p.cellMarks = filled(p.cellMarks, int32(len(p.residual.cells)), 0)
	p.queue.reset(p.split)
	p.spend(len(p.marks))
	for _, key := range p.residual.order[0] {
		if p.spent() {
			return
		}
		p.enqueue(int32(key))
	}
	for before := p.free[0]; p.free[1] > 0 && !p.spent(); {
		u, promised := p.queue.pop()
		if u < 0 {
			return
		}
		c := p.rank(u, -1)
		if c.node < 0 {
			continue
		}
		if p.priority(c) >= promised { // then the other node's rivals count too
			c.margin = min(c.margin, p.rank(c.node, u).margin)
		}
		if p.priority(c) < promised {
			p.queue.push(u, p.priority(c))
			continue
		}
		if matched := before - p.free[0]; c.margin < p.sureMargin && matched > 0 {
			if matched*p.patience >= p.free[0] {
				return
			}
			if p.spare > 0 {
				p.spare--
				return
			}
		}
		p.match(u, c.node)
	}
}

func (p *percolation) enqueue(u int32) {
	if c := p.rank(u, -1); c.node >= 0 {
		p.queue.push(u, p.priority(c))
	}
}

// match joins u, of the first graph, to v, and looks again at the nodes around u.
func (p *percolation) match(u, v int32) {
	p.join(u, v)
	for _, x := range [...]int32{u, v} {
		for _, l := range p.linksOf(x) {
			p.anchors[l.to]++
		}
	}
	p.spend(40 + 3*int(p.degree(u)+p.degree(v)))
	for _, l := range p.linksOf(u) {
		switch n := p.anchors[l.to]; {
		case p.spent():
		case p.mate[l.to] < 0:
			if n&(n-1) == 0 || n == 3 { // ever more rarely, for the sake of dense graphs
				p.enqueue(l.to)
			}
		case p.degree(l.to)-n <= 2 && p.degree(l.to) <= hubDegree: // a sibling may have lost its rival
			for _, sibling := range p.linksOf(l.to) {
				if p.mate[sibling.to] < 0 && p.queue.priority[sibling.to] < sure/2 {
					p.enqueue(sibling.to)
				}
			}
		}
	}
}

func (p *percolation) join(u, v int32) {
	p.mate[u], p.mate[v] = v, u
	p.free[0]--
	p.free[1]--
}

// matchByColour pairs the free nodes of each cell, the smallest cells first.
func (p *percolation) matchByColour() {
	at := int32(len(p.residual.cells)) - 1
	if p.cancelled {
		at = 0
	}
	for ; at >= 0; at-- {
		us, vs := p.residual.members(at, 0), p.residual.members(at, 1)
		p.spend(5 + 2*(len(us)+len(vs)))
		for len(us) > 0 && len(vs) > 0 {
			if u, v := int32(us[0]), int32(vs[0]); p.mate[u] >= 0 {
				us = us[1:]
			} else if p.mate[v] >= 0 {
				vs = vs[1:]
			} else {
				p.join(u, v)
			}
		}
	}
}

// A choice is a mate for some node, with its lead over the next best.
type choice struct{ node, score, margin int32 }

func (p *percolation) priority(c choice) int32 {
	priority := min(c.score, 400) + 3*max(min(c.margin, 50), -100)
	if c.margin >= p.sureMargin {
		priority += sure
	}
	return priority
}

// rank returns the best mate for u, or else the given one, with its margin.
func (p *percolation) rank(u, given int32) choice {
	const (
		sources = 3  // the most matched neighbours that suggest mates
		samples = 3  // the most mates that a cell suggests
		looks   = 16 // at its nodes, to find those
	)
	p.stamp++
	for _, l := range p.linksOf(u) {
		if w := p.mate[l.to]; w >= 0 {
			p.marks[w].wanted, p.marks[w].kind = p.stamp, l.kind
		} else {
			p.cellMarks[p.residual.cellOf[l.to]] = p.stamp
		}
	}
	p.spend(30 + 6*int(p.degree(u)))

	best, rival := choice{node: -1, score: absent}, p.seedDoubt+conflictScore*p.anchors[u]
	try := func(v int32) {
		if p.mate[v] >= 0 || p.marks[v].tried == p.stamp {
			return
		}
		p.marks[v].tried = p.stamp
		if score := p.score(u, v); v == given || given < 0 && score > best.score {
			best, rival = choice{node: v, score: score}, max(rival, best.score)
		} else {
			rival = max(rival, score)
		}
	}
	if given >= 0 {
		try(given)
	}
	asked := 0
	for _, l := range p.linksOf(u) {
		if w := p.mate[l.to]; w >= 0 && p.degree(w) <= hubDegree && asked < sources {
			asked++
			for _, m := range p.linksOf(w) {
				try(m.to)
			}
		}
	}
	other := 1 - p.side(u)
	for k, c := range [...]*colouring{&p.whole, p.residual} {
		for at := c.cellOf[u]; ; at = c.cells[at].parent {
			members, found := c.members(at, other), 0
			if len(members) <= samples || asked == 0 || k > 0 && best.node < 0 {
				i := int(uint64(hash(u, p.salt)) * uint64(len(members)) >> 32)
				for range min(len(members), looks) {
					if v := int32(members[i]); p.mate[v] < 0 && found < samples {
						found++
						try(v)
					}
					if i++; i == len(members) {
						i = 0
					}
				}
				p.spend(5 + min(len(members), looks))
			}
			if best.node >= 0 || at == 0 || k == 0 {
				break
			}
		}
	}
	best.margin = best.score - rival
	return best
}

// score says how likely it is that v is the mate of u, whose neighbours are marked.
func (p *percolation) score(u, v int32) int32 {
	score := (p.wholeWeight*p.whole.evidence(u, v) + (8-p.wholeWeight)*p.residual.evidence(u, v)) / 8
	conflicts, ahead := p.anchors[u]+p.anchors[v], int32(0)
	for _, l := range p.linksOf(v) {
		if m := &p.marks[l.to]; m.wanted == p.stamp {
			if n := p.conserved(m.kind, l.kind); n > 0 {
				score, conflicts = score+witnessScore*n, conflicts-2
			}
		} else if at := p.residual.cellOf[l.to]; p.mate[l.to] < 0 && p.cellMarks[at] == p.stamp {
			ahead += p.residual.cells[at].evidence
		}
	}
	du, dv := p.degree(u), p.degree(v)
	score += conflictScore*conflicts + ahead/(2*max(du, dv, 1)) + degreeScore*max(du-dv, dv-du)/max(du, dv, 1)
	if p.label[u] != p.label[v] || p.loops[u] != p.loops[v] {
		score += labelScore
	}
	p.spend(35 + 4*int(dv))
	return score + int32(uint64(hash(min(u, v)+p.salt, max(u, v)))*uint64(p.noise)>>32)
}
