package picture

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/similarity"
)

// An arc is an edge of a directed figure, with what happens to it or 0.
type arc struct {
	graph.Edge
	edit similarity.Op
}

func (a arc) labelWidth() float64 { return textWidth(shorten(a.Label, maxLabel), edgeLabelSize) }

// direct gives a figure of a directed graph the arcs among its nodes, and leaves it
// with the simple graph that a layout needs. Each of the edits marks one arc, of those
// that have its ends and the label that it gives on this side of the path.
func (f *figure) direct(edits similarity.EditPath, labelOf func(similarity.Edit) string) {
	if !f.whole.Directed() {
		return
	}
	pending := make(map[graph.Edge][]similarity.Op)
	for _, e := range edits {
		key := graph.Edge{U: e.U, V: e.V, Label: labelOf(e)}
		pending[key] = append(pending[key], e.Op)
	}
	place := make(map[int]int, len(f.nodes))
	for v, node := range f.nodes {
		place[node] = v
	}
	var edited, others []arc
	for e := range f.whole.Edges() {
		u, hasU := place[e.U]
		v, hasV := place[e.V]
		if !hasU || !hasV {
			continue
		}
		e.U, e.V = u, v
		key := graph.Edge{U: f.numbers[u], V: f.numbers[v], Label: e.Label}
		if ops := pending[key]; len(ops) > 0 {
			edited, pending[key] = append(edited, arc{e, ops[0]}), ops[1:]
		} else {
			others = append(others, arc{e, 0})
		}
	}
	f.arcs = append(edited, others...)
	f.arcs = f.arcs[:min(len(f.arcs), 2*maxEdges)]
	slices.SortStableFunc(f.arcs, func(a, b arc) int {
		x, y := pair(a.U, a.V), pair(b.U, b.V)
		return cmp.Or(slices.Compare(x[:], y[:]), a.U-b.U, cmp.Compare(a.Label, b.Label))
	})
	f.Graph, _ = graph.New(f.Labels(), slices.Collect(f.Edges())) // the nodes are the same
}

// A curve is a cubic Bézier curve.
type curve [4]complex128

func (c curve) at(t float64) complex128 {
	s, r := complex(t, 0), complex(1-t, 0)
	return r*r*r*c[0] + 3*r*r*s*c[1] + 3*r*s*s*c[2] + s*s*s*c[3]
}

// until returns the part of c from its start to t, by de Casteljau's method.
func (c curve) until(t float64) curve {
	s, r := complex(t, 0), complex(1-t, 0)
	return curve{c[0], r*c[0] + s*c[1], r*r*c[0] + 2*r*s*c[1] + s*s*c[2], c.at(t)}
}

func (c *canvas) curve(k curve, p pen) {
	c.printf(`<path d="M%.1f %.1fC%.1f %.1f %.1f %.1f %.1f %.1f" fill="none" %v/>`+"\n",
		real(k[0]), imag(k[0]), real(k[1]), imag(k[1]), real(k[2]), imag(k[2]), real(k[3]), imag(k[3]), p)
}

// In pixels: how far a loop reaches beyond its node, and how far the outermost
// of some parallel arcs may bow.
const (
	loopReach = 26
	maxBow    = 45
)

// routes returns a curve for each arc. Those between one pair of nodes fan out.
func (d *drawing) routes() (curves []curve) {
	for rest := d.f.arcs; len(rest) > 0; {
		ends, n, widest := pair(rest[0].U, rest[0].V), 0, 0.0
		for ; n < len(rest) && pair(rest[n].U, rest[n].V) == ends; n++ {
			widest = max(widest, rest[n].labelWidth())
		}
		for i, a := range rest[:n] {
			if a.U == a.V {
				curves = append(curves, d.loop(a.U, float64(i)*min(1.3, 2*math.Pi/float64(n))))
				continue
			}
			across := 1i * cmplx.Rect(1, cmplx.Phase(d.at[ends[1]]-d.at[ends[0]]))
			gap := min(16+math.Abs(real(across))*max(widest-8, 0), 2*maxBow/float64(max(n-1, 1)))
			bow := across * complex(gap*(float64(i)-float64(n-1)/2)*4/3, 0) // the middle moves by three quarters of this
			from, to := d.at[a.U], d.at[a.V]
			curves = append(curves, curve{from, (2*from+to)/3 + bow, (from+2*to)/3 + bow, to})
		}
		rest = rest[n:]
	}
	return curves
}

// loop returns one at node v, turned by an angle from the side where there is most room.
func (d *drawing) loop(v int, turn float64) curve {
	z, half := d.at[v], d.half(v)
	out := cmplx.Rect(1, cmplx.Phase(d.clearest(z, half+loopReach*(1+1i), 0)-z)+turn)
	reach := complex((loopReach+imag(half)+math.Abs(real(out))*(real(half)-imag(half)))*4/3, 0)
	return curve{z, z + out*(reach-26i), z + out*(reach+26i), z}
}

// arrows draws the arcs, each up to the outline of its target.
func (d *drawing) arrows() {
	curves := d.routes()
	for i, a := range d.f.arcs {
		if m := marks[a.edit]; m != nil {
			d.curve(curves[i], m.bandPen())
		}
		d.inkAt = append(d.inkAt, curves[i].at(0.25), curves[i].at(0.5), curves[i].at(0.75))
	}
	for i, a := range d.f.arcs {
		c, p, t := curves[i], d.edgePen(marks[a.edit]), 1.0
		for t > 0.5 && d.covers(a.V, c.at(t)) {
			t -= 1.0 / 256
		}
		tip, neck := c.at(t), t
		for neck > 0.25 && cmplx.Abs(c.at(neck)-tip) < 6 {
			neck -= 1.0 / 256
		}
		back := cmplx.Rect(1, cmplx.Phase(c.at(neck)-tip))
		d.curve(c.until(neck), p)
		d.polygon(p.colour, pen{colour: "none"}, tip, tip+back*(8+3.6i), tip+back*(8-3.6i))
	}
	for i, a := range d.f.arcs {
		at := curves[i].at(0.5)
		if a.U == a.V && a.Label != "" { // beside the loop, which it would hide
			sin, cos := math.Sincos(cmplx.Phase(at - d.at[a.U]))
			at += complex(cos*(a.labelWidth()/2+4), sin*9)
		}
		d.annotate(at, a.Label, marks[a.edit])
	}
}

// covers reports whether a point lies within the outline of node v.
func (d *drawing) covers(v int, z complex128) bool {
	half, x, y := d.half(v), math.Abs(real(z-d.at[v])), math.Abs(imag(z-d.at[v]))
	switch marks[d.f.nodeEdit(v)] {
	case inserted:
		return x < real(half)+1 && y < imag(half)+1
	case relabelled:
		return max(x-1.3*(real(half)-imag(half)), 0)+y < 1.3*imag(half)+1
	}
	return math.Hypot(max(x-real(half)+imag(half), 0), y) < imag(half)+1
}

// overhang returns how much more room than their nodes the arcs of f need, sideways and upright.
func (f *figure) overhang() (room complex128) {
	for i, a := range f.arcs {
		label, reach := a.labelWidth(), 0.0
		switch {
		case a.U == a.V:
			reach = loopReach
		case i > 0 && pair(a.U, a.V) == pair(f.arcs[i-1].U, f.arcs[i-1].V):
			reach = maxBow / 2
		default:
			continue
		}
		room = complex(max(real(room), reach+label), max(imag(room), reach))
	}
	return room
}
