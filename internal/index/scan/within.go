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
	// The prices are capped for the sake of the kernel, which only loosens the bound.
	node, edge := p.Query.Cheapest()
	node, edge = min(node, 1<<15), min(edge, 1<<15)
	r := &region{&p.sketch, sketch.Weigh(sketch.Factors{wl.NodeLabels: node, wl.EdgeLabels: edge}), func(e *segment.Extent) int {
		if gap := node * e.Gap(p.Nodes); gap <= radius() && e.MaxNodes >= p.fromNodes {
			return 2*radius() - gap
		}
		return -1
	}}
	if radius() < min(node, edge) {
		r.weights = sketch.Rank // only an isomorphic graph will do, which agrees in every part
		r.radius = func(e *segment.Extent) int { return -e.Gap(p.Nodes) }
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	return x.eachBlock(ctx, r, func(b *segment.Block, keys *segment.Keys) error {
		limit, sketches := radius(), keys.Sketches.Unpack(0, b.Rows, s.sketches[:])
		slack := r.radius(&b.Extent)
		for i, d := range sketches.Distances(&p.sketch, r.weights, s.distances[0][:]) {
			c := Candidate{b, keys, i}
			if int(d) > slack || int(d)+edge*abs(c.Edges()-p.Edges) > slack || p.precedes(c) || !x.has(&p.Selection, c.Serial()) {
				continue
			}
			row := sketches.At(i)
			if bound := p.bound(c, row, sketch.Distance(&p.sketch, row, labelParts), sketch.Distance(&p.sketch, row, patternParts)); bound <= limit {
				if err := use(c, bound); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
