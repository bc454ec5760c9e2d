package molecule

import "math/bits"

// implicitHydrogens returns the sum of the hydrogens of [Molecule.Valence].
func (m *Molecule) implicitHydrogens() (total int) {
	if c := new(counting); m.countHydrogens(c) {
		return c.total
	}
	_, hydrogens := m.Valence()
	for _, n := range hydrogens {
		total += n
	}
	return total
}

// A counting is what countHydrogens finds of each atom.
type counting struct {
	used      [64]int32 // valence as drawn, an aromatic bond counting 1
	hydrogens [64]uint8
	triple    uint64 // a bit for each that has such a bond
	total     int    // of the hydrogens
}

// countHydrogens finds the implicit hydrogens of most small molecules, without their
// rings or a Kekulé form. If the aromatic atoms that have valence to spare can all
// be paired, then each has one double bond, and it does not matter which.
func (m *Molecule) countHydrogens(c *counting) (ok bool) {
	used := &c.used
	var aromatic [64]uint64 // the neighbours of each atom by such bonds
	if len(m.Atoms) > len(used) {
		return false
	}
	for _, b := range m.Bonds {
		used[b.U] += orderValences[b.Order]
		used[b.V] += orderValences[b.Order]
		if b.Order == Aromatic {
			aromatic[b.U] |= 1 << uint(b.V)
			aromatic[b.V] |= 1 << uint(b.U)
		} else if b.Order == Triple {
			c.triple |= 1<<uint(b.U) | 1<<uint(b.V)
		}
	}
	var unsaturated uint64
	for v := range m.Atoms {
		a := &m.Atoms[v]
		if a.Element == Pseudo || a.Element.isMetal() || aromatic[v] != 0 && (a.Element == H || aromatic[v]>>v&1 != 0) {
			return false
		}
		spare := a.spare(used[v] + int32(a.Hydrogens))
		if spare > 0 && aromatic[v] != 0 {
			unsaturated |= 1 << v
			spare--
		}
		if a.Counted {
			spare = int32(a.Hydrogens)
		}
		c.hydrogens[v], c.total = uint8(spare), c.total+int(spare)
	}
	tries := 200
	return canPair(unsaturated, &aromatic, &tries)
}

// canPair reports whether backtracking finds a perfect matching of some atoms
// before it runs out of tries.
func canPair(atoms uint64, neighbors *[64]uint64, tries *int) bool {
	if atoms == 0 {
		return true
	}
	rest := atoms & (atoms - 1)
	for mates := neighbors[bits.TrailingZeros64(atoms)] & rest; mates != 0 && *tries > 0; mates &= mates - 1 {
		if *tries--; canPair(rest&^(mates&-mates), neighbors, tries) {
			return true
		}
	}
	return false
}
