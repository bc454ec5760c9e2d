package wl

import "example.com/simdb/internal/graph/colour"

// A Matcher compares one histogram with many others, several times faster than
// [Histogram.Distances]. It is safe for concurrent use.
type Matcher struct {
	query Histogram
	sizes Distances // the query's distance from the empty histogram

	// table is a perfect hash table of the query's bins, so that a look-up has
	// no branch to mispredict. It is nil for a query too large to have one.
	table      *binTable
	multiplier uint32
}

const tableBits = 12

type binTable [1 << tableBits]Bin

// NewMatcher returns a Matcher for query.
func NewMatcher(query Histogram) *Matcher {
	m := &Matcher{query: query, sizes: query.Distances(nil)}
	// A multiplier separates n bins with probability exp(−n²/2·slots).
	if len(query) > 3<<(tableBits/2) {
		return m
	}
	m.table = new(binTable)
	for try := range uint64(1 << 10) {
		if m.multiplier = uint32(colour.Mix(try)) | 1; m.fill() {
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
	if m.table == nil || len(h) > 1<<15/(maxCount+1) { // the sums below have 16 bits
		return m.query.Distances(h)
	}
	var sums packedSums
	excess(h, m.table, m.multiplier, &sums)
	d := m.sizes
	for i := range NumParts / 2 {
		even := int32(int16(sums[i]))
		d[2*i] += even
		d[2*i+1] += (sums[i] - even) >> 16
	}
	return d
}

// packedSums holds a signed sum for each part: that of an even part, plus 2¹⁶
// times that of the next.
type packedSums [4]int32

// excessPortable sums, for each part, the counts of h less twice what they share
// with the table. Together with the size of the query that is the L1 distance.
func excessPortable(h Histogram, table *binTable, multiplier uint32, sums *packedSums) {
	for _, b := range h {
		q := table[slot(b, multiplier)]
		same := (int64(q^b) - (maxCount + 1)) >> 63 // all ones for the same feature
		shared := int32(min(q, b)&maxCount) & int32(same)
		sums[b.Part()/2] += (int32(b&maxCount) - 2*shared) << (b.Part() % 2 * 16)
	}
}
