package layout

import (
	"iter"
	"math"
	"math/cmplx"

	"example.com/simdb/graph"
)

// tiny is the least difference that counts, so that rounding decides no tie.
const tiny = 1e-6

// A Box is an upright rectangle. As on a page, Top is less than Bottom.
type Box struct{ Left, Top, Right, Bottom float64 }

// Bounds returns the least box that holds the points.
func Bounds(points []complex128) Box {
	var b Box
	for i, z := range points {
		dot := Box{real(z), imag(z), real(z), imag(z)}
		if i == 0 {
			b = dot
		}
		b = b.Union(dot)
	}
	return b
}

// Union returns the least box that holds b and c.
func (b Box) Union(c Box) Box {
	return Box{min(b.Left, c.Left), min(b.Top, c.Top), max(b.Right, c.Right), max(b.Bottom, c.Bottom)}
}

// Width returns the distance from Left to Right.
func (b Box) Width() float64 { return b.Right - b.Left }

// Height returns the distance from Top to Bottom.
func (b Box) Height() float64 { return b.Bottom - b.Top }

// Centre returns the middle of b.
func (b Box) Centre() complex128 { return complex(b.Left+b.Right, b.Top+b.Bottom) / 2 }

// Clearance returns the distance from z to the nearest of the points.
func Clearance(z complex128, points []complex128) float64 {
	least := math.Inf(1)
	for _, w := range points {
		least = min(least, norm(z-w))
	}
	return math.Sqrt(least)
}

// A motion moves the plane rigidly: it mirrors or not, turns, and shifts.
type motion struct {
	mirror      bool
	turn, shift complex128
}

// carry returns the motion that takes the point from to the point to, and the
// direction along to the direction onto.
func carry(from, along, to, onto complex128, mirror bool) motion {
	m := motion{mirror: mirror, turn: 1}
	m.turn = unit(onto) * cmplx.Conj(unit(m.of(along)))
	m.shift = to - m.of(from)
	return m
}

// procrustes returns the motion that brings the points from nearest to the
// points to, by least squares.
func procrustes(from, to []complex128) motion {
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

func (m motion) of(z complex128) complex128 {
	if m.mirror {
		z = cmplx.Conj(z)
	}
	return z*m.turn + m.shift
}

func (m motion) apply(points []complex128) {
	for i, z := range points {
		points[i] = m.of(z)
	}
}

func turn(angle float64) complex128 { return cmplx.Rect(1, angle) }

func sixthPower(z complex128) complex128 {
	cube := z * z * z
	return cube * cube
}

// norm returns the square of the length of z.
func norm(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }

func scaled(z complex128, by float64) complex128 { return complex(real(z)*by, imag(z)*by) }

// unit returns the direction of z, which for zero is to the right.
func unit(z complex128) complex128 {
	if norm(z) < tiny*tiny {
		return 1
	}
	return scaled(z, 1/math.Sqrt(norm(z)))
}

func mean(points []complex128) complex128 {
	var sum complex128
	for _, z := range points {
		sum += z
	}
	return scaled(sum, 1/float64(max(len(points), 1)))
}

func pick(points []complex128, nodes []int) []complex128 {
	picked := make([]complex128, len(nodes))
	for i, v := range nodes {
		picked[i] = points[v]
	}
	return picked
}

// elongation returns the square of the direction in which the points spread
// most, with a length from 0 for a round cloud to 1 for a line.
func elongation(points []complex128) complex128 {
	var sum complex128
	centre, total := mean(points), tiny
	for _, z := range points {
		sum += (z - centre) * (z - centre)
		total += norm(z - centre)
	}
	return scaled(sum, 1/total)
}

// crowding measures how near z is to the points.
func crowding(z complex128, points []complex128) float64 {
	sum := 0.0
	for _, w := range points {
		sum += 1 / (norm(z-w) + 0.01)
	}
	return sum
}

// side is positive or negative as z lies on one side of the line ab or the other.
func side(a, b, z complex128) float64 { return real(b-a)*imag(z-a) - imag(b-a)*real(z-a) }

// cross reports whether the segments ab and cd cross, away from their ends.
func cross(a, b, c, d complex128) bool {
	return side(a, b, c)*side(a, b, d) < -tiny && side(c, d, a)*side(c, d, b) < -tiny
}

// offset returns the step to z from the nearest point of the segment ab.
func offset(a, b, z complex128) complex128 {
	along := real((z-a)*cmplx.Conj(b-a)) / (norm(b-a) + tiny)
	return z - a - scaled(b-a, min(max(along, 0), 1))
}

// crossed yields the pairs of edges that cross.
func (p *piece) crossed(at []complex128) iter.Seq2[graph.Edge, graph.Edge] {
	return func(yield func(e, f graph.Edge) bool) {
		// Two edges can cross only if the circles around them meet.
		type circle struct {
			centre complex128
			radius float64
		}
		circles := make([]circle, 0, 64)
		for _, e := range p.edges {
			a, b := at[e.U], at[e.V]
			own := circle{scaled(a+b, 0.5), math.Sqrt(norm(a-b)) / 2}
			for j, other := range circles {
				if reach := own.radius + other.radius; norm(own.centre-other.centre) < reach*reach {
					if f := p.edges[j]; cross(a, b, at[f.U], at[f.V]) && !yield(e, f) {
						return
					}
				}
			}
			circles = append(circles, own)
		}
	}
}

func (p *piece) crossings(at []complex128) int {
	count := 0
	for range p.crossed(at) {
		count++
	}
	return count
}
