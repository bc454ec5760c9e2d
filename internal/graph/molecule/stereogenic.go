package molecule

import (
	"slices"

	"example.com/simdb/internal/graph/canon"
)

// dropMeaningless removes the configurations that say nothing, as that of the
// middle atom of isopropanol: those that a symmetry turns over in place, while it
// keeps all the others. The encoding is that of s without stereo.
func (s *structure) dropMeaningless(bare *encoding) error {
	if len(s.centres)+len(s.doubles) == 0 {
		return nil
	}
	cells := canon.Refine(bare.Graph)
	s.centres = slices.DeleteFunc(s.centres, func(c centre) bool { return s.hasTwins(cells, c.ligands[:], true) })
	s.doubles = slices.DeleteFunc(s.doubles, func(d double) bool { return s.hasTwinEnd(cells, d, true) })
	for {
		// Two centres of a ring may each be idle only as long as the other is stated,
		// as in cis,trans-1,3,5-trimethylcyclohexane. So one goes only if it is idle
		// without the other suspects too.
		suspects, err := s.idle(bare, cells, nil)
		if len(suspects) > 1 && err == nil {
			suspects, err = s.idle(bare, cells, suspects)
		}
		if len(suspects) == 0 || err != nil {
			return err
		}
		s.centres, s.doubles = s.stereoWithout(func(at locus) bool { return suspects[at] })
	}
}

func (s *structure) stereoWithout(goes func(locus) bool) ([]centre, []double) {
	return slices.DeleteFunc(slices.Clone(s.centres), func(c centre) bool { return goes(locus{c.atom, c.atom}) }),
		slices.DeleteFunc(slices.Clone(s.doubles), func(d double) bool { return goes(d.ends) })
}

// hasTwins reports whether two of some ligands are in one class. With terminal,
// only single atoms count, which no stereo can tell apart.
func (s *structure) hasTwins(classes, ligands []int32, terminal bool) bool {
	for i, a := range ligands {
		for _, b := range ligands[:i] {
			if max(a, b) < ImplicitH && classes[a] == classes[b] && (!terminal || len(s.links[a]) == 1) {
				return true
			}
		}
	}
	return false
}

func (s *structure) hasTwinEnd(classes []int32, d double, terminal bool) bool {
	return s.hasTwins(classes, d.ligands[0][:], terminal) || s.hasTwins(classes, d.ligands[1][:], terminal)
}

// idle returns the configurations that a symmetry turns over in place. If among is
// not nil, it tries only those, each in the absence of the rest of them.
func (s *structure) idle(bare *encoding, cells []int32, among map[locus]bool) (map[locus]bool, error) {
	found := make(map[locus]bool)
	without := func(at locus) *encoding {
		centres, doubles := s.stereoWithout(func(other locus) bool { return other == at || among[other] })
		e := bare.with(s.Groups, centres, doubles)
		// Each group must stay as it is. Whether two could trade places would depend
		// on which of its mirror images each was drawn as.
		for group, hands := range e.groups {
			e.Colors[hands[0]] += NumGroupKinds * uint64(group)
		}
		return e
	}
	for _, c := range s.centres {
		at := locus{c.atom, c.atom}
		if !s.hasTwins(cells, c.ligands[:], false) || among != nil && !among[at] {
			continue
		}
		e := without(at)
		c.group = -1 // a group of its own, whose two hands a symmetry may exchange
		hands := e.mirrorPair(fixedColor)
		e.groups[c.group] = hands
		e.addCentre(c)
		l, err := e.label()
		if err != nil {
			return nil, err
		}
		if l.Orbits[hands[0]] == l.Orbits[hands[1]] {
			found[at] = true
		}
	}
	for _, d := range s.doubles {
		if !s.hasTwinEnd(cells, d, false) || among != nil && !among[d.ends] {
			continue
		}
		e := without(d.ends)
		e.arc(d.ends[0], d.ends[1], gadgetLabel) // which holds both ends in place
		l, err := e.label()
		if err != nil {
			return nil, err
		}
		if s.hasTwinEnd(l.Orbits, d, false) {
			found[d.ends] = true
		}
	}
	return found, nil
}

// openDoubles returns the double bonds whose geometry is not known, though it
// might matter. Drawing or spelling the molecule must not settle it by accident.
func (s *structure) openDoubles() (open []int32) {
	settled := make(map[int32]bool, len(s.doubles))
	for _, d := range s.doubles {
		settled[s.between(d.ends[0], d.ends[1])] = true
	}
	var cells []int32
	for i, b := range s.Bonds {
		if settled[int32(i)] || s.isDelocalized(int32(i)) || !s.canBeCis(b) {
			continue
		}
		if cells == nil {
			cells = canon.Refine(s.encodeBare().Graph)
		}
		if !s.hasTwinEnd(cells, s.doubleAt(b, true), len(s.centres)+len(s.doubles) > 0) {
			open = append(open, int32(i))
		}
	}
	return open
}

// HasStereo reports whether m states or shows any configuration.
func (m *Molecule) HasStereo() bool {
	return len(m.Centres)+len(m.Marks)+len(m.Groups) > 0 || m.Dimensions() > 0 && m.resolve().isStereoisomer()
}

// CouldHaveStereo reports whether some atom or bond of m has a choice of configuration.
func (m *Molecule) CouldHaveStereo() bool {
	s := m.resolve()
	s.centres, s.doubles = nil, nil
	for v := range int32(len(s.Atoms)) {
		if ligands, ok := s.ligands(v); ok {
			s.centres = append(s.centres, centre{atom: v, ligands: ligands})
		}
	}
	for _, b := range s.Bonds {
		if s.canBeCis(b) {
			s.doubles = append(s.doubles, s.doubleAt(b, true))
		}
	}
	return s.isStereoisomer()
}

// isStereoisomer reports whether any configuration of s means something, or may.
func (s *structure) isStereoisomer() bool {
	return s.delocalize() != nil || s.dropMeaningless(s.encodeBare()) != nil || len(s.centres)+len(s.doubles) > 0
}
