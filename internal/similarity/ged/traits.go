package ged

import (
	"slices"

	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/internal/similarity/measure"
)

func (Unit) Traits() measure.Traits { return measure.Traits{} }

func (w Weighted) Traits() measure.Traits {
	t := measure.Traits{Vectors: w.Model.Vector != 0}
	for _, p := range []cost.Prices{w.Model.Nodes, w.Model.Edges} {
		kinds := pricedKinds(p)
		t.FreeEdits = t.FreeEdits || p.LeastInsert() == 0 ||
			slices.ContainsFunc(kinds, func(k cost.Kind) bool { return p.Delete(k) == 0 || p.LeastRelabel(k) == 0 })
		t.Asymmetric = t.Asymmetric || !knownSymmetric(p, kinds)
	}
	return t
}

// pricedKinds returns every kind with prices of its own, and those of two labels without.
func pricedKinds(p cost.Prices) (kinds []cost.Kind) {
	labels := p.Labels()
	last := slices.Max(append(labels, ""))
	for _, label := range append(labels, last+"a", last+"b") {
		for context := range p.Contexts() {
			kinds = append(kinds, cost.Kind{Label: label, Context: uint8(context)})
		}
	}
	return kinds
}

// knownSymmetric gives up on more kinds than it can quickly try all pairs of.
func knownSymmetric(p cost.Prices, kinds []cost.Kind) bool {
	return len(kinds) <= 2048 && !slices.ContainsFunc(kinds, func(a cost.Kind) bool {
		return p.Delete(a) != p.Insert(a) || slices.ContainsFunc(kinds, func(b cost.Kind) bool { return p.Substitute(a, b) != p.Substitute(b, a) })
	})
}
