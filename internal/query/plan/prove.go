package plan

import (
	"context"
	"slices"
)

// prove goes on from successive halving with the few candidates that more work is likely to decide.
func (t *topK) prove(ctx context.Context) {
	const (
		smallGap = 5 // edits
		mostHits = 10

		// A large pair is close, or may yet prove so, if it has so many nodes for each edit of its bounds.
		nodesPerUpper, nodesPerLower = 8, 64
	)
	nodes, edit := t.probe.Nodes, t.edit()
	if nodes > smallGraph {
		// The budgets grow more slowly where only the methods of linear time can use them.
		size := max(min(nodes, 1000), nodes/8)
		isClose := func(c *candidate) bool {
			return c.Upper <= edit*(nodes/nodesPerUpper) || c.Lower <= edit*(nodes/nodesPerLower)
		}
		t.roundOf(ctx, isClose, mostHits, 250*size)
		t.roundOf(ctx, isClose, 1, 1500*size)
	}
	if t.weighted() && nodes <= 2*smallGraph {
		// Successive halving leaves such hits little for branching, after their dual.
		t.roundOf(ctx, func(c *candidate) bool { return c.isBest && c.Upper-c.Lower <= smallGap*edit }, mostHits, 1000*nodes)
	}
}

// roundOf is a round among the open candidates that are wanted, scaled by the effort.
func (t *topK) roundOf(ctx context.Context, wanted func(*candidate) bool, n, budget int) {
	others := t.setAside(func(c *candidate) bool { return !wanted(c) })
	t.round(ctx, t.scaled(n), t.scaled(budget))
	t.open = append(t.open, others...)
}

// setAside takes some candidates out of the open ones, and returns them.
func (t *topK) setAside(unwanted func(*candidate) bool) []*candidate {
	others := slices.DeleteFunc(slices.Clone(t.open), func(c *candidate) bool { return !unwanted(c) })
	t.open = slices.DeleteFunc(t.open, unwanted)
	return others
}
