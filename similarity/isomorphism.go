package similarity

import (
	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/canon"
)

const (
	workPerStep = 8  // of canonical labelling
	stepsPerArc = 40 // a share of the budget with fewer would rarely label both graphs
)

// testIsomorphism decides whether the distance is 0, if half of the budget is
// enough. The other methods can take exponential time for that on regular graphs.
// The pair's counts must agree, so that q is the first graph, a, and g is b.
func (p *pair) testIsomorphism(a, b *graph.Graph) {
	steps := p.left / 2 / workPerStep
	if steps < stepsPerArc*int64(p.q.nodes()+len(p.q.arcs)) {
		return
	}
	var forms [2]canon.Form
	for i, g := range [...]*graph.Graph{a, b} {
		var err error
		forms[i], err = canon.NewForm(p.ctx, g, steps)
		steps -= forms[i].Steps
		if p.spend(int(forms[i].Steps * workPerStep)); err != nil {
			return
		}
	}
	mapping, ok := forms[0].MappingTo(forms[1])
	if !ok {
		p.limitGain(p.ceiling() - 1)
		return
	}
	image := make([]int32, len(mapping))
	for u, v := range mapping {
		image[u] = int32(v)
	}
	p.offer(image, 0)
}
