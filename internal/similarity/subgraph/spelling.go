package subgraph

import (
	"cmp"
	"slices"

	"example.com/simdb/internal/graph/molecule"
)

// Misspelling says how a pattern spells a ring or a group otherwise than the normal form
// of molecules does, if it does. That is the likely cause if nothing contains it.
//
// It draws what the pattern states beyond doubt as a molecule, and looks for a bond that normalising changes.
func (p *Pattern) Misspelling() (hint string) {
	var m molecule.Molecule
	for _, a := range p.Atoms {
		atom := molecule.Atom{Charge: a.Expr.charge()}
		if labels := a.Expr.labels(); len(labels) == 1 && molecule.Lookup(labels[0]) != molecule.H {
			atom.Element = molecule.Lookup(labels[0])
		}
		m.Atoms, hint = append(m.Atoms, atom), cmp.Or(hint, a.Expr.misspelling())
	}
	stated := make(map[[2]int]Orders)
	for _, b := range p.Bonds {
		orders, order := b.Chain|b.Ring, molecule.Query
		if i := slices.Index([]Orders{SingleBond, DoubleBond, TripleBond}, orders&^AromaticBond); i >= 0 {
			order, stated[[2]int{min(b.U, b.V), max(b.U, b.V)}] = molecule.Order(i), orders
		}
		m.Bonds = append(m.Bonds, molecule.Bond{U: int32(b.U), V: int32(b.V), Order: order})
	}
	valences, hydrogens := m.Valence()
	for v, valence := range valences {
		if m.Atoms[v].Element == molecule.N && valence == 5 && hydrogens[v] == 1 { // as in N(=O)=O, which leaves out a neighbour
			m.Atoms, m.Bonds = append(m.Atoms, molecule.Atom{}), append(m.Bonds, molecule.Bond{U: int32(v), V: int32(len(m.Atoms))})
		}
	}
	m.Changed()
	normal, err := m.Graph(molecule.GraphOptions{})
	if err != nil {
		return hint
	}
	for e := range normal.Edges() {
		switch orders, ok := stated[[2]int{e.U, e.V}]; {
		case !ok || orders&orderOf(e.Label) != 0:
		case orderOf(e.Label) == AromaticBond:
			return "it has an aromatic ring in Kekulé form, which in SMARTS does not match one: write the ring in lower case, as in c1ccccc1"
		default:
			return "a polar group has one spelling, however it was drawn: write nitro as [N+](=O)[O-], an N-oxide as [N+][O-], an azide as N=[N+]=[N-] and a sulfoxide as S=O"
		}
	}
	return hint
}

// misspelling returns that of a recursive pattern which e asks for.
func (e *Expr) misspelling() (hint string) {
	switch e.Op {
	case Recursive:
		return e.Pattern.Misspelling()
	case And, Or:
		for _, arg := range e.Args {
			hint = cmp.Or(hint, arg.misspelling())
		}
	}
	return hint
}

// charge returns the one that e demands, or 0.
func (e *Expr) charge() (charge int8) {
	switch e.Op {
	case Charge:
		return int8(e.Low)
	case And:
		for _, arg := range e.Args {
			charge = cmp.Or(charge, arg.charge())
		}
	}
	return charge
}
