package molecule

// A matching pairs up atoms along usable bonds: the pairs are the double bonds
// of a Kekulé form. It grows by the blossom algorithm (Edmonds, 1965), which
// odd rings make necessary.
type matching struct {
	vertices []vertex
	usable   []bool  // of each bond
	tree     []int32 // the vertices that the current search has reached
	queue    []int32
}

const nobody = -1

type vertex struct {
	mate   int32
	parent int32 // in the tree of the current search
	base   int32 // of the blossom that holds the vertex
	need   need

	outer, inBlossom, onPath bool
}

// A need says whether an atom takes a double bond.
type need uint8

const (
	never need = iota
	maybe      // or else it takes a hydrogen that was not drawn
	always
)

func (m *Molecule) clearMatching() {
	m.vertices, m.usable = zeroed(m.vertices, len(m.Atoms)), zeroed(m.usable, len(m.Bonds))
	for v := range m.vertices {
		m.vertices[v] = vertex{mate: nobody, parent: nobody, base: int32(v)}
	}
}

func (m *Molecule) pair(u, v int32) { m.vertices[u].mate, m.vertices[v].mate = v, u }

// augment gives the unmatched root a mate, if it can, and keeps all other
// vertices matched. With evict, one that may go without can lose its mate.
func (m *Molecule) augment(root int32, evict bool) {
	for v := m.search(root, evict); v != nobody; {
		parent := m.vertices[v].parent
		next := m.vertices[parent].mate
		m.pair(v, parent)
		v = next
	}
	m.clearTree()
}

// search returns the far end of an alternating path from root, or nobody. The
// path stays in the tree until clearTree.
func (m *Molecule) search(root int32, evict bool) int32 {
	vs := m.vertices
	m.tree, m.queue = append(m.tree[:0], root), append(m.queue[:0], root)
	vs[root].outer = true
	for i := 0; i < len(m.queue) && m.work <= maxWork; i++ {
		v := m.queue[i]
		if evict && vs[v].need == maybe {
			end := vs[v].mate
			vs[v].mate = nobody
			return end
		}
		for w, bond := range m.neighbors(v) {
			m.work++
			switch {
			case !m.usable[bond] || vs[w].need == never || vs[v].base == vs[w].base || vs[v].mate == w:
			case vs[w].outer:
				m.contract(v, w)
			case vs[w].parent == nobody:
				vs[w].parent = v
				m.tree = append(m.tree, w)
				mate := vs[w].mate
				if mate == nobody {
					return w
				}
				vs[mate].outer = true
				m.tree, m.queue = append(m.tree, mate), append(m.queue, mate)
			}
		}
	}
	return nobody
}

// contract shrinks the odd cycle that the bond between two outer vertices closes.
func (m *Molecule) contract(v, w int32) {
	vs := m.vertices
	base := m.commonBase(v, w)
	for _, side := range [2][2]int32{{v, w}, {w, v}} {
		for x, child := side[0], side[1]; vs[x].base != base; x = vs[child].parent {
			vs[x].parent, child = child, vs[x].mate
			vs[vs[x].base].inBlossom, vs[vs[child].base].inBlossom = true, true
		}
	}
	for _, x := range m.tree {
		if vs[vs[x].base].inBlossom {
			vs[x].base = base
			if !vs[x].outer {
				vs[x].outer = true
				m.queue = append(m.queue, x)
			}
		}
	}
	for _, x := range m.tree {
		vs[x].inBlossom, vs[x].onPath = false, false
	}
	m.work += len(m.tree)
}

// commonBase returns the base at which the paths from v and w to the root meet.
func (m *Molecule) commonBase(v, w int32) int32 {
	vs := m.vertices
	for v = vs[v].base; vs[v].mate != nobody; v = vs[vs[vs[v].mate].parent].base {
		vs[v].onPath = true
	}
	vs[v].onPath = true
	for w = vs[w].base; !vs[w].onPath; {
		w = vs[vs[vs[w].mate].parent].base
	}
	return w
}

func (m *Molecule) clearTree() {
	for _, x := range m.tree {
		v := &m.vertices[x]
		v.parent, v.base, v.outer = nobody, x, false
	}
}
