package molecule

const (
	// A Hückel ring has at most maxRing atoms: the rim of three fused rings.
	// Looking for one of smallRing first only saves time.
	smallRing, maxRing = 6, 14

	saturated = -1 // in place of a number of electrons
)

// countElectrons finds the π electrons that each atom gives to a ring. It also
// sets up the matching of the double bonds that lie in rings.
func (m *Molecule) countElectrons() {
	m.clearMatching()
	m.electrons = zeroed(m.electrons, len(m.Atoms))
	for v := range m.electrons {
		m.electrons[v] = saturated
		if m.sites[v].degree > 1 {
			m.electrons[v] = m.electronsOf(int32(v))
		}
	}
}

func (m *Molecule) electronsOf(v int32) int8 {
	partner, double, bonds := int32(nobody), int32(nobody), 0
	for w, bond := range m.neighbors(v) {
		switch m.orders[bond] {
		case Dative, Zero:
			continue
		case Single, Query:
		case Double:
			if partner != nobody {
				return saturated
			}
			partner, double = w, bond
		default:
			return saturated
		}
		bonds++
	}
	if partner != nobody && m.ring[double] {
		m.vertices[v].mate, m.vertices[v].need = partner, always
	}
	a := &m.Atoms[v]
	switch outer := outerElectrons[a.Element] - int32(a.Charge); {
	case m.sites[v].degree > 3:
		return saturated
	case partner == nobody:
		if outerElectrons[a.Element] == 0 {
			return saturated
		}
		if outer == 3 { // an empty orbital, as in tropylium
			return 0
		}
		if outer == 5 || outer == 6 && bonds == 2 { // a lone pair, as in pyrrole and furan
			if a.Element < S || bonds == 2 || a.Charge == 0 {
				return 2
			}
		}
		return saturated
	case m.ring[double]:
		return 1
	case a.Element != C && a.Element != N:
		return saturated
	case outerElectrons[m.Atoms[partner].Element] > outerElectrons[a.Element]:
		return 0 // drawn out of the ring, as in pyridone
	}
	return 1
}

// markHuckelRings marks each bond that lies on a ring of unsaturated atoms with
// 4n + 2 electrons. Any ring counts, so no choice of smallest rings is made.
func (m *Molecule) markHuckelRings() {
	for _, size := range [...]int{smallRing, maxRing} {
		for i, b := range m.Bonds {
			if m.ring[i] && !m.aromatic[i] && m.electrons[b.U] != saturated && m.electrons[b.V] != saturated {
				m.aromatic[i] = m.closeRing(b.V, b.U, int32(i), m.electrons[b.U], size-1)
			}
		}
	}
}

// closeRing extends a path that began at home and came to v by the bond via. If
// it can close a Hückel ring within room more atoms, it marks the rest of it.
func (m *Molecule) closeRing(v, home, via int32, electrons int8, room int) (closed bool) {
	if m.work++; m.work > maxWork {
		return false
	}
	own := m.electrons[v]
	m.electrons[v] = saturated // keeps the path from crossing itself
	for a := m.sites[v].first; a != 0 && !closed; a = m.arcs[a].next {
		w, bond := m.arcs[a].to, bondOf(a)
		switch {
		case bond == via || !m.ring[bond]:
		case w == home:
			closed = (electrons+own)%4 == 2 && m.Bonds[via].U != home && m.Bonds[via].V != home
		case room > 1 && m.electrons[w] != saturated:
			closed = m.closeRing(w, home, bond, electrons+own, room-1)
		}
		if closed {
			m.aromatic[bond] = true
		}
	}
	m.electrons[v] = own
	return closed
}

// markShiftingBonds marks each bond that is single in one Kekulé form and double
// in another, as in porphyrins and biphenylene.
func (m *Molecule) markShiftingBonds() {
	vs := m.vertices
	conjugated := func(v int32) bool { return vs[v].need == always && vs[vs[v].mate].mate == v }
	open := false
	for i, b := range m.Bonds {
		m.usable[i] = m.ring[i] && m.orders[i] <= Double && conjugated(b.U) && conjugated(b.V)
		open = open || m.usable[i] && !m.aromatic[i]
	}
	if !open {
		return
	}
	for i, b := range m.Bonds {
		if !m.usable[i] || vs[b.U].mate == b.V {
			continue
		}
		left, right := m.doubleBond(b.U), m.doubleBond(b.V)
		if !(m.aromatic[i] && m.aromatic[left] && m.aromatic[right]) && m.canBeDouble(b) {
			m.aromatic[i], m.aromatic[left], m.aromatic[right] = true, true, true
		}
	}
}

// doubleBond returns the bond between v and its mate.
func (m *Molecule) doubleBond(v int32) int32 {
	a := m.sites[v].first
	for m.arcs[a].to != m.vertices[v].mate {
		a = m.arcs[a].next
	}
	return bondOf(a)
}

// canBeDouble reports whether the mates that the ends of the single bond b would
// leave behind can be joined by an alternating path.
func (m *Molecule) canBeDouble(b Bond) bool {
	vs := m.vertices
	x, y := vs[b.U].mate, vs[b.V].mate
	vs[b.U].need, vs[b.V].need, vs[x].mate, vs[y].mate = never, never, nobody, nobody
	found := m.search(x, false) != nobody
	m.clearTree()
	vs[b.U].need, vs[b.V].need, vs[x].mate, vs[y].mate = always, always, b.U, b.V
	return found
}
