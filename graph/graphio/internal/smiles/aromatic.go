package smiles

import (
	"fmt"
	"slices"
	"strings"

	"example.com/simdb/internal/graph/molecule"
)

// settleAromatic makes the unwritten bonds between aromatic atoms single where
// they link two rings, and requires each such atom to lie on one.
func (p *parser) settleAromatic() error {
	for _, i := range p.implied {
		if !p.mol.OnRing(i) {
			p.mol.Bonds[i].Order = molecule.Single
		}
	}
	if len(p.wild) > 0 {
		p.settleWildcards()
	}
	for v, a := range p.atoms {
		if a.lower && !p.mol.InRing(v) {
			return fmt.Errorf("atom %d is written %q, as aromatic, but is in no ring", v+1, strings.ToLower(p.mol.Atoms[v].Element.String()))
		}
	}
	return nil
}

// settleWildcards makes aromatic each run of wildcards that lies on a ring between
// aromatic atoms, since "*" has no lower case to say so.
func (p *parser) settleWildcards() {
	isWild := func(v int32) bool { return p.mol.Atoms[v].Element == molecule.Pseudo }
	bondsOf := make(map[int32][]int32)
	for _, i := range p.wild {
		b := p.mol.Bonds[i]
		if p.mol.OnRing(i) && (isWild(b.U) || p.atoms[b.U].lower) && (isWild(b.V) || p.atoms[b.V].lower) {
			bondsOf[b.U], bondsOf[b.V] = append(bondsOf[b.U], i), append(bondsOf[b.V], i)
		}
	}
	seen := make(map[int32]bool)
	for _, first := range p.wild {
		if seen[first] || !slices.Contains(bondsOf[p.mol.Bonds[first].U], first) {
			continue
		}
		run, anchors := []int32{first}, 0
		seen[first] = true
		for i := 0; i < len(run); i++ {
			for _, v := range [2]int32{p.mol.Bonds[run[i]].U, p.mol.Bonds[run[i]].V} {
				if !isWild(v) {
					anchors++
					continue
				}
				for _, next := range bondsOf[v] {
					if !seen[next] {
						run, seen[next] = append(run, next), true
					}
				}
			}
		}
		for _, i := range run {
			if anchors >= 2 {
				p.mol.Bonds[i].Order = molecule.Aromatic
			}
		}
	}
}
