package mces

import (
	"slices"
	"strconv"

	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/internal/similarity/ged"
)

// lostEdges is the number of edges of the first graph that a mapping does not keep.
var lostEdges = func() ged.Weighted {
	free, forbidden := new(0.0), new(float64(cost.Largest))
	model, _ := cost.Table{NodeInsert: free, NodeDelete: free, NodeRelabel: forbidden, EdgeInsert: free}.Model() // which is valid
	return ged.Weighted{Model: model}
}()

// relax leaves the constraints out, and asks the edit distance for the best way to
// complete a partial solution, which may be nil. It offers that way, and returns the
// broken edge of [problem.offer] and a limit on the edges of all completions that
// is at least the best so far. The budget is that of [ged.Limits].
func (p *problem) relax(s *partial, budget int) (upper, broken int) {
	if s == nil {
		s = newPartial(p)
	}
	inA := edgesWhere(p.a, func(i int) bool { return s.state[i] == open })
	inB := edgesWhere(p.b, func(j int) bool { // a mapped node has no ring edge left open
		f := p.b.Edges[j]
		return !p.ring(f) || s.source[f.U] < 0 && s.source[f.V] < 0
	})
	inB = p.withWholeRings(p.b, p.withClassesOf(p.a, inA, p.b, inB))
	inA = p.withWholeRings(p.a, p.withClassesOf(p.b, inB, p.a, inA))
	image, most := slices.Clone(s.image), s.kept+len(inA)
	if most <= len(p.best.Edges) {
		return len(p.best.Edges), -1
	}

	a, nodesA := p.subgraph(p.a, inA, func(u int32) int { return s.image[u] })
	b, nodesB := p.subgraph(p.b, inB, func(v int32) int {
		if s.source[v] < 0 {
			return -1
		}
		return int(v)
	})
	bounds := lostEdges.Between(p.ctx, a, b, ged.Limits{Below: most - len(p.best.Edges), Budget: budget})
	for u, v := range bounds.Mapping {
		if v >= 0 && a.NodeLabels[a.Nodes[u]] == b.NodeLabels[b.Nodes[v]] {
			image[nodesA[u]] = int(nodesB[v])
		}
	}
	broken = p.offer(image)
	return max(most-bounds.Lower, len(p.best.Edges)), broken
}

// withClassesOf reduces some edges of g to those whose class is among some edges of other.
func (p *problem) withClassesOf(other *flat.Graph, among []int, g *flat.Graph, edges []int) []int {
	present := make([]bool, len(p.classes))
	for _, j := range among {
		present[other.Edges[j].Label] = true
	}
	return slices.DeleteFunc(edges, func(i int) bool { return !present[g.Edges[i].Label] })
}

// subgraph returns the graph of some edges, and what g calls its nodes. A node that
// is pinned to a node of b has a label of its own, which only that one shares.
func (p *problem) subgraph(g *flat.Graph, edges []int, pin func(int32) int) (sub *flat.Graph, nodes []int32) {
	sub = &flat.Graph{Directed: g.Directed, Edges: make([]flat.Edge, len(edges))}
	named := func(numbers map[int]int32, names *[]string, label int) int32 {
		n := number(numbers, label)
		if len(numbers) > len(*names) {
			*names = append(*names, strconv.Itoa(label))
		}
		return n
	}
	place, numbers := make([]int32, len(g.Nodes)), map[int]int32{}
	for _, i := range edges {
		place[g.Edges[i].U], place[g.Edges[i].V] = 1, 1
	}
	for v := range int32(len(place)) {
		if place[v] == 0 {
			continue
		}
		label := int(g.Nodes[v])
		if to := pin(v); to >= 0 {
			label = p.labels + to
		}
		place[v], nodes, sub.Nodes = int32(len(nodes)), append(nodes, v), append(sub.Nodes, named(numbers, &sub.NodeLabels, label))
	}
	clear(numbers)
	for k, i := range edges {
		e := g.Edges[i]
		sub.Edges[k] = flat.Edge{U: place[e.U], V: place[e.V], Label: named(numbers, &sub.EdgeLabels, int(e.Label))}
	}
	return sub, nodes
}
