// Package layout places the nodes of a graph in the plane. A point is a complex
// number, so that turning is multiplying, and the unit is the length of a bond.
//
// Results depend on nothing but the arguments. The work of Stress grows with
// the cube of the number of nodes: it is meant for a few hundred. Skeletal takes
// molecules of any size, and beyond a few hundred atoms lets them overlap.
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
// chains. Its stereo can be read from the result, at the price of beauty if
// need be:
//   - Each of the doubles is as it says, if any drawing can have it so. No bond
//     at its ends is within 15° of its line, and the two at one end are on
//     opposite sides.
//   - At an atom with up to four bonds, none is short, and no two are within 10°.
func Skeletal(g *graph.Graph, anchors Anchors, doubles ...CisTrans) []complex128 {
	whole := wholePiece(g, anchors)
	for _, d := range doubles {
		whole.require(d)
	}
	return arrange(whole, func(p *piece) []complex128 {
		p.dropStrays()
		s := assemble(p)
		at := untangle(p, s)
		p.clarify(at)
		if !p.superpose(at) {
			p.level(at, s.cycles)
		}
		return at
	})
}

// Stress lays out any graph so that distances on the page follow those along
// its edges. It follows anchors only by turning and shifting.
func Stress(g *graph.Graph, anchors Anchors) []complex128 {
	return arrange(wholePiece(g, anchors), network)
}

// A piece is a graph, or a part of one, that is being laid out.
type piece struct {
	labels    []string
	edges     []graph.Edge
	around    [][]int // the neighbours of each node
	edgesAt   [][]int // the edges that lead to them
	anchors   Anchors
	doubles   []CisTrans
	doublesAt [][]CisTrans // those of which each node is an end
}

func wholePiece(g *graph.Graph, anchors Anchors) *piece {
	return newPiece(g.Labels(), slices.AppendSeq(make([]graph.Edge, 0, g.NumEdges()), g.Edges()), anchors)
}

func newPiece(labels []string, edges []graph.Edge, anchors Anchors) *piece {
	n := len(labels)
	p := &piece{labels: labels, edges: edges, around: lists(n), edgesAt: lists(n), anchors: anchors, doublesAt: make([][]CisTrans, n)}
	for i, e := range edges {
		p.around[e.U], p.around[e.V] = append(p.around[e.U], e.V), append(p.around[e.V], e.U)
		p.edgesAt[e.U], p.edgesAt[e.V] = append(p.edgesAt[e.U], i), append(p.edgesAt[e.V], i)
	}
	return p
}

// lists returns n empty lists, each with room for the bonds of a usual atom.
func lists(n int) [][]int {
	const room = 4
	lists, all := make([][]int, n), make([]int, n*room)
	for i := range lists {
		lists[i] = all[i*room : i*room : (i+1)*room]
	}
	return lists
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

// part returns the piece whose node i is nodes[i].
func (p *piece) part(nodes []int) *piece {
	labels, place, anchors := make([]string, len(nodes)), make(map[int]int, len(nodes)), Anchors{}
	edges := make([]graph.Edge, 0, len(nodes)+len(nodes)/4)
	for i, v := range nodes {
		labels[i], place[v] = p.labels[v], i
		if z, ok := p.anchors[v]; ok {
			anchors[i] = z
		}
	}
	for i, v := range nodes {
		for k, w := range p.around[v] {
			if j, ok := place[w]; ok && i < j {
				edges = append(edges, graph.Edge{U: i, V: j, Label: p.edges[p.edgesAt[v][k]].Label})
			}
		}
	}
	slices.SortFunc(edges, func(e, f graph.Edge) int { return cmp.Or(e.U-f.U, e.V-f.V) })
	part := newPiece(labels, edges, anchors)
	has := func(v int) bool { _, ok := place[v]; return ok }
	for _, v := range nodes {
		for _, d := range p.doublesAt[v] {
			if d.B != v || !has(d.C) {
				continue
			}
			for range 2 { // at each end, name a neighbour that is in the part
				if !has(d.A) {
					d = p.restated(d)
				}
				d = d.reversed()
			}
			if has(d.A) && has(d.D) {
				part.require(CisTrans{place[d.A], place[d.B], place[d.C], place[d.D], d.Cis})
			}
		}
	}
	return part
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

// reach returns the nodes that are connected with v, nearest first, and notes
// their distances from it in hops, where they must have -1.
func (p *piece) reach(v int, hops []int) []int {
	nodes := []int{v}
	hops[v] = 0
	for i := 0; i < len(nodes); i++ {
		for _, w := range p.around[nodes[i]] {
			if hops[w] < 0 {
				nodes, hops[w] = append(nodes, w), hops[nodes[i]]+1
			}
		}
	}
	return nodes
}

// components returns the nodes of each connected component, largest first.
func (p *piece) components() [][]int {
	var components [][]int
	hops := slices.Repeat([]int{-1}, len(p.around))
	for v := range hops {
		if hops[v] < 0 {
			components = append(components, p.reach(v, hops))
		}
	}
	slices.SortStableFunc(components, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	return components
}

// arrange lays out each component with place. One that has anchors stays by
// them if there is room, and the others stand side by side in rows.
func arrange(whole *piece, place func(*piece) []complex128) []complex128 {
	const gap = 1.5
	all := make([]complex128, len(whole.around))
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
	top, left, width := row.Top, row.Left, max(row.Width()+4*gap, 3*math.Sqrt(float64(len(all))), 12)
	for _, nodes := range homeless {
		box := Bounds(pick(all, nodes))
		centre := complex(row.Right+gap+box.Width()/2, imag(row.Centre()))
		if row.Right+gap+box.Width() > left+width {
			centre = complex(left+box.Width()/2, row.Bottom+gap+box.Height()/2)
			row = Bounds([]complex128{centre})
		} else if row.Top > top { // stay clear of the row above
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
func (p *piece) level(at []complex128, rings [][]int) {
	// A family is the bonds whose directions differ by multiples of 60°.
	type family struct {
		direction, sixth complex128
		bonds            float64
	}
	const maxFamilies = 64
	var families []family
	total := 0.0
	add := func(u, v int) {
		direction := unit(at[u] - at[v])
		sixth := sixthPower(direction)
		if i := slices.IndexFunc(families, func(f family) bool { return norm(f.sixth-sixth) < tiny }); i >= 0 {
			families[i].bonds++
		} else if len(families) < maxFamilies {
			families = append(families, family{direction, sixth, 1})
		}
		total++
	}
	for _, e := range p.edges {
		add(e.U, e.V)
	}
	for _, ring := range rings {
		for i := 0; len(ring) == 6 && i < 6; i++ {
			add(ring[i], ring[(i+1)%6])
		}
	}
	axis := elongation(at)
	best, bestScore := complex128(1), math.Inf(-1)
	for _, upright := range families {
		for step := range 6 {
			r := turn(float64(step)*math.Pi/6) * cmplx.Conj(upright.direction)
			score, sixth := real(axis*r*r), sixthPower(r)
			for _, f := range families {
				if real(f.sixth*sixth) < -0.99 {
					score += 1.5 * f.bonds / total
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

// fit returns the motion that brings a drawing nearest to its anchors.
func (p *piece) fit(at []complex128) motion {
	var from, to []complex128
	for v, z := range at {
		if anchor, ok := p.anchors[v]; ok {
			from, to = append(from, z), append(to, anchor)
		}
	}
	return procrustes(from, to)
}
