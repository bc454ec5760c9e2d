package molecule

import (
	"cmp"
	"slices"
)

// placeCharges picks one of the resonance forms that differ in which nitrogen,
// oxygen or sulphur bears a charge. Opposite charges cancel where they can. The
// rest go to the atoms of least cost, and among equals by canonical order. The sets
// of atoms that can bear the charges form a matroid, so single moves reach the best.
func (s *structure) placeCharges(cost func(v int32, charge int8) int) error {
	if !slices.ContainsFunc(s.Atoms, func(a Atom) bool { return a.Charge != 0 && a.isHeteroatom() }) {
		return nil
	}
	// An atom's charge is one more with a double bond than without.
	shifts := func(v int32) bool {
		a := &s.Atoms[v]
		without := int32(a.Charge) - int32(s.count(v, Double))
		return a.isHeteroatom() && s.count(v, Double) <= 1 && s.valence(v) == 8-outerElectrons[a.Element]+int32(a.Charge) && (without == 0 || without == -1)
	}
	ranks, err := s.encode(func(v int32) uint64 {
		a := &s.Atoms[v]
		return uint64(a.Element)<<24 | uint64(a.Hydrogens)<<16 | uint64(a.Isotope)
	}, func(int32) uint32 { return 0 }).ranks(len(s.Atoms))
	if err != nil {
		return err
	}
	c := s.conjugate(shifts)
	c.prepare()
	movable := make([]bool, len(c.vertices))
	for v := range int32(len(s.Atoms)) {
		movable[v] = shifts(v)
	}
	better := func(u, v int32, charge int8) bool {
		return cmp.Or(cost(u, charge)-cost(v, charge), int(ranks[u]-ranks[v])) < 0
	}
	improves := func(taker, giver int32) bool {
		switch from, to := s.Atoms[taker].Charge, s.Atoms[giver].Charge; {
		case from < 0 && to > 0:
			return true
		case from < 0:
			return better(giver, taker, -1)
		default:
			return to > 0 && better(taker, giver, +1)
		}
	}
	moved := false
	for again := true; again && c.work <= maxWork; {
		again = false
		for v := range int32(len(s.Atoms)) {
			if !movable[v] || c.vertices[v].mate != nobody {
				continue
			}
			givers := c.releasable(v)
			if i := slices.IndexFunc(givers, func(w int32) bool { return movable[w] && improves(v, w) }); i >= 0 {
				c.shift(v, givers[i])
				s.Atoms[v].Charge++
				s.Atoms[givers[i]].Charge--
				again, moved = true, true
			}
		}
	}
	if c.work > maxWork {
		return errTangled
	}
	if moved {
		s.takeMatching(c)
	}
	return nil
}

// isHeteroatom reports whether a is one of those among which hydrogens and charges move.
func (a *Atom) isHeteroatom() bool { return a.Element == N || outerElectrons[a.Element] == 6 }

// takeMatching makes the double bonds of s those of c.
func (s *structure) takeMatching(c *conjugation) {
	atoms := make(map[int32]int32)
	for atom, vertices := range c.extra {
		for _, v := range vertices {
			atoms[v] = atom
		}
	}
	bondOf := func(b Bond) *Bond {
		ends := [2]int32{b.U, b.V}
		for i, v := range ends {
			if atom, ok := atoms[v]; ok {
				ends[i] = atom
			}
		}
		return &s.Bonds[s.between(ends[0], ends[1])]
	}
	for _, b := range c.Bonds {
		bondOf(b).Order = Single
	}
	for _, b := range c.Bonds {
		if c.vertices[b.U].mate == b.V {
			bondOf(b).Order = Double
		}
	}
	s.Changed()
	s.settleStereo()
}
