package layout

import (
	"math"
	"math/cmplx"
	"slices"
)

// cageBond is the mean length of a bond in a cage, which needs a little room.
const cageBond = 1.15

// maxSystem is the most atoms in a ring system that is drawn with care.
const maxSystem = 150

var atomRoom = spacing{node: 0.55, edge: 0.33}

// ringSystem lays out a block, of whose nodes those in bearers have further
// bonds. Its rings are regular polygons if they can all be. Otherwise a small
// cage is seen in perspective, and a larger system is as regular as springs
// make it. It also returns the rings, unless the system is huge.
func ringSystem(p *piece, bearers []int) (at []complex128, rings [][]int) {
	if len(p.around) > maxSystem {
		at = sparse(p)
	} else {
		rings = p.rings()
		var ok bool
		if at, ok = tile(len(p.around), rings); !ok || p.ambiguous(at) != nil || len(rings) > 1 && p.clutter(at, atomRoom) > 0 {
			at = p.strained(rings, bearers)
		}
	}
	p.clarify(at)
	return at, rings
}

// strained lays out a ring system whose rings cannot all be regular.
func (p *piece) strained(rings [][]int, bearers []int) []complex128 {
	const maxCage, doubtCost = 12, 5
	s := p.ringSprings(rings)
	var drawings [][]complex128
	if len(p.around) <= maxCage && len(rings) > 1 && !slices.ContainsFunc(p.doubles, func(d CisTrans) bool { return !d.Cis }) {
		drawings = p.views(s)
	}
	strain := p.distortion
	if drawings == nil {
		drawings, strain = p.settled(s, atomRoom), s.stress
	}
	doubt := func(at []complex128) float64 { return doubtCost * float64(len(p.ambiguous(at))) }
	clutter := func(at []complex128) float64 { return p.clutter(at, atomRoom) }
	hindrance := func(at []complex128) float64 { return p.hindrance(at, bearers) }
	best, least := cheapest(drawings, strain, clutter, doubt, hindrance)
	if len(p.anchors) == len(best) {
		same := make([]complex128, len(best))
		for v, anchor := range p.anchors {
			same[v] = anchor
		}
		if strain(same)+clutter(same)+hindrance(same) < 1.2*least+1 && doubt(same) == 0 {
			return same
		}
	}
	return best
}

// ringSprings returns springs that pull each ring toward a regular polygon.
func (p *piece) ringSprings(rings [][]int) springs {
	s := newSprings(len(p.around))
	for _, e := range p.edges {
		s.set(e.U, e.V, 1, 8)
	}
	for _, ring := range rings {
		corners, stiffness := polygon(len(ring)), 6.0
		if len(ring) > 8 { // a macrocycle is only roughly round, and keeps its corners
			stiffness = 1
			for i, v := range ring {
				s.set(v, ring[(i+2)%len(ring)], math.Sqrt(3), 1.5)
			}
		}
		for i := range ring {
			for j := range i {
				chord := cmplx.Abs(corners[i] - corners[j])
				s.set(ring[i], ring[j], chord, stiffness/(chord*chord))
			}
		}
	}
	for _, d := range p.doubles {
		const stiff = 8
		across := math.Sqrt(7)
		if d.Cis {
			across = 2
		}
		s.set(d.A, d.C, math.Sqrt(3), stiff)
		s.set(d.B, d.D, math.Sqrt(3), stiff)
		if d.A != d.D {
			s.set(d.A, d.D, across, stiff)
		}
	}
	s.complete()
	return s
}

// shapeDoubles moves the atoms of each double bond halfway to their ideal places.
// Springs alone cannot do this, since from cis to trans is uphill at first.
func (p *piece) shapeDoubles(at []complex128) {
	for _, d := range p.doubles {
		d.pull(at, func(v int, to complex128) { at[v] = scaled(at[v]+to, 0.5) })
	}
}

