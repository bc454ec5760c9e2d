package molecule

import (
	"math/rand/v2"
	"testing"
)

func TestCountedHydrogensAgreeWithValence(t *testing.T) {
	r, counted := rand.New(rand.NewPCG(1, 1)), 0
	elements := []Element{C, C, C, C, C, C, N, N, N, O, Lookup("S"), H, chlorine}
	for try := range 30_000 {
		m := new(Molecule)
		for v := range int32(1 + r.IntN(12)) {
			a := Atom{Element: elements[r.IntN(len(elements))]}
			if r.IntN(8) == 0 {
				a.Counted, a.Hydrogens, a.Charge = true, uint8(r.IntN(2)), int8(r.IntN(3)-1)
			}
			if r.IntN(100) == 0 {
				a.Element = Lookup("Fe")
			}
			m.Atoms = append(m.Atoms, a)
			for _, u := range []int32{v - 1, v - 4 - r.Int32N(12)} {
				if u >= 0 {
					m.Bonds = append(m.Bonds, Bond{u, v, []Order{Aromatic, Aromatic, Single, Order(r.IntN(NumOrders))}[r.IntN(4)]})
				}
			}
		}
		var c counting
		if !m.countHydrogens(&c) {
			continue
		}
		counted++
		_, hydrogens := m.Valence()
		got := c.total
		for v, n := range hydrogens {
			if got -= n; n != int(c.hydrogens[v]) {
				t.Fatalf("try %d: atom %d has %d hydrogens, not %d, in %v with %v", try, v, n, c.hydrogens[v], m.Atoms, m.Bonds)
			}
		}
		if got != 0 {
			t.Fatalf("try %d: %+d hydrogens in %v with %v", try, got, m.Atoms, m.Bonds)
		}
	}
	if counted < 5000 {
		t.Errorf("only %d were counted", counted)
	}
}
