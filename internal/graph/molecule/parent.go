package molecule

import (
	"cmp"
	"slices"
)

// ParentSMILES returns a canonical text of the parent of m: its main part, without
// counter-ions and solvent, and with the charges that a proton can remove removed.
func (m *Molecule) ParentSMILES() (string, error) {
	s := m.resolve()
	if err := s.reduceToParent(); err != nil {
		return "", err
	}
	return s.smiles()
}

func (s *structure) reduceToParent() error {
	if err := s.keepMainPart(); err != nil {
		return err
	}
	s.neutralize()
	return nil
}

// ionize cuts the bonds from alkali and alkaline-earth metals to oxygen, nitrogen,
// sulphur and the halogens, and leaves their electrons with those.
func (s *structure) ionize() {
	n := len(s.Bonds)
	s.Bonds = slices.DeleteFunc(s.Bonds, func(b Bond) bool {
		metal, other := &s.Atoms[b.U], &s.Atoms[b.V]
		if !metal.Element.isSBlockMetal() {
			metal, other = other, metal
		}
		if !metal.Element.isSBlockMetal() || !other.isHeteroatom() && outerElectrons[other.Element] != 7 {
			return false
		}
		metal.Charge += int8(orderValences[b.Order])
		other.Charge -= int8(orderValences[b.Order])
		return true
	})
	if len(s.Bonds) < n {
		s.relink()
		s.settleStereo()
	}
}

var sBlockMetals = []string{"Li", "Na", "K", "Rb", "Cs", "Fr", "Be", "Mg", "Ca", "Sr", "Ba", "Ra"}

func (e Element) isSBlockMetal() bool {
	return outerElectrons[e] == 0 && slices.Contains(sBlockMetals, e.String())
}

// keepMainPart keeps the component of the highest role, then with the most heavy
// atoms, and then whose text comes first once it is neutral.
func (s *structure) keepMainPart() error {
	s.ionize()
	all := s.components()
	if len(all) < 2 {
		return nil
	}
	var parts [][]int32 // the best so far
	var bestRole role
	var bestSize int
	for _, part := range all {
		role, size := s.roleOf(part)
		if order := cmp.Or(cmp.Compare(role, bestRole), size-bestSize); order > 0 {
			parts, bestRole, bestSize = [][]int32{part}, role, size
		} else if order == 0 {
			parts = append(parts, part)
		}
	}
	main := parts[0]
	if len(parts)*len(s.Atoms) > maxWork {
		return errTooSymmetric
	}
	least := ""
	for _, part := range parts {
		if slices.Sort(part); len(parts) == 1 {
			break
		}
		alone := s.clone()
		alone.keep(part)
		alone.neutralize()
		text, err := alone.smiles()
		if err != nil {
			return err
		}
		if least == "" || text < least {
			main, least = part, text
		}
	}
	s.keep(main)
	return nil
}

func (s *structure) clone() *structure {
	c := &structure{origin: s.origin, centres: slices.Clone(s.centres), doubles: slices.Clone(s.doubles)}
	c.Atoms, c.Bonds, c.Groups = slices.Clone(s.Atoms), slices.Clone(s.Bonds), s.Groups
	return c
}

// neutralize writes S⁺–O⁻ and its like as double bonds, takes the protons of cations
// and gives one to every anion. That includes the anions of betaines and nitro
// groups, since leaving some would take a choice that depends on the drawing.
func (s *structure) neutralize() {
	changed := false
	for i := range s.Bonds {
		b := &s.Bonds[i]
		plus, minus := &s.Atoms[b.U], &s.Atoms[b.V]
		if plus.Charge < 0 {
			plus, minus = minus, plus
		}
		if b.Order == Single && plus.Charge > 0 && minus.Charge < 0 && plus.Element > O && outerElectrons[plus.Element] >= 5 {
			b.Order, changed = Double, true
			plus.Charge--
			minus.Charge++
		}
	}
	s.respellAzides()
	for v := range s.Atoms {
		a := &s.Atoms[v]
		for ; a.Charge > 0 && a.Hydrogens > 0 && outerElectrons[a.Element] >= 5; changed = true {
			a.Charge--
			a.Hydrogens--
		}
		for ; a.Charge < 0 && outerElectrons[a.Element] >= 4 && s.valence(int32(v)) == 8-outerElectrons[a.Element]+int32(a.Charge); changed = true {
			a.Charge++
			a.Hydrogens++
		}
	}
	if s.Changed(); changed {
		s.settleStereo()
	}
}

// respellAzides writes X⁻–N⁺≡N as X=N⁺=N⁻.
func (s *structure) respellAzides() {
	for v, links := range s.links {
		if a := &s.Atoms[v]; a.Element != N || a.Charge != 1 || len(links) != 2 {
			continue
		}
		for i, l := range links {
			other := links[1-i]
			if s.Bonds[l.bond].Order == Triple && s.Atoms[l.to].Element == N && s.Bonds[other.bond].Order == Single && s.Atoms[other.to].Charge < 0 {
				s.Bonds[l.bond].Order, s.Bonds[other.bond].Order = Double, Double
				s.Atoms[l.to].Charge--
				s.Atoms[other.to].Charge++
			}
		}
	}
}
