package lsm

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/zeebo/xxh3"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/index/sketch"
)

// A Checker compares the indexes of a snapshot with its records.
type Checker struct {
	Embed    Embedder
	Same     func(stored, computed []byte) bool // says whether an embedding is right
	Problem  func(string)
	Progress func(done int)

	digests []uint64   // of the sealed rows, by serial number, or 0 for none
	spoiled bitset.Set // the rows whose embeddings are wrong
}

// Check reads all the segments and all the records. It returns an error only if it could not finish.
func (c *Checker) Check(ctx context.Context, s *store.Snapshot) error {
	manifest, _, err := s.Manifest()
	if err != nil {
		return err
	}
	tombstones, err := s.Tombstones()
	if err != nil {
		return err
	}
	c.digests = make([]uint64, min(manifest.Sealed, s.Meta().NextSerial))
	var from uint64
	for _, entry := range manifest.Segments {
		if err := c.segment(ctx, s, from, entry); errors.Is(err, segment.ErrMalformed) {
			c.report("segment %d of the indexes has a page that is missing or malformed", entry.ID)
		} else if err != nil {
			return err
		}
		from = entry.End
	}
	if err := c.records(ctx, s, tombstones); err != nil {
		return err
	}
	for serial, digest := range c.digests {
		if (digest != 0) != tombstones.Has(uint64(serial)) {
			c.report("record %d is gone, and has a row in the indexes or a tombstone but not both", serial)
		}
	}
	return nil
}

func (c *Checker) report(format string, args ...any) { c.Problem(fmt.Sprintf(format, args...)) }

func digest(r *segment.Row, s *sketch.Sketch) uint64 {
	return xxh3.HashSeed(s[:], xxh3.HashStringSeed(r.Packed, xxh3.HashStringSeed(r.Details, xxh3.HashStringSeed(r.ID, uint64(r.Nodes)<<32|uint64(r.Edges))))) | 1
}

func (c *Checker) segment(ctx context.Context, s *store.Snapshot, from uint64, entry store.Segment) error {
	return segment.Reader{Source: s}.Verify(segment.Root(entry.ID, entry.Rows), func(run *segment.Run) error {
		graphs := make([]*graph.Graph, len(run.Rows))
		for i := range run.Rows {
			row := &run.Rows[i]
			if row.Serial < from || row.Serial >= min(entry.End, uint64(len(c.digests))) || c.digests[row.Serial] != 0 {
				return segment.ErrMalformed
			}
			c.digests[row.Serial] = digest(row, run.Sketches.At(i))
		}
		if !s.Meta().HasEmbeddings() {
			return ctx.Err()
		}
		right := make([]bool, len(graphs))
		err := parallel.For(ctx, (len(graphs)+graphsAtATime-1)/graphsAtATime, func(_, piece int) (err error) {
			first, end := piece*graphsAtATime, min((piece+1)*graphsAtATime, len(graphs))
			for i := first; i < end; i++ {
				if graphs[i], err = run.Rows[i].Graph(); err != nil {
					return err
				}
			}
			for i, embedding := range c.Embed(graphs[first:end]) {
				right[first+i] = c.Same(run.Rows[first+i].Embedding, embedding)
			}
			return nil
		})
		for i, row := range run.Rows {
			if !right[i] {
				c.spoiled.Add(row.Serial)
			}
		}
		return err
	})
}

// records takes the digest of each record that has the right row out of the list.
func (c *Checker) records(ctx context.Context, s *store.Snapshot, tombstones bitset.Set) (err error) {
	sealed := uint64(len(c.digests))
	none := func(graphs []*graph.Graph) [][]byte { return make([][]byte, len(graphs)) }
	var run segment.Run
	for from, done := uint64(0), 0; from < s.Meta().NextSerial; c.Progress(done) {
		to, embed, stored := min(from+math.MaxUint16, sealed), Embedder(none), map[uint64][]byte{}
		if from >= sealed {
			to, embed = min(from+math.MaxUint16, s.Meta().NextSerial), c.Embed
			err = s.Encoded(from, to, func(r store.Encoded) error {
				stored[r.Serial] = append([]byte(nil), r.Embedding...)
				return nil
			})
		}
		if err == nil {
			from, err = read(ctx, s, &run, from, to, embed)
		}
		if err != nil {
			return err
		}
		for i := range run.Rows {
			row := &run.Rows[i]
			switch isSealed := row.Serial < sealed; {
			case tombstones.Has(row.Serial) || isSealed && c.digests[row.Serial] != digest(row, run.Sketches.At(i)):
				c.report("the WL index entry of %q is missing or wrong", row.ID)
			case c.spoiled.Has(row.Serial) || !isSealed && !c.Same(stored[row.Serial], row.Embedding):
				c.report("the embedding of %q is missing or wrong", row.ID)
			}
			if tombstones.Remove(row.Serial); row.Serial < sealed {
				c.digests[row.Serial] = 0
			}
		}
		done += len(run.Rows)
	}
	return nil
}
