package lsm

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/segment"
)

// An Embedder returns the embedding of each graph. It must be safe for concurrent use.
type Embedder func([]*graph.Graph) [][]byte

const (
	runBytes      = 16 << 20 // a run takes no more records once it has so many
	pieceSerials  = 512      // the work of one core
	graphsAtATime = 64       // that are embedded
	nodesAtATime  = 4096     // or fewer graphs, so that the work can be stopped soon
)

// read sets a run to the rows of the records whose serial numbers are at least from, and
// below to or below the number that it returns, if they are large. It works on all
// cores, and takes the stored embeddings if embed is nil.
func read(ctx context.Context, s *store.Snapshot, run *segment.Run, from, to uint64, embed Embedder) (end uint64, _ error) {
	type piece struct {
		rows
		end uint64
		err error
	}
	starts := func(yield func(uint64) bool) {
		for start := from; start < to && yield(start); start += pieceSerials {
		}
	}
	run.Reset(min(int(to-from), s.Meta().Graphs))
	for p := range parallel.Map(starts, func(start uint64) *piece {
		p := &piece{rows: newRows(s, embed), end: min(start+pieceSerials, to)}
		p.run.Reset(int(p.end - start))
		p.err = s.Encoded(start, p.end, func(r store.Encoded) error {
			if embed == nil && s.Meta().HasEmbeddings() && r.Embedding == nil {
				return ErrDisagree
			}
			return cmp.Or(p.add(r), ctx.Err())
		})
		p.flush()
		return p
	}) {
		if err := cmp.Or(p.err, ctx.Err()); err != nil {
			return 0, err
		}
		if run.Append(&p.run); run.Bytes >= runBytes {
			return p.end, nil
		}
	}
	return to, nil
}

// rows turns records into a run.
type rows struct {
	run     segment.Run
	indexer segment.Indexer
	embed   Embedder
	waiting []*graph.Graph // the last of the run, which have yet to be embedded
	nodes   int            // of those
}

func newRows(s *store.Snapshot, embed Embedder) (r rows) {
	r.embed, r.indexer.Details.Options = embed, s.Meta().Settings.GraphOptions()
	return r
}

func (r *rows) add(record store.Encoded) error {
	row, sketch, err := r.indexer.IndexStored(record.Serial, record.ID, record.Graph, record.Source)
	if err != nil {
		return fmt.Errorf("%w: record %d: %w", store.ErrCorrupt, record.Serial, err)
	}
	if r.embed == nil {
		row.Embedding = bytes.Clone(record.Embedding)
	} else {
		g, _ := graph.Decode(record.Graph) // as it was just now
		r.waiting, r.nodes = append(r.waiting, g), r.nodes+g.NumNodes()
	}
	if r.run.Add(row, &sketch); len(r.waiting) == graphsAtATime || r.nodes >= nodesAtATime {
		r.flush()
	}
	return nil
}

func (r *rows) flush() {
	if len(r.waiting) == 0 {
		return
	}
	last := r.run.Rows[len(r.run.Rows)-len(r.waiting):]
	for i, embedding := range r.embed(r.waiting) {
		last[i].Embedding, r.run.Bytes = embedding, r.run.Bytes+len(embedding)
	}
	r.waiting, r.nodes = r.waiting[:0], 0
}

// Subset returns an index of just some records. For a few, that is less work than
// to find their rows in the segments.
func Subset(s *store.Snapshot, serials bitset.Set, embed Embedder) (*scan.Index, error) {
	r := newRows(s, embed)
	for record, err := range s.RecordsAmong(serials.All(), s.Meta().NextSerial, store.GraphField|store.SourceField) {
		if err == nil {
			encoded, _ := record.Graph.MarshalBinary() // never fails
			err = r.add(store.Encoded{Serial: record.Serial, ID: record.ID, Graph: encoded, Source: record.Source})
		}
		if err != nil {
			return nil, err
		}
	}
	r.flush()
	return scan.InMemory(segment.Tail(nil).With(&r.run)), nil
}
