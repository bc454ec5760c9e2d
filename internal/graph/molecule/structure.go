package molecule

import "slices"

// A structure is what a drawing means: every hydrogen is counted, bonds are in a
// Kekulé form, and stereo is a list of configurations. Unlike a Molecule's
// skeleton, its adjacency has the hydrogens that are atoms.
type structure struct {
	Molecule
	links   [][]link // of each atom, by rising neighbour
	origin  []int32  // the number of each atom in the drawing, or ImplicitH
	centres []centre
	doubles []double

	delocalized []bool // of each bond: it is aromatic in the normal form; nil until delocalize
}

type link struct{ to, bond int32 }

// A centre lists the ligands of an atom so that, seen from the first, the others
// run anticlockwise.
type centre struct {
	atom    int32
	ligands [4]int32
	group   int // 0 if it is absolute, or else its place in Groups, from 1
}

func (c *centre) invert() { c.ligands[0], c.ligands[1] = c.ligands[1], c.ligands[0] }

// A double is the geometry of a double bond.
type double struct {
	ends    locus
	ligands [2][2]int32 // of each end, in their standard order
	cis     bool        // the first ligands are on one side
}

// A locus is the place of a configuration: a double bond's ends, or a centre twice.
type locus [2]int32

// constitution returns the structure of m without its stereo, atom for atom and
// bond for bond.
func (m *Molecule) constitution() *structure {
	s := &structure{origin: make([]int32, len(m.Atoms))}
	s.Atoms, s.Bonds, s.Groups, s.Attachments = slices.Clone(m.Atoms), slices.Clone(m.Bonds), m.Groups, m.Attachments
	_, hydrogens := m.Valence()
	for v := range s.Atoms {
		a := &s.Atoms[v]
		a.Counted, a.Hydrogens, s.origin[v] = true, uint8(hydrogens[v]), int32(v)
	}
	for i, order := range m.orders {
		s.Bonds[i].Order = order
	}
	s.relink()
	return s
}

// resolve returns the structure of m as one molecule has it, however it was drawn.
func (m *Molecule) resolve() *structure {
	s := m.constitution()
	s.perceive(m)
	s.attach()
	s.foldHydrogens(func(h *Atom) bool { return h.Isotope == 0 })
	s.unfoldDihydrogen()
	s.separateCharges()
	return s
}

// relink must follow any change of which atoms are bonded.
func (s *structure) relink() {
	s.Changed()
	s.delocalized = nil
	degrees := make([]int32, len(s.Atoms))
	for _, b := range s.Bonds {
		degrees[b.U]++
		degrees[b.V]++
	}
	all := make([]link, 2*len(s.Bonds))
	s.links = make([][]link, len(s.Atoms))
	for v, degree := range degrees {
		s.links[v], all = all[:0:degree], all[degree:]
	}
	for i, b := range s.Bonds {
		if b.U != b.V {
			s.links[b.U] = append(s.links[b.U], link{b.V, int32(i)})
			s.links[b.V] = append(s.links[b.V], link{b.U, int32(i)})
		}
	}
	for v, links := range s.links {
		slices.SortStableFunc(links, func(a, b link) int { return int(a.to - b.to) })
		s.links[v] = slices.CompactFunc(links, func(a, b link) bool { return a.to == b.to })
	}
}

// between returns the bond that joins two atoms, or nobody.
func (s *structure) between(u, v int32) int32 {
	if i, ok := slices.BinarySearchFunc(s.links[u], v, func(l link, v int32) int { return int(l.to - v) }); ok {
		return s.links[u][i].bond
	}
	return nobody
}

// valence returns the sum of the orders of v's bonds, with its hydrogens.
func (s *structure) valence(v int32) int32 {
	sum := int32(s.Atoms[v].Hydrogens)
	for _, l := range s.links[v] {
		sum += orderValences[s.Bonds[l.bond].Order]
	}
	return sum
}

// count returns how many bonds of an order v has.
func (s *structure) count(v int32, order Order) (n int) {
	for _, l := range s.links[v] {
		if s.Bonds[l.bond].Order == order {
			n++
		}
	}
	return n
}

// keep leaves the atoms that are listed, in rising order. A ligand that
// goes is taken to have become an implicit hydrogen.
func (s *structure) keep(kept []int32) {
	place := slices.Repeat([]int32{ImplicitH}, len(s.Atoms))
	atoms, origin := make([]Atom, len(kept)), make([]int32, len(kept))
	for i, v := range kept {
		place[v], atoms[i], origin[i] = int32(i), s.Atoms[v], s.origin[v]
	}
	renumber := func(atoms []int32) {
		for i, v := range atoms {
			if v < ImplicitH {
				atoms[i] = place[v]
			}
		}
	}
	for i := range s.Bonds {
		b := &s.Bonds[i]
		b.U, b.V = place[b.U], place[b.V]
	}
	for i := range s.centres {
		c := &s.centres[i]
		c.atom = place[c.atom]
		renumber(c.ligands[:])
	}
	for i := range s.doubles {
		renumber(s.doubles[i].ends[:])
		renumber(s.doubles[i].ligands[0][:])
		renumber(s.doubles[i].ligands[1][:])
	}
	s.Atoms, s.origin = atoms, origin
	s.Bonds = slices.DeleteFunc(s.Bonds, func(b Bond) bool { return max(b.U, b.V) == ImplicitH })
	s.relink()
	s.centres = slices.DeleteFunc(s.centres, func(c centre) bool { return c.atom == ImplicitH })
	s.doubles = slices.DeleteFunc(s.doubles, func(d double) bool { return max(d.ends[0], d.ends[1]) == ImplicitH })
	s.settleStereo()
}

