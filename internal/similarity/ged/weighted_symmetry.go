package ged

import (
	"math"

	"example.com/simdb/internal/graph/canon"
)

// A symmetry finds the automorphisms and isomorphisms of skeletons.
type symmetry struct {
	graph  canon.Graph
	us, vs []int32
}

// describe makes the graph that of s, but for its extra node.
func (y *symmetry) describe(s *skeleton) {
	y.graph.Colors, y.graph.Arcs = y.graph.Colors[:0], y.graph.Arcs[:0]
	for v := range int32(s.nodes() - 1) {
		y.graph.Colors = append(y.graph.Colors, uint64(s.loops[v])<<32|uint64(s.label[v]))
		for _, a := range s.arcsOf(v) {
			y.graph.Arcs = append(y.graph.Arcs, canon.Arc{From: v, To: a.to, Label: uint32(a.label)})
		}
	}
}

// orbits serves orbital branching (Ostrowski et al., 2011). Once a choice has failed, so
// will its image under any automorphisms of the two graphs that keep the choices on
// the path to it. It returns the nodes that u and v can become, or only those two if
// the failure took too little work to be worth a look.
func (y *symmetry) orbits(p *weightedPair, path []choice, failed choice, work int64) (us, vs []int32) {
	y.us, y.vs = append(y.us[:0], failed.u), append(y.vs[:0], failed.v)
	effort := 100 * (p.g.nodes() + len(p.g.arcs))
	if p.dim > 0 || work < 8*int64(effort) {
		return y.us, y.vs
	}
	orbit := func(s *skeleton, members []int32, end func(choice) int32) []int32 {
		y.describe(s)
		for i, c := range path {
			if v := int(end(c)); v < len(y.graph.Colors) {
				y.graph.Colors[v] = 1<<63 | uint64(i)
			}
		}
		p.spend(effort)
		labelling, _ := canon.LabelWithin(y.graph, int64(effort))
		for v, least := range labelling.Orbits {
			if least == labelling.Orbits[members[0]] && int32(v) != members[0] {
				members = append(members, int32(v))
			}
		}
		return members
	}
	y.us = orbit(p.from, y.us, func(c choice) int32 { return c.u })
	if failed.v != p.nowhere {
		y.vs = orbit(p.to, y.vs, func(c choice) int32 { return c.v })
	}
	return y.us, y.vs
}

// testIsomorphism offers the mapping between the canonical orders of two skeletons of one
// size, which costs 0 if they are isomorphic. It reports whether it found them in the given steps.
func (y *symmetry) testIsomorphism(p *weightedPair, steps int64) bool {
	var orders [2][]int32
	for i, s := range [...]*skeleton{p.from, p.to} {
		y.describe(s)
		for k, x := range s.vectors[:p.dim*p.q.nodes()] {
			colour := &y.graph.Colors[k/p.dim]
			*colour = (*colour ^ *colour>>29 ^ math.Float64bits(x)) * 0x9e3779b97f4a7c15
		}
		var labelling canon.Labelling
		ok := true
		if steps == canon.Unlimited {
			var err error
			labelling, err = canon.Label(p.ctx, y.graph)
			ok = err == nil
		} else {
			labelling, ok = canon.LabelWithin(y.graph, steps/2)
		}
		if orders[i] = labelling.Order; !ok {
			return false
		}
	}
	image := make([]int32, p.q.nodes())
	for i, u := range orders[0] {
		image[u] = orders[1][i]
	}
	p.offer(image, p.cost(image))
	return true
}
