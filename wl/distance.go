package wl

import "math"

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
	var d [8]int32 // all that three bits can name, so that a damaged bin does no harm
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
	return Distances(d[:NumParts])
}
