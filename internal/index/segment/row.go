// Package segment is the stored form of the indexes: immutable runs of rows, in
// column pages that are read on demand. It knows nothing of what holds the pages.
//
// A segment is a tree of three levels. Rows of one size and with similar sketches
// share a [Block], similar blocks share a [Group], and the root lists the groups.
// For each of its members a [Directory] has the mean sketch, by which a search finds
// the likeliest, and the box, by which it rules the others out. That is an inverted
// file (Jégou, Douze and Schmid, 2011) with the zone maps of a column store.
//
// The pages, whose numbers are made in page.go:
//
//	directory    the number of members; of each its rows, least nodes and most
//	             nodes; the shift of each mean; the means: see sketch.Means
//	boxes        those of the members: see sketch.Boxes
//	keys         the number of rows; columns of their serial numbers, nodes and
//	             edges; 1 for nibbles or 0; their sketches: see sketch.Packed
//	graphs       text columns of the ids and of the graphs: see flat.Graph.Pack
//	embeddings   a text column
//	details      a text column: see package detail
//	fingerprints those of the rows: see fingerprint.Slices
//	summaries    those of the members, narrow for blocks and wide for groups: see
//	             fingerprint.Summary. If that of the root is empty, the segment has
//	             no others, and no fingerprints
//
// Numbers outside columns are unsigned varints, and column.go describes the columns.
package segment

import (
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/colour"
	"example.com/simdb/internal/graph/detail"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/index/sketch"
)

// A Row is what the indexes hold of a graph, apart from its sketch. One that was
// read from a page shares the page's memory, and must not be changed.
type Row struct {
	Serial       uint64
	Nodes, Edges int
	ID           string
	Packed       string // the graph
	Details      string // of its atoms, if it is a molecule
	Embedding    []byte
}

// Unpack sets g to the row's graph.
func (r *Row) Unpack(g *flat.Graph) error {
	if g.Unpack(r.Packed) != nil || len(g.Nodes) != r.Nodes || len(g.Edges) != r.Edges {
		return ErrMalformed
	}
	return nil
}

// Graph returns the row's graph.
func (r *Row) Graph() (*graph.Graph, error) {
	var g flat.Graph
	if err := r.Unpack(&g); err != nil {
		return nil, err
	}
	return g.Graph()
}

// A Run is rows in memory, with their sketches.
type Run struct {
	Rows     []Row
	Sketches sketch.List
	Bytes    int // of their ids, graphs and embeddings
}

// Add appends a row.
func (r *Run) Add(row Row, s *sketch.Sketch) {
	r.Rows, r.Sketches, r.Bytes = append(r.Rows, row), append(r.Sketches, s[:]...), r.Bytes+row.bytes()
}

// Append appends the rows of another run.
func (r *Run) Append(other *Run) {
	r.Rows, r.Sketches, r.Bytes = append(r.Rows, other.Rows...), append(r.Sketches, other.Sketches...), r.Bytes+other.Bytes
}

// Reset empties the run, and leaves room for n rows.
func (r *Run) Reset(n int) {
	clear(r.Rows)
	*r = Run{Rows: slices.Grow(r.Rows[:0], n), Sketches: slices.Grow(r.Sketches[:0], n*sketch.Size)}
}

func (r *Row) bytes() int { return len(r.ID) + len(r.Packed) + len(r.Details) + len(r.Embedding) }

// An Indexer makes rows. It is the working memory of one goroutine.
type Indexer struct {
	Details detail.Writer

	flat      flat.Graph
	colouring colour.Colouring
	packed    []byte
}

// Index returns the row of a graph, without an embedding or details, and its sketch.
func (x *Indexer) Index(serial uint64, id string, g *graph.Graph) (Row, sketch.Sketch) {
	x.flat.Set(g)
	return x.index(serial, id, nil)
}

// IndexStored is Index for a graph in its binary form, with the details of its source.
func (x *Indexer) IndexStored(serial uint64, id string, encoded, source []byte) (row Row, s sketch.Sketch, err error) {
	if err = x.flat.Decode(encoded); err == nil {
		row, s = x.index(serial, id, source)
	}
	return row, s, err
}

func (x *Indexer) index(serial uint64, id string, source []byte) (Row, sketch.Sketch) {
	x.packed = x.flat.Pack(x.packed[:0])
	x.colouring.SetFlat(&x.flat)
	return Row{Serial: serial, Nodes: len(x.flat.Nodes), Edges: len(x.flat.Edges), ID: id, Packed: string(x.packed), Details: x.Details.Details(&x.flat, source)}, sketch.Of(&x.colouring)
}
