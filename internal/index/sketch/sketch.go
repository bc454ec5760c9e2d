// Package sketch folds a WL histogram into a vector of fixed width, which vector
// instructions compare in a nanosecond or two. It imports wl.
package sketch

import (
	"slices"

	"example.com/simdb/internal/base/vec"
	"example.com/simdb/internal/graph/colour"
	"example.com/simdb/wl"
)

// Format numbers the WL settings of an index: the hash, the parts and the
// sketch. Indexes of different formats cannot be compared.
const Format = 1

// A Sketch is a histogram folded into one-byte counters, each part into a range
// of its own. Neither adding counts together nor capping them can widen a
// difference, so in every part the L1 distance of two sketches is a lower bound
// on that of their histograms.
type Sketch = [Size]byte

// Size is the number of counters.
const Size = vec.SADWidth

// LabelCounters is the number of counters, from the first, that count the labels of nodes and edges.
const LabelCounters = 24

// ranges gives each part's counters, in multiples of eight. Round 3 has none: it
// refines round 2, whose distance therefore bounds its own.
var ranges = [...]struct{ from, size uint32 }{
	wl.NodeLabels:    {0, 16},
	wl.EdgeLabels:    {16, 8},
	wl.LabelledEdges: {24, 32},
	wl.Round1:        {56, 40},
	wl.Round2:        {96, 32},
}

// Of returns the sketch of the graph that c has just been set to.
func Of(c *colour.Colouring) (s Sketch) {
	for part, r := range ranges {
		counters, hashes := s[r.from:][:r.size], c.Features(part)
		if fold(counters, hashes); slices.Max(counters) > colour.MaxCount {
			colour.Spread(hashes)
			clear(counters)
			fold(counters, hashes)
		}
	}
	return s
}

func fold(counters []byte, hashes []uint32) {
	for _, hash := range hashes {
		if counter := &counters[hash%uint32(len(counters))]; *counter < 255 {
			*counter++
		}
	}
}

// Weights say how much each counter adds to a distance.
type Weights = vec.SADWeights

// Factors has a number for each part that a sketch holds.
type Factors [len(ranges)]int

// Weigh returns the weights that give each part's counters its factor.
func Weigh(factors Factors) *Weights {
	var weights Weights
	for part, r := range ranges {
		for run := r.from / 8; run < (r.from+r.size)/8; run++ {
			weights[run] = uint64(factors[part])
		}
	}
	return &weights
}

// Rank makes the distance of two sketches a lower bound on Distances.Weighted(0).
var Rank = Weigh(Factors{
	wl.NodeLabels:    wl.Distances{wl.NodeLabels: 1}.Weighted(0),
	wl.EdgeLabels:    wl.Distances{wl.EdgeLabels: 1}.Weighted(0),
	wl.LabelledEdges: wl.Distances{wl.LabelledEdges: 1}.Weighted(0),
	wl.Round1:        wl.Distances{wl.Round1: 1}.Weighted(0),
	wl.Round2:        wl.Distances{wl.Round2: 1, wl.Round3: 1}.Weighted(0),
})

// Distance returns the weighted L1 distance of two sketches.
func Distance(a, b *Sketch, w *Weights) uint32 {
	var d [1]uint32
	vec.WeightedSAD(d[:], b[:], a, w)
	return d[0]
}

// A List is sketches, one after another.
type List []byte

// Len returns the number of sketches.
func (l List) Len() int { return len(l) / Size }

// At returns the i-th sketch, in place.
func (l List) At(i int) *Sketch { return (*Sketch)(l[i*Size:]) }

// Distances returns the distance of s from each sketch, at the start of out.
func (l List) Distances(s *Sketch, w *Weights, out []uint32) []uint32 {
	out = out[:l.Len()]
	vec.WeightedSAD(out, l, s, w)
	return out
}

// Gather returns the sketches at some places, in the memory of dst.
func (l List) Gather(dst List, places []int32) List {
	dst = slices.Grow(dst[:0], len(places)*Size)[:len(places)*Size]
	for i, place := range places {
		*dst.At(i) = *l.At(int(place))
	}
	return dst
}

// Permute is [List.Gather] in place, for an order that has each place once.
func (l List) Permute(order []int32) {
	moved := make([]bool, len(order))
	for first := range order {
		if moved[first] {
			continue
		}
		held, to := *l.At(first), first
		for ; int(order[to]) != first; to = int(order[to]) {
			*l.At(to), moved[to] = *l.At(int(order[to])), true
		}
		*l.At(to), moved[to] = held, true
	}
}
