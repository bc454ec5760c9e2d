package molecule

// A conjugation is the π system of a structure as a matching, in which mates are
// doubly bonded. To move a hydrogen or a charge from one atom to another is then to
// swap the bonds along an alternating path.
//
// Its first vertices are the atoms. An atom such as the sulphur of a sulphone has
// one more for each further double bond, and the caller may add others.
type conjugation struct {
	Molecule
	mates []int32
	extra map[int32][]int32 // the further vertices of an atom
}

// conjugate returns the π system of s, over the atoms with double bonds and those
// that could give up something to take one. Allenes and triple bonds take no part.
func (s *structure) conjugate(couldTake func(v int32) bool) *conjugation {
	c := &conjugation{extra: make(map[int32][]int32)}
	active := make([]bool, len(s.Atoms))
	for v := range int32(len(s.Atoms)) {
		c.addVertex()
		doubles := s.count(v, Double)
		active[v] = s.count(v, Triple)+s.count(v, Aromatic) == 0 &&
			(doubles == 1 || doubles > 1 && s.Atoms[v].Element > O || doubles == 0 && couldTake(v))
	}
	for _, b := range s.Bonds {
		if b.Order == Double && !(active[b.U] && active[b.V]) {
			active[b.U], active[b.V] = false, false
		}
	}
	for _, b := range s.Bonds {
		if b.Order == Double && active[b.U] && active[b.V] {
			c.marry(c.free(b.U), c.free(b.V))
		}
	}
	for _, b := range s.Bonds {
		if b.Order > Double || !active[b.U] || !active[b.V] {
			continue
		}
		for _, u := range c.verticesOf(b.U) {
			for _, v := range c.verticesOf(b.V) {
				c.addEdge(u, v)
			}
		}
	}
	return c
}

func (c *conjugation) verticesOf(atom int32) []int32 { return append([]int32{atom}, c.extra[atom]...) }

func (c *conjugation) addVertex() int32 {
	c.Atoms, c.mates = append(c.Atoms, Atom{}), append(c.mates, nobody)
	return int32(len(c.mates) - 1)
}

func (c *conjugation) addEdge(u, v int32) {
	c.Bonds, c.linked = append(c.Bonds, Bond{U: u, V: v}), false
}

func (c *conjugation) marry(u, v int32) { c.mates[u], c.mates[v] = v, u }

// free returns a vertex of an atom that has no mate yet.
func (c *conjugation) free(atom int32) int32 {
	if c.mates[atom] == nobody {
		return atom
	}
	v := c.addVertex()
	c.extra[atom] = append(c.extra[atom], v)
	return v
}

// prepare sets up the search, after the last change of the graph.
func (c *conjugation) prepare() {
	c.link()
	c.clearMatching()
	for v, mate := range c.mates {
		if c.vertices[v].mate = mate; mate != nobody {
			c.vertices[v].need = always
		}
	}
	for i := range c.usable {
		c.usable[i] = true
	}
}

// releasable returns the vertices that could lose their mate so that root gains one.
func (c *conjugation) releasable(root int32) (found []int32) {
	vs := c.vertices
	need := vs[root].need
	vs[root].need = always
	c.search(root, false)
	for _, v := range c.tree[1:] {
		if vs[v].outer {
			found = append(found, v)
		}
	}
	c.clearTree()
	vs[root].need = need
	return found
}

// shift gives root a mate at the cost of one of those vertices.
func (c *conjugation) shift(root, released int32) {
	vs := c.vertices
	vs[root].need, vs[released].need = always, never
	vs[vs[released].mate].mate, vs[released].mate = nobody, nobody
	c.augment(root, false)
}

// mayBeDouble reports whether two atoms are mates in this matching or in another.
func (c *conjugation) mayBeDouble(a, b int32) bool {
	for _, u := range c.verticesOf(a) {
		for _, v := range c.verticesOf(b) {
			if x, y := c.vertices[u].mate, c.vertices[v].mate; x == v || x != nobody && y != nobody && c.canBeDouble(Bond{U: u, V: v}) {
				return true
			}
		}
	}
	return false
}

// canBeSingle reports whether a double bond is single in some other matching.
func (c *conjugation) canBeSingle(u, v int32) bool {
	vs := c.vertices
	if vs[u].mate != v {
		return false
	}
	bond := c.doubleBond(u)
	c.usable[bond], vs[u].mate, vs[v].mate = false, nobody, nobody
	found := c.search(u, false) != nobody
	c.clearTree()
	c.usable[bond], vs[u].mate, vs[v].mate = true, v, u
	return found
}
