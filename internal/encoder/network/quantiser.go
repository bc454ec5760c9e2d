package network

import (
	"cmp"
	"math"
	"slices"

	"example.com/simdb/internal/base/vec"
)

// Bins is the width of a binned embedding, whose stored form is then as long as a sketch.
const Bins = vec.SADWidth - trailerSize

const (
	run          = 8   // bytes that share a weight in vec.WeightedSAD
	mostMultiple = 256 // so that a distance fits 24 bits
)

// A Quantiser stores binned embeddings so that the weighted sum of the absolute differences of
// their bytes is their L1 distance, and an index can scan them as it does sketches. All graphs
// share its steps. A few bins count whole atoms and most hold a fraction of an edit, so the bins
// are sorted by their range, and each run of them has a step of its own. A value beyond the range is capped.
type Quantiser struct {
	Order     [Bins]uint8        // the bin at each place
	Multiples [Bins / run]uint16 // of Step, for each run
	Step      float32
}

// NewQuantiser returns the finest one that suits nearly all of some rows of embeddings.
func NewQuantiser(embeddings vec.Matrix, rows []int32) *Quantiser {
	const mostRows, covered, headroom = 4096, 0.995, 1.25
	q, column := new(Quantiser), make([]float32, min(len(rows), mostRows))
	var ranges [Bins]float32
	for bin := range ranges {
		for i := range column {
			column[i] = embeddings.Row(int(rows[i*len(rows)/len(column)]))[bin]
		}
		slices.Sort(column)
		q.Order[bin], ranges[bin] = uint8(bin), headroom*column[int(covered*float64(len(column)))]
	}
	slices.SortStableFunc(q.Order[:], func(a, b uint8) int { return cmp.Compare(ranges[b], ranges[a]) })
	widest := max(ranges[q.Order[0]], 1e-6)
	q.Step = widest / math.MaxUint8 / mostMultiple
	for i := range q.Multiples {
		// Bins that were next to empty keep some room for graphs unlike these.
		q.Multiples[i] = max(uint16(math.Ceil(float64(mostMultiple*ranges[q.Order[run*i]]/widest))), mostMultiple/32)
	}
	return q
}

func (q *Quantiser) valid() bool {
	for place, bin := range slices.Sorted(slices.Values(q.Order[:])) {
		if int(bin) != place {
			return false
		}
	}
	return q.Step > 0 && q.Step < math.MaxFloat32 && slices.Min(q.Multiples[:]) > 0 && slices.Max(q.Multiples[:]) <= mostMultiple
}

// Weights returns those under which the distance of two stored embeddings is in units of Step.
func (q *Quantiser) Weights() *vec.SADWeights {
	w := new(vec.SADWeights)
	for i, multiple := range q.Multiples {
		w[i] = uint64(multiple)
	}
	return w
}

func (q *Quantiser) step(place int) float32 { return q.Step * float32(q.Multiples[place/run]) }

func (q *Quantiser) append(dst []byte, values []float32) []byte {
	for place, bin := range q.Order {
		dst = append(dst, byte(min(values[bin]/q.step(place)+0.5, math.MaxUint8)))
	}
	return dst
}

func (q *Quantiser) read(values []float32, stored []byte) {
	for place, bin := range q.Order {
		values[bin] = float32(stored[place]) * q.step(place)
	}
}
