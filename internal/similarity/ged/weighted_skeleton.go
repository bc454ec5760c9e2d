package ged

import (
	"cmp"
	"slices"

	"example.com/simdb/internal/graph/flat"
)

// A skeleton is a graph made simple and undirected. The label of each node and arc
// is the number of its bundle in a [catalogue], so it still tells the direction and
// number of the edges. Its last node is an extra one, with the empty bundle.
type skeleton struct {
	side
	loops   []int32 // the bundle of each node's loops
	price   []int   // of each node and its loops: to delete the query's, or insert the candidate's
	total   int     // the price of the whole graph
	vectors []float64
}

// A bundler makes the skeletons of a query and its candidates.
type bundler struct {
	nodes, edges catalogue
	directed     bool

	order             []flat.Edge // with U ≤ V, and an edge's index for its label
	joined            []flat.Edge // one for each bundle, with its index for its label
	forward, backward []int32
	members           []member
}

// A reading is a graph with the numbers of its labels, and its contexts.
type reading struct {
	*flat.Graph
	nodeLabels, edgeLabels []int32
	contexts
}

// load makes s the skeleton of g. It is the query's, unless it is to be inserted.
func (b *bundler) load(s *skeleton, g *reading, inserted bool) {
	n := len(g.Nodes)
	s.label, s.loops, s.price = zeroed(s.label, n+1), zeroed(s.loops, n+1), zeroed(s.price, n+1)
	s.total, s.vectors = 0, g.Vectors
	for v, label := range g.Nodes {
		s.label[v] = b.nodes.number(b.nodes.member(g.nodeLabels[label], g.NodeLabels[label], g.nodes[v]))
		s.price[v] = b.nodes.bundles[s.label[v]].price(inserted)
		s.total += s.price[v]
	}
	s.labelCount = zeroed(s.labelCount, len(b.nodes.bundles))
	for _, label := range s.label {
		s.labelCount[label]++
	}

	b.order = resized(b.order, len(g.Edges))
	for i, e := range g.Edges {
		b.order[i] = flat.Edge{U: min(e.U, e.V), V: max(e.U, e.V), Label: int32(i)}
	}
	if g.Directed {
		slices.SortFunc(b.order, func(x, y flat.Edge) int { return int(cmp.Or(x.U-y.U, x.V-y.V)) })
	}
	b.joined, b.forward, b.backward = b.joined[:0], b.forward[:0], b.backward[:0]
	for rest := b.order; len(rest) > 0; rest = rest[len(b.members):] {
		u, v := rest[0].U, rest[0].V
		b.gather(g, rest)
		forward := b.edges.number(b.members...)
		s.total += b.edges.bundles[forward].price(inserted)
		if u == v {
			s.loops[u] = forward
			s.price[u] += b.edges.bundles[forward].price(inserted)
			continue
		}
		backward := forward
		if b.directed {
			for i := range b.members {
				b.members[i].code ^= 1
			}
			backward = b.edges.number(b.members...)
		}
		b.joined = append(b.joined, flat.Edge{U: u, V: v, Label: int32(len(b.joined))})
		b.forward, b.backward = append(b.forward, forward), append(b.backward, backward)
	}
	s.link(b.joined, b.forward, b.backward)
}

// gather makes the members those of the first bundle in some of the order.
func (b *bundler) gather(g *reading, order []flat.Edge) {
	b.members = b.members[:0]
	for _, o := range order {
		if o.U != order[0].U || o.V != order[0].V {
			return
		}
		e := g.Edges[o.Label]
		m := b.edges.member(g.edgeLabels[e.Label], g.EdgeLabels[e.Label], g.edges[o.Label])
		if b.directed && e.U > e.V {
			m.code++
		}
		b.members = append(b.members, m)
	}
}
