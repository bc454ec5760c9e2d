package picture

import (
	"math"
	"math/cmplx"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/layout"
)

const (
	atomSize = 14  // in pixels, of an element's symbol
	bondGap  = 5.2 // between the lines of a multiple bond
)

// molecule draws a skeletal formula. An aromatic ring gets a circle, since the
// graph does not say which of its bonds were drawn double.
func (d *drawing) molecule() {
	d.rings = layout.Rings(d.f.Graph)
	circled := make(map[[2]int]bool)
	for _, ring := range d.rings {
		if radius, ok := d.circle(ring); ok {
			d.box(d.centre(ring), complex(radius, radius), radius, "none", pen{ink, 1.2, ""})
			for i, v := range ring {
				w := ring[(i+1)%len(ring)]
				circled[[2]int{min(v, w), max(v, w)}] = true
				d.inkAt = append(d.inkAt, (d.at[v]+d.centre(ring))/2)
			}
		}
	}
	for e := range d.f.Edges() {
		if e.Label == "aromatic" && circled[[2]int{e.U, e.V}] {
			e.Label = "single"
		}
		d.bond(e)
	}
	for v, z := range d.at {
		m := marks[d.f.nodeEdit(v)]
		if m != nil {
			m.badge(d.canvas, z, d.half(v))
		}
		if !d.bare(v) {
			d.text(z, atomSize, ink, "", shorten(d.f.Label(v), maxLabel))
		}
	}
}

// bare reports whether atom v goes without its symbol: a carbon does, unless it
// is relabelled or nothing else would show where it is.
func (d *drawing) bare(v int) bool {
	doubles := 0
	for _, bond := range d.f.Neighbors(v) {
		if bond == "double" {
			doubles++
		}
	}
	label := d.f.Label(v)
	return (label == "C" || label == "") && d.f.Degree(v) > 0 && doubles < 2 && marks[d.f.nodeEdit(v)] != relabelled
}

func (d *drawing) centre(ring []int) complex128 {
	var sum complex128
	for _, v := range ring {
		sum += d.at[v]
	}
	return sum / complex(float64(len(ring)), 0)
}

// circle returns the radius of the circle in a small aromatic ring.
func (d *drawing) circle(ring []int) (radius float64, ok bool) {
	radius, centre := math.Inf(1), d.centre(ring)
	for i, v := range ring {
		w := ring[(i+1)%len(ring)]
		if bond, _ := d.f.EdgeLabel(v, w); bond != "aromatic" {
			return 0, false
		}
		radius = min(radius, 0.64*cmplx.Abs((d.at[v]+d.at[w])/2-centre))
	}
	return radius, len(ring) <= 8
}

// bond draws the one, two or three lines of a bond.
func (d *drawing) bond(e graph.Edge) {
	m := marks[d.f.edgeEdit(e.U, e.V)]
	p, along := m.pen(), cmplx.Rect(1, cmplx.Phase(d.at[e.V]-d.at[e.U]))
	// stroke draws a line beside the axis, stopping short of symbols, and of
	// bare atoms by inset.
	stroke := func(beside, inset float64) {
		trim := func(v int) float64 {
			if d.bare(v) {
				return inset
			}
			half := d.half(v)
			return math.Hypot(real(along)*real(half), imag(along)*imag(half))
		}
		d.line(d.at[e.U]+along*complex(trim(e.U), beside), d.at[e.V]+along*complex(-trim(e.V), beside), p)
	}
	switch side := d.innerSide(e); {
	case e.Label == "triple":
		stroke(0, 0)
		stroke(-0.8*bondGap, 2)
		stroke(0.8*bondGap, 2)
	case e.Label == "double" && side == 0:
		stroke(-bondGap/2, -1)
		stroke(bondGap/2, -1)
	case e.Label == "double":
		stroke(0, 0)
		stroke(side*bondGap, 4)
	case e.Label == "aromatic":
		stroke(0, 0)
		p.dashes = "0.1 3.5"
		stroke(math.Copysign(bondGap, side), 4)
	default:
		stroke(0, 0)
	}
	m.tag(d.canvas, (d.at[e.U]+d.at[e.V])/2)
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
