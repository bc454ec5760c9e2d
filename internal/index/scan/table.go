package scan

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/index/sketch"
)

// A Slab is as many blocks, of neighbouring sizes, as a join holds in memory at once.
type Slab struct {
	segment.Extent
	index  *Index
	blocks []*segment.Block
}

// Slabs cuts the index into slabs of at most about so many nodes, by rising size.
// A row counts as 32 nodes at least. It reads only directories.
func (x *Index) Slabs(nodes int) ([]Slab, error) {
	blocks := slices.Clone(x.tail)
	for _, root := range x.roots {
		if err := x.descend(root, nil, func(b *segment.Block) error { blocks = append(blocks, b); return nil }); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(blocks, func(a, b *segment.Block) int { return a.MinNodes - b.MinNodes })
	var slabs []Slab
	room := 0
	for _, b := range blocks {
		if room <= 0 {
			slabs, room = append(slabs, Slab{Extent: segment.Extent{MinNodes: b.MinNodes}, index: x}), nodes
		}
		s := &slabs[len(slabs)-1]
		s.blocks, s.Rows, s.MaxNodes = append(s.blocks, b), s.Rows+b.Rows, max(s.MaxNodes, b.MaxNodes)
		room -= b.Rows * max(b.MaxNodes, 32)
	}
	return slabs, nil
}

// Apart returns the least difference in nodes between a row of each slab.
func (s *Slab) Apart(other *Slab) int {
	return max(s.MinNodes-other.MaxNodes, other.MinNodes-s.MaxNodes, 0)
}

// A Table is the selected rows of a slab, in memory. They are sorted into cells of one
// size, and within those into runs with the same counts of labels. So labels are compared
// once for a pair of runs, and not for each pair of their rows; and first with the box of a zone of runs.
type Table struct {
	Rows     []segment.Row
	sketches sketch.List
	starts   []int       // the first row of each run, and then the number of rows
	heads    sketch.List // the first sketch of each run
	zones    []zone
	boxes    sketch.Boxes // of the heads of each zone
	cells    []cell
}

// A zone is the runs from one up to another, with the width of their box in [labelParts].
type zone struct {
	from, to int
	width    uint32
}

const zoneRuns = 12

// A cell is the zones, from one up to another, whose graphs have so many nodes and edges.
type cell struct{ nodes, edges, from, to int }

// Load reads the selected rows.
func (s *Slab) Load(ctx context.Context, selection Selection) (*Table, error) {
	t := &Table{sketches: make(sketch.List, 0, s.Rows*sketch.Size)}
	rows := make([]segment.Row, 0, s.Rows)
	for _, b := range s.blocks {
		keys, err := s.index.pages.Keys(b)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for i := range b.Rows {
			if c := (Candidate{block: b, keys: keys, i: i}); s.index.has(&selection, c.Serial()) {
				row, err := s.index.Row(c)
				if err != nil {
					return nil, err
				}
				counters := c.Sketch()
				rows, t.sketches = append(rows, row), append(t.sketches, counters[:]...)
			}
		}
	}
	order := make([]int32, len(rows))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(i, j int32) int {
		a, b := &rows[i], &rows[j]
		if a.Nodes != b.Nodes || a.Edges != b.Edges {
			return cmp.Or(a.Nodes-b.Nodes, a.Edges-b.Edges)
		}
		return cmp.Or(bytes.Compare(t.labels(int(i)), t.labels(int(j))), cmp.Compare(a.Serial, b.Serial))
	})
	t.sketches.Permute(order)
	t.Rows = make([]segment.Row, len(rows))
	for i, place := range order {
		t.Rows[i] = rows[place]
	}
	t.findRuns()
	t.findZones()
	return t, nil
}

func (t *Table) labels(i int) []byte { return t.sketches.At(i)[:sketch.LabelCounters] }

func (t *Table) sameSize(i, j int) bool {
	return t.Rows[i].Nodes == t.Rows[j].Nodes && t.Rows[i].Edges == t.Rows[j].Edges
}

func (t *Table) findRuns() {
	for i := range t.Rows {
		if i == 0 || !t.sameSize(i, i-1) || !bytes.Equal(t.labels(i), t.labels(i-1)) {
			t.starts = append(t.starts, i)
		}
	}
	t.heads = make(sketch.List, 0, len(t.starts)*sketch.Size)
	for _, i := range t.starts {
		t.heads = append(t.heads, t.sketches.At(i)[:]...)
	}
	t.starts = append(t.starts, len(t.Rows))
}

func (t *Table) findZones() {
	for from, to := 0, 0; from < t.heads.Len(); from = to {
		first := t.starts[from]
		for to < min(from+zoneRuns, t.heads.Len()) && t.sameSize(first, t.starts[to]) {
			to++
		}
		if first == 0 || !t.sameSize(first, first-1) {
			t.cells = append(t.cells, cell{nodes: t.Rows[first].Nodes, edges: t.Rows[first].Edges, from: len(t.zones)})
		}
		box := t.heads[from*sketch.Size : to*sketch.Size].Box()
		t.zones, t.boxes = append(t.zones, zone{from, to, sketch.Distance(&box.Low, &box.High, labelParts)}), t.boxes.Append(box)
		t.cells[len(t.cells)-1].to = len(t.zones)
	}
}
