package scan

import (
	"slices"

	"example.com/simdb/internal/index/sketch"
	"example.com/simdb/internal/similarity/measure"
	"example.com/simdb/wl"
)

// A Sweep compares the rows of one table with those of another, or with the later rows
// of the same. It serves one goroutine, and is quickest if it is given the rows in order.
type Sweep struct {
	Left, Right *Table
	Later       bool // the tables are one, and a row meets only those after it
	Radius      int

	key       sweepKey // for which near was found
	near      []nearRun
	sides     []uint32 // scratch
	distances []uint32
}

// A sweepKey is all that decides which runs are near a row.
type sweepKey struct {
	valid                            bool
	nodes, edges, nodeCost, edgeCost int
	labels                           [sketch.LabelCounters]byte
}

// A nearRun is some rows of the right table, with what their labels show.
type nearRun struct {
	from, to int
	measure.Difference
}

// Within is [Index.Within] for the i-th row on the left, whose query is given. It calls
// use with the places of rows on the right, rising.
func (s *Sweep) Within(i int, q measure.Query, use func(j, bound int) error) error {
	row, own := &s.Left.Rows[i], s.Left.sketches.At(i)
	node, edge := labelCosts(q)
	if key := (sweepKey{true, row.Nodes, row.Edges, node, edge, [sketch.LabelCounters]byte(own[:])}); key != s.key {
		s.key = key
		s.findNear(i)
	}
	for _, run := range s.near {
		if s.Later {
			run.from = min(max(run.from, i+1), run.to)
		}
		d := run.Difference
		for k, patterns := range s.compare(s.Right.sketches, run.from, run.to, own, patternParts) {
			d.LabelledEdges, d.Stars = int(patterns&0xffff), int(patterns>>16)
			d.Distinct = patterns != 0 || *s.Right.sketches.At(run.from + k) != *own
			if bound := q.Bound(d); bound <= s.Radius {
				if err := use(run.from+k, bound); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// findNear lists the runs whose sizes and labels leave them a chance.
func (s *Sweep) findNear(i int) {
	key, own, right := &s.key, s.Left.sketches.At(i), s.Right
	weights := sketch.Weigh(sketch.Factors{wl.NodeLabels: key.nodeCost, wl.EdgeLabels: key.edgeCost})
	s.near = s.near[:0]
	first, _ := slices.BinarySearchFunc(right.cells, key.nodes, func(c cell, nodes int) int { return key.nodeCost*(c.nodes-nodes) + s.Radius })
	for _, c := range right.cells[first:] {
		if key.nodeCost*(c.nodes-key.nodes) > s.Radius {
			break
		}
		gap := key.nodeCost*abs(c.nodes-key.nodes) + key.edgeCost*abs(c.edges-key.edges)
		if gap > s.Radius || s.Later && right.starts[right.zones[c.to-1].to] <= i {
			continue
		}
		slack := 2*s.Radius - gap
		s.sides = append(s.sides[:0], s.compare(sketch.List(right.boxes), 2*c.from, 2*c.to, own, weights)...)
		for k, z := range right.zones[c.from:c.to] {
			width := key.nodeCost*int(z.width&0xffff) + key.edgeCost*int(z.width>>16)
			if (int(s.sides[2*k])+int(s.sides[2*k+1])-width)/2 > slack || s.Later && right.starts[z.to] <= i { // as in [sketch.Boxes.Distance]
				continue
			}
			for k, d := range s.compare(right.heads, z.from, z.to, own, weights) {
				if run := z.from + k; int(d) <= slack {
					labels := sketch.Distance(own, right.heads.At(run), labelParts)
					s.near = append(s.near, nearRun{right.starts[run], right.starts[run+1], measure.Difference{
						Nodes: c.nodes, Edges: c.edges, NodeLabels: int(labels & 0xffff), EdgeLabels: int(labels >> 16),
					}})
				}
			}
		}
	}
}

// compare returns the distances of some sketches of a list, which last until the next call.
func (s *Sweep) compare(l sketch.List, from, to int, own *sketch.Sketch, w *sketch.Weights) []uint32 {
	s.distances = slices.Grow(s.distances[:0], to-from)
	return l[from*sketch.Size:to*sketch.Size].Distances(own, w, s.distances)
}
