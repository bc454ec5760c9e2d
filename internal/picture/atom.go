package picture

import (
	"math"
	"math/cmplx"
	"slices"
	"strconv"

	"example.com/simdb/internal/graph/layout"
)

// Sizes of text, in pixels.
const (
	atomSize   = 14 // of an element's symbol
	scriptSize = 10 // of a count, a charge or a mass number
	groupSize  = 9  // of the name of a stereo group
)

// bare reports whether atom v goes without its symbol: a plain carbon does,
// unless it is relabelled or nothing else would show where it is.
func (d *drawing) bare(v int) bool {
	doubles := 0
	for w := range d.f.Neighbors(v) {
		if d.f.order(v, w) == "double" {
			doubles++
		}
	}
	label, a := d.f.Label(v), d.f.atom(v)
	return (label == "C" || label == "") && a.Charge == 0 && a.Isotope == 0 && a.Radical == 0 &&
		d.f.Degree(v) > 0 && doubles < 2 && marks[d.f.nodeEdit(v)] != relabelled
}

// symbolWidth estimates the pixels that an element's symbol takes. Hydrogens
// are set close against it, so the width of a column is too rough.
func symbolWidth(symbol string) float64 {
	width := 0.0
	for _, r := range symbol {
		switch {
		case r == 'I' || r == 'i' || r == 'l':
			width += 0.26
		case r == 'r' || r == 't' || r == 'f' || r == '*':
			width += 0.35
		case r >= 'A' && r <= 'Z':
			width += 0.73
		default:
			width += 0.56
		}
	}
	return width * atomSize
}

// atom writes the symbol of atom v, with its mass number, hydrogens, charge and
// unpaired electrons. They stand outside the badge of an edit, which concerns
// the element alone.
func (d *drawing) atom(v int) {
	z, a, m := d.at[v], d.f.atom(v), marks[d.f.nodeEdit(v)]
	if m != nil && !d.onBand(v) {
		m.badge(d.canvas, z, d.half(v))
	}
	if d.bare(v) {
		return
	}
	symbol := shorten(d.f.Label(v), maxLabel)
	d.text(z, atomSize, ink, "", symbol)
	half := complex(symbolWidth(symbol)/2, 6.5)
	if m != nil {
		half = m.extent(d.half(v))
	}
	left, right := -real(half), real(half) // of what is written so far, from z
	// script writes small text that starts at x.
	script := func(x, y float64, text string) {
		d.write(z+complex(x+textWidth(text, scriptSize)/2, y), scriptSize, text)
	}
	if a.Isotope != 0 {
		mass := strconv.Itoa(a.Isotope)
		left -= textWidth(mass, scriptSize)
		script(left, -5, mass)
	}
	if a.Hydrogens > 0 {
		h, count := symbolWidth("H"), ""
		if a.Hydrogens > 1 {
			count = strconv.Itoa(a.Hydrogens)
		}
		var start complex128
		switch side, width := d.freeSide(v), h+textWidth(count, scriptSize); side {
		case 1:
			start, right = complex(right, 0), right+width
		case -1:
			start, left = complex(left-width, 0), left-width
		default:
			start = complex(-h/2, imag(side)*(imag(half)+6))
		}
		d.write(z+start+complex(h/2, 0), atomSize, "H")
		if count != "" {
			script(real(start)+h, imag(start)+4, count)
		}
	}
	if text := chargeText(a.Charge); text != "" {
		width := textWidth(text, scriptSize)
		at := z + complex(right+width/2+0.5, -6)
		blocked := func() bool { return layout.Clearance(at, d.inkAt) < 5.5 }
		if right == real(half) && blocked() {
			if at = z + complex(left-width/2-1, -6); blocked() {
				at = d.clearest(z, half+complex(width/2+1.5, 5), 0)
			}
		}
		d.write(at, scriptSize+1, text)
	}
	if a.Radical > 0 {
		const radius = 1.5
		at := d.clearest(z, half+4+4i, 0)
		across := 4.6i * cmplx.Rect(1, cmplx.Phase(at-z))
		for i := range a.Radical {
			dot := at + across*complex(float64(i)-float64(a.Radical-1)/2, 0)
			d.box(dot, complex(radius, radius), radius, ink, pen{colour: "none"})
			d.inkAt = append(d.inkAt, dot)
		}
	}
}

// write sets a part of an atom's label, and keeps other text away from it.
func (d *drawing) write(centre complex128, size float64, text string) {
	d.text(centre, size, ink, "", text)
	reach := complex(textWidth(text, size)/3, 0)
	d.inkAt = append(d.inkAt, centre-reach, centre+reach)
}

func chargeText(charge int) string {
	switch {
	case charge == 0:
		return ""
	case charge == 1:
		return "+"
	case charge == -1:
		return "−"
	case charge > 0:
		return strconv.Itoa(charge) + "+"
	}
	return strconv.Itoa(-charge) + "−"
}

// hydrogenFirst has the elements whose hydrides are written as H₂O and HCl are.
var hydrogenFirst = []string{"O", "S", "Se", "Te", "F", "Cl", "Br", "I"}

// freeSide returns the direction in which the hydrogens of v are written: to
// the right if there is room, or else to the left, above or below.
func (d *drawing) freeSide(v int) complex128 {
	if d.f.Degree(v) == 0 && slices.Contains(hydrogenFirst, d.f.Label(v)) {
		return -1
	}
	const enough = 0.35 // the cosine of the least angle with a bond that needs no thought
	best, least := complex128(1), math.Inf(1)
	for _, side := range []complex128{1, -1, -1i, 1i} {
		cost := enough
		for w := range d.f.Neighbors(v) {
			cost = max(cost, math.Cos(cmplx.Phase((d.at[w]-d.at[v])/side)))
		}
		for w, z := range d.at {
			if w != v {
				cost += max(0, 1-cmplx.Abs(z-d.at[v]-14*side)/16)
			}
		}
		if cost += 0.3 * math.Abs(imag(side)); cost < least-0.01 {
			best, least = side, cost
		}
	}
	return best
}

// group writes the name of the stereo group of v, if it is in one.
func (d *drawing) group(v int) {
	if name := d.f.atom(v).Group; name != "" {
		width := textWidth(name, groupSize)
		at := d.clearest(d.at[v], d.half(v)+complex(width/2, groupSize/2), 0)
		d.text(at, groupSize, faint, italic, name)
		d.inkAt = append(d.inkAt, at-complex(width/3, 0), at+complex(width/3, 0))
	}
}
