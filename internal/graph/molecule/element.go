package molecule

import (
	"slices"
	"strings"
)

// An Element is an atomic number, or 0 for a pseudo-atom.
type Element uint8

// The elements that have rules of their own.
const (
	Pseudo Element = 0
	H      Element = 1
	B      Element = 5
	C      Element = 6
	N      Element = 7
	O      Element = 8
	S      Element = 16

	chlorine Element = 17
	bromine  Element = 35

	NumElements = 119
)

var symbols = [NumElements]string(strings.Fields(`*
	H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar
	K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr
	Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe
	Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn
	Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf Es Fm Md No Lr Rf Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og`))

// bySymbol is indexed by the low five bits of a symbol's two letters.
var bySymbol = func() (table [32][32]Element) {
	for e := H; e < NumElements; e++ {
		s := symbols[e] + "\x00"
		table[s[0]&31][s[1]&31] = e
	}
	return table
}()

// outerElectrons is 0 for all but the elements that form covalent rings and chains.
var outerElectrons = func() (table [NumElements]int32) {
	for i, group := range []string{"B", "C Si Ge", "N P As Sb", "O S Se Te", "F Cl Br I"} {
		for symbol := range strings.FieldsSeq(group) {
			table[Lookup(symbol)] = int32(3 + i)
		}
	}
	return table
}()

// String returns the symbol of e, which is "*" for a pseudo-atom.
func (e Element) String() string { return symbols[e] }

func (e Element) isMetal() bool {
	return outerElectrons[e] == 0 && !slices.Contains([]string{"*", "H", "He", "Ne", "Ar", "Kr", "Xe", "At", "Rn"}, e.String())
}

// Lookup returns the element with a symbol such as "Cl", or else Pseudo.
func Lookup[T string | []byte](symbol T) Element {
	switch {
	case len(symbol) == 0 || symbol[0]-'A' >= 26:
	case len(symbol) == 1:
		return bySymbol[symbol[0]&31][0]
	case len(symbol) == 2 && symbol[1]-'a' < 26:
		return bySymbol[symbol[0]&31][symbol[1]&31]
	}
	return Pseudo
}

// spare returns how many more bonds an atom needs to reach its next usual
// valence, when it has used some. A charged atom is like the element that has
// as many electrons.
func (a *Atom) spare(used int32) int32 {
	outer := outerElectrons[a.Element]
	if outer == 0 {
		return 0
	}
	outer -= int32(a.Charge)
	valence := min(outer, 8-outer)
	switch a.Radical {
	case 2:
		used++
	case 1, 3:
		used += 2
	}
	for valence < used && valence+2 <= outer && a.Element != O {
		valence += 2
	}
	return max(valence-used, 0)
}

// weights holds the standard atomic weights (IUPAC, 2007), or for an element that
// has none, the mass number of a long-lived isotope.
var weights = [NumElements]float64{0,
	1.00794, 4.0026, 6.941, 9.0122, 10.811, 12.0107, 14.0067, 15.9994, 18.9984, 20.1797,
	22.9898, 24.305, 26.9815, 28.0855, 30.9738, 32.065, 35.453, 39.948,
	39.0983, 40.078, 44.9559, 47.867, 50.9415, 51.9961, 54.938, 55.845, 58.9332,
	58.6934, 63.546, 65.38, 69.723, 72.64, 74.9216, 78.96, 79.904, 83.798,
	85.4678, 87.62, 88.9059, 91.224, 92.9064, 95.96, 98, 101.07, 102.9055,
	106.42, 107.8682, 112.411, 114.818, 118.71, 121.76, 127.6, 126.9045, 131.293,
	132.9055, 137.327, 138.9055, 140.116, 140.9077, 144.242, 145, 150.36, 151.964, 157.25, 158.9254,
	162.5, 164.9303, 167.259, 168.9342, 173.054, 174.9668, 178.49, 180.9479, 183.84, 186.207, 190.23,
	192.217, 195.084, 196.9666, 200.59, 204.3833, 207.2, 208.9804, 209, 210, 222,
	223, 226, 227, 232.0381, 231.0359, 238.0289, 237, 244, 243, 247, 247, 251, 252, 257, 258, 259,
	262, 267, 268, 271, 272, 270, 276, 281, 280, 285, 284, 289, 288, 293, 294, 294,
}

// Mass returns the mass from which a MOL file counts an isotope, or 0 if unknown.
func (e Element) Mass() int {
	const uranium = 92
	if e > uranium {
		return 0
	}
	return int(weights[e] + 0.5)
}

// IsUsual reports whether any reader would work out a's hydrogens for itself,
// given that its bonds and hydrogens add up to valence.
func (a *Atom) IsUsual(valence int) bool {
	organic := a.Element >= B && a.Element <= O
	return organic && a.spare(0) == int32(valence)
}
