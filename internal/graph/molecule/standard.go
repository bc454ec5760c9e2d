package molecule

import "slices"

// standardize gives one drawing to the resonance forms of an ion, and to a salt
// whether its metal was drawn bonded or not.
func (s *structure) standardize() error {
	s.ionize()
	// A cation keeps its rings aromatic, as does an anion that stays on an oxygen outside.
	return s.placeCharges(func(v int32, charge int8) (cost int) {
		if (s.Atoms[v].Element == N) != (charge > 0) {
			cost += 2
		}
		if s.InRing(int(v)) != (charge > 0) {
			cost++
		}
		return cost
	})
}

// compared returns the molecule whose graph stands for m under some options.
func (m *Molecule) compared(o GraphOptions) (*Molecule, error) {
	if !o.Parent && !o.Standardize || m.isPlain() {
		return m, nil
	}
	s := m.constitution()
	if o.Standardize {
		s.attach()
	}
	s.foldHydrogens(func(*Atom) bool { return true })
	s.separateCharges()
	var err error
	if o.Parent {
		err = s.keepMainPart()
	}
	if o.Standardize && err == nil {
		err = s.standardize()
	}
	if o.Parent {
		s.neutralize()
	}
	s.Changed()
	return &s.Molecule, err
}

// isPlain reports whether m is in one piece, with no charge and no metal.
func (m *Molecule) isPlain() bool {
	m.link()
	return m.parts <= 1 && !slices.ContainsFunc(m.Atoms, func(a Atom) bool {
		return a.Charge != 0 || outerElectrons[a.Element] == 0 && a.Element != H
	})
}
