package scan

import (
	"context"

	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/index/sketch"
	"example.com/simdb/wl"
)

// Within calls use with every selected row whose [Probe.Bound] is at most a radius,
// and with that bound: all graphs within that distance of the query are among
// them. The radius is asked for again at each block, and may fall.
func (x *Index) Within(ctx context.Context, p *Probe, radius func() int, use func(c Candidate, bound int) error) error {
	// Labels that find no partner, and the difference in size, count each edit twice.
	node, edge := labelCosts(p.Query)
	r := &region{&p.sketch, sketch.Weigh(sketch.Factors{wl.NodeLabels: node, wl.EdgeLabels: edge}), func(e *segment.Extent) int {
		if gap := node * e.Gap(p.Nodes); gap <= radius() {
			return 2*radius() - gap
		}
		return -1
	}}
	if radius() < min(node, edge) {
		r.weights = sketch.Rank // only an isomorphic graph will do, which agrees in every part
		r.radius = func(e *segment.Extent) int { return -e.Gap(p.Nodes) }
	}
	var near, labels, patterns distances
	return x.eachBlock(ctx, r, func(b *segment.Block, keys *segment.Keys) error {
		limit, slack, counted := radius(), r.radius(&b.Extent), false
		for i, d := range keys.Sketches.Distances(0, b.Rows, &p.sketch, r.weights, near[:]) {
			c := Candidate{block: b, keys: keys, i: i}
			if int(d) > slack || int(d)+edge*abs(c.Edges()-p.Edges) > slack || !x.has(&p.Selection, c.Serial()) {
				continue
			}
			if !counted {
				keys.Sketches.Distances(i, b.Rows, &p.sketch, labelParts, labels[i:])
				keys.Sketches.Distances(i, b.Rows, &p.sketch, patternParts, patterns[i:])
				counted = true
			}
			if bound := p.bound(c, labels[i], patterns[i]); bound <= limit {
				if err := use(c, bound); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
