package index

import (
	"cmp"
	"math"
	"slices"

	"example.com/simdb/internal/base/vec"
	"example.com/simdb/wl"
)

// Shortlist returns the n rows whose sketches are nearest to the probe's, or
// all if there are fewer, in no particular order. It is the prefilter: quick,
// and a close stand-in for the order of [Probe.Distance].
func (x *Index) Shortlist(p *Probe, n int) []Candidate {
	n = min(n, x.rows)
	if n <= 0 {
		return nil
	}
	// A key is a distance above a place in the scan, so that keys are distinct
	// and the earlier row wins a tie.
	const placeBits = 40
	keys := make([]uint64, 0, 2*n)
	blocks := make([]*block, 0, x.rows/blockRows+len(x.shelves))
	limit := uint32(math.MaxUint32) // what a row must be below to be of use
	var buffer [blockRows]uint32
	for s, gap := range x.outward(p.nodes) {
		gap = min(gap, 1<<18) // so that a distance fits its key
		base, floor := uint32(gap*gapWeight), uint32(gap*nodeWeight)
		if floor >= limit {
			break
		}
		for at, b := range s.blocks {
			if at+1 < len(s.blocks) {
				vec.Prefetch(s.blocks[at+1].sketches)
			}
			place := uint64(len(blocks)) * blockRows
			blocks = append(blocks, b)
			for i, d := range b.sketchDistances(&p.sketch, rankWeights, &buffer) {
				if d += base; d >= limit || floor >= limit || !p.accepts(Row{b, i}) {
					continue
				}
				keys = append(keys, uint64(max(d, floor))<<placeBits|(place+uint64(i)))
				if len(keys) == cap(keys) {
					keys = keepLeast(keys, n)
					limit = uint32(keys[n-1] >> placeBits)
				}
			}
		}
	}

	// The rows lie all over memory. Placing them all first, and then fetching
	// some way ahead, lets their cache misses overlap.
	keys = keepLeast(keys, n)
	list := make([]Candidate, len(keys))
	histograms := make([]wl.Histogram, len(keys))
	for i, key := range keys {
		place := key & (1<<placeBits - 1)
		list[i].Row = Row{blocks[place/blockRows], int(place % blockRows)}
		histograms[i] = list[i].Histogram()
	}
	const ahead = 8
	for i, h := range histograms {
		if i+ahead < len(list) {
			vec.Prefetch(histograms[i+ahead])
			vec.Prefetch(list[i+ahead].Embedding())
		}
		list[i].WL = p.matcher.Distances(h)
	}
	return list
}

// keepLeast returns the n least of distinct keys, by quickselect. If any were
// dropped, the greatest that is left comes last.
func keepLeast(keys []uint64, n int) []uint64 {
	if len(keys) <= n {
		return keys
	}
	for lo, hi := 0, len(keys)-1; lo < hi; {
		mid := (lo + hi) / 2
		keys[mid], keys[hi] = keys[hi], keys[mid]
		pivot, split := keys[hi], lo
		for i := lo; i < hi; i++ {
			key := keys[i]
			keys[i], keys[split] = keys[split], key
			if key < pivot {
				split++
			}
		}
		keys[split], keys[hi] = pivot, keys[split]
		if split <= n-1 {
			lo = split + 1
		}
		if split >= n-1 {
			hi = split - 1
		}
	}
	return keys[:n]
}

// MostSimilar returns exactly the k rows of highest [Probe.Similarity], in that
// order and then by id. A shortlist gives a score that the k-th must reach, and
// a second scan reads the histogram of every row whose sketch could reach it.
func (x *Index) MostSimilar(p *Probe, k int) []Candidate {
	k = min(k, x.rows)
	// Similarity falls as the weighted distance per node rises.
	nodes := func(c Candidate) int { return max(p.nodes+c.Nodes(), 1) }
	trim := func(list []Candidate) []Candidate {
		slices.SortFunc(list, func(a, b Candidate) int {
			if order := cmp.Compare(p.Distance(a)*nodes(b), p.Distance(b)*nodes(a)); order != 0 {
				return order
			}
			return a.Compare(b.Row)
		})
		return list[:min(k, len(list))]
	}
	best := trim(x.Shortlist(p, 2*k+50))
	if len(best) < k || k <= 0 {
		return best
	}
	worst := best[k-1]
	best = best[:0]
	var buffer [blockRows]uint32
	for s, gap := range x.outward(p.nodes) {
		limit := p.Distance(worst) * (p.nodes + s.nodes) / nodes(worst)
		if gap*nodeWeight > limit {
			continue
		}
		for _, b := range s.blocks {
			for i, d := range b.sketchDistances(&p.sketch, rankWeights, &buffer) {
				if r := (Row{b, i}); int(d)+gap*gapWeight <= limit && p.accepts(r) {
					if c := p.candidate(r); p.Distance(c) <= limit {
						best = append(best, c)
					}
				}
			}
		}
	}
	return trim(best)
}
