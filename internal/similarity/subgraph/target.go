package subgraph

import (
	"slices"

	"example.com/simdb/internal/graph/detail"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/graph/layout"
)

// A target is a stored graph. What only some patterns ask about is found when they do.
type target struct {
	ready bool
	graph flat.Graph
	detail.Reader
	traits []traits
	start  []int32 // the arcs of v are arcs[start[v]:start[v+1]]
	arcs   []arc
	orders []Orders // of each edge label

	rings
	components []int32 // of each node, from 1; empty until needed
	centres    map[int32][4]int32
	doubles    []layout.CisTrans
}

// An arc is an edge as seen from one end. It stands for its parallel copies too.
type arc struct {
	to, edge int32
	order    Orders
}

func (t *target) arcsOf(v int32) []arc { return t.arcs[t.start[v]:t.start[v+1]] }

func zeroed[T bool | int8 | int32 | uint64](s []T, n int) []T { return append(s[:0], make([]T, n)...) }

func (t *target) set(packed, details string) error {
	g := &t.graph
	if err := g.Unpack(packed); err != nil {
		return err
	}
	if err := t.Set(g, details); err != nil {
		return err
	}
	t.link()
	t.traits = slices.Grow(t.traits[:0], len(g.Nodes))[:len(g.Nodes)]
	for v := range t.traits {
		a, degree := &t.Atoms[v], int(t.start[v+1]-t.start[v])
		kind, hydrogens := kindOf[a.Element], int(a.Hydrogens)
		if a.Aromatic() {
			kind++
		}
		t.traits[v] = 1<<(kind&63) | 1<<degreeAt<<min(uint(degree), many) | 1<<hydrogensAt<<min(uint(hydrogens), many) |
			1<<connectivityAt<<min(uint(degree+hydrogens), many) | 1<<chargeAt<<uint(min(max(a.Charge, -2), 2)+2)
	}
	t.ready, t.onRing, t.components, t.centres = true, t.onRing[:0], t.components[:0], nil
	return nil
}

func (t *target) link() {
	g := &t.graph
	t.orders = t.orders[:0]
	for _, label := range g.EdgeLabels {
		t.orders = append(t.orders, orderOf(label))
	}
	var back uint
	if g.Directed {
		back = backwards
	}
	start := zeroed(t.start, len(g.Nodes)+2)
	for i, e := range g.Edges {
		if back == 0 || i == 0 || e != g.Edges[i-1] {
			start[e.U+2]++
			start[e.V+2]++
		}
	}
	for v := range g.Nodes {
		start[v+2] += start[v+1]
	}
	arcs := slices.Grow(t.arcs[:0], 2*len(g.Edges))[:2*len(g.Edges)]
	for i, e := range g.Edges {
		if back == 0 || i == 0 || e != g.Edges[i-1] {
			order := t.orders[e.Label]
			arcs[start[e.U+1]] = arc{e.V, int32(i), order}
			start[e.U+1]++
			arcs[start[e.V+1]] = arc{e.U, int32(i), order << (back & 7)}
			start[e.V+1]++
		}
	}
	t.start, t.arcs = start, arcs
}

// carries reports whether an arc of one of a bond's orders meets the rest of it.
func (t *target) carries(a arc, b *Bond) bool {
	edges := t.graph.Edges[a.edge:]
	if b.Label != nil && t.graph.EdgeLabels[edges[0].Label] != *b.Label || b.Count > 1 && (len(edges) < b.Count || edges[b.Count-1] != edges[0]) {
		return false
	}
	if b.Chain == b.Ring {
		return true
	}
	if t.findRingBonds(); t.onRing[a.edge] {
		return a.order&b.Ring != 0
	}
	return a.order&b.Chain != 0
}

// joined reports whether an arc from u to v meets a link.
func (t *target) joined(u, v int32, l *link) bool {
	for _, a := range t.arcsOf(u) {
		if a.to == v && a.order&l.orders != 0 && (l.rest == nil || t.carries(a, l.rest)) {
			return true
		}
	}
	return false
}

func (t *target) component(v int32) int32 {
	if len(t.components) == 0 {
		t.components = zeroed(t.components, len(t.traits))
	}
	if t.components[v] == 0 {
		t.components[v], t.queue = v+1, append(t.queue[:0], v)
		for i := 0; i < len(t.queue); i++ {
			for _, a := range t.arcsOf(t.queue[i]) {
				if t.components[a.to] == 0 {
					t.components[a.to], t.queue = v+1, append(t.queue, a.to)
				}
			}
		}
	}
	return t.components[v]
}
