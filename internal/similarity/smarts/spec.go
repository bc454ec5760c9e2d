package smarts

import (
	"slices"

	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/similarity/subgraph"
)

// spec returns the pattern of a draft. Stored graphs have no hydrogen atoms, so each
// that hangs from another atom becomes a count of that one, and each that stands alone
// becomes any atom that has it. The first atom of a recursive pattern stays as it is.
func (d *draft) spec(stereo, recursive bool) subgraph.Spec {
	s := subgraph.Spec{Normal: true, Nodes: make([]int, len(d.atoms))}
	carried := make([]hydrogens, len(d.atoms))
	for _, b := range d.bonds {
		chain, _ := b.orders()
		for _, ends := range [...][2]int{{b.u, b.v}, {b.v, b.u}} {
			h, carrier := ends[0], ends[1]
			mass, ok := hydrogen(d.atoms[h].Expr)
			if _, both := hydrogen(d.atoms[carrier].Expr); ok && !both && len(d.atoms[h].Ligands) == 1 && chain&subgraph.SingleBond != 0 && (h > 0 || !recursive) {
				s.Nodes[h] = subgraph.Hydrogen
				carried[carrier].add(mass)
			}
		}
	}
	for v, a := range d.atoms {
		if s.Nodes[v] == subgraph.Hydrogen {
			continue
		}
		if mass, ok := hydrogen(a.Expr); ok && len(a.Ligands) == 0 && !recursive {
			a.Expr = subgraph.Combine(subgraph.And)
			carried[v].add(mass)
		}
		s.Nodes[v], s.Stereo = len(s.Atoms), s.Stereo || stereo && winds(a.Expr)
		s.Atoms = append(s.Atoms, subgraph.Atom{Expr: carried[v].on(a.Expr), Part: a.Part})
	}
	for _, b := range d.bonds {
		if u, v := s.Nodes[b.u], s.Nodes[b.v]; min(u, v) >= 0 {
			chain, ring := b.orders()
			s.Bonds = append(s.Bonds, subgraph.Bond{U: u, V: v, Chain: chain, Ring: ring})
		}
	}
	if stereo {
		d.addLigands(&s)
		d.addDoubles(&s)
	}
	return s
}

// hydrogen reports whether e asks for just a hydrogen atom, and of what mass if of any.
func hydrogen(e *subgraph.Expr) (mass int, ok bool) {
	args := []*subgraph.Expr{e}
	if e.Op == subgraph.And {
		args = e.Args
	}
	for _, arg := range args {
		switch {
		case arg.Op == subgraph.Element && arg.Low == int(molecule.H):
			ok = true
		case arg.Op == subgraph.Isotope && (arg.Low == 2 || arg.Low == 3):
			mass = arg.Low
		default:
			return 0, false
		}
	}
	return mass, ok
}

// hydrogens counts those that an atom must have.
type hydrogens struct{ all, deuterium, tritium int }

func (h *hydrogens) add(mass int) {
	switch h.all++; mass {
	case 2:
		h.deuterium++
	case 3:
		h.tritium++
	}
}

// on returns e with the demand for them.
func (h hydrogens) on(e *subgraph.Expr) *subgraph.Expr {
	if h.deuterium+h.tritium > 0 {
		e = subgraph.Combine(subgraph.And, subgraph.AtLeast(subgraph.Deuterium, h.deuterium), subgraph.AtLeast(subgraph.Tritium, h.tritium), e)
	}
	if h.all > 0 {
		e = subgraph.Combine(subgraph.And, subgraph.AtLeast(subgraph.Hydrogens, h.all), e)
	}
	return e
}

func winds(e *subgraph.Expr) bool {
	return e.Op == subgraph.Winding || slices.ContainsFunc(e.Args, winds)
}

// addLigands gives an atom with three a fourth, where SMILES puts an implicit hydrogen.
func (d *draft) addLigands(s *subgraph.Spec) {
	for v, a := range d.atoms {
		if s.Nodes[v] == subgraph.Hydrogen {
			continue
		}
		var ligands []int
		for _, w := range a.Ligands {
			ligands = append(ligands, s.Nodes[w])
		}
		if len(ligands) == 3 && a.follows {
			ligands = slices.Insert(ligands, 1, subgraph.Unnamed)
		} else if len(ligands) == 3 {
			ligands = slices.Insert(ligands, 0, subgraph.Unnamed)
		}
		s.Atoms[s.Nodes[v]].Ligands = ligands
	}
}

// addDoubles asks for the geometry of each double bond that has a sloping bond at both ends.
func (d *draft) addDoubles(s *subgraph.Spec) {
	type slope struct {
		to int
		table
	}
	slopes := make(map[int]slope)
	for _, b := range d.bonds {
		if (b.table&up == 0) != (b.table&down == 0) {
			slopes[b.u], slopes[b.v] = slope{b.v, b.table}, slope{b.u, b.reversed()}
		}
	}
	for _, b := range d.bonds {
		x, y := slopes[b.u], slopes[b.v]
		if chain, ring := b.orders(); (chain|ring)&subgraph.DoubleBond != 0 && x.table != 0 && y.table != 0 && x.to != b.v && y.to != b.u {
			s.Stereo, s.Doubles = true, append(s.Doubles, subgraph.Double{
				A: s.Nodes[x.to], B: s.Nodes[b.u], C: s.Nodes[b.v], D: s.Nodes[y.to],
				Cis: (x.table&up == 0) == (y.table&up == 0), OrUnspecified: (x.table|y.table)&level != 0,
			})
		}
	}
}
