// Package index is plumbing: the index of simdb, held in memory by the caller and
// scanned whole. It stays for the programs that use it, and gains nothing new. Use
// package simdb.
package index

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/wl"
)

// An Index is an immutable set of rows, safe for concurrent use. A [Builder]
// makes the next one from it, sharing all the blocks that did not change. The
// zero value is empty.
type Index scan.Index

// Its pages are in memory, and its context never ends, so no scan of an Index can fail.
func (x *Index) scan() *scan.Index { return (*scan.Index)(x) }

// Len returns the number of rows.
func (x *Index) Len() int { return x.scan().Len() }

// Rows yields every row, by rising size and then serial number.
func (x *Index) Rows() iter.Seq[Row] {
	var rows []Row
	_ = x.scan().Each(context.Background(), scan.Selection{}, func(c scan.Candidate) error {
		rows = append(rows, Row{c})
		return nil
	})
	slices.SortFunc(rows, bySize)
	return slices.Values(rows)
}

func bySize(a, b Row) int { return cmp.Or(a.Nodes()-b.Nodes(), cmp.Compare(a.Serial(), b.Serial())) }

// A Row is what an index knows of one graph. The slices that its methods return
// belong to the index, and must not be changed.
type Row struct{ candidate scan.Candidate }

func (r Row) read() *segment.Row {
	row, _ := new(scan.Index).Row(r.candidate)
	return &row
}

// Serial returns the number under which the row was added.
func (r Row) Serial() uint64 { return r.candidate.Serial() }

// ID returns the graph's id.
func (r Row) ID() string { return r.read().ID }

// Nodes returns the graph's number of nodes.
func (r Row) Nodes() int { return r.candidate.Nodes() }

// Histogram returns the graph's histogram.
func (r Row) Histogram() wl.Histogram {
	g, _ := r.Graph()
	return wl.NewHistogram(g)
}

// Graph decodes the graph.
func (r Row) Graph() (*graph.Graph, error) { return r.read().Graph() }

// Embedding returns the graph's embedding, which is empty without a model.
func (r Row) Embedding() []byte {
	embedding, _ := new(scan.Index).Embedding(r.candidate)
	return embedding
}

// Compare orders rows by id.
func (r Row) Compare(other Row) int { return cmp.Compare(r.ID(), other.ID()) }

// A Builder makes an [Index] by changing a copy of others.
type Builder struct {
	tail    segment.Tail
	added   segment.Run
	removed map[removal]bool
	indexer segment.Indexer
	width   int // of the embeddings, plus 1 once there is a row
}

type removal struct {
	serial uint64
	nodes  int
}

// NewBuilder returns a Builder that starts with the rows of the given indexes.
// Every serial number of one must be below all those of the next.
func NewBuilder(from ...*Index) *Builder {
	b := &Builder{removed: make(map[removal]bool)}
	for _, x := range from {
		b.tail = append(b.tail, x.scan().Tail()...)
	}
	if len(b.tail) > 0 {
		embedding, _ := segment.Reader{}.Embedding(b.tail[0], 0)
		b.width = len(embedding) + 1
	}
	return b
}

// Index returns the rows as they are now.
func (b *Builder) Index() *Index {
	b.tail, b.added = b.tail.With(&b.added), segment.Run{}
	if len(b.removed) > 0 {
		b.tail = b.tail.Only(func(serial uint64, nodes int) bool { return !b.removed[removal{serial, nodes}] })
		clear(b.removed)
	}
	if len(b.tail) == 0 {
		b.width = 0
	}
	return (*Index)(scan.InMemory(b.tail))
}

// Add copies in a row from the result of [NewEntry] and an embedding. Serial
// numbers must rise from call to call, and embeddings be all of one length.
func (b *Builder) Add(serial uint64, stored, embedding []byte) error {
	id, g, err := parseEntry(stored)
	if err != nil {
		return err
	}
	if b.width = cmp.Or(b.width, len(embedding)+1); b.width != len(embedding)+1 {
		return fmt.Errorf("an embedding of %d bytes among ones of %d", len(embedding), b.width-1)
	}
	row, sketch := b.indexer.Index(serial, id, g)
	row.Embedding = slices.Clone(embedding)
	b.added.Add(row, &sketch)
	return nil
}

// Remove takes out the row with the given serial number and size, if any.
func (b *Builder) Remove(serial uint64, nodes int) { b.removed[removal{serial, nodes}] = true }
