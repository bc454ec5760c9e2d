package molecule

import (
	"errors"
	"slices"
)

// Change writes what a mapping of heavy atoms, to others or to -1, does to a molecule: as
// one fragment becoming another, such as Cl[*:1]>>C[*:1]. That is the transformation of
// a matched molecular pair (Hussain and Rea, 2010). Only single bonds outside rings are cut, and
// each leaves an attachment point, with one number on both sides. The numbers are canonical, so a
// transformation has one text. Stereo is left out. If nothing changes, the text is empty.
//
// The atoms that differ in element or in bonds are given as changed, by their number among the
// heavy atoms of a. Those that differ in charge or isotope, and those without a partner, count too.
// If bonds move, many mappings cost the same and most tell it badly, so Change also tries to do without.
func Change(a, b *Molecule, mapping, changed []int, bondsMove bool) (string, error) {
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
	best := cutting{[2][]bool{from.changed, to.changed}, from.cutEnds(to)}
	if bondsMove {
		if c := cutPendants(from.structure, to.structure); len(c.ends[0]) > 0 && c.size() <= best.size() {
			best = c
		}
	}
	return best.spell(from.structure, to.structure)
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
		if !s.canCut(l) {
			s.spread(other, l.to)
		}
	}
}

// cuts returns the changed neighbours of an atom.
func (s *changeSide) cuts(v int32) (ends []int32) {
	for _, l := range s.links[v] {
		if s.changed[l.to] {
			ends = append(ends, l.to)
		}
	}
	return ends
}

// cutEnds lists the ends of a [cutting]. Two at one atom are paired as the mapping has them, if it does.
func (s *changeSide) cutEnds(other *changeSide) (ends [2][]int32) {
	pair := func(u, v int32) { ends[0], ends[1] = append(ends[0], u), append(ends[1], v) }
	for _, v := range s.heavy {
		if s.changed[v] {
			continue
		}
		var left []int32
		right := other.cuts(s.partner[v])
		for _, end := range s.cuts(v) {
			if i := slices.Index(right, s.partner[end]); i >= 0 {
				pair(end, right[i])
				right = slices.Delete(right, i, i+1)
			} else {
				left = append(left, end)
			}
		}
		for i := range max(len(left), len(right)) {
			left, right = append(left, nobody), append(right, nobody)
			pair(left[i], right[i])
		}
	}
	return ends
}
