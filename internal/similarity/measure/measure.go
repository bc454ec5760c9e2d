// Package measure says what a plan may ask of a pair of graphs. A [Measure] alone
// knows what an edit costs: the index counts differences, and a plan compares
// bounds, which are whole numbers in a unit of the measure's choosing.
package measure

import (
	"context"
	"math"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
)

// A Measure is a distance between graphs.
type Measure interface {
	// From makes a graph ready to be compared with many others.
	From(query *graph.Graph) Query
	// Cost returns the greatest cost whose distance is at most the given one, below [Unknown].
	Cost(distance float64) int
	// Distance returns a cost as users see it.
	Distance(cost int) float64
	// Similarity returns the score, from 0 to 1, of a cost between graphs of two sizes.
	Similarity(cost, nodesA, nodesB int) float64
	// Hidden says how much of it the index's ranking cannot see.
	Hidden() Hidden
	// Traits returns the ways in which it may differ from unit costs.
	Traits() Traits
}

// Hidden grades what sketches and screens miss of a measure. The more that is, the further
// down their ranking its nearest graphs lie, and the further an approximate search looks.
type Hidden int

const (
	Nothing  Hidden = iota // every edit costs the same, as the sketch assumes
	Prices                 // costs or direction count
	Contexts               // and prices depend on more than labels
)

// Traits rule out shortcuts that unit costs allow.
type Traits struct {
	Asymmetric bool // the distance from a to b may not be that from b to a
	FreeEdits  bool // graphs at distance 0 may not be isomorphic
	Vectors    bool // isomorphic graphs are at distance 0 only if their vectors agree
}

// A Query is the first graph of many pairs. It is safe for concurrent use.
type Query interface {
	// Cheapest returns what any edit of a node, and of an edge, costs at least.
	Cheapest() (node, edge int)
	// Bound returns a cost that the distance to a graph which differs so is not
	// below. It never falls as an L1 distance rises, so those may be underestimates.
	Bound(Difference) int
	// NewSolver returns a solver for one goroutine.
	NewSolver() Solver
}

// A Difference is what the index knows of a stored graph, beside the query.
type Difference struct {
	Nodes, Edges int // of the stored graph

	// L1 distances between multisets: of the node labels; of the edge labels; of
	// the edges with the labels of their ends; and of the nodes with their neighbours.
	NodeLabels, EdgeLabels, LabelledEdges, Stars int

	Distinct bool // it is known not to be isomorphic, even if vectors are ignored
}

// A Solver bounds the distances from its query.
type Solver interface {
	// Narrow tightens what is known of the distance to g, until the bounds meet,
	// the lower one reaches below, the budget is spent or ctx ends. It may be called
	// again with a larger budget, and keeps no reference to g.
	//
	// A budget counts steps of about a microsecond and reads no clock, so the
	// outcome depends on the arguments alone. A budget of 0 is no limit.
	// It returns how much of the budget it spent.
	Narrow(ctx context.Context, g *flat.Graph, known *Bounds, below, budget int) (spent int)

	// Screen returns the lower bound with which Narrow starts. That takes a
	// microsecond or two for small graphs, and no longer once it has reached below.
	Screen(g *flat.Graph, below int) int
}

// Unknown is the upper bound of a pair that has no mapping yet. Costs in a fine
// unit need all of a 64-bit int.
const Unknown = math.MaxInt / 2

// Whole returns the greatest cost that is at most x, and below [Unknown].
func Whole(x float64) int {
	if x < Unknown {
		return int(math.Floor(x))
	}
	return Unknown - 1
}

// Bounds hold what is proven of a distance: Lower ≤ it ≤ Upper. Where Lower has
// reached the cost that mattered, Upper may still be [Unknown].
type Bounds struct {
	Lower, Upper int
	Mapping      []int // from the query's nodes to the other's, or to -1, at a cost of Upper
}
