package mces

import (
	"slices"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/flat"
)

// A partial solution maps some nodes, and has decided some edges of a.
type partial struct {
	image, source []int // of the nodes of a, and of those of b; -1 if not mapped
	state         []state
	kept          int
}

type state uint8

const (
	open state = iota
	kept
	dropped
)

func newPartial(p *problem) *partial {
	return &partial{
		image: slices.Repeat([]int{-1}, len(p.a.Nodes)), source: slices.Repeat([]int{-1}, len(p.b.Nodes)),
		state: make([]state, len(p.a.Edges)),
	}
}

// A search is branch and bound under constraints, after McGregor (1982). It grows a
// piece from a seed node, by keeping or dropping each edge that leaves it.
//
// A connected subgraph is one piece. Otherwise a piece is a system of rings, and grows
// by their edges alone: the edit distance maps the rest, and each ring that it breaks
// is the seed of another piece.
type search struct {
	*problem
	*partial
	atA, atB [][]arc
	order    []int32 // the mapped nodes of a
	piece    []int   // by mapped node: the place in order of its seed
	trail    []int   // the decided edges

	work, nextTurn int  // in edges visited
	stopped        bool // by the context
	reach          reach
}

// An arc is an edge as one of its ends sees it. A loop has one.
type arc struct {
	edge int
	to   int32
	kind int32 // twice the class, plus 1 if it is directed towards this end
}

func arcsOf(g *flat.Graph) [][]arc {
	at := make([][]arc, len(g.Nodes))
	for i, e := range g.Edges {
		at[e.U] = append(at[e.U], arc{i, e.V, 2 * e.Label})
		back := arc{i, e.U, 2 * e.Label}
		if g.Directed {
			back.kind++
		}
		if e.U != e.V {
			at[e.V] = append(at[e.V], back)
		}
	}
	return at
}

func newSearch(p *problem) *search {
	return &search{problem: p, partial: newPartial(p), atA: arcsOf(p.a), atB: arcsOf(p.b), piece: make([]int, len(p.a.Nodes)), reach: newReach(p)}
}

func (s *search) run() {
	if s.Connected {
		s.seedEverywhere()
	} else {
		s.complete()
	}
	if !s.stopped {
		s.best.Upper = len(s.best.Edges)
	}
}

// limit records that no solution with more edges than the best has more than upper.
func (s *search) limit(upper int) { s.best.Upper = min(s.best.Upper, max(upper, len(s.best.Edges))) }

// finished reports whether the best is proven, or the context has ended.
func (s *search) finished() bool {
	if len(s.best.Edges) == s.best.Upper {
		return true
	}
	s.stopped = s.stopped || parallel.Ended(s.ctx)
	return s.stopped
}

// seedEverywhere finds the best piece through each node in turn, without the nodes before it.
func (s *search) seedEverywhere() {
	seeds := make([]int32, len(s.atA))
	for u := range seeds {
		seeds[u] = int32(u)
	}
	slices.SortStableFunc(seeds, func(u, w int32) int { return len(s.atA[w]) - len(s.atA[u]) })
	s.takeTurn()
	for _, u := range seeds {
		if s.seed(u); s.finished() {
			return
		}
		s.limit(len(largestComponent(s.a, edgesWhere(s.a, func(i int) bool { return s.state[i] == open }))))
	}
}

// takeTurn gives the edit distance a share of the work on a connected subgraph, as that
// grows. It finds at once what large graphs that are close have in common.
func (s *search) takeTurn() {
	const workPerUnit = 200 // of its budget
	if s.work >= s.nextTurn {
		s.nextTurn = max(4*s.work, 4*workPerUnit*(len(s.a.Edges)+len(s.b.Edges)))
		upper, _ := s.relax(nil, 1+s.nextTurn/4/workPerUnit)
		s.limit(upper)
	}
}

// complete finds the best solution that has the pieces so far.
func (s *search) complete() {
	defer s.undo(s.mark())
	for {
		upper, broken := s.relax(s.partial, 0)
		if len(s.order) == 0 {
			s.limit(upper)
		}
		if upper == len(s.best.Edges) || s.finished() {
			return
		}
		if s.seed(s.seedAt(broken)); s.finished() {
			return
		}
	}
}

// seedAt returns an end of a broken edge if that is open, and otherwise of any ring edge that is.
func (s *search) seedAt(broken int) int32 {
	if broken < 0 || s.state[broken] != open {
		broken = edgesWhere(s.a, func(i int) bool { return s.state[i] == open && s.ring(s.a.Edges[i]) })[0]
	}
	return s.a.Edges[broken].U
}

