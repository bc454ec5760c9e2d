package subgraph

import (
	"errors"
	"math/bits"
	"slices"
)

// rings is what is known of those of a target.
//
// The smallest rings are those that are no sum of smaller ones (Vismara, 1997), among the
// candidates of Horton (1987). Unlike a smallest set of smallest rings, they include equals: every
// atom of cubane lies on three. Only a macrocycle with several ties of shortest paths has more.
type rings struct {
	onRing       []bool  // of each edge; empty until needed
	count, least []int32 // of each node: its smallest rings, and the size of the least; or 0 until needed

	// Scratch, by node, but for place, which numbers the edges of one ring system.
	depth, parent, via, branch []int32
	queue, system, place       []int32
}

// findRingBonds marks every edge that is no bridge.
func (t *target) findRingBonds() {
	if len(t.onRing) > 0 {
		return
	}
	n := len(t.traits)
	t.onRing, t.depth, t.count, t.least = zeroed(t.onRing, len(t.graph.Edges)+1), zeroed(t.depth, n), zeroed(t.count, n), zeroed(t.least, n)
	for v := range int32(n) {
		if t.depth[v] == 0 {
			t.descend(v, -1, 1)
		}
	}
}

// descend returns the least depth that an edge from below v leads back to (Tarjan, 1974).
func (t *target) descend(v, via, depth int32) (low int32) {
	t.depth[v], low = depth, depth
	for _, a := range t.arcsOf(v) {
		if a.edge == via {
			continue
		}
		reach := t.depth[a.to]
		if reach == 0 {
			reach = t.descend(a.to, a.edge, depth+1)
		}
		if reach <= depth {
			t.onRing[a.edge], low = true, min(low, reach)
		}
	}
	return low
}

func (t *target) ringBonds(v int32) (n int) {
	t.findRingBonds()
	for _, a := range t.arcsOf(v) {
		if t.onRing[a.edge] {
			n++
		}
	}
	return n
}

// maxCycleWords limits the memory of the candidates of one ring system.
const maxCycleWords = 1 << 22

var errTangled = errors.New("a stored graph has too many rings to count: use R, R0 or x in place of R or r with another number")

// smallestRings returns how many v lies on, and the size of the least, unless the search of m fails.
func (t *target) smallestRings(v int32, m *Matcher) (count, least int) {
	if t.ringBonds(v) > 0 && t.count[v] == 0 {
		t.findRings(v, m)
	}
	return int(t.count[v]), int(t.least[v])
}

// findRings counts the smallest rings of each atom in the ring system of v.
func (t *target) findRings(v int32, m *Matcher) {
	n := len(t.traits)
	t.parent, t.via, t.branch, t.depth = zeroed(t.parent, n), zeroed(t.via, n), zeroed(t.branch, n), zeroed(t.depth, n)
	t.system, t.place = append(t.system[:0], t.spread(v, n)...), zeroed(t.place, len(t.onRing))
	var edges []int32
	for _, u := range t.system {
		for _, a := range t.arcsOf(u) {
			if t.onRing[a.edge] && u < a.to {
				t.place[a.edge], edges = int32(len(edges)), append(edges, a.edge)
			}
		}
	}
	if len(edges) == len(t.system) {
		for _, u := range t.system {
			t.count[u], t.least[u] = 1, int32(len(edges))
		}
		return
	}
	var basis []cycle // each lacks the first edge of all before it
	for from, to := 3, 7; len(basis) <= len(edges)-len(t.system) && from <= len(t.system); from, to = to+1, 2*to+1 {
		cycles, smaller := t.candidates(edges, from, to, m), 0
		for i, c := range cycles {
			if i == 0 || c.size() > cycles[i-1].size() {
				smaller = len(basis)
			}
			if m.spend(len(basis)) {
				return
			}
			rest := slices.Clone(c)
			if !rest.reduce(basis[:smaller]) {
				continue
			}
			if t.countRing(c, edges); rest.reduce(basis[smaller:]) {
				basis = append(basis, rest)
			}
		}
	}
	for _, u := range t.system {
		t.count[u] /= 2 // each ring was counted at both its edges
	}
}

// spread returns the atoms within so many ring bonds of a root, and leaves the tree of
// a breadth-first search in the scratch, whose depths must be 0 and then count from 1.
func (t *target) spread(root int32, radius int) []int32 {
	t.queue, t.depth[root], t.branch[root] = append(t.queue[:0], root), 1, root
	for i := 0; i < len(t.queue) && int(t.depth[t.queue[i]]) <= radius; i++ {
		u := t.queue[i]
		for _, a := range t.arcsOf(u) {
			if w := a.to; t.onRing[a.edge] && t.depth[w] == 0 {
				t.queue, t.depth[w], t.parent[w], t.via[w], t.branch[w] = append(t.queue, w), t.depth[u]+1, u, a.edge, t.branch[u]
				if u == root {
					t.branch[w] = w
				}
			}
		}
	}
	return t.queue
}

// candidates returns, by size, the cycles of some sizes that are an edge and two shortest paths from an atom.
func (t *target) candidates(edges []int32, from, to int, m *Matcher) (cycles []cycle) {
	for _, root := range t.system {
		for _, u := range t.queue {
			t.depth[u] = 0
		}
		if m.spend(len(t.queue)) {
			return nil
		}
		for _, u := range t.spread(root, to/2) {
			for _, a := range t.arcsOf(u) {
				size := int(t.depth[u] + t.depth[a.to] - 1)
				if u > a.to || t.depth[a.to] == 0 || t.branch[u] == t.branch[a.to] || size < from || size > to {
					continue
				}
				c := make(cycle, (len(edges)+63)/64)
				if len(cycles)*len(c) > maxCycleWords {
					m.fail(errTangled)
					return nil
				}
				c.flip(t.place[a.edge])
				for _, w := range [...]int32{u, a.to} {
					for ; w != root; w = t.parent[w] {
						c.flip(t.place[t.via[w]])
					}
				}
				cycles = append(cycles, c)
			}
		}
	}
	slices.SortFunc(cycles, func(a, b cycle) int {
		if d := a.size() - b.size(); d != 0 {
			return d
		}
		return slices.Compare(a, b)
	})
	return slices.CompactFunc(cycles, slices.Equal)
}

func (t *target) countRing(c cycle, edges []int32) {
	for i, word := range c {
		for ; word != 0; word &= word - 1 {
			e := t.graph.Edges[edges[64*i+bits.TrailingZeros64(word)]]
			for _, u := range [...]int32{e.U, e.V} {
				if t.count[u]++; t.least[u] == 0 {
					t.least[u] = int32(c.size())
				}
			}
		}
	}
}

// A cycle is a set of the edges of a ring system.
type cycle []uint64

func (c cycle) flip(edge int32) { c[edge/64] ^= 1 << (edge % 64) }

func (c cycle) size() (n int) {
	for _, word := range c {
		n += bits.OnesCount64(word)
	}
	return n
}

// reduce is a step of Gaussian elimination. It reports whether anything is left.
func (c cycle) reduce(basis []cycle) bool {
	for _, b := range basis {
		if first := slices.IndexFunc(b, func(word uint64) bool { return word != 0 }); c[first]&b[first]&-b[first] != 0 {
			for i := range c {
				c[i] ^= b[i]
			}
		}
	}
	return c.size() > 0
}