// remove is keep for all but some atoms.
func (s *structure) remove(goes func(v int32) bool) {
	kept := make([]int32, 0, len(s.Atoms))
	for v := range int32(len(s.Atoms)) {
		if !goes(v) {
			kept = append(kept, v)
		}
	}
	if len(kept) < len(s.Atoms) {
		s.keep(kept)
	}
}

// foldHydrogens counts with its neighbour each ordinary hydrogen atom that passes a test.
func (s *structure) foldHydrogens(folds func(*Atom) bool) {
	s.remove(func(v int32) bool {
		h, links := &s.Atoms[v], s.links[v]
		if h.Element != H || h.Charge != 0 || h.Hydrogens != 0 || len(links) != 1 || s.Bonds[links[0].bond].Order != Single || !folds(h) {
			return false
		}
		a := &s.Atoms[links[0].to]
		if a.Element == H || a.Element == Pseudo || a.Hydrogens >= maxHydrogens {
			return false
		}
		a.Hydrogens++
		return true
	})
}

// unfoldHydrogen makes an atom of a hydrogen that v counts, and returns it. The
// caller must relink.
func (s *structure) unfoldHydrogen(v int32) int32 {
	h := int32(len(s.Atoms))
	s.Atoms[v].Hydrogens--
	s.Atoms, s.Bonds = append(s.Atoms, Atom{Element: H, Counted: true}), append(s.Bonds, Bond{v, h, Single})
	s.origin = append(s.origin, ImplicitH)
	return h
}

// unfoldDihydrogen leaves no hydrogen that counts others, which OpenSMILES forbids.
func (s *structure) unfoldDihydrogen() {
	n := len(s.Atoms)
	for v := range int32(n) {
		for s.Atoms[v].Element == H && s.Atoms[v].Hydrogens > 0 {
			s.unfoldHydrogen(v)
		}
	}
	if len(s.Atoms) > n {
		s.relink()
		s.settleStereo()
	}
}

// maxHydrogens is the most that an atom of a SMILES can count.
const maxHydrogens = 9

// attach replaces each dummy atom that stands for all of several atoms by bonds to those.
func (s *structure) attach() {
	dummies := make(map[int32]bool)
	for _, a := range s.Attachments {
		b := s.Bonds[a.Bond]
		dummy, metal := b.U, b.V
		if s.Atoms[dummy].Element != Pseudo {
			dummy, metal = metal, dummy
		}
		if a.Any || s.Atoms[dummy].Element != Pseudo {
			continue
		}
		dummies[dummy] = true
		for _, v := range a.Atoms {
			s.Bonds = append(s.Bonds, Bond{v, metal, Dative})
		}
	}
	if s.Attachments = nil; len(dummies) > 0 {
		s.remove(func(v int32) bool { return dummies[v] })
	}
}

// separateCharges writes nitro groups, N-oxides, azides and the oxoacids of the
// halogens with charges, and not with more bonds than an octet allows.
func (s *structure) separateCharges() {
	for i := range s.Atoms {
		a, v := &s.Atoms[i], int32(i)
		halogen := outerElectrons[a.Element] == 7 && !slices.ContainsFunc(s.links[v], func(l link) bool { return s.Atoms[l.to].Element != O })
		if a.Charge != 0 || !halogen && (a.Element != N || s.valence(v) != 5) {
			continue
		}
		for _, l := range s.links[v] {
			b, end := &s.Bonds[l.bond], &s.Atoms[l.to]
			if end.Charge == 0 && len(s.links[l.to]) == 1 && (halogen || a.Charge == 0) &&
				(b.Order == Double && end.Element == O || b.Order == Triple && end.Element == N) {
				b.Order--
				a.Charge++
				end.Charge--
			}
		}
	}
	s.Changed()
}

// components returns the atoms of each connected part, by its first atom.
func (s *structure) components() (parts [][]int32) {
	seen, order := make([]bool, len(s.Atoms)), make([]int32, 0, len(s.Atoms))
	for root := range s.Atoms {
		if seen[root] {
			continue
		}
		start := len(order)
		order, seen[root] = append(order, int32(root)), true
		for i := start; i < len(order); i++ {
			for _, l := range s.links[order[i]] {
				if !seen[l.to] {
					order, seen[l.to] = append(order, l.to), true
				}
			}
		}
		parts = append(parts, order[start:len(order):len(order)])
	}
	return parts
}
