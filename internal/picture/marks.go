package picture

import "example.com/simdb/similarity"

// A mark shows a kind of edit, by shape as well as by colour: what is deleted is
// dashed, what is inserted is bold and square, what is relabelled has a
// diamond, and a node whose vector moves has a heavy ring.
type mark struct {
	name         string
	colour, tint string
}

var (
	deleted    = &mark{"deleted", "#c2380a", "#ffd9cc"}
	inserted   = &mark{"inserted", "#00785a", "#bdf0dc"}
	relabelled = &mark{"relabelled", "#6639ba", "#e2d6ff"}
	moved      = &mark{"moved", "#0b5cad", "#d3e8ff"}

	highlighted = &mark{"highlighted", ink, "#ffe58a"} // which is no edit, but a [Part]

	marks = map[similarity.Op]*mark{
		similarity.DeleteNode: deleted, similarity.DeleteEdge: deleted,
		similarity.InsertNode: inserted, similarity.InsertEdge: inserted,
		similarity.RelabelNode: relabelled, similarity.RelabelEdge: relabelled,
		similarity.MoveNode: moved, inPart: highlighted,
	}
)

// pen returns the pen for an edge that has the mark m, which may be nil.
func (m *mark) pen() pen {
	switch m {
	case nil:
		return pen{ink, 1.4, ""}
	case deleted:
		return pen{m.colour, 1.6, "2.5 3.5"}
	case inserted:
		return pen{m.colour, 2.6, ""}
	}
	return pen{m.colour, 1.4, ""}
}

// band highlights the edge from a to b, before it is drawn.
func (m *mark) band(c *canvas, a, b complex128) { c.line(a, b, m.bandPen()) }

func (m *mark) bandPen() pen { return pen{m.tint, 11, ""} }

// tag marks a relabelled edge at a point, after it is drawn.
func (m *mark) tag(c *canvas, at complex128) {
	if m == relabelled {
		c.lozenge(at, 2.8+2.8i, m.colour, pen{m.tint, 0.8, ""})
	}
}

// badge draws the outline of a marked node.
func (m *mark) badge(c *canvas, centre, half complex128) {
	switch m {
	case deleted:
		c.box(centre, half, imag(half), m.tint, pen{m.colour, 1.3, "2 3"})
	case inserted:
		c.box(centre, half, 2, m.tint, pen{m.colour, 1.6, ""})
	case highlighted:
		c.box(centre, half, imag(half), m.tint, pen{"#d4a72c", 0.8, ""})
	case moved:
		c.box(centre, half, imag(half), m.tint, pen{m.colour, 2.4, ""})
	default:
		c.lozenge(centre, half, m.tint, pen{m.colour, 1.3, ""})
	}
}

// extent returns half the diagonal of the box that the badge around half fills.
func (m *mark) extent(half complex128) complex128 {
	if m == relabelled {
		return 1.3 * half
	}
	return half + 1 + 1i
}

// A legend explains some marks, in a row.
type legend []*mark

const legendItem = 130

func newLegend(vectors bool) legend {
	if vectors {
		return legend{deleted, inserted, relabelled, moved}
	}
	return legend{deleted, inserted, relabelled}
}

func (l legend) width() float64 { return float64(len(l) * legendItem) }

func (l legend) draw(c *canvas, centre complex128) {
	for i, m := range l {
		from := centre + complex(float64(i)*legendItem-l.width()/2+12, 0)
		if m != moved { // which no edge is
			m.band(c, from, from+32)
			c.line(from, from+32, m.pen())
			m.tag(c, from+11)
		}
		m.badge(c, from+32, 7+7i)
		c.text(from+47, 12, ink, fromLeft, m.name)
	}
}
