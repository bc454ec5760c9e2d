package plan

import (
	"context"
	"slices"
)

// prove goes on from successive halving with the large graphs that are close to the query.
// Their proofs take nearly linear time, which is still more than it has given them.
func (t *topK) prove(ctx context.Context) {
	const (
		nodesPerEdit = 8   // in a close pair, at least
		first        = 8   // candidates; the next round has a quarter as many
		perNode      = 500 // of the first budget
		growth       = 5
	)
	if t.probe.Nodes <= smallGraph {
		return
	}
	node, edge := t.probe.Query.Cheapest()
	far := func(c *candidate) bool { return c.Upper > max(node, edge)*(t.probe.Nodes/nodesPerEdit) }
	for size, budget := first, perNode*t.probe.Nodes; size > 0; size, budget = size/4, budget*growth {
		aside := slices.DeleteFunc(slices.Clone(t.open), func(c *candidate) bool { return !far(c) })
		t.open = slices.DeleteFunc(t.open, far)
		t.round(ctx, t.scaled(size), t.scaled(budget))
		t.open = append(t.open, aside...)
	}
}
