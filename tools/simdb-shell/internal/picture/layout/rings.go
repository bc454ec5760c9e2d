package layout

import (
	"math"
	"slices"

	"example.com/simdb/graph"
)

// Rings returns the shortest cycle through each edge of g that has one, each
// cycle once, with its nodes in order. Small rings come first.
func Rings(g *graph.Graph) [][]int { return newPiece(g, nil).rings() }

func (p *piece) rings() [][]int {
	var rings [][]int
	for _, e := range p.edges {
		if ring := p.detour(e.U, e.V); ring != nil {
			first := slices.Index(ring, slices.Min(ring))
			ring = slices.Concat(ring[first:], ring[:first])
			if ring[1] > ring[len(ring)-1] {
				slices.Reverse(ring[1:])
			}
			rings = append(rings, ring)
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
	before := slices.Repeat([]int{-1}, p.NumNodes())
	before[u] = u
	for queue := []int{u}; len(queue) > 0 && before[v] < 0; queue = queue[1:] {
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
	depths := make([]int, p.NumNodes())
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

// ringSystem lays out a block. Rings are regular polygons if they can all be;
// bridges and cages get as near to that as springs bring them.
func ringSystem(p *piece) []complex128 {
	if p.NumNodes() == 2 {
		return []complex128{0, 1}
	}
	rings, room := p.rings(), spacing{node: 0.55, edge: 0.3}
	if at, ok := tile(p.NumNodes(), rings); ok && p.clutter(at, room) == 0 {
		return at
	}
	s := newSprings(p.NumNodes())
	for _, e := range p.edges {
		s.set(e.U, e.V, 1, 8)
	}
	for _, ring := range rings {
		corners := polygon(len(ring))
		for i := range ring {
			for j := range i {
				chord, stiffness := math.Sqrt(norm(corners[i]-corners[j])), 6.0
				if len(ring) > 8 {
					stiffness = 1
				}
				s.set(ring[i], ring[j], chord, stiffness/(chord*chord))
			}
		}
	}
	s.complete()
	at := p.settle(s, room)
	if len(p.anchors) == len(at) {
		if same := p.anchored(at); s.stress(same)+p.clutter(same, room) < 1.2*(s.stress(at)+p.clutter(at, room)) {
			return same
		}
	}
	return at
}

// polygon returns the corners of a regular polygon with sides of 1.
func polygon(n int) []complex128 {
	corners := make([]complex128, n)
	for i := 1; i < n; i++ {
		corners[i] = corners[i-1] + turn(2*math.Pi*float64(i)/float64(n))
	}
	return corners
}

// tile joins regular polygons edge to edge, and reports whether they all fit.
func tile(n int, rings [][]int) ([]complex128, bool) {
	at, placed := make([]complex128, n), make([]bool, n)
	var points []complex128
	// Seeding one bond lets the first ring be placed like any other.
	at[rings[0][1]], placed[rings[0][0]], placed[rings[0][1]] = 1, true, true
	hinge := func(ring []int) int {
		for i, v := range ring {
			if placed[v] && placed[ring[(i+1)%len(ring)]] {
				return i
			}
		}
		return -1
	}
	for rings = slices.Clone(rings); len(rings) > 0; {
		next := slices.IndexFunc(rings, func(ring []int) bool { return hinge(ring) >= 0 })
		if next < 0 {
			return nil, false
		}
		first := hinge(rings[next])
		ring := slices.Concat(rings[next][first:], rings[next][:first])
		rings = slices.Delete(rings, next, next+1)

		var best []complex128
		least := math.Inf(1)
		for _, mirror := range []bool{false, true} {
			corners, cost := polygon(len(ring)), 0.0
			carry(0, corners[1], at[ring[0]], at[ring[1]]-at[ring[0]], mirror).apply(corners)
			for i, v := range ring {
				if !placed[v] {
					cost += crowding(corners[i], points)
				} else if norm(corners[i]-at[v]) > tiny {
					cost = math.Inf(1)
				}
			}
			if cost < least {
				best, least = corners, cost
			}
		}
		if best == nil {
			return nil, false
		}
		for i, v := range ring {
			at[v], placed[v] = best[i], true
		}
		points = append(points, best...)
	}
	return at, true
}
