package wl

import (
	"slices"
	"sync"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/colour"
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
	hashBits  = colour.HashBits
	maxCount  = colour.MaxCount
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
	c.Set(g)
	c.bins = c.bins[:0]
	for part := range Part(NumParts) {
		c.count(part, c.Features(int(part)))
	}
	return slices.Clone(c.bins)
}

// A counter is the working memory of NewHistogram.
type counter struct {
	colour.Colouring
	table []Bin
	bins  Histogram
}

var counters = sync.Pool{New: func() any { return new(counter) }}

// count appends the bins of one part. It counts in a hash table addressed by
// the top bits of the hash and kept in order, so that no sort is needed.
func (c *counter) count(part Part, hashes []uint32) {
	slots := 2 * len(hashes)
	c.table = slices.Grow(c.table[:0], slots+len(hashes))[:slots+len(hashes)]
	clear(c.table)
	if len(hashes) > 4*maxCount {
		colour.Spread(hashes) // which keeps large graphs from walking long chains
	}
	for _, hash := range hashes {
		for !c.add(part, hash, slots) {
			hash = colour.Overflow(hash)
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
