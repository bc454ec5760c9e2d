package sdf

import (
	"slices"

	"example.com/simdb/internal/graph/molecule"
)

// The codes of the marks on bonds. V2000 has one more, for a crossed double bond.
var (
	marks2000 = [...]int{molecule.Up: 1, molecule.Down: 6, molecule.Either: 4}
	marks3000 = [...]int{molecule.Up: 1, molecule.Down: 3, molecule.Either: 2}
)

const crossed2000 = 3

var groupNames = [molecule.NumGroupKinds]string{molecule.Abs: "MDLV30/STEABS", molecule.And: "MDLV30/STERAC", molecule.Or: "MDLV30/STEREL"}

// mark notes the stereo of the last bond.
func (p *parser) mark(codes []int, code int) {
	bond, mark := len(p.mol.Bonds)-1, slices.Index(codes, code)
	if code == crossed2000 && p.mol.Bonds[bond].Order == molecule.Double {
		mark = int(molecule.Either)
	}
	if mark >= 0 {
		p.mol.Marks = append(p.mol.Marks, molecule.BondMark{Bond: int32(bond), Mark: molecule.Mark(mark)})
	}
}

// A parity is an atom's own statement of its configuration: seen with a hydrogen,
// or else the last neighbour, at the back, the others run clockwise if it is odd.
type parity struct {
	atom int32
	odd  bool
}

func (p *parser) parity(atom, code int) {
	if code == 1 || code == 2 {
		p.parities = append(p.parities, parity{int32(atom), code == 1})
	}
}

// settleParities makes centres of the parities, if there are no coordinates. With
// those the format has readers ignore them, and they are often out of date.
func (p *parser) settleParities() {
	if len(p.parities) == 0 || p.mol.Dimensions() > 0 {
		return
	}
	neighbors := make(map[int32][]int32)
	for _, b := range p.mol.Bonds {
		neighbors[b.U], neighbors[b.V] = append(neighbors[b.U], b.V), append(neighbors[b.V], b.U)
	}
	for _, c := range p.parities {
		ligands := neighbors[c.atom]
		slices.Sort(ligands)
		if h := slices.IndexFunc(ligands, func(v int32) bool { return p.mol.Atoms[v].Element == molecule.H && p.mol.Atoms[v].Isotope == 0 }); h >= 0 {
			ligands[h] = molecule.ImplicitH
		}
		p.mol.Centres = append(p.mol.Centres, molecule.Centre{Atom: c.atom, Clockwise: c.odd != molecule.Odd(ligands)})
	}
}
