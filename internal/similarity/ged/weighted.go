package ged

import (
	"reflect"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/internal/similarity/measure"
)

// New returns the edit distance under some costs, for a collection of directed or
// of undirected graphs. It fails if the costs are not valid.
func New(costs cost.Table, directed bool) (measure.Measure, error) {
	if !directed && reflect.ValueOf(costs).IsZero() { // as in most calls, which need no model
		return Unit{}, nil
	}
	model, err := costs.Model()
	switch {
	case err != nil:
		return nil, err
	case costs.IsUnit() && !directed:
		return Unit{}, nil
	}
	return Weighted{model}, nil
}

// Weighted is the edit distance under any costs. Direction counts if the query is
// directed, and vectors if both graphs have them, of one length.
type Weighted struct{ Model *cost.Model }

func (w Weighted) Cost(distance float64) int { return measure.Whole(w.Model.Unit.Costs(distance)) }

func (w Weighted) Distance(cost int) float64 { return w.Model.Unit.Distance(cost) }

func (w Weighted) Similarity(cost, nodesA, nodesB int) float64 {
	return Score(w.Distance(cost), nodesA, nodesB)
}

func (w Weighted) Hidden() measure.Hidden {
	if w.Model.NewClassifier != nil {
		return measure.Contexts
	}
	return measure.Prices
}

func (w Weighted) From(g *graph.Graph) measure.Query { return w.from(flat.Of(g)) }

// NewSolver returns a solver for the distances from a, which it keeps.
func (w Weighted) NewSolver(a *flat.Graph) *WeightedSolver { return newWeightedSolver(w.from(a)) }

type weightedQuery struct {
	model        *cost.Model
	graph        *flat.Graph
	nodes, edges elements
	topDegrees   []int // topDegrees[i] is the sum of the i highest degrees
}

// elements are the nodes of a query, or its edges.
type elements struct {
	kinds  []cost.Kind
	labels alphabet // its own, and then the others that have prices
	own    int32    // the number of its own labels

	// What deleting so many costs at least; and changing so many, each by
	// relabelling it or by deleting it and inserting another.
	deleting, changing []int
	inserting          int // any one
	cheapest           int // of all edits
	perFourEnds        int // the least price of the changes of edges that touch four ends
}

func (w Weighted) from(g *flat.Graph) *weightedQuery {
	q := &weightedQuery{model: w.Model, graph: g}
	q.nodes.kinds, q.edges.kinds = w.Model.Kinds(g)
	degrees := make([]int, len(g.Nodes))
	for _, e := range g.Edges {
		degrees[e.U]++
		degrees[e.V]++
	}
	q.nodes.price(w.Model.Nodes, g.NodeLabels)
	q.edges.price(w.Model.Edges, g.EdgeLabels)
	slices.SortFunc(degrees, func(a, b int) int { return b - a })
	q.topDegrees = prefixSums(degrees)
	return q
}

func (e *elements) price(p cost.Prices, labels []string) {
	e.labels.learn(labels)
	others := slices.DeleteFunc(p.Labels(), func(label string) bool { return e.labels.numbers[label] > 0 })
	e.own, e.labels = int32(len(labels)), alphabet{}
	e.labels.learn(slices.Concat(labels, others))

	e.inserting = p.LeastInsert()
	e.cheapest, e.perFourEnds = e.inserting, 2*cost.Dearest
	deleting, changing := make([]int, len(e.kinds)), make([]int, len(e.kinds))
	for i, kind := range e.kinds {
		remove, relabel := p.Delete(kind), p.LeastRelabel(kind)
		deleting[i], changing[i] = remove, min(relabel, remove+e.inserting)
		e.cheapest, e.perFourEnds = min(e.cheapest, remove, relabel), min(e.perFourEnds, 2*relabel, remove+e.inserting)
	}
	slices.Sort(deleting)
	slices.Sort(changing)
	e.deleting, e.changing = prefixSums(deleting), prefixSums(changing)
}

// prefixSums returns the sum of the first i values, for each i up to their number.
func prefixSums(values []int) []int {
	sums := make([]int, len(values)+1)
	for i, value := range values {
		sums[i+1] = sums[i] + value
	}
	return sums
}

// difference returns, for another graph with so many elements and an L1 distance of
// labels, the least price of the surplus and the least number of other changes.
func (e *elements) difference(count, l1 int) (surplus, changes int) {
	more := len(e.kinds) - count
	changes = min(max(l1-max(more, -more), 0)/2, len(e.kinds))
	if more >= 0 {
		return e.deleting[more], changes
	}
	return -more * e.inserting, changes
}

func (q *weightedQuery) Cheapest() (node, edge int) { return q.nodes.cheapest, q.edges.cheapest }

// Bound is [query.Bound] with prices. The labelled edges and stars that the surplus
// does not destroy can be destroyed by changing nodes or by changing edges, and it
// takes the cheapest mix.
func (q *weightedQuery) Bound(d measure.Difference) int {
	nodes, edges := len(q.nodes.kinds), len(q.edges.kinds)
	moreNodes, moreEdges := nodes-d.Nodes, edges-d.Edges
	nodeSurplus, nodeChanges := q.nodes.difference(d.Nodes, d.NodeLabels)
	edgeSurplus, edgeChanges := q.edges.difference(d.Edges, d.EdgeLabels)

	deleted := max(moreNodes, 0)
	deletedEnds := q.topDegrees[nodes] - q.topDegrees[nodes-deleted]
	lostEdges := (d.LabelledEdges+moreEdges)/2 - max(moreEdges, 0)
	lostStars := (d.Stars+moreNodes)/2 - (2*max(moreEdges, -moreEdges) - deletedEnds + deleted)

	forLabels, least := q.edges.changing[edgeChanges], measure.Unknown
	for changes := nodeChanges; changes <= nodes && q.nodes.changing[changes]+forLabels < least; changes++ {
		reach := q.topDegrees[changes]
		forEdges := q.edges.changing[min(max(lostEdges-reach, 0), edges)]
		forStars := (min(lostStars-reach-changes, 4*edges)*q.edges.perFourEnds + 3) / 4
		least = min(least, q.nodes.changing[changes]+max(forLabels, forEdges, forStars))
	}
	if bound := nodeSurplus + edgeSurplus + least; bound > 0 || !d.Distinct {
		return bound
	}
	return min(q.Cheapest())
}

func (q *weightedQuery) NewSolver() measure.Solver { return newWeightedSolver(q) }

// contexts are those of the nodes and edges of one graph after another.
type contexts struct {
	classify     cost.Classifier
	nodes, edges []uint8
}

func newContexts(m *cost.Model) contexts {
	if m.NewClassifier == nil {
		return contexts{}
	}
	return contexts{classify: m.NewClassifier()}
}

func (c *contexts) find(g *flat.Graph) {
	c.nodes, c.edges = zeroed(c.nodes, len(g.Nodes)), zeroed(c.edges, len(g.Edges))
	if c.classify != nil {
		c.classify(g, c.nodes, c.edges)
	}
}
