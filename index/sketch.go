package index

import (
	"example.com/simdb/internal/base/vec"
	"example.com/simdb/wl"
)

// A sketch is a histogram folded into a fixed number of one-byte counters, each
// part into a range of its own. Neither adding counts together nor capping them
// can widen a difference, so in every part the L1 distance of two sketches is a
// lower bound on that of their histograms.
type sketch = [sketchSize]byte

const sketchSize = vec.SADWidth

// sketchRanges gives each part's counters, in multiples of eight. Round 3 has
// none: it refines round 2, whose distance therefore bounds its own.
var sketchRanges = [wl.NumParts]struct{ from, size uint32 }{
	wl.NodeLabels:    {0, 16},
	wl.EdgeLabels:    {16, 8},
	wl.LabelledEdges: {24, 32},
	wl.Round1:        {56, 40},
	wl.Round2:        {96, 32},
}

func newSketch(h wl.Histogram) (s sketch) {
	for _, bin := range h {
		if r := sketchRanges[bin.Part()]; r.size > 0 {
			counter := &s[r.from+bin.Hash()%r.size]
			*counter = byte(min(int(*counter)+bin.Count(), 255))
		}
	}
	return s
}

var (
	// rankWeights make a sketch distance a lower bound on Distances.Weighted(0).
	rankWeights = sketchWeights(map[wl.Part]int{
		wl.NodeLabels:    wl.Distances{wl.NodeLabels: 1}.Weighted(0),
		wl.EdgeLabels:    wl.Distances{wl.EdgeLabels: 1}.Weighted(0),
		wl.LabelledEdges: wl.Distances{wl.LabelledEdges: 1}.Weighted(0),
		wl.Round1:        wl.Distances{wl.Round1: 1}.Weighted(0),
		wl.Round2:        wl.Distances{wl.Round2: 1, wl.Round3: 1}.Weighted(0),
	})
	// labelWeights make it a lower bound on the distance of the label multisets.
	labelWeights = sketchWeights(map[wl.Part]int{wl.NodeLabels: 1, wl.EdgeLabels: 1})

	// Each node of difference in size adds gapWeight to Distances.Weighted by
	// itself, and at least nodeWeight together with its features.
	gapWeight  = wl.Distances{}.Weighted(1)
	nodeWeight = wl.Distances{wl.NodeLabels: 1, wl.Round1: 1, wl.Round2: 1, wl.Round3: 1}.Weighted(1)
)

func sketchWeights(ofPart map[wl.Part]int) *vec.SADWeights {
	var weights vec.SADWeights
	for part, weight := range ofPart {
		r := sketchRanges[part]
		for run := r.from / 8; run < (r.from+r.size)/8; run++ {
			weights[run] = uint64(weight)
		}
	}
	return &weights
}

// sketchDistances compares s with every row of b, into the start of out.
func (b *block) sketchDistances(s *sketch, weights *vec.SADWeights, out *[blockRows]uint32) []uint32 {
	distances := out[:len(b.serials)]
	vec.WeightedSAD(distances, b.sketches, s, weights)
	return distances
}
