package molecule

import (
	"errors"
	"slices"

	"example.com/simdb/internal/graph/canon"
)

// An encoding is a structure as a coloured digraph whose automorphisms are just
// those that keep its stereo. Its first vertices are the atoms. Each configuration
// adds a gadget, so that canonical labelling need know no chemistry.
type encoding struct {
	canon.Graph
	groups map[int][2]int32 // for each stereo group, a vertex for it as drawn and one for its mirror image
}

// The colours of the gadgets' vertices come after those of all atoms.
const (
	portColor uint64 = 1<<63 + iota
	pairColor
	stepColor
	sideColor
	fixedColor
	groupColor // and above, by kind
)

// The labels of the gadgets' arcs come after the bond orders.
const (
	gadgetLabel = NumOrders + 1 + iota
	ligandLabel
)

// maxLabelling bounds canonical labelling, in its steps. A drug takes some thousands.
const maxLabelling = 1_000_000_000

var errTooSymmetric = errors.New("the molecule is too large and regular to be given a canonical form")

// encodeBare returns the encoding of s without its stereo. It is the same for all
// Kekulé forms once the aromatic bonds have been found.
func (s *structure) encodeBare() *encoding {
	return s.encode(s.atomColors(), func(bond int32) uint32 {
		if s.isDelocalized(bond) {
			return NumOrders
		}
		return uint32(s.Bonds[bond].Order)
	})
}

// encode returns a graph of the atoms and bonds of s, as two functions describe them.
func (s *structure) encode(color func(v int32) uint64, label func(bond int32) uint32) *encoding {
	e := &encoding{Graph: canon.Graph{Colors: make([]uint64, len(s.Atoms)), Arcs: make([]canon.Arc, 0, 2*len(s.Bonds))}}
	for v := range int32(len(s.Atoms)) {
		e.Colors[v] = color(v)
		for _, l := range s.links[v] {
			e.arc(v, l.to, label(l.bond))
			if b := s.Bonds[l.bond]; b.Order == Dative && b.U == v {
				e.arc(v, l.to, ligandLabel)
			}
		}
	}
	return e
}

func (e *encoding) vertex(color uint64) int32 {
	e.Colors = append(e.Colors, color)
	return int32(len(e.Colors) - 1)
}

func (e *encoding) arc(from, to int32, label uint32) {
	e.Arcs = append(e.Arcs, canon.Arc{From: from, To: to, Label: label})
}

// with returns a copy of e with the gadgets of some configurations.
func (e *encoding) with(groups []Group, centres []centre, doubles []double) *encoding {
	full := &encoding{canon.Graph{Colors: slices.Clone(e.Colors), Arcs: slices.Clone(e.Arcs)}, make(map[int][2]int32)}
	for _, c := range centres {
		if _, known := full.groups[c.group]; c.group > 0 && !known {
			full.groups[c.group] = full.mirrorPair(groupColor + uint64(groups[c.group-1].Kind))
		}
		full.addCentre(c)
	}
	for _, d := range doubles {
		full.addDouble(d)
	}
	return full
}

func (e *encoding) mirrorPair(color uint64) [2]int32 {
	a, b := e.vertex(color), e.vertex(color)
	e.arc(a, b, gadgetLabel)
	e.arc(b, a, gadgetLabel)
	return [2]int32{a, b}
}

// addCentre adds a directed cycle of three ports, one for each way to split four
// ligands into pairs: even permutations of the ligands rotate it, and odd ones
// reverse it. A centre of a group gets a cycle each way, tied to the group's two vertices.
func (e *encoding) addCentre(c centre) {
	odd := Odd(c.ligands[:])
	if slices.Sort(c.ligands[:]); odd {
		c.invert()
	}
	var ports [3]int32
	for i := range ports {
		ports[i] = e.vertex(portColor)
		e.arc(ports[i], c.atom, gadgetLabel)
		if c.ligands[3] >= ImplicitH { // the last ligand cannot move, so one atom stands for the split
			if c.ligands[i] < ImplicitH {
				e.arc(ports[i], c.ligands[i], ligandLabel)
			}
			continue
		}
		for _, ligands := range [2][2]int{{i, 3}, {(i + 1) % 3, (i + 2) % 3}} {
			pair := e.vertex(pairColor)
			e.arc(ports[i], pair, gadgetLabel)
			e.arc(pair, c.ligands[ligands[0]], ligandLabel)
			e.arc(pair, c.ligands[ligands[1]], ligandLabel)
		}
	}
	for i := range ports {
		from, to := ports[i], ports[(i+1)%3]
		if c.group == 0 {
			e.arc(from, to, gadgetLabel)
			continue
		}
		for _, hand := range e.groups[c.group] {
			step := e.vertex(stepColor)
			e.arc(from, step, gadgetLabel)
			e.arc(step, to, gadgetLabel)
			e.arc(hand, step, gadgetLabel)
			from, to = to, from
		}
	}
}

// addDouble adds a vertex for each side of the bond, tied to the atoms on it. An
// end that bears only an implicit hydrogen stands for that.
func (e *encoding) addDouble(d double) {
	sides := e.mirrorPair(sideColor)
	for i, end := range d.ends {
		e.arc(sides[0], end, gadgetLabel)
		e.arc(sides[1], end, gadgetLabel)
		if i == 1 && !d.cis {
			sides[0], sides[1] = sides[1], sides[0]
		}
		for side, ligand := range d.ligands[i] {
			if ligand < ImplicitH {
				e.arc(sides[side], ligand, ligandLabel)
			} else if side == 0 {
				e.arc(sides[side], end, ligandLabel)
			}
		}
	}
}

func (e *encoding) label() (canon.Labelling, error) {
	l, ok := canon.LabelWithin(e.Graph, maxLabelling)
	if !ok {
		return l, errTooSymmetric
	}
	return l, nil
}

// ranks returns the place of each of the first n vertices in the canonical order.
func (e *encoding) ranks(n int) ([]int32, error) {
	l, err := e.label()
	ranks := make([]int32, n)
	for place, v := range l.Order[:n] {
		ranks[v] = int32(place)
	}
	return ranks, err
}

// atomColors returns a colouring by all that tells atoms apart. Terminal atoms
// come first, and of those carbon, which is where a chemist would start a SMILES.
func (s *structure) atomColors() func(v int32) uint64 {
	var symbols []string
	for _, a := range s.Atoms {
		if a.Symbol != "" {
			symbols = append(symbols, a.Symbol)
		}
	}
	slices.Sort(symbols)
	symbols = slices.Compact(symbols)
	return func(v int32) uint64 {
		a := &s.Atoms[v]
		color := uint64(min(len(s.links[v]), 3))<<7 | uint64(a.Element-C)%128
		color = (color<<8|uint64(uint8(a.Charge)))<<8 | uint64(a.Hydrogens|a.Class) // no atom has both
		color = (color<<16|uint64(a.Isotope))<<3 | uint64(s.valence(v)%4)<<1
		if a.isSinglet() {
			color++
		}
		symbol, known := slices.BinarySearch(symbols, a.Symbol)
		if known {
			symbol++
		}
		return color<<19 | uint64(symbol)%(1<<19)
	}
}

// isSinglet reports whether a is a carbene, or the like, with its electrons
// paired. Any other radical shows in an atom's hydrogens.
func (a *Atom) isSinglet() bool { return a.Radical == 1 && outerElectrons[a.Element] > 0 }
