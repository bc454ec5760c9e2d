package molecule

import "math/bits"

// implicitHydrogens returns the sum of the hydrogens of [Molecule.Valence].
func (m *Molecule) implicitHydrogens() (total int) {
	if total, ok := m.hydrogensByCounting(); ok {
		return total
	}
	_, hydrogens := m.Valence()
	for _, n := range hydrogens {
		total += n
	}
	return total
}

// hydrogensByCounting is implicitHydrogens for most small molecules, without their
// rings or a Kekulé form. If the aromatic atoms that have valence to spare can all
// be paired, then each has one double bond, and it does not matter which.
func (m *Molecule) hydrogensByCounting() (total int, ok bool) {
	var used [64]int32
	var aromatic [64]uint64 // the neighbours of each atom by such bonds
	if len(m.Atoms) > len(used) {
		return 0, false
	}
	for _, b := range m.Bonds {
		used[b.U] += orderValences[b.Order]
		used[b.V] += orderValences[b.Order]
		if b.Order == Aromatic {
			aromatic[b.U] |= 1 << uint(b.V)
			aromatic[b.V] |= 1 << uint(b.U)
		}
	}
	var unsaturated uint64
	for v := range m.Atoms {
		a := &m.Atoms[v]
		if a.Element == Pseudo || a.Element.isMetal() || aromatic[v] != 0 && (a.Element == H || aromatic[v]>>v&1 != 0) {
			return 0, false
		}
		spare := a.spare(used[v] + int32(a.Hydrogens))
		if spare > 0 && aromatic[v] != 0 {
			unsaturated |= 1 << v
			spare--
		}
		if a.Counted {
			spare = int32(a.Hydrogens)
		}
		total += int(spare)
	}
	tries := 200
	return total, canPair(unsaturated, &aromatic, &tries)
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
