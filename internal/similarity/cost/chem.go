package cost

// ChemName is that of the preset for molecules.
const ChemName = "chem"

// A Term is one part of the price of an edit of a molecule.
type Term int

// The terms.
const (
	Atom       Term = iota // is inserted or deleted
	LikeSwap               // of two elements of one group
	Swap                   // of any other two labels
	Bond                   // is inserted or deleted
	BondOrder              // changes
	RingChange             // a bond that is kept joins or leaves a ring
	Terms                  // their number
)

// Chem has the price of each term, in quarters. An edit costs the sum of its terms.
type Chem [Terms]int

// ChemPreset returns the prices of the preset.
func ChemPreset() Chem {
	return Chem{Atom: 2, LikeSwap: 2, Swap: 4, Bond: 2, BondOrder: 4, RingChange: 2}
}

const inRing = 1 // a bit of a context

// Model returns the model with these prices.
func (c Chem) Model() *Model {
	return &Model{Nodes: atomPrices{&c}, Edges: bondPrices{&c}, Unit: Unit{Steps: 1, PerOne: 4}, NewClassifier: NewRingClassifier}
}

// group returns the column of the periodic table of an element that has likes, or 0.
func group(element string) int {
	switch element {
	case "C", "Si":
		return 14
	case "N", "P":
		return 15
	case "O", "S", "Se":
		return 16
	case "F", "Cl", "Br", "I":
		return 17
	}
	return 0
}

type atomPrices struct{ c *Chem }

func (p atomPrices) Delete(Kind) int       { return p.c[Atom] }
func (p atomPrices) Insert(k Kind) int     { return p.Delete(k) }
func (p atomPrices) LeastInsert() int      { return p.c[Atom] }
func (p atomPrices) LeastRelabel(Kind) int { return min(p.c[LikeSwap], p.c[Swap]) }
func (p atomPrices) Contexts() int         { return 2 }
func (p atomPrices) Labels() []string {
	return []string{"C", "Si", "N", "P", "O", "S", "Se", "F", "Cl", "Br", "I"}
}

func (p atomPrices) Substitute(from, to Kind) int {
	switch g := group(from.Label); {
	case from.Label == to.Label:
		return 0
	case g != 0 && g == group(to.Label):
		return p.c[LikeSwap]
	}
	return p.c[Swap]
}

type bondPrices struct{ c *Chem }

func (p bondPrices) Delete(Kind) int       { return p.c[Bond] }
func (p bondPrices) Insert(k Kind) int     { return p.Delete(k) }
func (p bondPrices) LeastInsert() int      { return p.c[Bond] }
func (p bondPrices) LeastRelabel(Kind) int { return p.c[BondOrder] }
func (p bondPrices) Labels() []string      { return nil }
func (p bondPrices) Contexts() int         { return 2 }

func (p bondPrices) Substitute(from, to Kind) (price int) {
	if from.Label != to.Label {
		price = p.c[BondOrder]
	}
	return price + int(from.Context^to.Context)*p.c[RingChange]
}
