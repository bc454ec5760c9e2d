package molecule

import (
	"errors"
	"slices"
	"strings"
)

// Change writes what a mapping of heavy atoms, to others or to -1, does to a molecule: as
// one fragment becoming another, such as Cl*>>C* or [H]*>>O*. That is the transformation of
// a matched molecular pair (Hussain and Rea, 2010). Only single bonds outside rings are cut, and
// each leaves a *. Stereo is left out. If nothing changes, the text is empty.
//
// The atoms that differ in element or in bonds are given as changed, by their number among the
// heavy atoms of a. Those that differ in charge or isotope, and those without a partner, count too.
func Change(a, b *Molecule, mapping, changed []int) (string, error) {
	from, to := newChangeSide(a), newChangeSide(b)
	if len(mapping) != len(from.heavy) || slices.ContainsFunc(mapping, func(w int) bool { return w >= len(to.heavy) }) {
		return "", errors.New("the mapping is not one of the molecules' heavy atoms")
	}
	for v, w := range mapping {
		if w >= 0 {
			from.partner[from.heavy[v]], to.partner[to.heavy[w]] = to.heavy[w], from.heavy[v]
		}
	}
	for _, v := range changed {
		from.spread(to, from.heavy[v])
	}
	for _, sides := range [...][2]*changeSide{{from, to}, {to, from}} {
		s, other := sides[0], sides[1]
		for _, v := range s.heavy {
			if w := s.partner[v]; w < 0 || s.Atoms[v].Charge != other.Atoms[w].Charge || s.Atoms[v].Isotope != other.Atoms[w].Isotope {
				s.spread(other, v)
			}
		}
	}
	left, err := from.fragment(to)
	if err != nil {
		return "", err
	}
	right, err := to.fragment(from)
	if left+right == "" || err != nil {
		return "", err
	}
	return left + ">>" + right, nil
}

// HeavyAtoms returns the symbols of the atoms other than hydrogen, in order.
func (m *Molecule) HeavyAtoms() (symbols []string) {
	for _, a := range m.Atoms {
		if a.Element != H {
			symbols = append(symbols, a.Element.String())
		}
	}
	return symbols
}

// A changeSide is one molecule of a change.
type changeSide struct {
	*structure
	heavy   []int32 // the atoms that a mapping numbers
	partner []int32 // of each atom, or -1
	changed []bool
}

func newChangeSide(m *Molecule) *changeSide {
	s := &changeSide{structure: m.constitution()}
	s.foldHydrogens(func(*Atom) bool { return true })
	s.link()
	for v, a := range s.Atoms {
		if a.Element != H {
			s.heavy = append(s.heavy, int32(v))
		}
	}
	s.partner, s.changed = slices.Repeat([]int32{-1}, len(s.Atoms)), make([]bool, len(s.Atoms))
	return s
}

// spread marks an atom as changed, with its partner and all that cannot be cut from them.
func (s *changeSide) spread(other *changeSide, v int32) {
	if v < 0 || s.changed[v] {
		return
	}
	s.changed[v] = true
	other.spread(s, s.partner[v])
	for _, l := range s.links[v] {
		if s.ring[l.bond] || s.Bonds[l.bond].Order != Single || s.Atoms[l.to].Element == H {
			s.spread(other, l.to)
		}
	}
}

// cuts returns the number of bonds from an atom to changed ones.
func (s *changeSide) cuts(v int32) (n int) {
	for _, l := range s.links[v] {
		if s.changed[l.to] {
			n++
		}
	}
	return n
}

// fragment spells the changed atoms, and a hydrogen for each cut that only the other side has.
func (s *changeSide) fragment(other *changeSide) (string, error) {
	var m Molecule
	m.Reset()
	place := make([]int32, len(s.Atoms))
	var parts []string
	for v, a := range s.Atoms {
		if s.changed[v] {
			place[v], m.Atoms = int32(len(m.Atoms)), append(m.Atoms, a)
		} else if w := s.partner[v]; w >= 0 {
			for range other.cuts(w) - s.cuts(int32(v)) {
				parts = append(parts, "[H]*")
			}
		}
	}
	end := func(v int32) int32 {
		if s.changed[v] {
			return place[v]
		}
		m.Atoms = append(m.Atoms, Atom{Element: Pseudo, Counted: true})
		return int32(len(m.Atoms) - 1)
	}
	for _, b := range s.Bonds {
		if s.changed[b.U] || s.changed[b.V] {
			m.Bonds = append(m.Bonds, Bond{end(b.U), end(b.V), b.Order})
		}
	}
	if len(m.Atoms) > 0 {
		text, err := m.SMILES()
		if err != nil {
			return "", err
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "."), nil
}
