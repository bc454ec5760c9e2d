package wl

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/base/vec"
	"example.com/simdb/internal/graph/colour"
)

// LabelsOnly is the value of [KernelOptions.Rounds] that asks for no round of
// relabelling, since zero asks for the default.
const LabelsOnly = -1

const (
	defaultRounds = 3
	maxRounds     = 100
)

// KernelOptions choose a kernel. Nil and the zero value give the raw kernel of
// three rounds.
type KernelOptions struct {
	// Rounds is the h of the paper, at most 100: the kernel counts the colours
	// of rounds 0 to h. Zero means 3; for h = 0 use LabelsOnly.
	Rounds int

	// Normalize divides k(a, b) by √(k(a, a)·k(b, b)), so that isomorphic graphs
	// score exactly 1. A graph with no nodes scores 0 with any that has some.
	Normalize bool
}

// A Kernel is the subtree kernel on a list of graphs: k(a, b) is the dot
// product of their counts of each colour. It takes memory in proportion to the
// graphs, not to their pairs, and is safe for concurrent use.
//
// With Φ the matrix of counts, a row per graph and a column per colour, the
// Gram matrix is ΦΦᵀ.
type Kernel struct {
	rows      sparse      // Φ
	columns   sparse      // Φᵀ: the graphs that have each colour
	dense     [][]float32 // the columns of common colours in full; nil for others
	self      []float64   // k(a, a)
	normalize bool
}

// A colour is common if more than one graph in commonShare has it. Vector
// instructions then add its whole column faster than a loop adds its entries.
const commonShare = 12

// NewKernel relabels each of the graphs once, and keeps no reference to them.
func NewKernel(ctx context.Context, graphs []*graph.Graph, opts *KernelOptions) (*Kernel, error) {
	if opts == nil {
		opts = new(KernelOptions)
	}
	rounds := opts.Rounds
	switch {
	case rounds == 0:
		rounds = defaultRounds
	case rounds == LabelsOnly:
		rounds = 0
	case rounds < 0 || rounds > maxRounds:
		return nil, fmt.Errorf("a kernel takes up to %d rounds, not %d", maxRounds, rounds)
	}
	rows, colours, err := countColours(ctx, graphs, rounds)
	if err != nil {
		return nil, err
	}
	k := &Kernel{
		rows:      rows,
		columns:   rows.transposed(colours),
		dense:     make([][]float32, colours),
		self:      make([]float64, len(graphs)),
		normalize: opts.Normalize,
	}
	for a := range graphs {
		for _, e := range rows.line(a) {
			k.self[a] += float64(e.count) * float64(e.count)
		}
	}
	// No value exceeds the largest on the diagonal (Cauchy-Schwarz), and float32
	// holds every whole number up to 2²⁴.
	if slices.ContainsFunc(k.self, func(self float64) bool { return self > 1<<24 }) {
		return k, nil
	}
	for colour := range k.dense {
		if column := k.columns.line(colour); len(column)*commonShare > len(graphs) {
			k.dense[colour] = make([]float32, len(graphs))
			addScaled(k.dense[colour], 1, column)
		}
	}
	return k, nil
}

// countColours returns Φ and its width. It numbers colours as they appear.
func countColours(ctx context.Context, graphs []*graph.Graph, rounds int) (sparse, int, error) {
	var c colour.Colouring
	var latest []int // of each colour, the place of its last entry
	numbers := make(map[uint64]int32)
	rows := sparse{start: make([]int, 1, len(graphs)+1)}
	for a, g := range graphs {
		if g == nil {
			return sparse{}, 0, fmt.Errorf("graph %d of the kernel is nil", a)
		}
		c.Set(g)
		for round := range rounds + 1 {
			if err := ctx.Err(); err != nil {
				return sparse{}, 0, err
			}
			if round > 0 {
				c.Refine()
			}
			for _, colour := range c.Colours {
				number, known := numbers[colour]
				if !known {
					number = int32(len(latest))
					numbers[colour], latest = number, append(latest, -1)
				}
				if latest[number] < rows.start[a] {
					latest[number] = len(rows.entries)
					rows.entries = append(rows.entries, entry{index: number})
				}
				rows.entries[latest[number]].count++
			}
		}
		rows.start = append(rows.start, len(rows.entries))
	}
	return rows, len(latest), nil
}

// A block is the memory in which one goroutine computes a few rows.
type block struct {
	rows    []float64
	scratch []float32
}

// Rows yields the number of each graph, in order, with its row of the Gram
// matrix. The row's memory is reused: clone it to keep it.
//
// Rows works ahead on all cores, by a few blocks of rows. If ctx ends it stops
// early, so check ctx.Err after the loop.
func (k *Kernel) Rows(ctx context.Context) iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		const blockValues = 1 << 15 // few enough to stay in a core's cache
		n := len(k.self)
		height := min(n, blockValues/max(n, 1)+1)
		blocks := sync.Pool{New: func() any { return &block{make([]float64, height*n), make([]float32, n)} }}
		firsts := func(yield func(int) bool) {
			for first := 0; first < n && yield(first); first += height {
			}
		}
		compute := func(first int) *block {
			b := blocks.Get().(*block)
			for i := range min(height, n-first) {
				k.row(b.rows[i*n:][:n], b.scratch, first+i)
			}
			return b
		}
		a := 0
		for b := range parallel.Map(firsts, compute) {
			for i := range min(height, n-a) {
				if ctx.Err() != nil || !yield(a, b.rows[i*n:][:n:n]) {
					return
				}
				a++
			}
			blocks.Put(b)
		}
	}
}

// row sets dst to row a of ΦΦᵀ: the sum of the columns of a's colours, each
// times its count. The sums are of whole numbers, so their order is immaterial.
func (k *Kernel) row(dst []float64, scratch []float32, a int) {
	clear(scratch)
	for _, e := range k.rows.line(a) {
		if column := k.dense[e.index]; column != nil {
			vec.AddScaled(scratch, column, float32(e.count))
		}
	}
	for b, sum := range scratch[:len(dst)] {
		dst[b] = float64(sum)
	}
	for _, e := range k.rows.line(a) {
		if k.dense[e.index] == nil {
			addScaled(dst, float64(e.count), k.columns.line(int(e.index)))
		}
	}
	if !k.normalize {
		return
	}
	for b, self := range k.self {
		if product := k.self[a] * self; product > 0 {
			dst[b] /= math.Sqrt(product)
		} else if k.self[a] == self {
			dst[b] = 1
		}
	}
}
