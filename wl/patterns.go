package wl

import (
	"context"
	"slices"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/internal/wl/subtree"
)

// A Pattern is a colour in readable form: what a node sees within Round steps.
//
// Text gives the node's label and then, in parentheses, its neighbours in the
// same way, leaving out the one just come from: C(-C, -O(-C), =O) is an ester's
// carbon. The marks - = # : stand for the edge labels single, double, triple
// and aromatic, and any other is in square brackets. A * is a node with an
// empty label, and "3×" a branch that occurs three times. Text of more than 120
// bytes is cut short, and ends in "…" and a hash that tells it from others.
//
// In a directed graph, → comes before an edge that leaves the node, ← before one
// that enters it, and ↻ before a loop, which has no node after it: if(←*, →[true]call, ↻).
type Pattern struct {
	Round int
	Text  string
	A, B  int // how many nodes of either graph have the pattern
}

// Patterns returns the subtree patterns that occur in a or b in rounds 0 to
// rounds, which it keeps between 0 and 100. They are ordered by round and text.
// The sum of A·B over them is the raw kernel of the two graphs.
func Patterns(a, b *graph.Graph, rounds int) []Pattern {
	patterns, _ := PatternsContext(context.Background(), a, b, rounds)
	return patterns
}

// PatternsContext is [Patterns] for large graphs: it fails only if ctx ends first.
func PatternsContext(ctx context.Context, a, b *graph.Graph, rounds int) ([]Pattern, error) {
	var patterns []Pattern
	sides := []*subtree.Unfolding{subtree.Unfold(a), subtree.Unfold(b)}
	for round := range 1 + min(max(rounds, 0), maxRounds) {
		first, places := len(patterns), make(map[uint64]int)
		for side, u := range sides {
			if round > 0 {
				u.Deepen()
			}
			for v, colour := range u.Colours() {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				i, known := places[colour]
				if !known {
					i, places[colour] = len(patterns), len(patterns)
					patterns = append(patterns, Pattern{Round: round, Text: u.Text(v)})
				}
				if side == 0 {
					patterns[i].A++
				} else {
					patterns[i].B++
				}
			}
		}
		slices.SortFunc(patterns[first:], func(p, q Pattern) int { return strings.Compare(p.Text, q.Text) })
	}
	return patterns, nil
}
