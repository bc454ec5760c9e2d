package molecule

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/layout"
)

// A Depiction is what a picture of a molecule's graph shows beside its labels.
type Depiction struct {
	Atoms   []DepictedAtom    // for each node
	Orders  map[[2]int]Order  // by (U, V) with U < V: a Kekulé form that agrees with the atoms
	Dative  [][2]int          // from, to
	Doubles []layout.CisTrans // the double bonds whose geometry is known
	Either  [][2]int          // and those that could have one, and have none

	s    *structure
	wavy []Wedge
}

// A DepictedAtom has what is written around an element's symbol.
type DepictedAtom struct {
	Hydrogens, Charge, Isotope int
	Radical                    int    // unpaired or unshared electrons
	Group                      string // such as "&1" or "or2"
}

// A Wedge is a bond that is drawn Up, Down or Either from its narrow end.
type Wedge struct {
	From, To int
	Mark     Mark
}

// Depict describes m for a picture of g, which was made from it under any options.
// It returns nil if g has other atoms.
func (m *Molecule) Depict(g *graph.Graph) *Depiction {
	for _, o := range []GraphOptions{{}, {Standardize: true}, {Parent: true}, {Parent: true, Standardize: true}} {
		s := m.constitution()
		s.perceive(m)
		if o.Standardize {
			s.attach()
		}
		s.foldHydrogens(func(*Atom) bool { return true })
		s.separateCharges()
		if o.Parent && s.keepMainPart() != nil {
			continue
		}
		s.remove(func(v int32) bool { return s.Atoms[v].Element == H })
		same := func(a Atom, label string) bool { return label == "" || label == a.Element.String() }
		if slices.EqualFunc(s.Atoms, g.Labels(), same) && s.delocalize() == nil && s.dropMeaningless(s.encodeBare()) == nil {
			d := s.depict()
			d.wavy = s.wavyBonds(m)
			return d
		}
	}
	return nil
}

func (s *structure) depict() *Depiction {
	d := &Depiction{Atoms: make([]DepictedAtom, len(s.Atoms)), Orders: make(map[[2]int]Order), Doubles: s.cisTrans(), s: s}
	for v, a := range s.Atoms {
		closed := Atom{Element: a.Element, Charge: a.Charge}
		d.Atoms[v] = DepictedAtom{Hydrogens: int(a.Hydrogens), Charge: int(a.Charge), Isotope: int(a.Isotope)}
		if s.count(int32(v), Aromatic)+s.count(int32(v), Dative) == 0 {
			d.Atoms[v].Radical = int(closed.spare(s.valence(int32(v))))
		}
	}
	var names groupNames
	for _, c := range s.centres {
		if c.group > 0 {
			d.Atoms[c.atom].Group = names.of(s.Groups, c.group, "or")
		}
	}
	pair := func(b Bond) [2]int { return [2]int{int(min(b.U, b.V)), int(max(b.U, b.V))} }
	for _, b := range s.Bonds {
		if d.Orders[pair(b)] = b.Order; b.Order == Dative {
			d.Dative = append(d.Dative, [2]int{int(b.U), int(b.V)})
		}
	}
	for _, bond := range s.openDoubles() {
		d.Either = append(d.Either, pair(s.Bonds[bond]))
	}
	return d
}

// wavyBonds returns those of the drawing m that s still has.
func (s *structure) wavyBonds(m *Molecule) (wavy []Wedge) {
	for _, mark := range m.Marks {
		b := m.Bonds[mark.Bond]
		u, okU := slices.BinarySearch(s.origin, b.U)
		v, okV := slices.BinarySearch(s.origin, b.V)
		if mark.Mark == Either && b.Order == Single && okU && okV {
			wavy = append(wavy, Wedge{u, v, Either})
		}
	}
	return wavy
}

func (s *structure) cisTrans() (list []layout.CisTrans) {
	for _, d := range s.doubles {
		if a, z := d.ligands[0][0], d.ligands[1][0]; max(a, z) < ImplicitH {
			list = append(list, layout.CisTrans{A: int(a), B: int(d.ends[0]), C: int(d.ends[1]), D: int(z), Cis: d.cis})
		}
	}
	return list
}

