package molecule

// respell gives one spelling to the groups that are drawn both with and without
// separated charges. It changes only m.orders, since a graph has no charges.
func (m *Molecule) respell() {
	for i := range m.Atoms {
		switch a, v := &m.Atoms[i], int32(i); {
		case a.Element == N && m.sites[v].used >= 3 && (a.Charge != 0 || m.sites[v].used > 3):
			m.respellNitrogen(v)
		case a.Charge > 0 && a.Element > O && outerElectrons[a.Element] >= 5:
			m.respellOxide(v)
		}
	}
}

// respellNitrogen writes nitro groups and N-oxides with a single bond to one
// oxygen, and azides and diazo groups with two double bonds.
func (m *Molecule) respellNitrogen(v int32) {
	var valence int32
	oxo, nitrilo, other := int32(nobody), int32(nobody), int32(nobody)
	for w, bond := range m.neighbors(v) {
		order, terminal := m.orders[bond], m.sites[w].degree == 1
		valence += orderValences[order]
		switch {
		case terminal && order == Double && m.Atoms[w].Element == O:
			oxo = bond
		case terminal && order == Triple && m.Atoms[w].Element == N:
			nitrilo = bond
		case order == Double || order == Single && m.Atoms[w].Charge < 0 && m.Atoms[w].Element != O:
			other = bond
		}
	}
	switch {
	case oxo != nobody && valence == 5:
		m.orders[oxo] = Single
	case nitrilo != nobody && other != nobody:
		m.orders[nitrilo], m.orders[other] = Double, Double
	}
}

// respellOxide writes S⁺–O⁻ as S=O, and likewise for phosphorus, the halogens
// and their heavier relatives.
func (m *Molecule) respellOxide(v int32) {
	charge := m.Atoms[v].Charge
	for w, bond := range m.neighbors(v) {
		if a := &m.Atoms[w]; charge > 0 && a.Element == O && a.Charge == -1 && m.sites[w].degree == 1 && m.orders[bond] == Single {
			m.orders[bond] = Double
			charge--
		}
	}
}
