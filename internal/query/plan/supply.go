package plan

import (
	"context"
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/vec"
	"example.com/simdb/internal/base/wire"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/segment"
)

// A Demand asks a shard for candidates. It says all that the shard needs to know of the search so
// far, so that any replica can answer it.
type Demand struct {
	Scans      []Scan
	Skip       []uint64 // the serial numbers of rows that are not wanted again
	Embeddings bool     // are to come with the rows

	Hits []uint64 // in place of scans, asks the shard's database for the records with these serial numbers
}

// A Scan finds some rows: by default those whose sketches are nearest to the query's.
type Scan struct {
	Rows, Depth int

	// At most one of these is set.
	Embedding []byte // asks for those whose embeddings are nearest to it
	Around    string // for those nearest to another graph, which is packed; skipped rows count among them
	Within    *int   // for those with the lowest bounds, up to this cost
}

// Supply answers a demand for the candidates of g. It fails with [ErrNoModel] if it lacks the embeddings for that.
//
// A supply has for each scan the number of its rows, and then those, as [supplied.append] writes them.
func (e *Engine) Supply(ctx context.Context, g *graph.Graph, selection scan.Selection, d *Demand) ([]byte, error) {
	if d.Embeddings && (e.Model == nil || e.Unembedded) {
		return nil, ErrNoModel
	}
	s := &supplier{Engine: e, probe: scan.NewProbe(g, e.Measure, selection), skip: make(map[uint64]bool, 2*len(d.Skip))}
	for _, serial := range d.Skip {
		s.skip[serial] = true
	}
	var supply []byte
	for _, sc := range d.Scans {
		list, err := s.scan(ctx, sc)
		if err != nil {
			return nil, err
		}
		supply = binary.AppendUvarint(supply, uint64(len(list)))
		if supply, err = s.appendRows(supply, list, d.Embeddings); err != nil {
			return nil, err
		}
	}
	return supply, ctx.Err()
}

type supplier struct {
	*Engine
	probe *scan.Probe
	skip  map[uint64]bool
}

func (s *supplier) scan(ctx context.Context, sc Scan) (list []scan.Near, err error) {
	switch {
	case sc.Within != nil:
		return lowestBounds(ctx, s.Index, s.probe, *sc.Within, sc.Rows, s.skip)
	case sc.Around != "":
		var centre flat.Graph
		if err = centre.Unpack(sc.Around); err == nil {
			list, err = s.Index.Around(s.probe, &centre, sc.Rows, sc.Depth)
		}
		return slices.DeleteFunc(list, func(near scan.Near) bool {
			skipped := s.skip[near.Serial()]
			s.skip[near.Serial()] = true // the next graph may well be near it too
			return skipped
		}), err
	}
	p := *s.probe
	if sc.Embedding != nil {
		if !s.ScansEmbeddings() || len(sc.Embedding) != vec.SADWidth {
			return nil, ErrNoModel
		}
		p = *s.withEmbedding(&p, sc.Embedding)
	}
	if len(s.skip) > 0 {
		p.Accept = func(serial uint64) bool { return !s.skip[serial] && (s.probe.Accept == nil || s.probe.Accept(serial)) }
	}
	cursor := s.Index.Nearest(&p)
	defer cursor.Close()
	return cursor.Take(sc.Rows, sc.Depth)
}

// appendRows takes a few at a time, so that it waits for their memory together.
func (s *supplier) appendRows(supply []byte, list []scan.Near, embeddings bool) (_ []byte, err error) {
	var room [32]supplied
	left := len(list)
	for batch := range slices.Chunk(list, len(room)) {
		rows, size := room[:len(batch)], 0
		for i, near := range batch {
			row := &rows[i]
			if row.Row, err = s.Index.Row(near.Candidate); err == nil && embeddings {
				row.Embedding, err = s.Index.Embedding(near.Candidate)
			}
			if err != nil {
				return nil, err
			}
			vec.PrefetchText(row.ID)
			vec.PrefetchText(row.Packed)
			size += len(row.ID) + len(row.Packed) + len(row.Embedding) + 16
		}
		for i, near := range batch {
			rows[i].Bound, rows[i].distance, rows[i].depth = s.probe.Bound(near.Candidate), near.Distance, near.Depth
		}
		if cap(supply)-len(supply) < size { // the rest are of much the same size
			supply = slices.Grow(supply, size*left/len(batch))
		}
		for i := range rows {
			supply = rows[i].append(supply)
		}
		left -= len(batch)
	}
	return supply, nil
}

// A supplied row has the distance and the depth at which its scan found it.
type supplied struct {
	scan.Copy
	distance, depth int
}

func (s *supplied) append(b []byte) []byte {
	b = binary.AppendUvarint(b, s.Serial)
	for _, n := range [...]int{s.Nodes, s.Edges, s.Bound, s.distance, s.depth, len(s.ID), len(s.Packed), len(s.Embedding)} {
		b = binary.AppendUvarint(b, uint64(n))
	}
	return append(append(append(b, s.ID...), s.Packed...), s.Embedding...)
}

// readSupply returns the rows of each scan. They share the memory of the supply, which must not change.
func readSupply(supply []byte) (lists [][]supplied, _ error) {
	r, whole := wire.NewReader(supply), unsafe.String(unsafe.SliceData(supply), len(supply))
	number := func() int {
		if n, ok := r.Small(); ok {
			return int(n)
		}
		return int(r.UpTo(math.MaxInt))
	}
	text := func(n int) string {
		n = len(r.Bytes(n))
		return whole[len(whole)-r.Len()-n:][:n]
	}
	for r.Len() > 0 {
		list := make([]supplied, r.Count())
		for i := range list {
			s := &list[i]
			s.Serial, s.Nodes, s.Edges, s.Bound, s.distance, s.depth = r.Uvarint(), number(), number(), number(), number(), number()
			id, packed, embedding := number(), number(), number()
			s.ID, s.Packed, s.Embedding = text(id), text(packed), r.Bytes(embedding)
		}
		lists = append(lists, list)
	}
	if r.Failed() {
		return nil, segment.ErrMalformed
	}
	return lists, nil
}
