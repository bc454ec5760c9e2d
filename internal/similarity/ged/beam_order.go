package ged

import "slices"

// An ordering gives the nodes of q their turns in the passes of a [beam].
type ordering struct {
	order    []int32
	turn     []int32 // by node: its place in the order
	earliest []int32 // by node: its least turn in any pass
	priority []int32 // scratch
	random   uint64

	node     int32      // whose turn it is
	back     []arc      // from it to earlier nodes
	ahead    int32      // its other edges
	frontier []openNode // the earlier nodes that have edges to later ones
	wedges   []int32    // some of those, which have a later neighbour in common with it
	inner    int32      // the edges between later nodes
}

type openNode struct{ node, ahead int32 }

// restart forgets the earlier passes.
func (o *ordering) restart(q *side, seed uint64) {
	o.random, o.earliest = spread(seed), resized(o.earliest, q.nodes())
	for u := range o.earliest {
		o.earliest[u] = beamNodes
	}
}

// arrange makes the order of a pass. The beam's early choices are its freest, so it starts at the
// node that has always come latest. The next node is the one with most edges back and fewest ahead.
func (o *ordering) arrange(q *side) {
	const (
		noise   = 16      // breaks ties
		reached = 1 << 20 // beats any new start
		placed  = -1
	)
	n := q.nodes()
	o.order, o.priority, o.turn = o.order[:0], resized(o.priority, n), resized(o.turn, n)
	for u := range int32(n) {
		o.random++
		o.priority[u] = o.earliest[u]*min(q.degree(u), 1)*noise + int32(spread(o.random)%noise)
	}
	for k := range int32(n) {
		best := int32(placed)
		for u, priority := range o.priority {
			best = max(best, priority*beamNodes+int32(u))
		}
		u := best % beamNodes
		o.order, o.priority[u], o.turn[u], o.earliest[u] = append(o.order, u), placed, k, min(o.earliest[u], k)
		for _, a := range q.arcsOf(u) {
			if p := &o.priority[a.to]; *p != placed {
				if *p < reached/2 {
					*p = reached + *p%noise - q.degree(a.to)*noise
				}
				*p += 5 * noise
			}
		}
	}
	o.frontier, o.ahead, o.inner = o.frontier[:0], 0, int32(q.edges())
}

// advance moves on to the k-th node.
func (o *ordering) advance(q *side, k int) {
	const mostWedges = 16
	o.frontier = append(o.frontier, openNode{o.node, o.ahead})
	o.node, o.back, o.wedges = o.order[k], o.back[:0], o.wedges[:0]
	for _, a := range q.arcsOf(o.node) {
		if int(o.turn[a.to]) < k {
			o.back = append(o.back, a)
			continue
		}
		for _, c := range q.arcsOf(a.to) {
			if int(o.turn[c.to]) < k && len(o.wedges) < mostWedges && !slices.Contains(o.wedges, c.to) {
				o.wedges = append(o.wedges, c.to)
			}
		}
	}
	o.ahead = q.degree(o.node) - int32(len(o.back))
	o.inner -= o.ahead
	kept := o.frontier[:0]
	for _, f := range o.frontier {
		for _, a := range o.back {
			if a.to == f.node {
				f.ahead--
			}
		}
		if f.ahead > 0 {
			kept = append(kept, f)
		}
	}
	o.frontier = kept
}
