package segment

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/simdb/internal/index/sketch"
)

// Merge writes those rows of some segments that keep returns true for. It holds no
// more than limit blocks at a time: it sorts the blocks into parts by size and
// then by their means, and clusters the rows of each part anew.
func (w *Writer) Merge(ctx context.Context, r Reader, roots []*Group, limit int, keep func(serial uint64) bool) error {
	var inputs []input
	for _, root := range roots {
		err := r.Directories(root, func(d *Directory) error {
			for i := range d.Blocks {
				inputs = append(inputs, input{&d.Blocks[i], &d.Means, i})
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	parts, err := partition(ctx, inputs, limit)
	if err != nil {
		return err
	}
	most := 0
	for _, blocks := range parts {
		rows := 0
		for _, b := range blocks {
			rows += b.Rows
		}
		most = max(most, rows)
	}
	var run Run
	for _, blocks := range parts {
		run.Reset(most)
		for _, b := range blocks {
			if err := cmp.Or(ctx.Err(), r.AppendTo(&run, b.Block, keep)); err != nil {
				return err
			}
		}
		if err := w.Add(ctx, &run); err != nil {
			return err
		}
	}
	return nil
}

// An input is a block, and where its mean is.
type input struct {
	*Block
	means *sketch.Means
	i     int
}

// partition keeps the blocks of one size together, if they fit into a part.
func partition(ctx context.Context, inputs []input, limit int) (parts [][]input, _ error) {
	slices.SortStableFunc(inputs, func(a, b input) int { return a.MaxNodes - b.MaxNodes })
	for len(inputs) > 0 {
		n, _ := slices.BinarySearchFunc(inputs, inputs[0].MaxNodes+1, func(b input, above int) int { return b.MaxNodes - above })
		shift := byte(math.MaxUint8)
		for _, b := range inputs[:n] {
			shift = min(shift, b.means.Shifts[b.i])
		}
		lists, err := clusterBlocks(ctx, inputs[:n], limit, func(b input) sketch.Sketch { return b.means.At(b.i, shift) })
		if err != nil {
			return nil, err
		}
		for _, list := range lists {
			if len(parts) == 0 || len(parts[len(parts)-1])+len(list) > limit/2 {
				parts = append(parts, nil)
			}
			parts[len(parts)-1] = append(parts[len(parts)-1], list...)
		}
		inputs = inputs[n:]
	}
	return parts, nil
}
