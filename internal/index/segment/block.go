package segment

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"example.com/simdb/internal/base/vec"
	"example.com/simdb/internal/base/wire"
	"example.com/simdb/internal/index/sketch"
)

// A block has at most BlockRows rows, and takes no more once they have blockBytes.
const (
	BlockRows  = 256
	blockBytes = 64 << 10
)

// A Block is a few rows, in a page for each use: a scan reads only the keys, and
// the solver and the student add the graphs and embeddings of the rows that pass.
type Block struct {
	Extent
	at         address
	keys       slot[Keys]
	graphs     slot[graphs]
	embeddings slot[embeddings]

	details      slot[details]
	fingerprints slot[fingerprints]
}

// An Extent says how many rows a block or a group has, and of what sizes.
type Extent struct{ Rows, MinNodes, MaxNodes int }

// Gap returns the least difference between a number of nodes and that of a row.
func (e *Extent) Gap(nodes int) int { return max(e.MinNodes-nodes, nodes-e.MaxNodes, 0) }

func (e *Extent) add(other Extent) {
	if e.Rows == 0 {
		e.MinNodes = other.MinNodes
	}
	*e = Extent{e.Rows + other.Rows, min(e.MinNodes, other.MinNodes), max(e.MaxNodes, other.MaxNodes)}
}

// Keys are the columns that a scan reads.
type Keys struct {
	Serials, Nodes, Edges Numbers
	Sketches              sketch.Packed
}

type graphs struct{ ids, packed texts[string] }

type embeddings struct{ texts[[]byte] }

func (Keys) overhead() int       { return 512 }
func (graphs) overhead() int     { return 512 }
func (embeddings) overhead() int { return 512 }

// Keys returns those of a block.
func (r Reader) Keys(b *Block) (*Keys, error) { return load(r, &b.keys, b.at, keysPage, b.decodeKeys) }

// Prefetch has the processor fetch the first sketches of a block, if they are in memory.
func (b *Block) Prefetch() {
	if k := b.keys.page.Load(); k != nil {
		vec.Prefetch(k.Sketches.Bytes)
	}
}

// Row returns the i-th row of a block, without its embedding and details.
func (r Reader) Row(b *Block, k *Keys, i int) (Row, error) {
	g, err := load(r, &b.graphs, b.at, graphsPage, b.decodeGraphs)
	if err != nil {
		return Row{}, err
	}
	return row(k, g, i), nil
}

func row(k *Keys, g *graphs, i int) Row {
	return Row{Serial: k.Serials.At(i), Nodes: int(k.Nodes.At(i)), Edges: int(k.Edges.At(i)), ID: g.ids.at(i), Packed: g.packed.at(i)}
}

// Embedding returns that of the i-th row of a block.
func (r Reader) Embedding(b *Block, i int) ([]byte, error) {
	e, err := load(r, &b.embeddings, b.at, embeddingsPage, b.decodeEmbeddings)
	if err != nil {
		return nil, err
	}
	return slices.Clip(e.at(i)), nil
}

// Embeddings returns those of all the rows of a block, one after another, each of the given size.
func (r Reader) Embeddings(b *Block, size int) ([]byte, error) {
	e, err := load(r, &b.embeddings, b.at, embeddingsPage, b.decodeEmbeddings)
	if err != nil {
		return nil, err
	}
	if len(e.data) != b.Rows*size {
		return nil, ErrMalformed
	}
	return e.data, nil
}

// AppendTo adds to a run the rows of a block that keep returns true for.
func (r Reader) AppendTo(run *Run, b *Block, keep func(serial uint64) bool) error {
	k, err := r.Keys(b)
	if err != nil {
		return err
	}
	c, err := r.Contents(b)
	if err != nil {
		return err
	}
	e, err := load(r, &b.embeddings, b.at, embeddingsPage, b.decodeEmbeddings)
	if err != nil {
		return err
	}
	var s sketch.Sketch
	for i := range b.Rows {
		if keep(k.Serials.At(i)) {
			row := row(k, c.graphs, i)
			row.Embedding, row.Details = slices.Clip(e.at(i)), c.details.at(i)
			run.Add(row, k.Sketches.Unpack(i, i+1, s[:]).At(0))
		}
	}
	return nil
}

// A draft is a block that is being written: its rows, what its directory says of it, and then its pages.
type draft struct {
	part
	summary
	pages [fingerprintsPage + 1][]byte
}

func newDraft(p part) *draft {
	e := &draft{part: p}
	e.box = p.sketches.Box()
	e.sum.AddList(p.sketches)
	for _, i := range p.order {
		e.Extent.add(Extent{1, p.rows[i].Nodes, p.rows[i].Nodes})
	}
	return e
}

// encode makes the pages, and lets go of the rows.
func (e *draft) encode() {
	var room [BlockRows]Row
	var columns [3][BlockRows]uint64
	rows, sketches := room[:len(e.order)], e.sketches
	for i, place := range e.order {
		r := e.rows[place]
		rows[i], columns[0][i], columns[1][i], columns[2][i] = r, r.Serial, uint64(r.Nodes), uint64(r.Edges)
	}
	e.part = part{}
	packed := sketches.Pack(&e.box)
	keys := binary.AppendUvarint(make([]byte, 0, 64+8*len(rows)+len(packed.Bytes)), uint64(len(rows)))
	for i := range columns {
		keys = appendNumbers(keys, columns[i][:len(rows)])
	}
	if keys = append(keys, 0); packed.Nibbles {
		keys[len(keys)-1] = 1
	}
	e.pages[keysPage] = append(keys, packed.Bytes...)
	e.pages[graphsPage] = appendTexts(appendTexts(nil, rows, func(r *Row) string { return r.ID }), rows, func(r *Row) string { return r.Packed })
	e.pages[embeddingsPage] = appendTexts(nil, rows, func(r *Row) []byte { return r.Embedding })
	e.pages[detailsPage] = appendTexts(nil, rows, func(r *Row) string { return r.Details })
}

func (b *Block) decodeKeys(page []byte) (*Keys, bool) {
	r := wire.NewReader(bytes.Clone(page))
	r.Require(r.Uvarint() == uint64(b.Rows))
	k := &Keys{Serials: readNumbers(&r, b.Rows), Nodes: readNumbers(&r, b.Rows), Edges: readNumbers(&r, b.Rows)}
	r.Require(max(k.Nodes.least, k.Edges.least) <= math.MaxInt32 && max(k.Nodes.width, k.Edges.width) <= 4)
	k.Sketches.Nibbles = r.Below(2) == 1
	k.Sketches.Bytes = r.Bytes(sketch.PackedSize(k.Sketches.Nibbles, b.Rows))
	return k, r.Done()
}

func (b *Block) decodeGraphs(page []byte) (*graphs, bool) {
	r, keep := wire.NewReader(page), func(text []byte) string { return string(text) }
	return &graphs{readTexts(&r, b.Rows, keep), readTexts(&r, b.Rows, keep)}, r.Done()
}

func (b *Block) decodeEmbeddings(page []byte) (*embeddings, bool) {
	r := wire.NewReader(page)
	return &embeddings{readTexts(&r, b.Rows, bytes.Clone)}, r.Done()
}