// views returns a cage as seen from all sides, or nil if it is flat.
func (p *piece) views(s springs) [][]complex128 {
	const count, goldenAngle = 200, 2.399963229728653
	axes, k := s.scaling()
	if k < 3 {
		return nil
	}
	views := make([][]complex128, count)
	for i := range views {
		at, total := make([]complex128, len(p.around)), tiny
		sin, cos := math.Sincos(math.Acos(float64(i) / count))
		for v := range at {
			z := complex(axes.At(v, 0), axes.At(v, 1)) * turn(goldenAngle*float64(i))
			at[v] = complex(real(z)*cos+axes.At(v, 2)*sin, imag(z))
		}
		for _, e := range p.edges {
			total += cmplx.Abs(at[e.U] - at[e.V])
		}
		motion{turn: complex(cageBond*float64(len(p.edges))/total, 0)}.apply(at)
		views[i] = at
	}
	return views
}

// distortion measures uneven bonds, and angles so flat that they hide an atom.
func (p *piece) distortion(at []complex128) float64 {
	sum := 0.0
	for v, around := range p.around {
		for _, w := range around {
			strain := math.Sqrt(norm(at[w]-at[v])) - cageBond
			sum += strain * strain
		}
		if len(around) == 2 {
			sum += 3 * max(0, 0.6-cmplx.Abs(unit(at[around[0]]-at[v])+unit(at[around[1]]-at[v])))
		}
	}
	return sum
}

// hindrance measures how little room a block leaves for bonds at bearers.
func (p *piece) hindrance(at []complex128, bearers []int) float64 {
	sum := 0.0
	for _, v := range bearers {
		end := at[v] + openings(at, v, p.around[v], 1, len(p.doublesAt[v]) > 0)[0]
		sum += 4 * max(0, 0.95-Clearance(end, at))
		for _, e := range p.edges {
			if cross(at[v], end, at[e.U], at[e.V]) {
				sum += 2
			}
		}
	}
	return sum
}

// polygon returns the corners of a regular polygon with sides of 1.
func polygon(n int) []complex128 {
	corners := make([]complex128, n)
	for i := 1; i < n; i++ {
		corners[i] = corners[i-1] + turn(2*math.Pi*float64(i)/float64(n))
	}
	return corners
}

// tile joins regular polygons edge to edge, and reports whether they all fit.
func tile(n int, rings [][]int) ([]complex128, bool) {
	at, placed := make([]complex128, n), make([]bool, n)
	var points []complex128
	// Seeding one bond lets the first ring be placed like any other.
	at[rings[0][1]], placed[rings[0][0]], placed[rings[0][1]] = 1, true, true
	hinge := func(ring []int) int {
		for i, v := range ring {
			if placed[v] && placed[ring[(i+1)%len(ring)]] {
				return i
			}
		}
		return -1
	}
	for rings = slices.Clone(rings); len(rings) > 0; {
		next := slices.IndexFunc(rings, func(ring []int) bool { return hinge(ring) >= 0 })
		if next < 0 {
			return nil, false
		}
		first := hinge(rings[next])
		ring := slices.Concat(rings[next][first:], rings[next][:first])
		rings = slices.Delete(rings, next, next+1)

		var best []complex128
		least := math.Inf(1)
		for _, mirror := range []bool{false, true} {
			corners, cost := polygon(len(ring)), 0.0
			carry(0, corners[1], at[ring[0]], at[ring[1]]-at[ring[0]], mirror).apply(corners)
			for i, v := range ring {
				if !placed[v] {
					cost += crowding(corners[i], points)
				} else if norm(corners[i]-at[v]) > tiny {
					cost = math.Inf(1)
				}
			}
			if cost < least {
				best, least = corners, cost
			}
		}
		if best == nil {
			return nil, false
		}
		for i, v := range ring {
			at[v], placed[v] = best[i], true
		}
		points = append(points, best...)
	}
	return at, true
}
