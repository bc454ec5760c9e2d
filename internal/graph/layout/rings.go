package layout

import (
	"slices"

	"example.com/simdb/graph"
)

// Rings returns the shortest cycle through each edge of g that has one, each
// cycle once, with its nodes in order. Small rings come first.
func Rings(g *graph.Graph) [][]int { return wholePiece(g, nil).rings() }

func (p *piece) rings() [][]int {
	var rings [][]int
	for _, e := range p.edges {
		if ring := p.detour(e.U, e.V); ring != nil {
			first := slices.Index(ring, slices.Min(ring))
			ring = slices.Concat(ring[first:], ring[:first])
			if ring[1] > ring[len(ring)-1] {
				slices.Reverse(ring[1:])
			}
			if rings = append(rings, ring); len(ring) == len(p.edges) {
				break // there is nothing but this ring
			}
		}
	}
	slices.SortFunc(rings, func(a, b []int) int {
		if len(a) != len(b) {
			return len(a) - len(b)
		}
		return slices.Compare(a, b)
	})
	return slices.CompactFunc(rings, slices.Equal)
}

// detour returns the shortest path between the ends of an edge that avoids the
// edge, or nil.
func (p *piece) detour(u, v int) []int {
	before := slices.Repeat([]int{-1}, len(p.around))
	before[u] = u
	for queue := append(make([]int, 0, len(before)), u); len(queue) > 0 && before[v] < 0; queue = queue[1:] {
		for _, w := range p.around[queue[0]] {
			if before[w] < 0 && (queue[0] != u || w != v) {
				before[w], queue = queue[0], append(queue, w)
			}
		}
	}
	if before[v] < 0 {
		return nil
	}
	path := []int{v}
	for v != u {
		v = before[v]
		path = append(path, v)
	}
	return path
}

// blocks returns the nodes of each biconnected component of a connected piece:
// its ring systems and its other bonds (Hopcroft and Tarjan).
func (p *piece) blocks() [][]int {
	var blocks [][]int
	var stack []int
	depths := make([]int, len(p.around))
	var visit func(v, depth int) (low int)
	visit = func(v, depth int) int {
		depths[v], stack = depth, append(stack, v)
		low := depth
		for _, w := range p.around[v] {
			if depths[w] > 0 {
				low = min(low, depths[w])
				continue
			}
			height := len(stack)
			below := visit(w, depth+1)
			if low = min(low, below); below >= depth {
				blocks, stack = append(blocks, append([]int{v}, stack[height:]...)), stack[:height]
			}
		}
		return low
	}
	visit(0, 1)
	return blocks
}
