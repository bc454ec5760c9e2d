package cost

import (
	"slices"
	"testing"

	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/testing/graphtest"
)

// onCycle reports whether the ends of an edge are joined without it.
func onCycle(g *flat.Graph, edge int) bool {
	reached := map[int32]bool{g.Edges[edge].U: true}
	for range g.Nodes {
		for i, e := range g.Edges {
			if i != edge && (reached[e.U] || reached[e.V]) {
				reached[e.U], reached[e.V] = true, true
			}
		}
	}
	return reached[g.Edges[edge].V]
}

func TestRingsAreTheEdgesOnCycles(t *testing.T) {
	var finder ringFinder
	for seed := range uint64(1000) {
		r := graphtest.Rand(seed)
		n := r.Int32N(12)
		g := &flat.Graph{Nodes: make([]int32, n), Directed: true}
		for v := int32(1); v < n && seed%2 == 0; v++ { // a tree in the order of a SMILES
			g.Edges = append(g.Edges, flat.Edge{U: r.Int32N(v), V: v})
		}
		for range r.Int32N(n + 1) {
			g.Edges = append(g.Edges, flat.Edge{U: r.Int32N(n), V: r.Int32N(n)})
		}
		nodes, edges := make([]uint8, n), make([]uint8, len(g.Edges))
		wantNodes, wantEdges := slices.Clone(nodes), slices.Clone(edges)
		for i, e := range g.Edges {
			if onCycle(g, i) {
				wantEdges[i], wantNodes[e.U], wantNodes[e.V] = inRing, inRing, inRing
			}
		}
		if finder.mark(g, nodes, edges); !slices.Equal(nodes, wantNodes) || !slices.Equal(edges, wantEdges) {
			t.Fatalf("%v: got %v and %v, want %v and %v", g.Edges, nodes, edges, wantNodes, wantEdges)
		}
	}
}
