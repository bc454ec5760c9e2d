// Package scan finds the candidates of a search among segments and a tail: the
// rows that seem nearest, the rows that may be within a distance, and the rows
// with the most similar histograms.
package scan

import (
	"context"

	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/index/sketch"
)

// An Index is an unchanging set of rows, safe for concurrent use. The zero value is empty.
type Index struct {
	pages   segment.Reader
	roots   []*segment.Group
	tail    segment.Tail
	deleted bitset.Set
	rows    int
}

// New returns the index of some segments and a tail, less the rows that have been
// deleted, which leaves so many.
func New(pages segment.Reader, roots []*segment.Group, tail segment.Tail, deleted bitset.Set, rows int) *Index {
	return &Index{pages, roots, tail, deleted, rows}
}

// InMemory returns the index of a tail alone.
func InMemory(tail segment.Tail) *Index { return &Index{tail: tail, rows: tail.Rows()} }

// Len returns the number of rows.
func (x *Index) Len() int { return x.rows }

// Tail returns the rows that are in no segment.
func (x *Index) Tail() segment.Tail { return x.tail }

// A Candidate is a row of which only the keys have been read, or else a [Copy].
type Candidate struct {
	block *segment.Block
	keys  *segment.Keys
	i     int
	copy  *Copy
}

// Serial returns the row's serial number.
func (c Candidate) Serial() uint64 {
	if c.copy != nil {
		return c.copy.Serial
	}
	return c.keys.Serials.At(c.i)
}

// Nodes returns the number of nodes of its graph.
func (c Candidate) Nodes() int {
	if c.copy != nil {
		return c.copy.Nodes
	}
	return int(c.keys.Nodes.At(c.i))
}

// Edges returns the number of edges of its graph.
func (c Candidate) Edges() int {
	if c.copy != nil {
		return c.copy.Edges
	}
	return int(c.keys.Edges.At(c.i))
}

// Sketch returns the sketch of its graph.
func (c Candidate) Sketch() (s sketch.Sketch) { return *c.keys.Sketches.Unpack(c.i, c.i+1, s[:]).At(0) }

// Row reads the id and the graph of a candidate.
func (x *Index) Row(c Candidate) (segment.Row, error) {
	if c.copy != nil {
		return c.copy.Row, nil
	}
	return x.pages.Row(c.block, c.keys, c.i)
}

// Embedding reads that of a candidate.
func (x *Index) Embedding(c Candidate) ([]byte, error) {
	if c.copy != nil {
		return c.copy.Embedding, nil
	}
	return x.pages.Embedding(c.block, c.i)
}

// A Selection says which rows count. The zero value takes all.
type Selection struct {
	Only   bitset.Set               // unless it is nil
	Accept func(serial uint64) bool // unless it is nil; it may be called from any goroutine
}

func (x *Index) has(s *Selection, serial uint64) bool {
	return !x.deleted.Has(serial) && (s.Only == nil || s.Only.Has(serial)) && (s.Accept == nil || s.Accept(serial))
}

// Each calls use with every selected row, block by block, until that fails.
func (x *Index) Each(ctx context.Context, s Selection, use func(Candidate) error) error {
	return x.eachBlock(ctx, nil, func(b *segment.Block, keys *segment.Keys) error {
		for i := range b.Rows {
			if x.has(&s, keys.Serials.At(i)) {
				if err := use(Candidate{block: b, keys: keys, i: i}); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// A region is the sketches and sizes that a scan looks for: those within a
// distance of a sketch, which depends on the size.
type region struct {
	centre  *sketch.Sketch
	weights *sketch.Weights
	radius  func(*segment.Extent) int // negative if no size of the extent will do
}

func (r *region) meets(e *segment.Extent, boxes sketch.Boxes, i int) bool {
	if r == nil {
		return true
	}
	radius := r.radius(e)
	return radius >= 0 && (boxes == nil || int(boxes.Distance(i, r.centre, r.weights)) <= radius)
}

// eachBlock calls use with every block that may reach into a region, or with all if that is nil.
func (x *Index) eachBlock(ctx context.Context, r *region, use func(*segment.Block, *segment.Keys) error) error {
	visit := func(b *segment.Block) error {
		keys, err := x.pages.Keys(b)
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		return use(b, keys)
	}
	for _, b := range x.tail {
		if r.meets(&b.Extent, nil, 0) {
			if err := visit(b); err != nil {
				return err
			}
		}
	}
	for _, root := range x.roots {
		if err := x.descend(root, r, visit); err != nil {
			return err
		}
	}
	return nil
}

func (x *Index) descend(g *segment.Group, r *region, visit func(*segment.Block) error) error {
	d, err := x.pages.Directory(g)
	if err != nil {
		return err
	}
	var boxes sketch.Boxes
	if r != nil {
		boxes, err = x.pages.Boxes(g, d)
	}
	for i := 0; i < len(d.Groups) && err == nil; i++ {
		if r.meets(&d.Groups[i].Extent, boxes, i) {
			err = x.descend(&d.Groups[i], r, visit)
		}
	}
	for i := 0; i < len(d.Blocks) && err == nil; i++ {
		if r.meets(&d.Blocks[i].Extent, boxes, i) {
			err = visit(&d.Blocks[i])
		}
	}
	return err
}
