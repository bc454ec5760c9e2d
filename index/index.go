// Package index holds a collection of graphs in memory, with their WL histograms
// and embeddings, and finds the candidates of a search among them. Of the public
// packages it imports wl and graph.
//
// Rows are shelved by their number of nodes, so that a scan can skip whole
// sizes. A shelf is a list of blocks of flat arrays. Beside its histogram, each
// row has a sketch of fixed width, which vector instructions compare in a
// nanosecond or two; only rows that pass have their histograms read.
package index

import (
	"cmp"
	"iter"
	"slices"
	"sync/atomic"

	"example.com/simdb/graph"
	"example.com/simdb/wl"
)

// An Index is an immutable set of rows, safe for concurrent use. A [Builder]
// makes the next one from it, sharing all the blocks that did not change. The
// zero value is empty.
type Index struct {
	shelves []shelf // by rising size
	rows    int
}

// A shelf holds the rows of one size, by rising serial number.
type shelf struct {
	nodes  int
	blocks []*block
}

const blockRows = 256

// A block holds up to blockRows rows, column by column.
type block struct {
	nodes      int
	serials    []uint64
	extents    []extent
	sketches   []byte
	bins       wl.Histogram
	texts      []byte // of each row, its id followed by its graph
	embeddings []byte // all of one width, which may be 0
	width      int
	claimed    *atomic.Int32 // rows in use by any block that shares these columns
}

// An extent places the parts of a row that vary in length.
type extent struct{ binsFrom, binsTo, textFrom, idTo, textTo, edges uint32 }

// Len returns the number of rows.
func (x *Index) Len() int { return x.rows }

// Rows yields every row, by rising size and then serial number.
func (x *Index) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, s := range x.shelves {
			for _, b := range s.blocks {
				for i := range b.serials {
					if !yield(Row{b, i}) {
						return
					}
				}
			}
		}
	}
}

// outward yields the shelves by rising distance from a size, with that distance.
func (x *Index) outward(nodes int) iter.Seq2[shelf, int] {
	return func(yield func(shelf, int) bool) {
		up, _ := findShelf(x.shelves, nodes)
		for down := up - 1; down >= 0 || up < len(x.shelves); {
			var s shelf
			if down < 0 || up < len(x.shelves) && x.shelves[up].nodes-nodes <= nodes-x.shelves[down].nodes {
				s, up = x.shelves[up], up+1
			} else {
				s, down = x.shelves[down], down-1
			}
			if !yield(s, abs(s.nodes-nodes)) {
				return
			}
		}
	}
}

func findShelf(shelves []shelf, nodes int) (int, bool) {
	return slices.BinarySearchFunc(shelves, nodes, func(s shelf, nodes int) int { return cmp.Compare(s.nodes, nodes) })
}

func abs(x int) int { return max(x, -x) }

// A Row is what an index knows of one graph. The slices that its methods return
// belong to the index, and must not be changed.
type Row struct {
	block *block
	i     int
}

// Serial returns the number under which the row was added.
func (r Row) Serial() uint64 { return r.block.serials[r.i] }

// ID returns the graph's id.
func (r Row) ID() string { return string(r.id()) }

// Nodes returns the graph's number of nodes.
func (r Row) Nodes() int { return r.block.nodes }

// Histogram returns the graph's histogram.
func (r Row) Histogram() wl.Histogram {
	e := r.block.extents[r.i]
	return r.block.bins[e.binsFrom:e.binsTo:e.binsTo]
}

// Graph decodes the graph.
func (r Row) Graph() (*graph.Graph, error) {
	e := r.block.extents[r.i]
	return graph.Decode(r.block.texts[e.idTo:e.textTo])
}

// Embedding returns the graph's embedding, which is empty without a model.
func (r Row) Embedding() []byte {
	from, to := r.i*r.block.width, (r.i+1)*r.block.width
	return r.block.embeddings[from:to:to]
}

// Compare orders rows by id.
func (r Row) Compare(other Row) int { return slices.Compare(r.id(), other.id()) }

func (r Row) edges() int { return int(r.block.extents[r.i].edges) }

func (r Row) sketch() []byte { return r.block.sketches[r.i*sketchSize:][:sketchSize] }

func (r Row) id() []byte {
	e := r.block.extents[r.i]
	return r.block.texts[e.textFrom:e.idTo]
}
