package layout

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/mds"
)

// Springs join every two nodes of a connected piece. The stress of a drawing is
// Σ stiffness·(distance − length)².
type springs struct {
	length, stiffness [][]float64
}

func newSprings(n int) springs {
	s := springs{make([][]float64, n), make([][]float64, n)}
	for v := range n {
		s.length[v], s.stiffness[v] = slices.Repeat([]float64{math.Inf(1)}, n), make([]float64, n)
		s.length[v][v] = 0
	}
	return s
}

// set joins u and v, unless a stiffer spring does.
func (s springs) set(u, v int, length, stiffness float64) {
	if stiffness > s.stiffness[u][v] {
		s.length[u][v], s.length[v][u] = length, length
		s.stiffness[u][v], s.stiffness[v][u] = stiffness, stiffness
	}
}

// complete joins the remaining pairs by springs as long as the shortest path
// between them (Floyd-Warshall), and weaker the longer they are.
func (s springs) complete() {
	for k, via := range s.length {
		for u, row := range s.length {
			for v, rest := range via {
				if d := row[k] + rest; d < row[v] && s.stiffness[u][v] == 0 {
					row[v] = d
				}
			}
		}
	}
	for u, row := range s.length {
		for v, d := range row[:u] {
			if s.stiffness[u][v] == 0 {
				s.set(u, v, d, 1/(d*d))
			}
		}
	}
}

func (s springs) stress(at []complex128) float64 {
	sum := 0.0
	for u := range at {
		for v := range u {
			strain := math.Sqrt(norm(at[u]-at[v])) - s.length[u][v]
			sum += s.stiffness[u][v] * strain * strain
		}
	}
	return sum
}

// relax lowers the stress by majorization, one node at a time (Gansner, Koren
// and North, Graph Drawing 2004).
func (s springs) relax(at []complex128, rounds int) {
	for range rounds {
		moved := 0.0
		for u, z := range at {
			var sum complex128
			total := 0.0
			for v, w := range at {
				sum += scaled(w+scaled(unit(z-w), s.length[u][v]), s.stiffness[u][v])
				total += s.stiffness[u][v]
			}
			at[u] = scaled(sum, 1/total)
			moved = max(moved, norm(at[u]-z))
		}
		if moved < tiny/10 {
			return
		}
	}
}

// starts returns drawings to relax: the classical scaling of the lengths, and
// random ones, fewer as the piece grows.
func (s springs) starts() [][]complex128 {
	n, r := len(s.length), rand.New(rand.NewPCG(1, 2))
	starts := make([][]complex128, 1+min(16, 20000/(n*n)))
	for i := range starts {
		for range n {
			starts[i] = append(starts[i], complex(r.NormFloat64(), r.NormFloat64()))
		}
	}
	if axes, k := s.scaling(); k > 0 {
		for v, jitter := range starts[0] { // parts nodes that the scaling cannot tell apart
			starts[0][v] = complex(axes.At(v, 0), 0) + jitter/1000
			if k > 1 {
				starts[0][v] += complex(0, axes.At(v, 1))
			}
		}
	}
	return starts
}

// scaling returns coordinates in k dimensions, the widest first, whose
// distances come near the lengths.
func (s springs) scaling() (axes *mat.Dense, k int) {
	axes = new(mat.Dense)
	k, _ = mds.TorgersonScaling(axes, nil, mat.NewSymDense(len(s.length), slices.Concat(s.length...)))
	return axes, k
}

// A spacing is how near a node may come to another node, and to an edge.
type spacing struct{ node, edge float64 }

// settled returns the drawings that the springs reach from several starts.
func (p *piece) settled(s springs, room spacing) [][]complex128 {
	drawings := s.starts()
	for _, at := range drawings {
		for i := 0; i < 30 && len(p.doubles) > 0; i++ {
			s.relax(at, 1)
			p.shapeDoubles(at)
			p.shapeDoubles(at)
		}
		s.relax(at, 200)
		p.spread(at, room)
	}
	return drawings
}

// cheapest returns the first drawing with the least sum of costs, and that sum.
// No cost is negative.
func cheapest(drawings [][]complex128, costs ...func([]complex128) float64) (best []complex128, least float64) {
	const margin = 1e-3
	best, least = drawings[0], math.Inf(1)
	for _, at := range drawings {
		sum := 0.0
		for i := 0; i < len(costs) && sum < least-margin; i++ {
			sum += costs[i](at)
		}
		if sum < least-margin {
			best, least = at, sum
		}
	}
	return best, least
}

// intrusions calls push for each node that is too near another node or an
// edge, with the step that would clear it.
func (p *piece) intrusions(at []complex128, room spacing, push func(v int, step complex128)) {
	check := func(v int, away complex128, least float64) {
		if norm(away) < least*least {
			push(v, scaled(unit(away), least)-away)
		}
	}
	for v := range at {
		for w := range at {
			if w != v {
				check(v, at[v]-at[w], room.node)
			}
		}
		if len(p.edges) > 3*len(at) {
			continue // too dense to keep nodes off edges
		}
		for _, e := range p.edges {
			if e.U != v && e.V != v {
				check(v, offset(at[e.U], at[e.V], at[v]), room.edge)
			}
		}
	}
}

// spread nudges nodes off one another and off edges.
func (p *piece) spread(at []complex128, room spacing) {
	for round, moved := 0, true; moved && round < 20; round++ {
		moved = false
		p.intrusions(at, room, func(v int, step complex128) {
			at[v] += step / 2
			moved = moved || norm(step) > 1e-4
		})
	}
}

// clutter measures what makes a drawing hard to read.
func (p *piece) clutter(at []complex128, room spacing) float64 {
	sum := 0.3 * float64(p.crossings(at))
	p.intrusions(at, room, func(_ int, step complex128) { sum += 10 * cmplx.Abs(step) })
	return sum
}

// network lays out a connected piece by stress.
func network(p *piece) []complex128 {
	room, s := spacing{node: 0.7, edge: 0.35}, newSprings(len(p.around))
	for _, e := range p.edges {
		// Busy nodes need longer edges, to make room for their neighbours.
		length := max(1, 0.42*math.Sqrt(float64(len(p.around[e.U])+len(p.around[e.V]))))
		s.set(e.U, e.V, length, 1/(length*length))
	}
	s.complete()
	at := []complex128{0}
	if len(p.around) > 1 {
		at, _ = cheapest(p.settled(s, room), s.stress, func(at []complex128) float64 { return p.clutter(at, room) })
	}
	if len(p.anchors) > 1 {
		p.fit(at).apply(at)
	} else {
		motion{turn: cmplx.Conj(cmplx.Sqrt(unit(elongation(at))))}.apply(at)
	}
	return at
}
