package wl

import (
	"slices"
	"sync"

	"example.com/simdb/graph"
)

// A Part is one family of features in a [Histogram].
type Part int

// The parts of a histogram. Those that count nodes sum to the number of nodes,
// and the two that count edges to the number of edges.
const (
	NodeLabels    Part = iota // the colours of round 0
	EdgeLabels                // edges by their own label
	LabelledEdges             // edges by their own label and those of their ends
	Round1
	Round2
	Round3

	NumParts = 6
)

// A Bin is one feature of a graph with its count, in 32 bits: 3 of part, 24 of
// hash and 5 of count. A feature that occurs more than 31 times fills further
// bins under derived hashes, which leaves every L1 distance as it is.
type Bin uint32

const (
	countBits = 5
	hashBits  = 24
	maxCount  = 1<<countBits - 1
	hashMask  = 1<<hashBits - 1
)

// Part returns the family of b's feature.
func (b Bin) Part() Part { return Part(b >> (hashBits + countBits)) }

// Hash returns the 24 bits that name b's feature within its part.
func (b Bin) Hash() uint32 { return b.feature() & hashMask }

// Count returns how often b's feature occurs.
func (b Bin) Count() int { return int(b & maxCount) }

func (b Bin) feature() uint32 { return uint32(b >> countBits) }

// A Histogram counts the labels, the edges and the subtree patterns up to depth
// three of a graph. Its bins rise. Isomorphic graphs have equal histograms.
type Histogram []Bin

// NewHistogram returns the histogram of g.
func NewHistogram(g *graph.Graph) Histogram {
	c := counters.Get().(*counter)
	defer counters.Put(c)
	c.reset(g)
	c.bins = c.bins[:0]

	c.count(NodeLabels, c.colours)
	c.keys = c.keys[:0]
	for _, e := range c.edges {
		c.keys = append(c.keys, e.label)
	}
	c.count(EdgeLabels, c.keys)
	for i, e := range c.edges {
		c.keys[i] = mix(mix(c.colours[e.u]+e.label) + mix(c.colours[e.v]+e.label))
	}
	c.count(LabelledEdges, c.keys)
	for part := Round1; part <= Round3; part++ {
		c.refine()
		c.count(part, c.colours)
	}
	return slices.Clone(c.bins)
}

// A counter is the working memory of NewHistogram.
type counter struct {
	colouring
	keys   []uint64
	hashes []uint32
	table  []Bin
	bins   Histogram
}

var counters = sync.Pool{New: func() any { return new(counter) }}

// count appends the bins of one part. It counts in a hash table addressed by
// the top bits of the hash and kept in order, so that no sort is needed.
func (c *counter) count(part Part, keys []uint64) {
	slots := 2 * len(keys)
	c.table = slices.Grow(c.table[:0], slots+len(keys))[:slots+len(keys)]
	clear(c.table)
	c.hashes = c.hashes[:0]
	for _, key := range keys {
		c.hashes = append(c.hashes, uint32(key>>(64-hashBits)))
	}
	if len(keys) > 4*maxCount {
		spread(c.hashes)
	}
	for _, hash := range c.hashes {
		for !c.add(part, hash, slots) {
			hash = overflow(hash)
		}
	}
	n := 0
	for _, b := range c.table {
		c.table[n] = b
		if b != 0 {
			n++
		}
	}
	c.bins = append(c.bins, c.table[:n]...)
}

// add counts a feature once, unless its bin is full.
func (c *counter) add(part Part, hash uint32, slots int) bool {
	bin := Bin(part)<<(hashBits+countBits) | Bin(hash)<<countBits | 1
	i := int(uint64(hash) * uint64(slots) >> hashBits)
	for c.table[i] != 0 && c.table[i].feature() < bin.feature() {
		i++
	}
	if there := c.table[i]; there != 0 && there.feature() == bin.feature() {
		if there.Count() == maxCount {
			return false
		}
		c.table[i]++
		return true
	}
	for ; bin != 0; i++ {
		c.table[i], bin = bin, c.table[i]
	}
	return true
}

// overflow returns the hash of the bin that takes over from a full one. The
// step is odd, so a chain visits every hash before it repeats. As the step
// depends on the hash alone, the order of counting cannot matter, and a
// collision can only lower a distance.
func overflow(hash uint32) uint32 { return (hash + 0x9e3779) & hashMask }

// spread moves each run of maxCount equal hashes on to the bin that it would
// overflow into, which keeps large graphs from walking long chains.
func spread(hashes []uint32) {
	slices.Sort(hashes)
	for i := 0; i < len(hashes); {
		first, derived := hashes[i], hashes[i]
		for run := 1; i < len(hashes) && hashes[i] == first; i, run = i+1, run+1 {
			hashes[i] = derived
			if run%maxCount == 0 {
				derived = overflow(derived)
			}
		}
	}
}
