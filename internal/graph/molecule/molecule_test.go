package molecule

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/simdb/internal/testing/graphtest"
)

// randomRings returns carbon and nitrogen joined by aromatic bonds, three at most
// to an atom, so with many odd rings.
func randomRings(r *rand.Rand) *Molecule {
	m := &Molecule{Atoms: make([]Atom, 4+r.IntN(12))}
	degree := make([]int, len(m.Atoms))
	for v := range m.Atoms {
		m.Atoms[v].Element = C
	}
	for v := 1; v < 3*len(m.Atoms); v++ {
		b := Bond{int32(v - 1), int32(v), Aromatic}
		if v >= len(m.Atoms) {
			b.U, b.V = r.Int32N(int32(len(m.Atoms))), r.Int32N(int32(len(m.Atoms)))
		}
		if b.U < b.V && degree[b.U] < 3 && degree[b.V] < 3 && !slices.Contains(m.Bonds, b) {
			m.Bonds = append(m.Bonds, b)
			degree[b.U]++
			degree[b.V]++
		}
	}
	for v := range m.Atoms {
		if r.IntN(5) == 0 {
			m.Atoms[v].Element = N
		}
	}
	r.Shuffle(len(m.Bonds), func(i, j int) { m.Bonds[i], m.Bonds[j] = m.Bonds[j], m.Bonds[i] })
	return m
}

// kekuleForms tries all sets of bonds for those that give a double bond to each
// carbon, and to as many as they can of the nitrogens that have room for one.
func kekuleForms(m *Molecule) (forms [][]Order) {
	m.link()
	orders, taken, most := make([]Order, len(m.Bonds)), make([]bool, len(m.Atoms)), 0
	var try func(i, doubles int)
	try = func(i, doubles int) {
		if i < len(m.Bonds) {
			try(i+1, doubles)
			if b := m.Bonds[i]; !taken[b.U] && !taken[b.V] && m.needOf(b.U) != never && m.needOf(b.V) != never {
				orders[i], taken[b.U], taken[b.V] = Double, true, true
				try(i+1, doubles+1)
				orders[i], taken[b.U], taken[b.V] = Single, false, false
			}
			return
		}
		for v, a := range m.Atoms {
			if a.Element == C && !taken[v] {
				return
			}
		}
		if doubles > most {
			forms, most = nil, doubles
		}
		if doubles == most {
			forms = append(forms, slices.Clone(orders))
		}
	}
	try(0, 0)
	return forms
}

func TestKekuleFindsAFormIfThereIsOne(t *testing.T) {
	found := 0
	for seed := range uint64(2000) {
		m := randomRings(graphtest.Rand(seed))
		forms, got := kekuleForms(m), m.Kekule()
		if slices.ContainsFunc(forms, func(form []Order) bool { return slices.Equal(form, got) }) {
			found++
		} else if len(forms) > 0 || slices.ContainsFunc(got, func(o Order) bool { return o != Aromatic }) {
			t.Fatalf("seed %d: got %v, but the forms are %v", seed, got, forms)
		}
	}
	if found < 500 {
		t.Errorf("only %d molecules had a form", found)
	}
}

func TestKekuleFormsAndAtomOrdersGiveOneGraph(t *testing.T) {
	compared := 0
	for seed := range uint64(5000) {
		r := graphtest.Rand(seed)
		m := randomRings(r)
		for v := range m.Atoms {
			m.Atoms[v].Counted = m.Atoms[v].Element == N
		}
		var first []Order
		for _, form := range kekuleForms(m) {
			place := r.Perm(len(m.Atoms))
			drawn := &Molecule{Atoms: make([]Atom, len(m.Atoms))}
			for v, a := range m.Atoms {
				drawn.Atoms[place[v]] = a
			}
			order, doubles := r.Perm(len(m.Bonds)), 0
			for _, i := range order {
				drawn.Bonds = append(drawn.Bonds, Bond{int32(place[m.Bonds[i].U]), int32(place[m.Bonds[i].V]), form[i]})
				doubles += int(form[i])
			}
			if 2*doubles != countFunc(m, func(v int32) bool { return m.needOf(v) != never }) {
				break // these forms are tautomers
			}
			if _, err := drawn.Graph(GraphOptions{}); err != nil {
				t.Fatal(err)
			}
			got := make([]Order, len(form))
			for j, i := range order {
				got[i] = drawn.orders[j]
			}
			if first == nil {
				first = got
			} else if compared++; !slices.Equal(got, first) {
				t.Fatalf("seed %d: one form gave %v, and another %v", seed, first, got)
			}
		}
	}
	if compared < 1000 {
		t.Errorf("only %d forms were compared", compared)
	}
}

func countFunc(m *Molecule, f func(v int32) bool) (n int) {
	for v := range m.Atoms {
		if f(int32(v)) {
			n++
		}
	}
	return n
}
