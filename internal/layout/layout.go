// Package layout places the nodes of a graph in the plane. A point is a complex
// number, so that turning is multiplying, and the unit is the length of a bond.
//
// Results depend on nothing but the arguments. The work grows with the cube of
// the number of nodes: it is meant for a few hundred.
package layout

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"example.com/simdb/graph"
)

// Anchors gives the places that some nodes have in another drawing, which a
// layout follows as far as it can while staying legible.
type Anchors map[int]complex128

// Skeletal lays out a molecule as chemists do, with regular rings and zigzag
// chains.
func Skeletal(g *graph.Graph, anchors Anchors, doubles ...CisTrans) []complex128 {
	return arrange(newPiece(g, anchors), func(p *piece) []complex128 {
		p.dropStrays()
		at := untangle(p, assemble(p))
		if !p.superpose(at) {
			p.level(at)
		}
		return at
	})
}

// Stress lays out any graph so that distances on the page follow those along
// its edges. It follows anchors only by turning and shifting.
func Stress(g *graph.Graph, anchors Anchors) []complex128 {
	return arrange(newPiece(g, anchors), network)
}

// A piece is a graph, or a part of one, that is being laid out.
type piece struct {
	*graph.Graph
	edges   []graph.Edge
	around  [][]int // the neighbours of each node
	anchors Anchors
}

func newPiece(g *graph.Graph, anchors Anchors) *piece {
	p := &piece{g, slices.Collect(g.Edges()), make([][]int, g.NumNodes()), anchors}
	for _, e := range p.edges {
		p.around[e.U], p.around[e.V] = append(p.around[e.U], e.V), append(p.around[e.V], e.U)
	}
	return p
}

// Induced returns the part of g whose node i is nodes[i].
func Induced(g *graph.Graph, nodes []int) *graph.Graph {
	labels, place := make([]string, len(nodes)), make(map[int]int, len(nodes))
	var edges []graph.Edge
	for i, v := range nodes {
		labels[i], place[v] = g.Label(v), i
		for w, label := range g.Neighbors(v) {
			if j, ok := place[w]; ok {
				edges = append(edges, graph.Edge{U: j, V: i, Label: label})
			}
		}
	}
	part, _ := graph.New(labels, edges) // a part of a valid graph is valid
	return part
}

func (p *piece) part(nodes []int) *piece {
	anchors := Anchors{}
	for i, v := range nodes {
		if z, ok := p.anchors[v]; ok {
			anchors[i] = z
		}
	}
	return newPiece(Induced(p.Graph, nodes), anchors)
}

// bonded reports whether u and v have anchors about a bond apart.
func (a Anchors) bonded(u, v int) bool {
	y, hasU := a[u]
	z, hasV := a[v]
	return hasU && hasV && cmplx.Abs(y-z) < 1.5
}

// dropStrays forgets the anchors of atoms that have kept none of their bonds.
// They would curl a chain up to reach a place that means nothing.
func (p *piece) dropStrays() {
	for v, around := range p.around {
		if len(around) > 0 && !slices.ContainsFunc(around, func(w int) bool { return p.anchors.bonded(v, w) }) {
			delete(p.anchors, v)
		}
	}
}

// reach returns the nodes that are connected with v, nearest first.
func (p *piece) reach(v int) []int {
	nodes, seen := []int{v}, map[int]bool{v: true}
	for i := 0; i < len(nodes); i++ {
		for _, w := range p.around[nodes[i]] {
			if !seen[w] {
				nodes, seen[w] = append(nodes, w), true
			}
		}
	}
	return nodes
}

