package scan

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/index/sketch"
)

// A Pool hands out the rows whose sketches are farthest from the nearest of some others.
// It holds the keys of all its blocks.
type Pool struct {
	blocks []pooledBlock
	rows   int
}

type pooledBlock struct {
	*segment.Block
	keys *segment.Keys
	gaps []uint32 // of each row, 1 more than the distance to the nearest; or 0 if it is not in the pool
}

// Pool returns that of the selected rows.
func (x *Index) Pool(ctx context.Context, s Selection) (*Pool, error) {
	p := new(Pool)
	return p, x.Each(ctx, s, func(c Candidate) error {
		if len(p.blocks) == 0 || p.blocks[len(p.blocks)-1].Block != c.block {
			p.blocks = append(p.blocks, pooledBlock{c.block, c.keys, make([]uint32, c.block.Rows)})
		}
		p.blocks[len(p.blocks)-1].gaps[c.i] = math.MaxUint32
		p.rows++
		return nil
	})
}

// Len returns the number of rows that are left.
func (p *Pool) Len() int { return p.rows }

// Repel makes the rows near a sketch come later.
func (p *Pool) Repel(s *sketch.Sketch) {
	var room distances
	for _, b := range p.blocks {
		for i, d := range b.keys.Sketches.Distances(0, b.Rows, s, sketch.Rank, room[:]) {
			b.gaps[i] = min(b.gaps[i], d+1)
		}
	}
}

// RepelEach repels each row from one sketch of its own, which nearest gives from any goroutine.
func (p *Pool) RepelEach(ctx context.Context, nearest func(Candidate) (sketch.Sketch, error)) error {
	return parallel.For(ctx, len(p.blocks), func(_, at int) error {
		b := &p.blocks[at]
		for i, gap := range b.gaps {
			if c := (Candidate{block: b.Block, keys: b.keys, i: i}); gap > 0 {
				other, err := nearest(c)
				if err != nil {
					return err
				}
				b.gaps[i] = min(gap, sketch.Distance(new(c.Sketch()), &other, sketch.Rank)+1)
			}
		}
		return nil
	})
}

// TakeFarthest removes the n farthest rows, or as many as are left, and returns them.
func (p *Pool) TakeFarthest(n int) []Candidate {
	return p.take(n, func(b *pooledBlock, i int) uint64 { return uint64(b.gaps[i]) })
}

// TakeBy removes and returns the row whose serial number has the highest score, above 0.
func (p *Pool) TakeBy(score func(serial uint64) uint64) []Candidate {
	return p.take(1, func(b *pooledBlock, i int) uint64 { return score(b.keys.Serials.At(i)) })
}

// take gives a tie to the row that comes first in the index.
func (p *Pool) take(n int, score func(b *pooledBlock, i int) uint64) (taken []Candidate) {
	type scored struct {
		*pooledBlock
		i     int
		score uint64
	}
	var best []scored
	var floor uint64
	trim := func() {
		slices.SortStableFunc(best, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
		if len(best) >= n {
			best, floor = best[:n], best[n-1].score
		}
	}
	for at := 0; at < len(p.blocks) && n > 0; at++ {
		b := &p.blocks[at]
		for i, gap := range b.gaps {
			if gap > 0 && score(b, i) > floor {
				best = append(best, scored{b, i, score(b, i)})
			}
		}
		if len(best) >= 2*n || at == len(p.blocks)-1 {
			trim()
		}
	}
	for _, s := range best {
		taken, s.gaps[s.i] = append(taken, Candidate{block: s.Block, keys: s.keys, i: s.i}), 0
	}
	p.rows -= len(taken)
	return taken
}
