package kmeans

import (
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"example.com/simdb/internal/index/sketch"
)

const (
	sampleSize = 192 // sketches, from which the two means are found
	iterations = 5   // of Lloyd's algorithm
	leastShare = 8   // the smaller half gets at least one sketch in so many
)

// bisect is [Cluster] by bisecting k-means (Steinbach, Karypis and Kumar, 2000).
func bisect(items []int32, sketches sketch.List, limit int) (lengths []int) {
	b := bisector{
		random: rand.New(rand.NewPCG(uint64(len(items)), 0)), limit: limit,
		near: make([]uint32, len(items)), far: make([]uint32, len(items)), leans: make([]int32, len(items)),
	}
	b.cluster(items, sketches)
	return b.lengths
}

type bisector struct {
	random    *rand.Rand
	limit     int
	lengths   []int
	sample    sketch.List
	halves    [2]sketch.List
	near, far []uint32
	leans     []int32
}

func (b *bisector) cluster(items []int32, sketches sketch.List) {
	if len(items) <= b.limit {
		b.lengths = append(b.lengths, len(items))
		return
	}
	cut := b.split(items, sketches)
	b.cluster(items[:cut], sketches[:cut*sketch.Size])
	b.cluster(items[cut:], sketches[cut*sketch.Size:])
}

// split moves the sketches that are nearer to one of two means to the front, and returns their number.
func (b *bisector) split(items []int32, sketches sketch.List) int {
	box := sketches.Box()
	shift := sketch.Shift(slices.Max(box.High[:]))
	means := b.twoMeans(sketches, shift)

	leans := b.leans[:len(items)] // below 0 for the first mean
	for from := 0; from < len(items); from += sampleSize {
		b.sample = scale(b.sample, sketches[from*sketch.Size:min(from+sampleSize, len(items))*sketch.Size], shift)
		b.lean(leans[from:], b.sample, &means)
	}
	threshold, cut := balance(leans)
	ties := cut
	for _, lean := range leans {
		if lean < threshold {
			ties--
		}
	}
	for i, lean := range leans {
		if leans[i] = cmp.Or(lean-threshold, int32(-max(ties, 0))); lean == threshold {
			ties--
		}
	}
	for i, j := 0, cut; i < cut; i++ {
		if leans[i] >= 0 {
			for leans[j] >= 0 {
				j++
			}
			items[i], items[j] = items[j], items[i]
			*sketches.At(i), *sketches.At(j) = *sketches.At(j), *sketches.At(i)
			j++
		}
	}
	return cut
}

// balance returns the length of the first half, and the lean up to which it
// goes. That is 0, unless one half would be too small.
func balance(leans []int32) (threshold int32, cut int) {
	for _, lean := range leans {
		if lean < 0 {
			cut++
		}
	}
	least := max(len(leans)/leastShare, 1)
	if cut >= least && len(leans)-cut >= least {
		return 0, cut
	}
	sorted := slices.Clone(leans)
	slices.Sort(sorted)
	if cut = min(max(cut, least), len(leans)-least); sorted[0] == sorted[len(sorted)-1] {
		cut = len(leans) / 2
	}
	return sorted[cut], cut
}

// twoMeans runs Lloyd's algorithm on a sample. Sketches and means are in fixed point.
func (b *bisector) twoMeans(sketches sketch.List, shift int) (means [2]sketch.Sketch) {
	b.sample = b.sample[:0]
	n := min(sampleSize, sketches.Len())
	for i := range n { // one from each nth
		from, to := i*sketches.Len()/n, (i+1)*sketches.Len()/n
		b.sample = append(b.sample, sketches.At(from + b.random.IntN(to-from))[:]...)
	}
	b.sample = scale(b.sample, b.sample, shift)
	first := b.random.IntN(n)
	means = [2]sketch.Sketch{*b.sample.At(first), *b.sample.At((first + n/2) % n)}
	for range iterations {
		b.halves[0], b.halves[1] = b.halves[0][:0], b.halves[1][:0]
		for i, lean := range b.lean(b.leans, b.sample, &means) {
			half := &b.halves[1+lean>>31]
			*half = append(*half, b.sample.At(i)[:]...)
		}
		for i, half := range b.halves {
			var sum sketch.Sum
			if sum.AddList(half); len(half) > 0 {
				means[i] = sum.Mean(0)
			}
		}
	}
	return means
}

// lean returns, at the start of out, how much farther each sketch is from the first mean than from the second.
func (b *bisector) lean(out []int32, sketches sketch.List, means *[2]sketch.Sketch) []int32 {
	far := sketches.Distances(&means[1], sketch.Rank, b.far)
	for i, near := range sketches.Distances(&means[0], sketch.Rank, b.near) {
		out[i] = int32(near) - int32(far[i])
	}
	return out[:len(far)]
}

// scale shifts every counter, none of which may overflow, eight at a time.
func scale(dst, src sketch.List, shift int) sketch.List {
	dst = slices.Grow(dst[:0], len(src))[:len(src)]
	for i := range src.Len() {
		from, to := src.At(i), dst.At(i)
		for j := 0; j < sketch.Size; j += 8 {
			binary.LittleEndian.PutUint64(to[j:], binary.LittleEndian.Uint64(from[j:])<<(shift&7))
		}
	}
	return dst
}
