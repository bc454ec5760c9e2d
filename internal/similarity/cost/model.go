// Package cost says what each edit costs, in whole numbers of a unit that suits
// the costs. A [Table] is costs as users give them, and a [Model] is what a solver
// reads. It imports only the graph layer and assignment.
package cost

import (
	"math"

	"example.com/simdb/internal/graph/flat"
)

// A Kind is all that the cost of a node or an edge depends on, but for a vector.
type Kind struct {
	Label   string
	Context uint8 // its place in its own graph, such as in a ring; see [Classifier]
}

// Prices are the costs of the edits of nodes, or of edges. None is negative or
// above [Dearest].
type Prices interface {
	Delete(Kind) int
	Insert(Kind) int
	// Substitute is 0 for two equal kinds.
	Substitute(from, to Kind) int

	// LeastInsert and LeastRelabel return costs that no insertion is below, and no
	// substitution for the given kind of one with another label.
	LeastInsert() int
	LeastRelabel(from Kind) int

	// Labels lists the labels with prices of their own. All others cost alike.
	Labels() []string
	// Contexts returns the number of contexts, at least 1.
	Contexts() int
}

// Dearest limits a price, so that millions of them can be added.
const Dearest = 1e12

// A Classifier writes the context of each node and edge of g into slices of zeros.
// A context depends only on the shape of its component, and not on labels or numbers.
// It serves one goroutine, and is called for every candidate of a search.
type Classifier func(g *flat.Graph, nodes, edges []uint8)

// A Model prices edits. It is safe for concurrent use.
type Model struct {
	Nodes, Edges  Prices
	NewClassifier func() Classifier // nil if every context is 0
	Vector        float64           // the price of moving a node's vector by 1
	Unit          Unit
}

// Kinds returns those of the nodes and the edges of g.
func (m *Model) Kinds(g *flat.Graph) (nodes, edges []Kind) {
	ofNodes, ofEdges := make([]uint8, len(g.Nodes)), make([]uint8, len(g.Edges))
	if m.NewClassifier != nil {
		m.NewClassifier()(g, ofNodes, ofEdges)
	}
	nodes, edges = make([]Kind, len(g.Nodes)), make([]Kind, len(g.Edges))
	for v, label := range g.Nodes {
		nodes[v] = Kind{g.NodeLabels[label], ofNodes[v]}
	}
	for i, e := range g.Edges {
		edges[i] = Kind{g.EdgeLabels[e.Label], ofEdges[i]}
	}
	return nodes, edges
}

// Move returns the price of turning one vector into another of the same length.
// It stops rising where no two graphs could be worth it.
func (m *Model) Move(from, to []float64) int {
	if m.Vector == 0 {
		return 0
	}
	sum := 0.0
	for i, x := range from {
		sum += float64((x - to[i]) * (x - to[i])) // not fused, so that all machines agree
	}
	if price := math.Round(m.Vector * math.Sqrt(sum)); price < math.MaxInt/8 {
		return int(price)
	}
	return math.MaxInt / 8
}

// A Unit is the distance Steps / PerOne. Since it is a ratio of whole numbers,
// costs that were given as decimals add up to the decimal that a user expects.
type Unit struct{ Steps, PerOne float64 }

// Distance returns a cost as users see it.
func (u Unit) Distance(cost int) float64 { return float64(cost) * u.Steps / u.PerOne }

// Costs returns a distance in units, with any fraction. What is a whole number
// but for the error of floating point becomes one.
func (u Unit) Costs(distance float64) float64 {
	costs := distance * u.PerOne / u.Steps
	if whole := math.Round(costs); math.Abs(costs-whole) <= whole*1e-14 {
		return whole
	}
	return costs
}
