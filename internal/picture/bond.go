package picture

import (
	"math"
	"math/cmplx"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/molecule"
)

// In pixels.
const (
	bondGap    = 5.2 // between the lines of a multiple bond
	wedgeWidth = 6.4 // at its wide end
)

// bond draws the lines of a bond whose order is e.Label.
func (d *drawing) bond(e graph.Edge) {
	wedge, wedged := d.wedges[pair(e.U, e.V)]
	if wedged && wedge.From == e.V || !wedged && d.f.donates(e.V, e.U) {
		e.U, e.V = e.V, e.U
	}
	m := marks[d.f.edgeEdit(e.U, e.V)]
	p, along := m.pen(), cmplx.Rect(1, cmplx.Phase(d.at[e.V]-d.at[e.U]))
	// ends returns those of a line beside the axis, which stops short of
	// symbols, and of bare atoms by inset.
	ends := func(beside, inset float64) (from, to complex128) {
		trim := func(v int) float64 {
			if d.bare(v) {
				return inset
			}
			half := d.half(v)
			return math.Hypot(real(along)*real(half), imag(along)*imag(half))
		}
		return d.at[e.U] + along*complex(trim(e.U), beside), d.at[e.V] + along*complex(-trim(e.V), beside)
	}
	stroke := func(beside, inset float64) {
		from, to := ends(beside, inset)
		d.line(from, to, p)
	}
	axis := func() {
		from, to := ends(0, 0)
		switch {
		case wedged:
			d.wedge(from, to, wedge.Mark, m)
		case d.f.donates(e.U, e.V):
			from, to = ends(0, 2)
			d.line(from, to-5*along, p)
			d.polygon(p.colour, pen{colour: "none"}, to, to-(7+3.2i)*along, to-(7-3.2i)*along)
		default:
			d.line(from, to, p)
		}
	}
	switch side := d.innerSide(e); {
	case e.Label == "quadruple":
		for _, beside := range []float64{-1.5, -0.5, 0.5, 1.5} {
			stroke(0.7*bondGap*beside, 0)
		}
	case e.Label == "triple":
		axis()
		stroke(-0.8*bondGap, 2)
		stroke(0.8*bondGap, 2)
	case e.Label == "double" && d.f.either(e.U, e.V):
		from, to := ends(0, 0)
		across := 0.55i * bondGap * along
		d.line(from-across, to+across, p)
		d.line(from+across, to-across, p)
		m.tag(d.canvas, (5*from+to)/6) // in the middle it would hide the crossing
		return
	case e.Label == "double" && side == 0 && !wedged:
		stroke(-bondGap/2, -1)
		stroke(bondGap/2, -1)
	case e.Label == "double":
		axis()
		stroke(math.Copysign(bondGap, side), 4)
	case e.Label == "aromatic":
		axis()
		p.dashes = "0.1 3.5"
		stroke(math.Copysign(bondGap, side), 4)
	default:
		axis()
	}
	m.tag(d.canvas, (d.at[e.U]+d.at[e.V])/2)
}

// wedge draws a bond that widens from a stereocentre: solid if it comes toward
// the viewer, hashed if it goes away, and wavy if it may do either. It has the
// edit mark m, or nil.
func (d *drawing) wedge(from, to complex128, kind molecule.Mark, m *mark) {
	const spacing = 3.4
	p := m.pen()
	across := 0.5i * wedgeWidth * cmplx.Rect(1, cmplx.Phase(to-from))
	steps := max(4, int(cmplx.Abs(to-from)/spacing))
	// rung returns the middle of the wedge at a step, and the way to its edge.
	rung := func(step int) (middle, half complex128) {
		t := float64(step) / float64(steps)
		return from + (to-from)*complex(t, 0), across * complex(0.15+0.85*t, 0)
	}
	thin := pen{p.colour, min(p.width-0.2, 1.7), ""}
	switch {
	case kind == molecule.Up && m == deleted: // paler, so that its outline is seen to be dashed
		d.polygon("#e8906f", pen{p.colour, 1.2, "2 2.5"}, from, to+across, to-across)
	case kind == molecule.Up:
		d.polygon(p.colour, pen{p.colour, p.width / 2, ""}, from, to+across, to-across)
	case kind == molecule.Down:
		for step := 1; step <= steps; step++ {
			middle, half := rung(step)
			d.line(middle-half, middle+half, thin)
		}
	default:
		d.printf(`<path d="M%.1f %.1f`, real(from), imag(from))
		for step := 1; step <= steps; step++ {
			last, _ := rung(step - 1)
			middle, _ := rung(step)
			crest := (last+middle)/2 + across*complex(1.7*float64(step%2*2-1), 0)
			d.printf("Q%.1f %.1f %.1f %.1f", real(crest), imag(crest), real(middle), imag(middle))
		}
		d.printf(`" fill="none" %v/>`+"\n", thin)
	}
}

// innerSide returns the side, 1 or -1, for the second line of a bond: inside
// its ring, or toward its neighbours. It returns 0 if the two lines should
// straddle the axis, as in a ketone.
func (d *drawing) innerSide(e graph.Edge) float64 {
	a, b := d.at[e.U], d.at[e.V]
	sideOf := func(z complex128) float64 { return math.Copysign(1, imag((z-a)*cmplx.Conj(b-a))) }
	for _, ring := range d.rings {
		if slices.Contains(ring, e.U) && slices.Contains(ring, e.V) {
			return sideOf(d.centre(ring))
		}
	}
	sum := 0.0
	for _, end := range [][2]int{{e.U, e.V}, {e.V, e.U}} {
		v, other := end[0], end[1]
		if d.f.Degree(v) == 1 && (d.f.Degree(other) != 2 || !d.bare(other)) || !d.bare(v) && !d.bare(other) {
			return 0
		}
		for w := range d.f.Neighbors(v) {
			if w != other {
				sum += sideOf(d.at[w])
			}
		}
	}
	return math.Copysign(1, sum)
}
