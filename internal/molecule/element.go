package molecule

import "strings"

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

// masses holds the atomic weights up to uranium, rounded.
var masses = [NumElements]uint8{0,
	1, 4, 7, 9, 11, 12, 14, 16, 19, 20, 23, 24, 27, 28, 31, 32, 35, 40,
	39, 40, 45, 48, 51, 52, 55, 56, 59, 59, 64, 65, 70, 73, 75, 79, 80, 84,
	85, 88, 89, 91, 93, 96, 98, 101, 103, 106, 108, 112, 115, 119, 122, 128, 127, 131,
	133, 137, 139, 140, 141, 144, 145, 150, 152, 157, 159, 163, 165, 167, 169, 173, 175,
	178, 181, 184, 186, 190, 192, 195, 197, 201, 204, 207, 209, 209, 210, 222,
	223, 226, 227, 232, 231, 238,
}

// Mass returns the mass from which a MOL file counts an isotope, or 0 if unknown.
func (e Element) Mass() int { return int(masses[e]) }

// IsUsual reports whether any reader would work out a's hydrogens for itself,
// given that its bonds and hydrogens add up to valence.
func (a *Atom) IsUsual(valence int) bool {
	organic := a.Element >= B && a.Element <= O
	return organic && a.spare(0) == int32(valence)
}
