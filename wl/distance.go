package wl

import (
	"math"
	"math/bits"
)

// Distances holds the L1 distance between two histograms in each [Part]:
// |a| + |b| − 2·Σ min(aᵢ, bᵢ), the histogram-intersection form of the kernel.
type Distances [NumParts]int32

// Weighted sums the parts into the one distance by which simdb ranks, for two
// graphs whose numbers of nodes differ by gap. The gap weighs much, because an
// edit path pays for the larger graph's unmatched features, and not for the
// mean of both as the L1 distance does.
func (d Distances) Weighted(gap int) int {
	return 4*int(d[NodeLabels]) + 4*int(d[EdgeLabels]) + 2*int(d[LabelledEdges]) +
		5*int(d[Round1]) + 3*int(d[Round2]) + int(d[Round3]) + 25*max(gap, -gap)
}

// Similarity turns a weighted distance between two graphs that have the given
// number of nodes together into a score: 1 for equal histograms, falling toward
// 0. It has the form of the similarity that is based on edit distance.
func Similarity(weighted, nodes int) float64 {
	const perEdit = 32 // about what one edit adds to the weighted distance
	return math.Exp(-2 * float64(weighted) / perEdit / float64(max(nodes, 1)))
}

// Distances compares h with one other histogram. To compare it with many, use
// a [Matcher].
func (h Histogram) Distances(other Histogram) Distances {
	var d Distances
	for len(h) > 0 || len(other) > 0 {
		switch {
		case len(other) == 0 || len(h) > 0 && h[0].feature() < other[0].feature():
			d[h[0].Part()] += int32(h[0].Count())
			h = h[1:]
		case len(h) == 0 || other[0].feature() < h[0].feature():
			d[other[0].Part()] += int32(other[0].Count())
			other = other[1:]
		default:
			d[h[0].Part()] += int32(max(h[0], other[0]) - min(h[0], other[0]))
			h, other = h[1:], other[1:]
		}
	}
	return d
}

// A Matcher compares one histogram with many others, several times faster than
// [Histogram.Distances]. It is safe for concurrent use.
type Matcher struct {
	query Histogram
	sizes Distances // the query's distance from the empty histogram

	// table is a perfect hash table of the query's bins, so that a look-up has
	// no branch to mispredict. It is nil for a query too large to have one.
	table      *[1 << tableBits]Bin
	multiplier uint32
}

const tableBits = 12

// NewMatcher returns a Matcher for query.
func NewMatcher(query Histogram) *Matcher {
	m := &Matcher{query: query, sizes: query.Distances(nil)}
	// A multiplier separates n bins with probability exp(−n²/2·slots).
	if len(query) > 3<<(tableBits/2) {
		return m
	}
	m.table = new([1 << tableBits]Bin)
	for try := range uint64(1 << 10) {
		if m.multiplier = uint32(mix(try)) | 1; m.fill() {
			return m
		}
	}
	m.table = nil
	return m
}

// fill enters the query in the table, or leaves it empty if two bins collide.
func (m *Matcher) fill() bool {
	for i, b := range m.query {
		if m.table[slot(b, m.multiplier)] != 0 {
			for _, entered := range m.query[:i] {
				m.table[slot(entered, m.multiplier)] = 0
			}
			return false
		}
		m.table[slot(b, m.multiplier)] = b
	}
	return true
}

func slot(b Bin, multiplier uint32) uint32 { return b.feature() * multiplier >> (32 - tableBits) }

// Distances returns the distances between the query and h.
func (m *Matcher) Distances(h Histogram) Distances {
	if m.table == nil || len(h) > 1<<10 {
		return m.query.Distances(h)
	}
	// Bins rise by part, so the running sum after a part's last bin is the
	// total up to that part. Storing it every time costs less than a branch.
	var upTo [8]int32
	var seen uint8
	var sum int32
	table, multiplier := m.table, m.multiplier
	for _, b := range h {
		q := table[slot(b, multiplier)]
		shared := min(q, b) & maxCount
		if q^b > maxCount {
			shared = 0
		}
		sum += int32(b&maxCount) - 2*int32(shared)
		upTo[b.Part()&7] = sum
		seen |= 1 << (b.Part() & 7)
	}
	d, before := m.sizes, int32(0)
	for ; seen != 0; seen &= seen - 1 {
		part := bits.TrailingZeros8(seen)
		d[part] += upTo[part] - before
		before = upTo[part]
	}
	return d
}
