package cost

import "example.com/simdb/internal/graph/flat"

// ChemName is that of the preset for molecules.
const ChemName = "chem"

// A Term is one part of the price of an edit of a molecule.
type Term int

// The terms. The last three are paid by what is kept, for a change of its context.
const (
	Atom       Term = iota // is inserted or deleted
	Leaf                   // on top of that, if it has at most one neighbour
	Bond                   // is inserted or deleted
	LikeSwap               // an element becomes another of its group
	Swap                   // any other change of a node's label
	BondOrder              // any change of an edge's label
	Branch                 // an atom's number of neighbours changes
	RingBranch             // the same, for an atom that is in a ring before and after
	RingChange             // a bond joins or leaves the rings
	Terms                  // their number
)

// Chem has the price of each term, in quarters. An edit costs the sum of its terms.
type Chem [Terms]int

// ChemPreset returns the prices that "bench-chem fit" finds.
func ChemPreset() Chem {
	return Chem{Atom: 1, Leaf: 2, Bond: 3, LikeSwap: 2, Swap: 4, BondOrder: 3, Branch: 2, RingBranch: 6, RingChange: 2}
}

// A context has a bit for lying on a cycle. That of a node also counts its edges, up to four.
const (
	inRing      = 1
	perEdge     = 2
	mostCounted = 4 * perEdge
)

// Model returns the model with these prices. It serves any graph: a label that
// is no element has no likes.
func (c Chem) Model() *Model {
	return &Model{Nodes: atomPrices{&c}, Edges: bondPrices{&c}, NewClassifier: newChemClassifier, Unit: Unit{Steps: 1, PerOne: 4}}
}

func newChemClassifier() Classifier {
	var rings ringFinder
	return func(g *flat.Graph, nodes, edges []uint8) {
		for _, e := range g.Edges {
			nodes[e.U] = min(nodes[e.U]+perEdge, mostCounted)
			nodes[e.V] = min(nodes[e.V]+perEdge, mostCounted)
		}
		rings.mark(g, nodes, edges)
	}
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

func (p atomPrices) Delete(k Kind) int {
	if k.Context/perEdge <= 1 {
		return p.c[Atom] + p.c[Leaf]
	}
	return p.c[Atom]
}

func (p atomPrices) Insert(k Kind) int { return p.Delete(k) }
func (p atomPrices) LeastInsert() int  { return p.c[Atom] }
func (p atomPrices) Contexts() int     { return mostCounted + inRing + 1 }

func (p atomPrices) Labels() []string {
	return []string{"C", "Si", "N", "P", "O", "S", "Se", "F", "Cl", "Br", "I"}
}

func (p atomPrices) LeastRelabel(from Kind) int {
	if group(from.Label) == 0 {
		return p.c[Swap]
	}
	return min(p.c[LikeSwap], p.c[Swap])
}

func (p atomPrices) Substitute(from, to Kind) (price int) {
	switch g := group(from.Label); {
	case from.Label == to.Label:
	case g != 0 && g == group(to.Label):
		price = p.c[LikeSwap]
	default:
		price = p.c[Swap]
	}
	switch {
	case from.Context/perEdge == to.Context/perEdge:
		return price
	case from.Context&to.Context&inRing != 0:
		return price + p.c[RingBranch]
	}
	return price + p.c[Branch]
}

type bondPrices struct{ c *Chem }

func (p bondPrices) Delete(Kind) int       { return p.c[Bond] }
func (p bondPrices) Insert(Kind) int       { return p.c[Bond] }
func (p bondPrices) LeastInsert() int      { return p.c[Bond] }
func (p bondPrices) LeastRelabel(Kind) int { return p.c[BondOrder] }
func (p bondPrices) Labels() []string      { return nil }
func (p bondPrices) Contexts() int         { return inRing + 1 }

func (p bondPrices) Substitute(from, to Kind) (price int) {
	if from.Label != to.Label {
		price = p.c[BondOrder]
	}
	if from.Context != to.Context {
		price += p.c[RingChange]
	}
	return price
}
