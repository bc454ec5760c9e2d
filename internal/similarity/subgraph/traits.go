package subgraph

import (
	"math"
	"math/bits"

	"example.com/simdb/internal/graph/molecule"
)

// Traits have a field for each of the cheapest properties, with a bit for each value.
// Those of an atom have one bit in each field. Those of a condition have all that it
// allows, so one AND tests most conditions in full, and rules out most atoms for the rest.
type traits uint64

const (
	kindsAt        = 0 // two bits for each of commonElements and for the rest: aliphatic, aromatic
	degreeAt       = 2 * (len(commonElements) + 1)
	hydrogensAt    = degreeAt + many + 1
	connectivityAt = hydrogensAt + many + 1
	chargeAt       = connectivityAt + many + 1 // below -1, -1, 0, 1, above 1
	traitsEnd      = chargeAt + 5

	many = 5 // stands for all greater counts too

	anything  traits = 1<<traitsEnd - 1
	kinds     traits = 1<<degreeAt - 1
	aliphatic traits = kinds & 0x5555555555555555
	rareKinds traits = 3 << (degreeAt - 2)
)

var (
	fields = [...]traits{kinds, 1<<hydrogensAt - 1<<degreeAt, 1<<connectivityAt - 1<<hydrogensAt, 1<<chargeAt - 1<<connectivityAt, 1<<traitsEnd - 1<<chargeAt}

	commonElements = [...]string{"C", "N", "O", "S", "F", "Cl", "Br", "I", "P", "B", "Si"}

	// shares says roughly how many of the atoms of drugs have each trait. Only the order of a search depends on it.
	shares = [traitsEnd]float64{
		.35, .37, .06, .05, .11, .005, .01, .006, .015, 1e-6, .008, 1e-6, .002, 1e-6, 3e-4, 1e-6, 5e-4, 1e-6, 1e-4, 1e-6, 1e-4, 1e-6, 3e-4, 1e-5,
		.001, .2, .5, .27, .02, 1e-4,
		.47, .3, .16, .07, 1e-4, 1e-6,
		.001, .11, .09, .53, .27, 1e-4,
		1e-5, .005, .99, .008, 1e-4,
	}

	kindOf = func() (table [molecule.NumElements]uint8) {
		for e := range table {
			table[e] = uint8(degreeAt - 2)
		}
		for i, symbol := range commonElements {
			table[molecule.Lookup(symbol)] = uint8(2 * i)
		}
		return table
	}()
)

// share estimates how many atoms are within t.
func (t traits) share() float64 {
	product := 1.0
	for _, field := range fields {
		sum := 0.0
		for rest := uint64(t & field); rest != 0; rest &= rest - 1 {
			sum += shares[bits.TrailingZeros64(rest)]
		}
		product *= sum
	}
	return product
}

// fieldsIn returns the fields in which t has a bit, and their number.
func (t traits) fieldsIn() (all traits, n int) {
	for _, field := range fields {
		if t&field != 0 {
			all, n = all|field, n+1
		}
	}
	return all, n
}

// traits returns those that e allows, and whether every atom within them meets it.
func (e *Expr) traits() (allowed traits, exact bool) {
	switch e.Op {
	case And:
		allowed, exact = anything, true
		for _, arg := range e.Args {
			t, ok := arg.traits()
			allowed, exact = allowed&t, exact && ok
		}
		return allowed, exact
	case Or:
		exact = true
		for i, arg := range e.Args {
			t, ok := arg.traits()
			_, differing := (allowed ^ t).fieldsIn()
			allowed, exact = allowed|t, exact && ok && (i == 0 || differing <= 1)
		}
		return allowed, exact
	case Not:
		t, exact := e.Args[0].traits()
		if field, n := (anything &^ t).fieldsIn(); exact && n == 1 {
			return anything &^ (t & field), true
		}
	case Recursive:
		return e.Pattern.allowed[0], false
	case Label:
		return elementTraits(molecule.Lookup(e.Text))
	case Element:
		if e.Low == e.High && e.Low < molecule.NumElements {
			return elementTraits(molecule.Element(e.Low))
		}
	case Aromatic:
		return anything &^ (aliphatic << (1 - e.Low)), true
	case Degree:
		return e.between(degreeAt, 0, many)
	case Hydrogens:
		return e.between(hydrogensAt, 0, many)
	case Connectivity:
		return e.between(connectivityAt, 0, many)
	case Charge:
		allowed, exact = e.between(chargeAt, -2, 2)
		return allowed, exact && e.Low > -2
	}
	return anything, false
}

func elementTraits(e molecule.Element) (allowed traits, exact bool) {
	kind := traits(3) << kindOf[e]
	return anything&^kinds | kind, kind != rareKinds
}

// between returns the traits of a property whose field has bits for the values from least to most.
func (e *Expr) between(at, least, most int) (allowed traits, exact bool) {
	place := func(value int) int { return at + min(max(value, least), most) - least }
	field, chosen := traits(2)<<place(most)-1<<at, traits(2)<<place(e.High)-1<<place(e.Low)
	return anything&^field | chosen, e.High < most || e.Low <= most && e.High == math.MaxInt32
}
