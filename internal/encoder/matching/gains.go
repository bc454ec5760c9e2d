package matching

import (
	"context"

	"example.com/simdb/internal/encoder/nn"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/cost"
)

// gains state the edit distance of a pair as a quadratic assignment problem. The
// smaller graph is padded with dummy nodes, so that a mapping is a permutation matrix
// S. It saves some of the ceiling, the price of deleting one graph and inserting the other:
//
//	cost(S) = ceiling − ⟨S, N⟩ − ½⟨S, consensus(S)⟩
//	consensus(S) = Σ Aᵣ·S·Bᵣᵀ
//
// N has the gain of each node at each place. Aᵣ is the adjacency matrix of a relation
// of the first graph, and Bᵣ has what an edge of it gains on each edge of the second.
// If the graphs are directed, the sum also has Aᵣᵀ·S·Bᵣ, for the other end of each edge.
type gains struct {
	size int
	unit float64 // the distance in which the rest is counted: the mean price of a node or an edge

	ceiling, nodeCeiling float32
	nodes                *nn.Tensor // N
	terms                []term
}

// A term of the consensus is left·S·right.
type term struct{ left, right *nn.Tensor }

func newGains(t *nn.Tape, costs *cost.Model, a, b *input) *gains {
	nodeCeiling := a.deletion.nodes + b.insertion.nodes
	ceiling := nodeCeiling + a.deletion.edges + b.insertion.edges
	meanPrice := float64(max(ceiling, 1)) / float64(max(a.nodes()+a.edges()+b.nodes()+b.edges(), 1))
	inUnits := func(price int) float32 { return float32(float64(price) / meanPrice) }
	n := max(a.nodes(), b.nodes(), 1)
	g := &gains{size: n, unit: meanPrice * costs.Unit.Distance(1), ceiling: inUnits(ceiling), nodeCeiling: inUnits(nodeCeiling), nodes: t.Filled(n, n, 0)}

	// A loss is cut off at the ceiling, where no mapping with it is worth having.
	savings := t.Constant(len(a.nodeKinds), len(b.nodeKinds))
	for i, from := range a.nodeKinds {
		for j, to := range b.nodeKinds {
			savings.Row(i)[j] = inUnits(max(cost.Saving(costs.Nodes, from, to), -ceiling))
		}
	}
	dim := min(a.flat.Dim, b.flat.Dim)
	for u, from := range a.kindOf {
		row, saved := g.nodes.Row(u), savings.Row(from)
		for v, to := range b.kindOf {
			if row[v] = saved[to]; dim > 0 {
				row[v] -= inUnits(min(costs.Move(a.flat.Vectors[u*dim:][:dim], b.flat.Vectors[v*dim:][:dim]), ceiling))
			}
		}
	}

	directed := a.flat.Directed
	for _, from := range a.relations {
		left, right := t.Filled(n, n, 0), t.Filled(n, n, 0)
		setEdges(left, from.edges, directed, 1)
		for _, to := range b.relations {
			setEdges(right, to.edges, directed, inUnits(bundleSaving(costs.Edges, from.bundle, to.bundle)))
		}
		if directed {
			g.terms = append(g.terms, term{left, t.Transpose(right)}, term{t.Transpose(left), right})
		} else {
			g.terms = append(g.terms, term{left, right})
		}
	}
	return g
}

func setEdges(adjacency *nn.Tensor, edges []flat.Edge, directed bool, value float32) {
	for _, e := range edges {
		if adjacency.Row(int(e.U))[e.V] = value; !directed {
			adjacency.Row(int(e.V))[e.U] = value
		}
	}
}

// bundleSaving returns the most that it saves to turn some parallel edges into others.
func bundleSaving(p cost.Prices, from, to []cost.Kind) (saving int) {
	partners, _ := cost.Match(context.Background(), p, from, to) // fails only if the context ends
	for i, j := range partners {
		if j >= 0 {
			saving += max(cost.Saving(p, from[i], to[j]), 0)
		}
	}
	return saving
}

// slope returns N + consensus(s): what each node would gain at each place, if its
// neighbours stayed where s has them.
func (g *gains) slope(t *nn.Tape, s *nn.Tensor) *nn.Tensor {
	sum := g.nodes
	for _, term := range g.terms {
		sum = t.Affine(t.Affine(term.left, s, nil), term.right, sum)
	}
	return sum
}

// cost returns that of a mapping, soft or not, which has the given slope.
func (g *gains) cost(t *nn.Tape, s, slope *nn.Tensor) *nn.Tensor {
	return t.Scale(t.Inner(s, t.Scale(g.nodes, 1, slope)), -0.5, t.Filled(1, 1, g.ceiling))
}

// nodeCost returns the part of the cost of a mapping that is for its nodes.
func (g *gains) nodeCost(t *nn.Tape, s *nn.Tensor) float32 {
	return g.nodeCeiling - t.Inner(s, g.nodes).Data[0]
}
