package cost

import (
	"slices"

	"example.com/simdb/internal/graph/flat"
)

// NewRingClassifier returns one that gives a context other than 0 to what is on a cycle.
func NewRingClassifier() Classifier { return new(ringFinder).mark }

// A ringFinder finds the edges that lie on cycles, whatever their direction, in
// nearly linear time. Each edge outside a spanning forest closes a cycle with the
// forest's path between its ends, and that path is contracted so as to be walked once.
type ringFinder struct {
	nodes []forestNode
	next  []int32 // by end of an edge, 2i for U and 2i+1 for V: the next end at its node, or -1
	queue []int32
}

type forestNode struct {
	first        int32 // of the ends at it, or -1
	parent, edge int32
	rank         int32 // above its parent's; 0 until it is reached
	top          int32 // itself, or an ancestor that it has been contracted into
}

// mark sets inRing in the context of each such edge, and of its ends.
func (r *ringFinder) mark(g *flat.Graph, nodes, edges []uint8) {
	r.nodes = slices.Grow(r.nodes[:0], len(g.Nodes))[:len(g.Nodes)]
	if !r.spanInOrder(g) {
		r.span(g)
	}
	for i, e := range g.Edges {
		if r.nodes[e.U].edge == int32(i) || r.nodes[e.V].edge == int32(i) {
			continue
		}
		edges[i] |= inRing
		nodes[e.U] |= inRing
		for u, v := r.top(e.U), r.top(e.V); u != v; u = r.top(u) {
			if r.nodes[u].rank < r.nodes[v].rank {
				u, v = v, u
			}
			n := &r.nodes[u]
			n.top = n.parent
			edges[n.edge] |= inRing
			nodes[u] |= inRing
			nodes[n.parent] |= inRing
		}
	}
}

func (r *ringFinder) top(v int32) int32 {
	for n := &r.nodes[v]; n.top != v; n = &r.nodes[v] {
		n.top = r.nodes[n.top].top
		v = n.top
	}
	return v
}

// spanInOrder gives each node an earlier neighbour for its parent, and reports whether
// that makes one tree. It does for a molecule in the order of its SMILES.
func (r *ringFinder) spanInOrder(g *flat.Graph) bool {
	for v := range int32(len(r.nodes)) {
		r.nodes[v] = forestNode{edge: -1, rank: v + 1, top: v}
	}
	roots := len(r.nodes)
	for i, e := range g.Edges {
		if n := &r.nodes[e.V]; n.edge < 0 && e.U < e.V {
			n.parent, n.edge, roots = e.U, int32(i), roots-1
		}
	}
	return roots == 1
}

// span grows a breadth-first forest.
func (r *ringFinder) span(g *flat.Graph) {
	nodes := r.nodes
	for v := range nodes {
		nodes[v] = forestNode{first: -1, edge: -1, top: int32(v)}
	}
	next, queue := r.next[:0], r.queue
	for i, e := range g.Edges {
		next = append(next, nodes[e.U].first)
		nodes[e.U].first = int32(2 * i)
		next = append(next, nodes[e.V].first)
		nodes[e.V].first = int32(2*i + 1)
	}
	for root := range nodes {
		if nodes[root].rank > 0 {
			continue
		}
		nodes[root].rank, queue = 1, append(queue[:0], int32(root))
		for at := 0; at < len(queue); at++ {
			u := queue[at]
			for end := nodes[u].first; end >= 0; end = next[end] {
				v := g.Edges[end/2].U ^ g.Edges[end/2].V ^ u
				if n := &nodes[v]; n.rank == 0 {
					n.parent, n.edge, n.rank, queue = u, end/2, nodes[u].rank+1, append(queue, v)
				}
			}
		}
	}
	r.next, r.queue = next, queue
}
