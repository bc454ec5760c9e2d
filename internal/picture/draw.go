package picture

import (
	"math"
	"strconv"

	"example.com/simdb/internal/graph/layout"
	"example.com/simdb/internal/graph/molecule"
)

// A drawing is a figure on its way to a canvas.
type drawing struct {
	*canvas
	style
	f      *figure
	at     []complex128              // in pixels
	rings  [][]int                   // of a formula
	wedges map[[2]int]molecule.Wedge // of a formula
	inkAt  []complex128              // points that small text should keep away from
}

// draw paints f with the origin of its layout at origin.
func draw(c *canvas, f *figure, s style, origin complex128, numbered bool) {
	d := drawing{canvas: c, style: s, f: f}
	for _, z := range f.at {
		d.at = append(d.at, origin+z*complex(s.scale, 0))
	}
	for e := range f.Edges() {
		a, b := d.at[e.U], d.at[e.V]
		if m := marks[f.edgeEdit(e.U, e.V)]; m != nil {
			m.band(c, a, b)
		}
		d.inkAt = append(d.inkAt, (3*a+b)/4, (a+b)/2, (a+3*b)/4)
	}
	d.inkAt = append(d.inkAt, d.at...)
	if s.formula {
		d.molecule()
	} else {
		d.network()
	}
	for v := range d.at {
		if numbered && f.touched(v) {
			d.number(v)
		}
	}
}

// network draws edges as lines or arrows, and nodes as discs that hold their labels.
func (d *drawing) network() {
	if d.f.whole.Directed() {
		d.arrows()
	} else {
		d.lines()
	}
	for v, z := range d.at {
		label, half := d.f.Label(v), d.half(v)
		d.printf("<g><title>%d %s</title>\n", d.f.numbers[v], escape(shorten(label, 200)))
		if m := marks[d.f.nodeEdit(v)]; m != nil {
			m.badge(d.canvas, z, half)
		} else {
			d.box(z, half, imag(half), "#eef1f4", pen{"#424a53", 1.3, ""})
		}
		if label != "" {
			d.text(z, labelSize, ink, "", shorten(label, maxLabel))
		}
		d.WriteString("</g>\n")
	}
}

func (d *drawing) lines() {
	for e := range d.f.Edges() {
		d.line(d.at[e.U], d.at[e.V], d.edgePen(marks[d.f.edgeEdit(e.U, e.V)]))
	}
	for e := range d.f.Edges() {
		d.annotate((d.at[e.U]+d.at[e.V])/2, e.Label, marks[d.f.edgeEdit(e.U, e.V)])
	}
}

// edgePen returns the pen for an edge of a network that has the mark m or nil.
func (d *drawing) edgePen(m *mark) pen {
	p := m.pen()
	if m == nil {
		p.colour = "#8c959f"
		if d.f.NumEdges() > 3*d.f.NumNodes() {
			p.width = 0.7
		}
	}
	return p
}

// annotate puts its label or its tag on an edge of a network.
func (d *drawing) annotate(at complex128, label string, m *mark) {
	const maxLabelledEdges = 80
	if label != "" && (m != nil || max(d.f.NumEdges(), len(d.f.arcs)) <= maxLabelledEdges) {
		d.edgeLabel(at, shorten(label, maxLabel), m)
	} else {
		m.tag(d.canvas, at)
	}
}

// edgeLabel writes a label over its edge, which has the mark m or nil.
func (d *drawing) edgeLabel(at complex128, label string, m *mark) {
	half := complex(max(textWidth(label, edgeLabelSize)/2+1, 6), 6)
	if m == relabelled {
		m.badge(d.canvas, at, half)
	} else {
		d.box(at, half, 3, paper, pen{colour: "none"})
	}
	d.text(at, edgeLabelSize, m.pen().colour, "", label)
}

// half returns half the diagonal of the box around node v.
func (d *drawing) half(v int) complex128 {
	label := shorten(d.f.Label(v), maxLabel)
	switch {
	case d.formula && d.bare(v):
		return 5.5 + 5.5i
	case d.formula:
		return complex(max(9, textWidth(label, atomSize)/2+2), 9)
	case label == "":
		return 7 + 7i
	}
	return complex(max(10, textWidth(label, labelSize)/2+4), 10)
}

// number writes the number of node v in the clearest place beside it.
func (d *drawing) number(v int) {
	const size = 10
	text := strconv.Itoa(d.f.numbers[v])
	half := d.half(v)
	reach := complex(imag(half)+textWidth(text, size)/2+4, imag(half)+size/2+4)
	flat := 1.3 * (real(half) - imag(half)) // of the outline of a long label
	best := d.clearest(d.at[v], reach, flat)
	d.inkAt = append(d.inkAt, best-4, best+4)
	colour := faint
	if m := marks[d.f.nodeEdit(v)]; m != nil {
		colour = m.colour
	}
	d.text(best, size, colour, bold+outlined, text)
}

// clearest returns the point farthest from all ink on an oval around centre.
// Reach has its radii, and flat draws it out sideways.
func (d *drawing) clearest(centre, reach complex128, flat float64) (best complex128) {
	most := -1.0
	for step := range 24 {
		sin, cos := math.Sincos(float64(step) * math.Pi / 12)
		z := centre + complex(cos*real(reach)+flat*min(max(2*cos, -1), 1), -sin*imag(reach))
		if room := layout.Clearance(z, d.inkAt); room > most+0.01 {
			best, most = z, room
		}
	}
	return best
}
