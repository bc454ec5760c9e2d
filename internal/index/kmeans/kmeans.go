// Package kmeans groups similar sketches, under the L1 distance by which a search
// ranks them. Its results depend on its arguments alone.
package kmeans

import (
	"context"
	"slices"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/base/vec"
	"example.com/simdb/internal/index/sketch"
)

const (
	neighbours = 32 // the clusters among which a sketch may move in one round
	refresh    = 3  // the rounds after which those are found anew
)

// Cluster sorts items, and their sketches with them, into clusters of at most limit,
// and returns the length of each.
//
// Bisection is quick, but leaves many a sketch far from its nearest mean, where a search
// looks first. So some rounds of Lloyd's algorithm follow. They take linear time, since
// a sketch is compared only with the means nearest to that of its cluster.
func Cluster(ctx context.Context, items []int32, sketches sketch.List, limit, rounds int) (lengths []int, _ error) {
	lengths = bisect(items, sketches, limit)
	if len(lengths) <= 1 || rounds == 0 {
		return lengths, nil
	}
	box := sketches.Box()
	l := lloyd{
		sketches: sketches, shift: sketch.Shift(slices.Max(box.High[:])),
		order: make([]int32, len(items)), choices: make([]int32, len(items)), starts: make([]int, 1, len(lengths)+1),
		means: make(sketch.List, len(lengths)*sketch.Size), near: make([][]int32, len(lengths)), workers: make([]worker, parallel.Workers()),
	}
	for i := range l.order {
		l.order[i] = int32(i)
	}
	for i, n := range lengths {
		l.starts = append(l.starts, l.starts[i]+n)
	}
	for round := range rounds {
		steps := []func(*worker, int){l.findMean, l.findNeighbours, l.choose}
		if round%refresh != 0 {
			steps = slices.Delete(steps, 1, 2)
		}
		for _, step := range steps {
			if err := parallel.For(ctx, len(l.near), func(w, cluster int) error { step(&l.workers[w], cluster); return nil }); err != nil {
				return nil, err
			}
		}
		l.move()
	}

	for i, place := range l.order {
		l.choices[i] = items[place]
	}
	copy(items, l.choices)
	sketches.Permute(l.order)
	lengths = nil
	for i, to := range l.starts[1:] {
		if from := l.starts[i]; to-from > limit {
			lengths = append(lengths, bisect(items[from:to], sketches[from*sketch.Size:to*sketch.Size], limit)...)
		} else if to > from {
			lengths = append(lengths, to-from)
		}
	}
	return lengths, nil
}

type lloyd struct {
	sketches sketch.List
	shift    int     // the bits of fraction in the means
	order    []int32 // the places of the sketches, cluster by cluster
	starts   []int   // of each cluster in order, and then the end
	choices  []int32 // the next cluster of each sketch, by its place
	means    sketch.List
	near     [][]int32 // the neighbours of each cluster, among which it is itself
	workers  []worker
}

type worker struct {
	members, means sketch.List
	distances      []uint32
	keys           []uint64
}

// members returns the sketches of a cluster, and their places.
func (l *lloyd) members(w *worker, cluster int) (sketch.List, []int32) {
	places := l.order[l.starts[cluster]:l.starts[cluster+1]]
	for _, place := range places {
		vec.Prefetch(l.sketches.At(int(place))[:])
	}
	w.members = l.sketches.Gather(w.members, places)
	return w.members, places
}

func (l *lloyd) findMean(w *worker, cluster int) {
	if members, _ := l.members(w, cluster); len(members) > 0 {
		var sum sketch.Sum
		sum.AddList(members)
		*l.means.At(cluster) = sum.Mean(l.shift)
	}
}

func (l *lloyd) findNeighbours(w *worker, cluster int) {
	w.distances, w.keys = slices.Grow(w.distances[:0], len(l.near)), w.keys[:0]
	limit := ^uint32(0)
	for other, d := range l.means.Distances(l.means.At(cluster), sketch.Rank, w.distances) {
		if d < limit && other != cluster {
			if w.keys = append(w.keys, uint64(d)<<32|uint64(other)); len(w.keys) == 3*neighbours {
				slices.Sort(w.keys)
				w.keys, limit = w.keys[:neighbours], uint32(w.keys[neighbours-1]>>32)
			}
		}
	}
	slices.Sort(w.keys)
	l.near[cluster] = append(l.near[cluster][:0], int32(cluster))
	for _, key := range w.keys[:min(neighbours-1, len(w.keys))] {
		l.near[cluster] = append(l.near[cluster], int32(key))
	}
}

// choose finds the nearest mean for each member of a cluster. In a tie it stays.
func (l *lloyd) choose(w *worker, cluster int) {
	members, places := l.members(w, cluster)
	members, w.means = scale(members, members, l.shift), l.means.Gather(w.means, l.near[cluster])
	w.distances = slices.Grow(w.distances[:0], neighbours)
	for i, place := range places {
		best := ^uint64(0)
		for j, d := range w.means.Distances(members.At(i), sketch.Rank, w.distances) {
			best = min(best, uint64(d)<<32|uint64(j))
		}
		l.choices[place] = l.near[cluster][uint32(best)]
	}
}

// move sorts the sketches by their choices.
func (l *lloyd) move() {
	clear(l.starts)
	for _, cluster := range l.choices {
		l.starts[cluster]++
	}
	for i := 1; i < len(l.starts); i++ {
		l.starts[i] += l.starts[i-1]
	}
	for place, cluster := range slices.Backward(l.choices) {
		l.starts[cluster]--
		l.order[l.starts[cluster]] = int32(place)
	}
}
