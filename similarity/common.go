package similarity

import (
	"context"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/internal/similarity/mces"
)

// CommonOptions restrict a common subgraph. Both look past the direction of edges.
type CommonOptions struct {
	// Connected asks for a subgraph in one piece.
	Connected bool

	// WholeRings admits an edge that is on a cycle, in either graph, only if it
	// is on a cycle of the subgraph too.
	WholeRings bool
}

// A Subgraph is one that two graphs have in common. It has no node without an edge.
type Subgraph struct {
	Nodes int          // their number
	Edges []graph.Edge // as the first graph has them

	// Upper is a number of edges that no common subgraph exceeds, under the same options.
	Upper int

	// Mapping[v] is the node of the second graph that stands for node v of the
	// first, or -1 if v is not in the subgraph.
	Mapping []int
}

// Exact reports whether it is proven that no common subgraph has more edges.
func (s Subgraph) Exact() bool { return len(s.Edges) == s.Upper }

// Common finds a maximum common edge subgraph: the most edges that a and b share,
// with their labels, their direction and the labels of their ends. Vectors do not
// count, and opts may be nil. If ctx ends first, it returns the largest that it has
// found. It fails only if one graph is directed and the other is not.
func Common(ctx context.Context, a, b *graph.Graph, opts *CommonOptions) (Subgraph, error) {
	a, b = orEmpty(a), orEmpty(b)
	if err := checkComparable(a, b, cost.Table{}); err != nil {
		return Subgraph{}, err
	}
	if opts == nil {
		opts = new(CommonOptions)
	}
	found := mces.Find(ctx, a, b, mces.Constraints(*opts))
	s, edges := Subgraph{Upper: found.Upper, Mapping: found.Mapping}, slices.Collect(a.Edges())
	for _, i := range found.Edges {
		s.Edges = append(s.Edges, edges[i])
	}
	for _, v := range s.Mapping {
		if v >= 0 {
			s.Nodes++
		}
	}
	return s, nil
}
