// Package ged is graph edit distance as a [measure.Measure], and its solver.
//
// Read pair.go for the problem, solver.go for the choice of methods, and
// relaxation.go for the chief of them. The files weighted*.go carry those over to
// any costs, from weighted_pair.go on. It imports only its own layer and that of graphs.
package ged

import (
	"math"
	"slices"
	"sync/atomic"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/canon"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/internal/similarity/measure"
)

// Unit is the edit distance in which every edit costs 1.
type Unit struct{}

func (Unit) Cost(distance float64) int { return measure.Whole(distance) }

func (Unit) Distance(cost int) float64 { return float64(cost) }

func (Unit) Similarity(cost, nodesA, nodesB int) float64 { return Score(float64(cost), nodesA, nodesB) }

func (Unit) Hidden() measure.Hidden { return measure.Nothing }

// Score turns a distance between graphs of two sizes into a similarity from 0 to 1.
func Score(distance float64, nodesA, nodesB int) float64 {
	if nodesA+nodesB == 0 {
		return 1
	}
	return math.Exp(-2 * distance / float64(nodesA+nodesB))
}

func (Unit) From(g *graph.Graph) measure.Query {
	if g.Directed() {
		model, _ := cost.Table{}.Model() // which is valid
		return Weighted{model}.From(g)
	}
	sums := make([]int, g.NumNodes()+1)
	for v := range g.NumNodes() {
		sums[v+1] = g.Degree(v)
	}
	slices.SortFunc(sums[1:], func(a, b int) int { return b - a })
	for i := 1; i < len(sums); i++ {
		sums[i] += sums[i-1]
	}
	return &query{graph: g, topDegrees: sums}
}

type query struct {
	graph      *graph.Graph
	topDegrees []int // topDegrees[i] is the sum of the i highest degrees

	form atomic.Pointer[canon.Form] // found when first needed
}

func (*query) Cheapest() (node, edge int) { return 1, 1 }

// Bound charges an edit for each node and edge whose label finds no partner.
// Beyond that it is the count filter of q-gram indexes: every labelled edge and
// star of the query that the other lacks must be destroyed by some edit. One edit
// of an edge destroys at most one and two of them; relabelling a node of degree d,
// at most d and d + 1. As in [pair], only the surplus of nodes is deleted or inserted.
func (q *query) Bound(d measure.Difference) int {
	nodes := q.graph.NumNodes()
	moreNodes, moreEdges := nodes-d.Nodes, q.graph.NumEdges()-d.Edges
	surplus, deleted := max(moreNodes, -moreNodes), max(moreNodes, 0)
	edgeEdits := (max(d.EdgeLabels, moreEdges, -moreEdges) + max(moreEdges, -moreEdges)) / 2

	// An inserted edge destroys no labelled edge. A deleted node destroys its star
	// once, however many of the edited edges end at it.
	deletedEnds := q.topDegrees[nodes] - q.topDegrees[nodes-deleted]
	lostEdges := (d.LabelledEdges+moreEdges)/2 - (edgeEdits - max(-moreEdges, 0))
	lostStars := (d.Stars+moreNodes)/2 - (2*edgeEdits - deletedEnds + deleted)

	// Each further edit is granted the next highest degree, and at least 1, which
	// covers an edit of an edge too.
	for edits := max(d.NodeLabels-surplus, 0) / 2; ; edits++ {
		reach := q.topDegrees[min(edits, nodes)]
		if reach == q.topDegrees[nodes] || reach >= lostEdges && reach+edits >= lostStars {
			if bound := surplus + edits + edgeEdits; bound > 0 || !d.Distinct {
				return bound
			}
			return 1
		}
	}
}

func (q *query) NewSolver() measure.Solver {
	s := newSolver(q)
	s.screen.prepare(&s.a, s.edgeLabels.size())
	return s
}
