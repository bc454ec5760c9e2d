package align

import (
	"encoding/binary"
	"slices"

	"example.com/simdb/internal/graph/flat"
)

// A union is the disjoint union of two graphs. The nodes of the first come first,
// and equal labels have equal numbers.
type union struct {
	split int32   // the first node of the second graph
	label []int32 // by node
	loops []kind  // by node
	start []int32 // the links of v are links[start[v]:start[v+1]]
	links []link  // those of a node are in the order of their other ends

	bundles [][]kind // each in order; the first is empty

	numbers, bundleOf map[string]int32 // scratch
	halves            []uint64
}

// A link is all that joins a node to one other.
type link struct {
	to   int32
	kind kind
}

// A kind is a direction in its low two bits, and above them the label of an edge or
// the number of a bundle: of several edges between two nodes, or of none.
type kind int32

const (
	bundled kind = iota
	undirected
	outward
	inward

	noEdge = bundled
)

func (k kind) direction() kind { return k & 3 }

func (g *union) nodes() int32           { return int32(len(g.label)) }
func (g *union) degree(v int32) int32   { return g.start[v+1] - g.start[v] }
func (g *union) linksOf(v int32) []link { return g.links[g.start[v]:g.start[v+1]] }

// side returns 0 for a node of the first graph, and 1 for one of the second.
func (g *union) side(v int32) int {
	if v < g.split {
		return 0
	}
	return 1
}

func (g *union) load(a, b *flat.Graph) {
	if g.numbers == nil {
		g.numbers, g.bundleOf = make(map[string]int32), make(map[string]int32)
	}
	clear(g.numbers)
	clear(g.bundleOf)
	g.split, g.label, g.loops = int32(len(a.Nodes)), g.label[:0], g.loops[:0]
	g.start, g.links, g.bundles = append(g.start[:0], 0), g.links[:0], append(g.bundles[:0], nil)
	g.add(a)
	g.add(b)
}

func (g *union) add(f *flat.Graph) {
	forth, back := undirected, undirected
	if f.Directed {
		forth, back = outward, inward
	}
	nodeLabels, edgeLabels := g.number(f.NodeLabels), g.number(f.EdgeLabels)

	// A counting sort of the halves of the edges, each its other end above its kind.
	end := make([]int32, len(f.Nodes)+1)
	for _, e := range f.Edges {
		end[e.U+1]++
		end[e.V+1]++
	}
	for v := range f.Nodes {
		end[v+1] += end[v]
	}
	g.halves = resized(g.halves, 2*len(f.Edges))
	for _, e := range f.Edges {
		label := uint64(edgeLabels[e.Label]) << 2
		g.halves[end[e.U]] = uint64(e.V)<<32 | label | uint64(forth)
		end[e.U]++
		g.halves[end[e.V]] = uint64(e.U)<<32 | label | uint64(back)
		end[e.V]++
	}

	first, from := g.nodes(), int32(0)
	for v, label := range f.Nodes {
		halves, loops := g.halves[from:end[v]], noEdge
		for slices.Sort(halves); len(halves) > 0; {
			to, n := int32(halves[0]>>32), run(halves)
			if int(to) == v {
				loops = g.bundle(slices.DeleteFunc(halves[:n], func(h uint64) bool { return kind(h).direction() == inward }))
			} else {
				g.links = append(g.links, link{first + to, g.bundle(halves[:n])})
			}
			halves = halves[n:]
		}
		g.label, g.loops = append(g.label, nodeLabels[label]), append(g.loops, loops)
		g.start, from = append(g.start, int32(len(g.links))), end[v]
	}
}

func (g *union) number(labels []string) []int32 {
	numbers := make([]int32, len(labels))
	for i, label := range labels {
		n, known := g.numbers[label]
		if !known {
			n = int32(len(g.numbers))
			g.numbers[label] = n
		}
		numbers[i] = n
	}
	return numbers
}

// bundle returns the one kind of some halves of edges.
func (g *union) bundle(halves []uint64) kind {
	if len(halves) == 1 {
		return kind(halves[0])
	}
	kinds, key := make([]kind, len(halves)), make([]byte, 0, 4*len(halves))
	for i, h := range halves {
		kinds[i], key = kind(h), binary.LittleEndian.AppendUint32(key, uint32(h))
	}
	n, known := g.bundleOf[string(key)]
	if !known {
		n = int32(len(g.bundles))
		g.bundleOf[string(key)], g.bundles = n, append(g.bundles, kinds)
	}
	return kind(n) << 2
}

// between returns what joins u to v.
func (g *union) between(u, v int32) kind {
	links := g.linksOf(u)
	for len(links) > 4 {
		if half := len(links) / 2; links[half].to <= v {
			links = links[half:]
		} else {
			links = links[:half]
		}
	}
	for _, l := range links {
		if l.to == v {
			return l.kind
		}
	}
	return noEdge
}

// conserved returns how many edges of one kind can lie on edges of another, plus
// how many of those can keep their labels.
func (g *union) conserved(k, l kind) int32 {
	switch {
	case k == noEdge || l == noEdge:
		return 0
	case k.direction() == bundled || l.direction() == bundled:
		return conservedAmong(g.members(k, []kind{k}), g.members(l, []kind{l}))
	case k == l:
		return 2
	case k.direction() == l.direction():
		return 1
	}
	return 0
}

func (g *union) members(k kind, alone []kind) []kind {
	if k.direction() == bundled {
		return g.bundles[k>>2]
	}
	return alone
}

func conservedAmong(ks, ls []kind) (n int32) {
	var unused [4]int32 // by direction
	for _, k := range ks {
		unused[k.direction()]++
	}
	for _, l := range ls {
		if unused[l.direction()]--; unused[l.direction()] >= 0 {
			n++
		}
		for len(ks) > 0 && ks[0] < l {
			ks = ks[1:]
		}
		if len(ks) > 0 && ks[0] == l {
			n, ks = n+1, ks[1:]
		}
	}
	return n
}

// run returns the number of leading keys that have the high half of the first.
func run(keys []uint64) int {
	n := 1
	for n < len(keys) && keys[n]>>32 == keys[0]>>32 {
		n++
	}
	return n
}

// resized returns a slice of n elements with any values, in s if they fit.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func filled[T any](s []T, n int32, value T) []T {
	s = resized(s, int(n))
	for i := range s {
		s[i] = value
	}
	return s
}

func hash(x, y int32) uint32 {
	h := (uint64(uint32(x))<<32 | uint64(uint32(y)) + 1) * 0x9e3779b97f4a7c15
	return uint32((h ^ h>>29) * 0xbf58476d1ce4e5b9 >> 32)
}
