package molecule

// Kekule returns the order of each bond with single and double bonds in place
// of aromatic ones. A ring system that has no such form stays aromatic.
func (m *Molecule) Kekule() []Order {
	m.link()
	m.kekulize()
	return m.orders
}

// Valence returns the sum of the bond orders of each atom, hydrogens included,
// and how many of those hydrogens are not atoms of their own.
func (m *Molecule) Valence() (valences, hydrogens []int) {
	valences, hydrogens = make([]int, len(m.Atoms)), make([]int, len(m.Atoms))
	stranded := make(map[int32]bool)
	for i, order := range m.Kekule() {
		if order == Aromatic {
			stranded[m.Bonds[i].U], stranded[m.Bonds[i].V] = true, true
		}
		valences[m.Bonds[i].U] += int(orderValences[order])
		valences[m.Bonds[i].V] += int(orderValences[order])
	}
	for v, a := range m.Atoms {
		hydrogens[v] = int(a.Hydrogens)
		if !a.Counted && !m.isDonor(int32(v), int32(valences[v])) {
			hydrogens[v] = int(a.spare(int32(valences[v])))
			if stranded[int32(v)] && hydrogens[v] > 0 {
				hydrogens[v]-- // for the double bond that could not be placed
			}
		}
		valences[v] += hydrogens[v]
	}
	return valences, hydrogens
}

// Accepted returns how many dative bonds point at each atom that has any. They add
// nothing to its Valence.
func (m *Molecule) Accepted() map[int]int {
	accepted := make(map[int]int)
	for _, b := range m.Bonds {
		if b.Order == Dative {
			accepted[int(b.V)]++
		}
	}
	return accepted
}

// isDonor reports whether v is a nitrogen, chlorine or bromine whose bond to a metal
// takes it past its lowest valence. That bond is then a dative one drawn as plain,
// and no reason to fill the next valence with hydrogen.
func (m *Molecule) isDonor(v, valence int32) bool {
	a := &m.Atoms[v]
	if a.Element != N && a.Element != chlorine && a.Element != bromine || valence <= a.spare(0) {
		return false
	}
	for w := range m.neighbors(v) {
		if m.Atoms[w].Element.isMetal() {
			return true
		}
	}
	return false
}

// kekulize leaves a Kekulé form in m.orders: a matching that covers every atom
// that needs a double bond, and as many as it can of those that may take one.
func (m *Molecule) kekulize() {
	m.takeOrders()
	if !m.matchGreedily() {
		return
	}
	vs := m.vertices
	for _, need := range [...]need{always, maybe} {
		for v := range vs {
			if vs[v].mate == nobody && vs[v].need == need {
				m.augment(int32(v), need == always)
			}
		}
	}
	var failed []bool // the atoms of systems that have no Kekulé form
	for v := range vs {
		if vs[v].mate == nobody && vs[v].need == always && (failed == nil || !failed[v]) {
			if failed == nil {
				failed = make([]bool, len(vs))
			}
			m.flood(int32(v), failed, func(bond int32) bool { return m.usable[bond] })
		}
	}
	for i, b := range m.Bonds {
		if m.usable[i] && (failed == nil || !failed[b.U]) {
			m.orders[i] = Single
			if vs[b.U].mate == b.V {
				m.orders[i] = Double
			}
		}
	}
}

// matchGreedily starts a matching on the aromatic bonds, if there are any.
func (m *Molecule) matchGreedily() (started bool) {
	for i, b := range m.Bonds {
		if b.Order != Aromatic || !m.heavy(b) {
			continue
		}
		if !started {
			m.clearMatching()
			started = true
		}
		m.usable[i] = true
		u, v := &m.vertices[b.U], &m.vertices[b.V]
		if u.need == never {
			u.need = m.needOf(b.U)
		}
		if v.need == never {
			v.need = m.needOf(b.V)
		}
		if u.need != never && v.need != never && u.mate == nobody && v.mate == nobody {
			m.pair(b.U, b.V)
		}
	}
	return started
}

// needOf says whether atom v, which has an aromatic bond, takes a double bond.
// Files often leave out the hydrogen of an aromatic N–H, so only carbon is
// taken at its word.
func (m *Molecule) needOf(v int32) need {
	a := &m.Atoms[v]
	switch {
	case a.Element == Pseudo:
		return maybe
	case a.spare(m.sites[v].used) == 0:
		return never
	case a.Counted || a.Element == C && a.Charge == 0 || m.sites[v].used > 2:
		return always
	}
	return maybe
}
