package molecule

// A Description is what the graph of a molecule does not say of one of its atoms.
type Description struct {
	Element            Element
	Charge             int8  // under the bonds of the normal form
	Hydrogens          uint8 // whether drawn or not
	Deuterium, Tritium uint8 // how many of those are such
	Isotope            uint16
}

// Describe appends a description of each node of the graph that m has under some options.
func (m *Molecule) Describe(list []Description, o GraphOptions) ([]Description, error) {
	m, err := m.compared(o)
	if err != nil {
		return nil, err
	}
	first, drawn := len(list), false
	for v := range m.Atoms {
		a := &m.Atoms[v]
		list, drawn = append(list, Description{Element: a.Element, Charge: a.Charge, Isotope: a.Isotope}), drawn || a.Element == H
	}
	atoms := list[first:]
	if c := new(counting); m.countHydrogens(c) && !m.mayRespell(c) {
		for v := range atoms {
			atoms[v].Hydrogens = c.hydrogens[v]
		}
	} else {
		m.describeByKekule(atoms)
	}
	if !drawn {
		return list, nil
	}
	for _, b := range m.Bonds {
		a, h := &atoms[b.U], &atoms[b.V]
		if a.Element == H {
			a, h = h, a
		}
		if h.Element != H || orderValences[b.Order] == 0 {
			continue
		}
		switch a.Hydrogens++; h.Isotope {
		case 2:
			a.Deuterium++
		case 3:
			a.Tritium++
		}
	}
	list = list[:first]
	for _, a := range atoms {
		if a.Element != H {
			list = append(list, a)
		}
	}
	return list, nil
}

// mayRespell reports whether m has an atom at which the normal form may move charges.
func (m *Molecule) mayRespell(c *counting) bool {
	for v := range m.Atoms {
		a := &m.Atoms[v]
		if a.Element == N && c.used[v] > 3 && (a.Charge != 1 || c.used[v] > 4 || c.triple>>v&1 != 0) || a.Element > O && a.Charge > 0 {
			return true
		}
	}
	return false
}

// describeByKekule counts the hydrogens that are not atoms, and moves the charges
// with the bonds that the normal form respells.
func (m *Molecule) describeByKekule(atoms []Description) {
	_, hydrogens := m.Valence()
	for v, n := range hydrogens {
		atoms[v].Hydrogens = uint8(n)
	}
	before := append([]Order(nil), m.orders...)
	m.respell()
	for i, b := range m.Bonds {
		if raised := int8(orderValences[m.orders[i]] - orderValences[before[i]]); raised != 0 {
			centre, end := b.U, b.V
			if m.sites[centre].degree == 1 || m.Atoms[centre].Charge < 0 && m.sites[end].degree > 1 {
				centre, end = end, centre
			}
			atoms[centre].Charge -= raised
			atoms[end].Charge += raised
		}
	}
}

// Spare returns how many more bonds an atom of e with a charge needs to reach its
// next usual valence, when it has used some.
func (e Element) Spare(charge int8, used int) int {
	return int((&Atom{Element: e, Charge: charge}).spare(int32(used)))
}

// Centres returns the ligands of each stereocentre, as nodes, [ImplicitH] or
// [LonePair]. Seen from the first, the others run anticlockwise.
func (d *Depiction) Centres() map[int32][4]int32 {
	centres := make(map[int32][4]int32, len(d.s.centres))
	for _, c := range d.s.centres {
		centres[c.atom] = c.ligands
	}
	return centres
}