// seed tries every piece that has u, and then drops the edges by which one could reach it.
func (s *search) seed(u int32) {
	for v, label := range s.b.Nodes {
		if label == s.a.Nodes[u] && s.source[v] < 0 && !s.finished() {
			s.try(u, int32(v), len(s.order))
		}
	}
	for _, e := range s.atA[u] {
		if s.state[e.edge] == open && s.grows(e) {
			s.decide(e.edge, dropped)
		}
	}
}

// grows reports whether a piece can grow by an arc.
func (s *search) grows(e arc) bool { return s.Connected || s.classes[e.kind/2].ring }

// try adds u, mapped to v, to the piece that starts at a place in order, and grows that.
func (s *search) try(u, v int32, piece int) {
	defer s.undo(s.mark())
	s.image[u], s.source[v], s.piece[u], s.order = int(v), int(u), piece, append(s.order, u)
	for k, e := range s.atA[u] {
		if s.image[e.to] < 0 || s.piece[e.to] != piece || !s.grows(e) {
			continue
		}
		places := count(s.atB[v], int32(s.image[e.to]), e.kind)
		switch {
		case s.state[e.edge] == dropped && places > 0:
			return // the branch that kept it has all that this one has
		case s.state[e.edge] == dropped:
		case places > count(s.atA[u][:k], e.to, e.kind):
			s.decide(e.edge, kept)
		default:
			s.decide(e.edge, dropped)
		}
	}
	s.grow(piece)
}

// count returns the number of arcs of a kind that lead to a node.
func count(arcs []arc, to, kind int32) (n int) {
	for _, e := range arcs {
		if e.to == to && e.kind == kind {
			n++
		}
	}
	return n
}

// grow tries every way to finish a piece. The caller undoes what it drops.
func (s *search) grow(piece int) {
	for {
		if s.work += len(s.a.Edges) + len(s.b.Edges); s.Connected {
			s.takeTurn()
		}
		if s.finished() || !s.dropBrokenRings() || s.bound() <= len(s.best.Edges) {
			return
		}
		u, e := s.nextArc(piece)
		if u < 0 {
			s.endPiece(piece)
			return
		}
		arcs := s.atB[s.image[u]]
		for k, f := range arcs {
			repeated := k > 0 && arcs[k-1].to == f.to && arcs[k-1].kind == f.kind
			if f.kind == e.kind && s.source[f.to] < 0 && !repeated && !s.finished() {
				s.try(e.to, f.to, piece)
			}
		}
		s.decide(e.edge, dropped)
	}
}

// nextArc returns an open arc that leaves a piece, with its node, or -1. Those of
// whole rings come first, since they fail soonest.
func (s *search) nextArc(piece int) (u int32, next arc) {
	u = -1
	for _, w := range s.order[piece:] {
		for _, e := range s.atA[w] {
			switch {
			case s.state[e.edge] != open:
			case !s.WholeRings || s.classes[e.kind/2].ring:
				return w, e
			case u < 0 && s.Connected:
				u, next = w, e
			}
		}
	}
	return u, next
}

func (s *search) endPiece(piece int) {
	if s.Connected {
		s.offer(s.image)
	} else if slices.ContainsFunc(s.atA[s.order[piece]], func(e arc) bool { return s.state[e.edge] == kept }) {
		s.complete()
	}
}

// dropBrokenRings drops the edges of rings that can no longer be closed. It reports
// false if one of them has been kept.
func (s *search) dropBrokenRings() bool {
	if !s.WholeRings {
		return true
	}
	edges := edgesWhere(s.a, func(i int) bool { return s.state[i] != dropped && s.ring(s.a.Edges[i]) })
	for k, cyclic := range s.onCycles(s.a, edges) {
		if cyclic == 0 && s.state[edges[k]] == kept {
			return false
		} else if cyclic == 0 {
			s.decide(edges[k], dropped)
		}
	}
	return true
}

func (s *search) decide(edge int, to state) {
	if s.state[edge], s.trail = to, append(s.trail, edge); to == kept {
		s.kept++
	}
}

// A mark is a point to which a search can return.
type mark struct{ nodes, edges, kept int }

func (s *search) mark() mark { return mark{len(s.order), len(s.trail), s.kept} }

func (s *search) undo(m mark) {
	for _, u := range s.order[m.nodes:] {
		s.source[s.image[u]], s.image[u] = -1, -1
	}
	for _, edge := range s.trail[m.edges:] {
		s.state[edge] = open
	}
	s.order, s.trail, s.kept = s.order[:m.nodes], s.trail[:m.edges], m.kept
}
