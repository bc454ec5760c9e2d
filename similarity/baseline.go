package similarity

import (
	"context"

	"example.com/simdb/graph"
	"example.com/simdb/internal/similarity/ged"
)

// Hungarian bounds the distance by the best assignment of nodes, each taken with
// its edges but without their other ends (Riesen and Bunke, 2009). It is a
// baseline of the literature: [Distance] is far tighter in about the same time.
//
// For graphs of more than about 1,500 nodes, where the assignment would take too
// long, and for directed graphs, it returns what Distance finds with the least budget.
func Hungarian(a, b *graph.Graph) Result {
	if anyDirected(a, b) {
		return Distance(context.Background(), a, b, &Options{Budget: 1})
	}
	return unitResult(ged.Hungarian(orEmpty(a), orEmpty(b)))
}

// Beam bounds the distance by a search that maps one node after another and keeps
// only the width most hopeful partial mappings (Neuhaus, Riesen and Bunke, 2006).
// It is a baseline of the literature: [Distance] is far tighter in about the same time.
//
// The beam is narrowed if it would take more than seconds. For graphs too large
// for any beam, and directed ones, it returns what Distance finds with the least budget.
func Beam(a, b *graph.Graph, width int) Result {
	if anyDirected(a, b) {
		return Distance(context.Background(), a, b, &Options{Budget: 1})
	}
	return unitResult(ged.Beam(orEmpty(a), orEmpty(b), width))
}