// Wedges returns one for each stereocentre, given the place of each node with y
// pointing up, and the wavy bonds that are left free. A centre gets none if a place
// that it needs is not a number.
func (d *Depiction) Wedges(at []complex128) []Wedge {
	wedges := d.s.wedges(at)
	for _, w := range d.wavy {
		if !slices.ContainsFunc(wedges, func(x Wedge) bool { return x.From == w.To && x.To == w.From }) {
			wedges = append(wedges, w)
		}
	}
	return wedges
}

// wedges gives each centre a bond of its own, by augmenting paths, since a bond can
// have only one narrow end.
func (s *structure) wedges(at []complex128) (wedges []Wedge) {
	choices, owners := make([][]wedgeChoice, len(s.centres)), make(map[int32]int)
	isCentre := make(map[int32]bool)
	for _, c := range s.centres {
		isCentre[c.atom] = true
	}
	for i, c := range s.centres {
		choices[i] = s.wedgeChoices(c, at, isCentre)
	}
	var claim func(i int, tried map[int32]bool) bool
	claim = func(i int, tried map[int32]bool) bool {
		for _, evict := range []bool{false, true} {
			for _, choice := range choices[i] {
				owner, taken := owners[choice.bond]
				if taken && evict && !tried[choice.bond] {
					tried[choice.bond] = true
					taken = !claim(owner, tried)
				}
				if !taken {
					owners[choice.bond] = i
					return true
				}
			}
		}
		return false
	}
	for i := range s.centres {
		claim(i, make(map[int32]bool))
	}
	for i, c := range s.centres {
		for _, choice := range choices[i] {
			if owner, taken := owners[choice.bond]; taken && owner == i {
				wedges = append(wedges, Wedge{int(c.atom), int(choice.to), choice.mark})
			}
		}
	}
	return wedges
}

type wedgeChoice struct {
	link
	mark Mark
	cost float64
}

// wedgeChoices returns the ways to show a centre, the clearest first: IUPAC
// (Brecher, 2006) would wedge a bond that leads to no other centre and lies on no ring.
func (s *structure) wedgeChoices(c centre, at []complex128, isCentre map[int32]bool) (choices []wedgeChoice) {
	links := s.links[c.atom]
	var directions [4]r3.Vec
	for i, l := range links {
		z := cmplx.Rect(1, cmplx.Phase(at[l.to]-at[c.atom]))
		directions[i] = r3.Vec{X: real(z), Y: imag(z)}
	}
	for i, l := range links {
		raised := directions
		raised[i].Z = 1
		volume := signedVolume(raised)
		if len(links) < 3 || s.Bonds[l.bond].Order != Single || !(math.Abs(volume) > flat) {
			continue
		}
		choice := wedgeChoice{l, Up, float64(min(len(s.links[l.to]), 3)) - math.Abs(volume)/4}
		if volume < 0 != Odd(c.ligands[:]) {
			choice.mark = Down
		}
		faults := [...]bool{s.OnRing(l.bond), isCentre[l.to], len(links) == 3 && splitsAngle(directions, i), math.Abs(volume) < 0.3}
		for gravity, fault := range faults {
			if fault {
				choice.cost += float64(int(4) << gravity)
			}
		}
		choices = append(choices, choice)
	}
	slices.SortStableFunc(choices, func(a, b wedgeChoice) int { return cmp.Compare(a.cost, b.cost) })
	return choices
}

// splitsAngle reports whether one of three directions lies inside the smaller angle
// of the others, where readers differ on what a wedge means.
func splitsAngle(d [4]r3.Vec, i int) bool {
	a, b := d[(i+1)%3], d[(i+2)%3]
	turn := r3.Cross(a, b).Z
	return r3.Cross(a, d[i]).Z*turn > 0 && r3.Cross(d[i], b).Z*turn > 0
}