// components returns the nodes of each connected component, largest first.
func (p *piece) components() [][]int {
	var components [][]int
	seen := make([]bool, p.NumNodes())
	for v := range seen {
		if !seen[v] {
			nodes := p.reach(v)
			for _, w := range nodes {
				seen[w] = true
			}
			components = append(components, nodes)
		}
	}
	slices.SortStableFunc(components, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	return components
}

// arrange lays out each component with place. One that has anchors stays by
// them if there is room, and the others stand side by side in rows.
func arrange(whole *piece, place func(*piece) []complex128) []complex128 {
	const gap = 1.5
	all := make([]complex128, whole.NumNodes())
	var taken []complex128
	var homeless [][]int
	for _, nodes := range whole.components() {
		p := whole.part(nodes)
		at := place(p)
		for i, v := range nodes {
			all[v] = at[i]
		}
		if len(taken) == 0 || len(p.anchors) > 0 && !slices.ContainsFunc(at, func(z complex128) bool { return Clearance(z, taken) < 0.9 }) {
			taken = append(taken, at...)
		} else {
			homeless = append(homeless, nodes)
		}
	}
	row := Bounds(taken)
	left, width := row.Left, max(row.Width()+4*gap, 3*math.Sqrt(float64(len(all))), 12)
	for _, nodes := range homeless {
		box := Bounds(pick(all, nodes))
		centre := complex(row.Right+gap+box.Width()/2, imag(row.Centre()))
		if row.Right+gap+box.Width() > left+width {
			centre = complex(left+box.Width()/2, row.Bottom+gap+box.Height()/2)
			row = Bounds([]complex128{centre})
		} else if row.Top > Bounds(taken).Top { // stay clear of the row above
			centre = complex(real(centre), max(imag(centre), row.Top+box.Height()/2))
		}
		for _, v := range nodes {
			all[v] += centre - box.Centre()
		}
		row = row.Union(Bounds(pick(all, nodes)))
	}
	return all
}

// level turns a molecule so that it lies flat, with many bonds, and above all
// those of hexagons, at the usual angles: upright, or 30° from the horizontal.
func (p *piece) level(at []complex128) {
	var bonds []complex128 // their directions, to the sixth power
	add := func(u, v int) { bonds = append(bonds, cmplx.Pow(unit(at[u]-at[v]), 6)) }
	for _, e := range p.edges {
		add(e.U, e.V)
	}
	for _, ring := range p.rings() {
		for i := 0; len(ring) == 6 && i < 6; i++ {
			add(ring[i], ring[(i+1)%6])
		}
	}
	axis := elongation(at)
	best, bestScore := complex128(1), math.Inf(-1)
	for _, e := range p.edges {
		for step := range 6 {
			r := turn(float64(step)*math.Pi/6) / unit(at[e.U]-at[e.V])
			score, sixth := real(axis*r*r), cmplx.Pow(r, 6)
			for _, bond := range bonds {
				if real(bond*sixth) < -0.99 {
					score += 1.5 / float64(len(bonds))
				}
			}
			if score > bestScore+tiny {
				best, bestScore = r, score
			}
		}
	}
	motion{turn: best}.apply(at)
}

// superpose moves a drawing so that as much of it as possible lies on its
// anchors, and reports whether it has any. It tries each anchored bond as the
// hinge, since a least-squares fit would tilt the part that is unchanged.
func (p *piece) superpose(at []complex128) bool {
	if len(p.anchors) == 0 {
		return false
	}
	var motions []motion
	for _, e := range p.edges {
		if u, v := p.anchors[e.U], p.anchors[e.V]; p.anchors.bonded(e.U, e.V) {
			for _, mirror := range []bool{false, true} {
				motions = append(motions, carry(at[e.U], at[e.V]-at[e.U], u, v-u, mirror))
			}
		}
	}
	best, bestScore := p.fit(at), 0.0
	for _, m := range motions {
		score := 0.0
		for v, z := range at {
			if anchor, ok := p.anchors[v]; ok {
				score += 1 / (1 + cmplx.Abs(m.of(z)-anchor))
			}
		}
		if score > bestScore+tiny {
			best, bestScore = m, score
		}
	}
	best.apply(at)
	return true
}

// fit returns the motion that brings a drawing nearest to its anchors, by least
// squares (Procrustes).
func (p *piece) fit(at []complex128) motion {
	var from, to []complex128
	for v, z := range at {
		if anchor, ok := p.anchors[v]; ok {
			from, to = append(from, z), append(to, anchor)
		}
	}
	source, target := mean(from), mean(to)
	var direct, mirrored complex128
	for i := range from {
		direct += (to[i] - target) * cmplx.Conj(from[i]-source)
		mirrored += (to[i] - target) * (from[i] - source)
	}
	if norm(mirrored) > norm(direct)+tiny {
		return carry(source, 1, target, mirrored, true)
	}
	return carry(source, 1, target, direct, false)
}
