package picture

import (
	"math/cmplx"
	"slices"

	"example.com/simdb/internal/graph/layout"
	"example.com/simdb/internal/graph/molecule"
)

// A figure's depiction speaks of the whole graph. These methods put it in terms
// of the nodes that are shown.

// atom returns what is known of atom v besides its element.
func (f *figure) atom(v int) molecule.DepictedAtom {
	if f.depiction == nil {
		return molecule.DepictedAtom{}
	}
	return f.depiction.Atoms[f.nodes[v]]
}

// pair returns two nodes as a key: the lesser first.
func pair(u, v int) [2]int { return [2]int{min(u, v), max(u, v)} }

// order returns the order of a bond that agrees with the charges and hydrogens
// of its atoms. The graph's label need not, since it is in the normal form.
func (f *figure) order(u, v int) string {
	if f.depiction != nil {
		if order, ok := f.depiction.Orders[pair(f.nodes[u], f.nodes[v])]; ok {
			return order.String()
		}
	}
	label, _ := f.EdgeLabel(u, v)
	return label
}

// donates reports whether there is a dative bond from u to v.
func (f *figure) donates(u, v int) bool {
	return f.depiction != nil && slices.Contains(f.depiction.Dative, [2]int{f.nodes[u], f.nodes[v]})
}

// either reports whether a double bond is of unknown geometry.
func (f *figure) either(u, v int) bool {
	return f.depiction != nil && slices.Contains(f.depiction.Either, pair(f.nodes[u], f.nodes[v]))
}

// doubles returns the geometry of the double bonds that are shown with a
// neighbour at each end.
func (f *figure) doubles() (doubles []layout.CisTrans) {
	if f.depiction == nil {
		return nil
	}
	for _, d := range f.depiction.Doubles {
		d = layout.CisTrans{A: f.shown(d.A), B: f.shown(d.B), C: f.shown(d.C), D: f.shown(d.D), Cis: d.Cis}
		if d.B < 0 || d.C < 0 {
			continue
		}
		// If the neighbour that is named is not shown, the other one may be.
		standIn := func(named *int, end, partner int) {
			for w := range f.Neighbors(end) {
				if *named < 0 && w != partner {
					*named, d.Cis = w, !d.Cis
				}
			}
		}
		standIn(&d.A, d.B, d.C)
		standIn(&d.D, d.C, d.B)
		if d.A >= 0 && d.D >= 0 {
			doubles = append(doubles, d)
		}
	}
	return doubles
}

// wedges returns the wedges, by pair, of the centres whose bonds are all shown.
func (f *figure) wedges() map[[2]int]molecule.Wedge {
	if f.depiction == nil {
		return nil
	}
	at := slices.Repeat([]complex128{cmplx.NaN()}, f.whole.NumNodes())
	for v, z := range f.at {
		at[f.nodes[v]] = cmplx.Conj(z) // on a page y points down
	}
	wedges := make(map[[2]int]molecule.Wedge)
	for _, w := range f.depiction.Wedges(at) {
		w.From, w.To = f.shown(w.From), f.shown(w.To)
		wedges[pair(w.From, w.To)] = w
	}
	return wedges
}

// shown returns the node of f that is node v of the whole graph, or -1.
func (f *figure) shown(v int) int { return slices.Index(f.nodes, v) }
