package molecule

import (
	"maps"
	"slices"
	"strconv"
)

// Formula returns the molecular formula in Hill's order, with any net charge, as
// in "C2H3O2-". Isotopes count as their elements, and pseudo-atoms as "*".
func (m *Molecule) Formula() string {
	counts, charge := make(map[string]int), 0
	_, hydrogens := m.Valence()
	for v, a := range m.Atoms {
		counts[a.Element.String()]++
		counts["H"] += hydrogens[v]
		charge += int(a.Charge)
	}
	return string(appendCharge(hill(counts), charge))
}

// hill spells the counts of some elements, and uses them up.
func hill(counts map[string]int) (text []byte) {
	order := slices.Sorted(maps.Keys(counts))
	if counts["C"] > 0 {
		order = append([]string{"C", "H"}, order...)
	}
	for _, symbol := range order {
		if counts[symbol] > 0 {
			text = appendCounted(text, symbol, counts[symbol])
		}
		counts[symbol] = 0
	}
	return text
}

// appendCounted appends a symbol and, unless that is 1, its count.
func appendCounted(b []byte, symbol string, n int) []byte {
	if b = append(b, symbol...); n > 1 {
		b = strconv.AppendInt(b, int64(n), 10)
	}
	return b
}

func appendCharge(b []byte, charge int) []byte {
	switch {
	case charge > 0:
		return appendCounted(b, "+", charge)
	case charge < 0:
		return appendCounted(b, "-", -charge)
	}
	return b
}

// Weight returns the molecular weight, unless m has a pseudo-atom. An isotope of an
// element other than hydrogen weighs its mass number, which is right to a tenth.
func (m *Molecule) Weight() (weight float64, known bool) {
	var counts [NumElements]int // summed by element, so that the order of atoms rounds nothing
	counts[H] = m.implicitHydrogens()
	nucleons := 0
	for v := range m.Atoms {
		a := &m.Atoms[v]
		if a.Element == Pseudo {
			return 0, false
		}
		if nucleons += 1000 * int(a.Isotope); a.Isotope == 0 {
			counts[a.Element]++
		} else if a.Element == H && a.Isotope <= 3 {
			nucleons += [...]int{1: 8, 2: 14, 3: 16}[a.Isotope] // the excess of ¹H, D and T, in thousandths
		}
	}
	for e, n := range counts {
		weight += float64(float64(n) * weights[e])
	}
	return weight + float64(nucleons)/1000, true
}
