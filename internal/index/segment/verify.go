package segment

import (
	"bytes"
	"cmp"

	"example.com/simdb/internal/index/sketch"
)

// Verify reads a whole segment, and passes the rows of each block to use. It returns
// [ErrMalformed] if a directory would let a search pass over a row that it needs.
func (r Reader) Verify(root *Group, use func(*Run) error) error {
	if _, err := r.verify(root, new(Run), use); err != nil {
		return err
	}
	return r.verifyScreen(root)
}

func (r Reader) verify(g *Group, run *Run, use func(*Run) error) (whole summary, _ error) {
	d, err := r.Directory(g)
	if err != nil {
		return whole, err
	}
	boxes, err := r.Boxes(g, d)
	if err != nil || len(boxes) == 0 {
		return whole, cmp.Or(err, ErrMalformed)
	}
	var found sketch.Boxes
	for i := range d.Groups {
		member, err := r.verify(&d.Groups[i], run, use)
		if err != nil || member.Extent != d.Groups[i].Extent {
			return whole, cmp.Or(err, ErrMalformed)
		}
		whole.Extent.add(member.Extent)
		found = found.Append(member.box)
	}
	for i := range d.Blocks {
		run.Reset(0)
		if err := r.AppendTo(run, &d.Blocks[i], func(uint64) bool { return true }); err != nil {
			return whole, err
		}
		var extent Extent
		for _, row := range run.Rows {
			extent.add(Extent{1, row.Nodes, row.Nodes})
		}
		if extent != d.Blocks[i].Extent || extent.Rows == 0 {
			return whole, ErrMalformed
		}
		whole.Extent.add(extent)
		found = found.Append(run.Sketches.Box())
		if err := use(run); err != nil {
			return whole, err
		}
	}
	if whole.box = found.Union(); !bytes.Equal(found, boxes) {
		return whole, ErrMalformed
	}
	return whole, nil
}
