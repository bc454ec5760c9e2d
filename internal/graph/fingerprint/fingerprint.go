// Package fingerprint is the screen of a substructure search: hashes of the small
// trees in a graph, which every graph that contains it has too. It may import the
// graph layer. The hashes are part of the disk format.
//
// A [Feature] is a node label with a number of its occurrences, a walk of one to
// four edges that never turns back, or a node with three of its edges. A few graphs
// keep theirs in [Slices], a bit-sliced signature file (Faloutsos and Chan, 1988),
// and larger sets in a [Summary], which is a Bloom filter with one hash.
package fingerprint

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"example.com/simdb/internal/graph/flat"
)

// A Feature is a hash of featureBits bits.
type Feature uint16

const (
	featureBits = 14
	featureMask = 1<<featureBits - 1
	maxCount    = 8       // of the occurrences of a label
	maxFeatures = 1 << 14 // a graph with more counts as having all
)

// The kinds of feature. Each is the sum of the hashes of its branches, as seen from
// its middle, so it does not matter in which order they are found.
const (
	kindEdge  Feature = 0x243f
	kindPath2 Feature = 0x1319
	kindStar  Feature = 0x2409
	kindPath3 Feature = 0x082e
	kindPath4 Feature = 0x3528
)

// join hashes an ordered pair by a folded multiplication, as wyhash does.
func join(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b^0x9e3779b97f4a7c15)
	return high ^ low
}

func hashNode(label string) uint64 { return xxh3.HashString(label) }

// hashEdge returns what an edge is to its first node and to its second.
func hashEdge(label string, directed bool) [2]uint64 {
	h := bits.RotateLeft64(xxh3.HashString(label), 21)
	if directed {
		return [2]uint64{h, ^h}
	}
	return [2]uint64{h, h}
}

// A step is the hashes of an edge as seen from one end: as a branch by itself, and as
// the start of a longer one, whose hash is this inner hash XOR the outer one of the next step.
type step struct{ outer, inner Feature }

func hashStep(from, edge, to uint64) step {
	h := join(from+edge, to)
	return step{Feature(h>>16) & featureMask, Feature(h>>32) & featureMask}
}

func occurrence(node uint64, count int) Feature {
	return Feature(join(node, uint64(count)*0xa4093822299f31d1)>>16) & featureMask
}

// A finder lists the features of graphs. It is the working memory of one goroutine.
type finder struct {
	nodes  []uint64    // the hash of each label
	edges  [][2]uint64 // likewise
	counts []int
	arcs   [][]arc // of each node
	list   []byte
	lanes
}

type arc struct {
	step
	to, back int32 // the other end, and the place of this edge among its arcs
}

// find returns the features of g, with repeats, or false if they are too many. Each
// is two bytes, lowest first, of which featureMask counts.
func (f *finder) find(g *flat.Graph) ([]byte, bool) {
	f.nodes, f.edges, f.list = f.nodes[:0], f.edges[:0], f.list[:0]
	for _, label := range g.NodeLabels {
		f.nodes = append(f.nodes, hashNode(label))
	}
	for _, label := range g.EdgeLabels {
		f.edges = append(f.edges, hashEdge(label, g.Directed))
	}
	f.counts = append(f.counts[:0], make([]int, len(f.nodes))...)
	for _, label := range g.Nodes {
		f.counts[label]++
	}
	for label, count := range f.counts {
		for k := range min(count, maxCount) {
			f.add(occurrence(f.nodes[label], k+1))
		}
	}
	ok := f.findInLanes(g) || f.findTrees(g)
	return f.list, ok
}

func (f *finder) add(x Feature) { f.list = binary.LittleEndian.AppendUint16(f.list, uint16(x)) }

// steps returns those of an edge from its first node and from its second.
func (f *finder) steps(g *flat.Graph, e flat.Edge) (forth, back step) {
	u, v, edge := f.nodes[g.Nodes[e.U]], f.nodes[g.Nodes[e.V]], &f.edges[e.Label]
	return hashStep(u, edge[0], v), hashStep(v, edge[1], u)
}

// findTrees adds the features that have edges, apart from loops, unless they are too many.
func (f *finder) findTrees(g *flat.Graph) bool {
	if len(g.Edges) > maxFeatures {
		return false
	}
	f.arcs = slices.Grow(f.arcs[:0], len(g.Nodes))[:len(g.Nodes)]
	for v := range f.arcs {
		f.arcs[v] = f.arcs[v][:0]
	}
	for _, e := range g.Edges {
		if u, v := &f.arcs[e.U], &f.arcs[e.V]; u != v {
			forth, back := f.steps(g, e)
			*u, *v = append(*u, arc{forth, e.V, int32(len(*v))}), append(*v, arc{back, e.U, int32(len(*u))})
		}
	}
	for v, arcs := range f.arcs {
		for i, a := range arcs {
			if opposite := f.arcs[a.to][a.back]; int(a.to) > v {
				f.add(kindEdge + a.outer + opposite.outer)
				f.addWalks(kindPath3, a, opposite)
			}
			for j, b := range arcs[:i] {
				f.add(kindPath2 + a.outer + b.outer)
				f.addWalks(kindPath4, a, b)
				for _, c := range arcs[:j] {
					f.add(kindStar + a.outer + b.outer + c.outer)
				}
				if f.full() {
					return false
				}
			}
		}
	}
	return !f.full()
}

func (f *finder) full() bool { return len(f.list) > 2*maxFeatures }

// addWalks adds a feature for each way to go on from both of two arcs.
func (f *finder) addWalks(kind Feature, a, b arc) {
	for i, x := range f.arcs[a.to] {
		for j, y := range f.arcs[b.to] {
			if f.full() {
				return
			} else if i != int(a.back) && j != int(b.back) {
				f.add(kind + (a.inner ^ x.outer) + (b.inner ^ y.outer))
			}
		}
	}
}
