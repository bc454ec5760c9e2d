package molecule

import "slices"

// delocalize finds the bonds whose orders are no part of the molecule's identity:
// those that the normal form calls aromatic. A double bond with a geometry stays
// where it is, as in a cyclophane, unless it is aromatic in Hückel's sense too, as
// in a porphyrin; then the geometry goes.
func (s *structure) delocalize() error {
	if err := s.findAromatic(); err != nil {
		return err
	}
	var pinned []int32
	s.doubles = slices.DeleteFunc(s.doubles, func(d double) bool {
		bond := s.between(d.ends[0], d.ends[1])
		if !s.delocalized[bond] {
			return false
		}
		if s.closesHuckelCircuit([]int32{d.ends[0], d.ends[1]}) {
			return true
		}
		pinned = append(pinned, bond)
		return false
	})
	if s.work > maxWork {
		return errTangled
	}
	if pinned == nil {
		return nil
	}
	for _, bond := range pinned {
		s.Bonds[bond].Order = Quadruple // which no ring can count on
	}
	err := s.findAromatic()
	for _, bond := range pinned {
		s.Bonds[bond].Order = Double
	}
	s.Changed()
	return err
}

func (s *structure) findAromatic() error {
	s.Changed()
	s.link()
	err := s.normalize()
	s.delocalized = slices.Clone(s.aromatic)
	return err
}

func (s *structure) isDelocalized(bond int32) bool {
	return s.delocalized != nil && s.delocalized[bond] && s.Bonds[bond].Order <= Double
}

// shiftingDoubles returns the delocalized double bonds that a drawing would pin by
// giving them a geometry, as in cyclooctatetraene.
func (s *structure) shiftingDoubles() (bonds []int32) {
	for i, b := range s.Bonds {
		if s.isDelocalized(int32(i)) && s.canBeCis(b) && !s.closesHuckelCircuit([]int32{b.U, b.V}) {
			bonds = append(bonds, int32(i))
		}
	}
	return bonds
}

// closesHuckelCircuit reports whether a path that ends in a double bond can go on
// to a ring of 4n + 2 atoms whose bonds alternate (Randić, 1976).
func (s *structure) closesHuckelCircuit(path []int32) bool {
	const largestCircuit = 22 // that of a sapphyrin
	if s.work++; s.work > maxWork {
		return false
	}
	for _, single := range s.links[path[len(path)-1]] {
		if !s.delocalized[single.bond] || s.Bonds[single.bond].Order != Single {
			continue
		}
		if single.to == path[0] && len(path)%4 == 2 {
			return true
		}
		for _, double := range s.links[single.to] {
			if len(path) < largestCircuit && s.Bonds[double.bond].Order == Double && !slices.Contains(path, single.to) &&
				s.closesHuckelCircuit(append(path, single.to, double.to)) {
				return true
			}
		}
	}
	return false
}
