// Package picture draws graphs and the edits between them, as SVG and as a page
// of HTML. Molecules are skeletal formulas, with their hydrogens, charges and
// stereo; other graphs are discs and lines, or arrows. The same input always gives the
// same picture.
package picture

import (
	"fmt"
	"io"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/layout"
	"example.com/simdb/similarity"
)

// Diff writes one SVG picture of a and b, with the edits of r.Mapping under the costs
// marked. The nodes that an edit names carry their numbers in the edit path.
func Diff(w io.Writer, a, b graph.Record, r similarity.Result, costs similarity.Costs) error {
	s := styleOf(a.Graph, b.Graph)
	before, after, err := compare(a, b, r.Mapping, costs, s, nil)
	if err != nil {
		return fmt.Errorf("drawing %q and %q: %w", a.ID, b.ID, err)
	}
	distance := fmt.Sprintf("edit distance %.7g", r.UpperCost)
	if !r.Exact() && costs.String() == "unit" {
		distance = fmt.Sprintf("%d edits shown; the distance is at least %d", r.Upper, r.Lower)
	} else if !r.Exact() {
		distance = fmt.Sprintf("the edits shown cost %.7g; the distance is at least %.7g", r.UpperCost, r.LowerCost)
	}
	key := newLegend(costs.NodeVector != 0)
	const footer = 64
	p := newPlate(s, panel{before, a.ID}, panel{after, b.ID})
	width := max(p.width(), key.width()+20)
	var c canvas
	c.begin(width, p.height()+footer, fmt.Sprintf("%s and %s: %s", a.ID, b.ID, distance))
	p.draw(&c, complex((width-p.width())/2, 0), true)
	c.text(complex(width/2, p.height()+10), 13, ink, "", distance)
	key.draw(&c, complex(width/2, p.height()+38))
	c.end()
	_, err = c.WriteTo(w)
	return err
}

// A panel is a figure with its caption, which may be empty.
type panel struct {
	*figure
	caption string
}

// A plate is one panel, or two with an arrow between them. They have the same
// frame, so that equal coordinates come out in matching places.
type plate struct {
	style
	panels  []panel
	frame   layout.Box
	size    complex128 // of a panel, in pixels
	header  float64    // the part of its height that the caption takes
	stacked bool       // wide panels stand one above the other
}

const arrowRoom = 36

func newPlate(s style, panels ...panel) plate {
	p := plate{style: s, panels: panels}
	var points []complex128
	var overhang complex128
	least, margins := 100.0, max(72, 1.3*s.scale)
	for _, panel := range panels {
		points = append(points, panel.at...)
		room := panel.overhang()
		overhang = complex(max(real(overhang), real(room)), max(imag(overhang), imag(room)))
		if panel.depiction != nil {
			margins = 88 // for labels such as NH₃⁺
		}
		if panel.caption != "" {
			p.header, least = 28, max(least, min(textWidth(panel.caption, 14)+20, 300))
		}
	}
	p.frame = layout.Bounds(points)
	width := max(least, p.frame.Width()*s.scale+margins+2*real(overhang))
	height := p.frame.Height()*s.scale + 64 + 2*imag(overhang) + p.header
	p.size, p.stacked = complex(width, height), width > 520 && width > 1.5*height
	return p
}

// step returns the way from one panel to the next.
func (p plate) step() complex128 {
	if p.stacked {
		return complex(0, imag(p.size)+arrowRoom)
	}
	return complex(real(p.size)+arrowRoom, 0)
}

func (p plate) width() float64 { return real(p.size) + real(p.step())*float64(len(p.panels)-1) }

func (p plate) height() float64 { return imag(p.size) + imag(p.step())*float64(len(p.panels)-1) }

func (p plate) draw(c *canvas, corner complex128, numbered bool) {
	for i, panel := range p.panels {
		top := corner + complex(real(p.size)/2, 0)
		centre := top + complex(0, (imag(p.size)+p.header)/2)
		if panel.caption != "" {
			c.text(top+20i, 14, ink, bold, shorten(panel.caption, int(real(p.size)/(14*charWidth))))
		}
		if n := panel.NumNodes(); n == 0 {
			c.text(centre, 12, faint, "", "no nodes")
		} else if all := panel.whole.NumNodes(); n < all {
			c.text(top+complex(0, imag(p.size)-10), 12, faint, "", fmt.Sprintf("%d of %d nodes shown", n, all))
		}
		draw(c, panel.figure, p.style, centre-p.frame.Centre()*complex(p.scale, 0), numbered)
		if i > 0 && p.stacked {
			arrow(c, top-arrowRoom/2*1i, 1i)
		} else if i > 0 {
			arrow(c, centre-p.step()/2, 1)
		}
		corner += p.step()
	}
}

func arrow(c *canvas, centre, direction complex128) {
	for _, tail := range []complex128{-12, 6 + 5i, 6 - 5i} {
		c.line(centre+tail*direction, centre+12*direction, pen{faint, 1.5, ""})
	}
}
