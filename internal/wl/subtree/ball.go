package subtree

import (
	"slices"

	"example.com/simdb/graph"
)

// A ball is what some nodes see in some rounds: the nodes within so many steps, with
// their distances. It sees an edge unless both ends are on the rim.
type ball struct {
	radius int
	nodes  []int // the nearest first
	depth  map[int]int
}

func ballAround(g *graph.Graph, centres []int, radius int) ball {
	b := ball{radius, slices.Clone(centres), make(map[int]int)}
	for _, v := range centres {
		b.depth[v] = 0
	}
	for i := 0; i < len(b.nodes) && b.inside(b.nodes[i]); i++ {
		for w := range g.Neighbors(b.nodes[i]) {
			if _, seen := b.depth[w]; !seen {
				b.nodes, b.depth[w] = append(b.nodes, w), b.depth[b.nodes[i]]+1
			}
		}
	}
	return b
}

// inside reports whether v is in the ball, and not on its rim.
func (b ball) inside(v int) bool {
	depth, ok := b.depth[v]
	return ok && depth < b.radius
}

func (b ball) sees(u, v int) bool { return b.inside(u) || b.inside(v) }

// Seen returns the nodes and edges that decide the colours of some centres in a round.
func Seen(g *graph.Graph, centres []int, round int) (nodes []int, edges []graph.Edge) {
	b := ballAround(g, centres, round)
	for e := range g.Edges() {
		if b.sees(e.U, e.V) {
			edges = append(edges, e)
		}
	}
	return b.nodes, edges
}
