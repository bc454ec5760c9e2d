package molecule

import "iter"

// A skeleton is the adjacency of the heavy atoms, and their rings. Bond i has
// the arcs 2i+2 and 2i+3, so that arc 0 can end a list.
type skeleton struct {
	linked  bool
	cyclic  bool // there is a ring
	parts   int  // connected, not counting hydrogens
	sites   []site
	arcs    []arc
	ring    []bool // of each bond: it lies on a cycle
	reached []int32
}

// A site is what is known about the surroundings of an atom.
type site struct {
	first  int32 // arc
	degree int32 // heavy neighbours
	used   int32 // valence as drawn, with hydrogens, an aromatic bond counting 1
	node   int32 // number in the graph
	inRing bool

	depth, low, via, cursor int32 // of the search for rings
}

type arc struct{ to, next int32 }

func bondOf(arc int32) int32 { return arc>>1 - 1 }

// heavy reports whether b joins two atoms other than hydrogen.
func (m *Molecule) heavy(b Bond) bool {
	return b.U != b.V && m.Atoms[b.U].Element != H && m.Atoms[b.V].Element != H
}

// neighbors yields each heavy neighbour of v, and the bond that leads to it.
func (m *Molecule) neighbors(v int32) iter.Seq2[int32, int32] {
	return func(yield func(atom, bond int32) bool) {
		for a := m.sites[v].first; a != 0; a = m.arcs[a].next {
			if !yield(m.arcs[a].to, bondOf(a)) {
				return
			}
		}
	}
}

// OnRing reports whether a bond lies on a ring. The caller may go on to change a
// bond from aromatic to single, which has the same valence.
func (m *Molecule) OnRing(bond int32) bool { m.link(); return m.ring[bond] }

// InRing reports whether an atom lies on a ring.
func (m *Molecule) InRing(atom int) bool { m.link(); return m.sites[atom].inRing }

func (m *Molecule) link() {
	if !m.linked {
		m.linked = true
		m.findNeighbors()
		m.findRings()
	}
}

func (m *Molecule) findNeighbors() {
	m.sites, m.arcs = zeroed(m.sites, len(m.Atoms)), zeroed(m.arcs, 2*len(m.Bonds)+2)
	for v := range m.Atoms {
		m.sites[v].used = int32(m.Atoms[v].Hydrogens)
	}
	for i, b := range m.Bonds {
		u, v := &m.sites[b.U], &m.sites[b.V]
		u.used += orderValences[b.Order]
		v.used += orderValences[b.Order]
		if m.heavy(b) {
			a := int32(2*i + 2)
			m.arcs[a], m.arcs[a+1] = arc{b.V, u.first}, arc{b.U, v.first}
			u.first, v.first = a, a+1
			u.degree++
			v.degree++
		}
	}
}

// findRings marks every bond that is not a bridge, by Tarjan's depth-first search.
func (m *Molecule) findRings() {
	m.ring, m.cyclic, m.parts = zeroed(m.ring, len(m.Bonds)), false, 0
	sites, arcs := m.sites, m.arcs
	for root := range sites {
		v := &sites[root]
		if v.depth != 0 {
			continue
		}
		if m.Atoms[root].Element != H {
			m.parts++
		}
		v.depth, v.low, v.cursor = 1, 1, v.first
		for v.cursor != 0 || v.via != 0 {
			a := v.cursor
			if a == 0 {
				parent := &sites[arcs[v.via^1].to]
				if v.low < v.depth {
					m.ring[bondOf(v.via)], v.inRing, parent.inRing = true, true, true
				}
				parent.low = min(parent.low, v.low)
				v = parent
				continue
			}
			v.cursor = arcs[a].next
			if w := &sites[arcs[a].to]; w.depth == 0 {
				w.depth, w.low, w.via, w.cursor = v.depth+1, v.depth+1, a, w.first
				v = w
			} else if a != v.via^1 {
				v.low = min(v.low, w.depth)
				m.ring[bondOf(a)], m.cyclic = true, true
			}
		}
	}
}

// flood returns the atoms that can be reached from v along some of the bonds, and
// marks them as seen. The list is valid until the next call.
func (m *Molecule) flood(v int32, seen []bool, along func(bond int32) bool) []int32 {
	m.reached, seen[v] = append(m.reached[:0], v), true
	for i := 0; i < len(m.reached); i++ {
		for w, bond := range m.neighbors(m.reached[i]) {
			if !seen[w] && along(bond) {
				m.reached, seen[w] = append(m.reached, w), true
			}
		}
	}
	return m.reached
}
