package segment

import (
	"cmp"
	"context"
	"slices"

	"example.com/simdb/internal/index/kmeans"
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
	var run Run
	for _, blocks := range partition(inputs, limit) {
		rows := 0
		for _, b := range blocks {
			rows += b.Rows
		}
		run.Reset(rows)
		for _, b := range blocks {
			if err := cmp.Or(ctx.Err(), r.AppendTo(&run, b, keep)); err != nil {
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

func partition(inputs []input, limit int) (parts [][]*Block) {
	slices.SortStableFunc(inputs, func(a, b input) int { return a.MaxNodes - b.MaxNodes })
	for len(inputs) > 0 {
		var order []int32
		var means sketch.List
		for i := 0; i < len(inputs) && inputs[i].MaxNodes == inputs[0].MaxNodes; i++ {
			mean := inputs[i].means.Whole(inputs[i].i)
			order, means = append(order, int32(i)), append(means, mean[:]...)
		}
		class := inputs[:len(order)]
		inputs = inputs[len(order):]
		for _, n := range kmeans.Bisect(order, means, limit) {
			if len(parts) == 0 || len(parts[len(parts)-1])+n > limit {
				parts = append(parts, nil)
			}
			for _, i := range order[:n] {
				parts[len(parts)-1] = append(parts[len(parts)-1], class[i].Block)
			}
			order = order[n:]
		}
	}
	return parts
}
