package subgraph

import (
	"slices"

	"example.com/simdb/internal/graph/molecule"
)

// The ways in which the other ligands of an atom may run, as seen from the first.
const (
	Anticlockwise = 1 << iota
	Clockwise
	Unspecified
)

// Unnamed stands among Ligands for one that the pattern does not have.
const Unnamed = -2

// A Double is the geometry of the double bond between B and C. A and D are a
// neighbour of each, or Hydrogen.
type Double struct {
	A, B, C, D         int
	Cis, OrUnspecified bool
}

// addStereo asks for the configurations of a molecule, which may be nil.
func (s *Spec) addStereo(d *molecule.Depiction) {
	if d == nil {
		return
	}
	for v, ligands := range d.Centres() {
		a := &s.Atoms[v]
		a.Expr, s.Stereo = Combine(And, a.Expr, Is(Winding, Anticlockwise)), true
		for _, w := range ligands {
			if w >= molecule.ImplicitH {
				w = Unnamed
			}
			a.Ligands = append(a.Ligands, int(w))
		}
	}
	for _, x := range d.Doubles {
		s.Doubles, s.Stereo = append(s.Doubles, Double{A: x.A, B: x.B, C: x.C, D: x.D, Cis: x.Cis}), true
	}
}

// agrees reports whether the stereo of a pattern holds where all its atoms have landed.
func (m *Matcher) agrees(f *frame) bool {
	t := m.target
	if t.centres == nil {
		d, err := m.depict()
		if t.centres, t.doubles = map[int32][4]int32{}, nil; err != nil {
			return m.fail(err)
		} else if d != nil {
			t.centres, t.doubles = d.Centres(), d.Doubles
		}
	}
	for v, a := range f.pattern.Atoms {
		if a.Expr.has(Winding) && !m.meets(a.Expr, f.image[v], t.winding(f.image, v, a.Ligands)) {
			return false
		}
	}
	return !slices.ContainsFunc(f.pattern.Doubles, func(d Double) bool { return !t.hasDouble(f.image, d) })
}

// winding returns the ways in which the images of some ligands may run around that of v.
func (t *target) winding(image []int32, v int, ligands []int) int {
	stored, specified := t.centres[image[v]]
	if !specified {
		return Unspecified
	}
	if len(ligands) != len(stored) {
		return Anticlockwise | Clockwise
	}
	places, left, open := make([]int32, 4), int32(0+1+2+3), -1
	for i, w := range ligands {
		place := -1
		if w >= 0 {
			place = slices.Index(stored[:], image[w])
		} else if w == Hydrogen {
			place = slices.Index(stored[:], molecule.ImplicitH)
		}
		if place >= 0 {
			places[i], left = int32(place), left-int32(place)
		} else if open < 0 {
			open = i
		} else {
			return Anticlockwise | Clockwise
		}
	}
	if open >= 0 {
		places[open] = left
	}
	if molecule.Odd(places) {
		return Clockwise
	}
	return Anticlockwise
}

func (t *target) hasDouble(image []int32, d Double) bool {
	is := func(v, node int) bool { return v >= 0 && int(image[v]) == node }
	for _, x := range t.doubles {
		if is(d.B, x.C) {
			x.A, x.B, x.C, x.D = x.D, x.C, x.B, x.A
		}
		if is(d.B, x.B) && is(d.C, x.C) {
			return (d.Cis == x.Cis) == (is(d.A, x.A) == is(d.D, x.D))
		}
	}
	return d.OrUnspecified
}
