package picture

import (
	"math"
	"math/cmplx"

	"example.com/simdb/internal/graph/layout"
)

// molecule draws a skeletal formula. An aromatic ring gets a circle, since two
// Kekulé forms of one ring would look like edits.
func (d *drawing) molecule() {
	d.rings, d.wedges = layout.Rings(d.f.Graph), d.f.wedges()
	circled := make(map[[2]int]bool)
	for _, ring := range d.rings {
		if radius, ok := d.circle(ring); ok {
			d.box(d.centre(ring), complex(radius, radius), radius, "none", pen{ink, 1.2, ""})
			for i, v := range ring {
				w := ring[(i+1)%len(ring)]
				circled[pair(v, w)] = true
				d.inkAt = append(d.inkAt, (d.at[v]+d.centre(ring))/2)
			}
		}
	}
	for e := range d.f.Edges() {
		if e.Label = d.f.order(e.U, e.V); e.Label != "triple" && circled[pair(e.U, e.V)] {
			e.Label = "single"
		}
		d.bond(e)
	}
	for v := range d.at {
		d.atom(v)
	}
	for v := range d.at {
		d.group(v)
	}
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
