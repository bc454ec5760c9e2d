package molecule

// Variation reports whether two molecules are one but for their stereo and isotopes,
// and says which of those differ, if any do.
func Variation(a, b *Molecule) (text string, ok bool) {
	for _, way := range [...]struct {
		stereo, isotopes bool // are left out
		text             string
	}{{false, false, ""}, {true, false, "only stereo differs"}, {false, true, "only isotopes differ"}, {true, true, "only stereo and isotopes differ"}} {
		x, errX := a.smilesWithout(way.stereo, way.isotopes)
		y, errY := b.smilesWithout(way.stereo, way.isotopes)
		if errX != nil || errY != nil {
			break
		} else if x == y {
			return way.text, true
		}
	}
	return "", false
}

func (m *Molecule) smilesWithout(stereo, isotopes bool) (string, error) {
	s := m.resolve()
	if stereo {
		s.centres, s.doubles = nil, nil
	}
	if isotopes {
		for v := range s.Atoms {
			s.Atoms[v].Isotope = 0
		}
		s.foldHydrogens(func(*Atom) bool { return true })
	}
	return s.smiles()
}
