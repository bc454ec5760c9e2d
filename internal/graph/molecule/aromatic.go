package molecule

import "slices"

const (
	// A Hückel ring has at most maxRing atoms: the rim of three fused rings.
	// Looking for one of smallRing first only saves time.
	smallRing, maxRing = 6, 14

	saturated = -1 // in place of a number of electrons; it absorbs any other under |
)

// countElectrons finds the π electrons that each atom of a ring gives to it, and
// lists the ring bonds as undecided. It also sets up the matching of the double
// bonds that lie in rings.
func (m *Molecule) countElectrons() {
	m.clearMatching()
	m.electrons, m.undecided = zeroed(m.electrons, len(m.Atoms)), m.undecided[:0]
	for v := range m.electrons {
		m.electrons[v] = saturated
		if m.sites[v].inRing {
			m.electrons[v] = m.electronsOf(int32(v))
		}
	}
	for i, ring := range m.ring {
		if ring {
			m.undecided = append(m.undecided, int32(i))
		}
	}
}

// electronsOf also pairs v with the other end of its double bond, if it has just
// one and that lies in a ring.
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
	case bonds > 3 || m.sites[v].degree > 3 && !m.haptic || partner == nobody && outerElectrons[a.Element] == 0:
		return saturated
	case partner == nobody && outer == 3:
		return 0 // an empty orbital, as in tropylium
	case partner == nobody && (outer == 5 || outer == 6 && bonds == 2):
		return 2 // a lone pair, as in pyrrole and furan
	case partner == nobody:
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
		left := m.undecided[:0]
		for _, i := range m.undecided {
			if b := m.Bonds[i]; !m.aromatic[i] && m.electrons[b.U]|m.electrons[b.V] != saturated {
				m.aromatic[i] = m.closeRing(b.V, b.U, i, m.electrons[b.U], size-1)
			}
			if !m.aromatic[i] {
				left = append(left, i)
			}
		}
		m.undecided = left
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
	conjugated := func(i int32) bool {
		u, v := &vs[m.Bonds[i].U], &vs[m.Bonds[i].V]
		return u.need == always && v.need == always && m.ring[i] && m.orders[i] <= Double &&
			vs[u.mate].need == always && vs[v.mate].need == always
	}
	if !slices.ContainsFunc(m.undecided, conjugated) {
		return
	}
	for i := range m.Bonds {
		m.usable[i] = conjugated(int32(i))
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

// trustOpenRings keeps the bonds that were drawn aromatic in a ring system where
// the file left open which atoms have a hydrogen. The Kekulé form is then a guess
// at a tautomer, and the drawing says more than the guess.
func (m *Molecule) trustOpenRings() {
	drawn := func(bond int32) bool { return m.Bonds[bond].Order == Aromatic && m.ring[bond] }
	var seen []bool
	for _, i := range m.undecided {
		b := m.Bonds[i]
		if m.aromatic[i] || !drawn(i) || seen != nil && seen[b.U] {
			continue
		}
		if seen == nil {
			seen = make([]bool, len(m.Atoms))
		}
		system, open := m.flood(b.U, seen, drawn), 0
		for _, v := range system {
			if m.needOf(v) == maybe {
				open++
			}
		}
		for _, v := range system {
			for _, bond := range m.neighbors(v) {
				m.aromatic[bond] = m.aromatic[bond] || open > 1 && drawn(bond)
			}
		}
	}
}
