package ged

// An enumeration solves a weighted pair of any size in linear memory, for when the
// tables of the relaxation do not fit. It maps the nodes of q one after another, and
// turns back when the edits that are already certain cost too much.
type enumeration struct {
	*weightedPair
	order []int32
	image []int32 // nowhere until it is chosen
	state []uint8 // by node of q, and then by node of g: 1 once it is settled
}

func (e *enumeration) run(p *weightedPair) {
	if p.finished() {
		return
	}
	e.weightedPair, e.order = p, searchOrder(&p.pair)
	e.image, e.state = resized(e.image, p.q.nodes()), zeroed(e.state, p.q.nodes()+p.g.nodes())
	for u := range e.image {
		e.image[u] = p.nowhere
	}
	if e.search(0, 0) {
		p.raise(p.cutoff())
	}
}

// search tries every place for the node at a depth: first those that cost nothing
// more. It reports false if it had to stop before the end.
func (e *enumeration) search(depth, certain int) bool {
	if depth == len(e.order) {
		e.offer(e.image, e.cost(e.image))
		return !e.settled()
	}
	u, placed, taken := e.order[depth], e.state[:len(e.order)], e.state[len(e.order):]
	own := e.from.price[u] + e.settledEdges(e.q, u, placed, e.swapped)
	placed[u] = 1
	for _, free := range [...]bool{true, false} {
		for v := int32(0); v <= e.nowhere; v++ {
			if e.spend(1); e.spent() {
				return false
			}
			if taken[v] != 0 && v != e.nowhere {
				continue
			}
			more := own + e.to.price[v] + e.settledEdges(e.g, v, taken, !e.swapped) - e.nodeGain(u, v) - e.edgeGains(u, v, -1, e.image)
			if (more == 0) != free || certain+more >= e.cutoff() {
				continue
			}
			e.image[u], taken[v] = v, 1
			if !e.search(depth+1, certain+more) {
				return false
			}
			e.image[u], taken[v] = e.nowhere, 0
		}
	}
	placed[u] = 0
	return true
}

// settledEdges returns the price of the edges from v to settled nodes.
func (e *enumeration) settledEdges(s *side, v int32, settled []uint8, inserted bool) (price int) {
	for _, a := range s.arcsOf(v) {
		price += int(settled[a.to]) * e.edges.bundles[a.label].price(inserted)
	}
	return price
}
