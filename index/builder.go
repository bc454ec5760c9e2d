package index

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync/atomic"

	"example.com/simdb/wl"
)

// A Builder makes an [Index] by changing a copy of others, at a cost that depends
// on the changes and not on their size.
type Builder struct {
	x       Index
	owned   map[int]bool     // the sizes whose list of blocks and last block are private copies
	removed map[int][]uint64 // serial numbers, by size
}

// NewBuilder returns a Builder that starts with the rows of the given indexes.
// Every serial number of one must be below all those of the next.
func NewBuilder(from ...*Index) *Builder {
	b := &Builder{owned: make(map[int]bool), removed: make(map[int][]uint64)}
	for _, x := range from {
		b.x.rows += x.rows
		for _, s := range x.shelves {
			if i, ok := findShelf(b.x.shelves, s.nodes); ok {
				b.x.shelves[i].blocks = slices.Concat(b.x.shelves[i].blocks, s.blocks)
			} else {
				b.x.shelves = slices.Insert(b.x.shelves, i, s)
			}
		}
	}
	return b
}

// Index returns the rows as they are now.
func (b *Builder) Index() *Index {
	for nodes, serials := range b.removed {
		b.x.rows -= b.shelf(nodes).remove(serials)
	}
	clear(b.removed)
	clear(b.owned)
	return &Index{slices.Clone(b.x.shelves), b.x.rows}
}

// Add copies in a row from the result of [NewEntry] and an embedding. Serial
// numbers must rise from call to call, and embeddings be all of one length.
func (b *Builder) Add(serial uint64, stored, embedding []byte) error {
	e, err := parseEntry(stored)
	if err != nil {
		return err
	}
	last := b.shelf(e.nodes).room(len(embedding))
	if last.width != len(embedding) {
		return fmt.Errorf("an embedding of %d bytes among ones of %d", len(embedding), last.width)
	}
	last.claim()
	from, count := len(last.bins), len(e.bins)/4
	last.bins = slices.Grow(last.bins, count)[:from+count]
	for i, bins := 0, last.bins[from:]; i < len(bins); i++ {
		bins[i] = wl.Bin(binary.LittleEndian.Uint32(e.bins[4*i:]))
	}
	last.add(serial, e, embedding)
	b.x.rows++
	return nil
}

// Remove takes out the row with the given serial number and size, if any.
func (b *Builder) Remove(serial uint64, nodes int) {
	b.removed[nodes] = append(b.removed[nodes], serial)
}

// remove copies each block that has any of the serial numbers, once, without
// them. It returns the number of rows that went.
func (s *shelf) remove(serials []uint64) (rows int) {
	slices.Sort(serials)
	for i, b := range s.blocks {
		from, _ := slices.BinarySearch(serials, b.serials[0])
		to, _ := slices.BinarySearch(serials, b.serials[len(b.serials)-1]+1)
		if from < to {
			s.blocks[i] = b.without(serials[from:to])
			rows += len(b.serials) - len(s.blocks[i].serials)
		}
	}
	s.blocks = slices.DeleteFunc(s.blocks, func(b *block) bool { return len(b.serials) == 0 })
	return rows
}

// shelf returns the shelf of a size, ready to be changed.
func (b *Builder) shelf(nodes int) *shelf {
	i, ok := findShelf(b.x.shelves, nodes)
	if !ok {
		b.x.shelves = slices.Insert(b.x.shelves, i, shelf{nodes: nodes})
	}
	s := &b.x.shelves[i]
	if !b.owned[nodes] {
		b.owned[nodes] = true
		if s.blocks = slices.Clone(s.blocks); len(s.blocks) > 0 {
			s.blocks[len(s.blocks)-1] = new(*s.blocks[len(s.blocks)-1])
		}
	}
	return s
}

// room returns the last block, after adding an empty one if that is full. Only
// the first block of a shelf grows by steps, so rare sizes stay small.
func (s *shelf) room(width int) *block {
	switch n := len(s.blocks); {
	case n == 0:
		s.blocks = append(s.blocks, &block{nodes: s.nodes, width: width, claimed: new(atomic.Int32)})
	case len(s.blocks[n-1].serials) == blockRows:
		s.blocks = append(s.blocks, s.blocks[n-1].emptyTwin())
	}
	return s.blocks[len(s.blocks)-1]
}

// claim makes it safe to append a row. Copies of a block share the spare capacity
// of its columns, which none of them reads: the first to need the next row's
// place takes it, and any other moves to columns of its own.
func (b *block) claim() {
	if rows := int32(len(b.serials)); !b.claimed.CompareAndSwap(rows, rows+1) {
		*b = *b.without(nil)
		b.claimed.Add(1)
	}
}

// emptyTwin returns an empty block with room for rows like those of b.
func (b *block) emptyTwin() *block {
	return &block{
		nodes:      b.nodes,
		serials:    make([]uint64, 0, len(b.serials)),
		extents:    make([]extent, 0, len(b.extents)),
		sketches:   make([]byte, 0, len(b.sketches)),
		bins:       make(wl.Histogram, 0, len(b.bins)+len(b.bins)/32),
		texts:      make([]byte, 0, len(b.texts)+len(b.texts)/32),
		embeddings: make([]byte, 0, len(b.embeddings)),
		width:      b.width,
		claimed:    new(atomic.Int32),
	}
}

// without returns a copy of b that lacks the rows with some sorted serial numbers.
func (b *block) without(serials []uint64) *block {
	rest := b.emptyTwin()
	for i, serial := range b.serials {
		if _, gone := slices.BinarySearch(serials, serial); !gone {
			r := Row{b, i}
			rest.bins = append(rest.bins, r.Histogram()...)
			x := b.extents[i]
			e := entry{edges: r.edges(), idLength: len(r.id()), text: b.texts[x.textFrom:x.textTo], sketch: r.sketch()}
			rest.add(serial, e, r.Embedding())
		}
	}
	rest.claimed.Store(int32(len(rest.serials)))
	return rest
}

// add completes the row whose bins have just been appended.
func (b *block) add(serial uint64, e entry, embedding []byte) {
	var binsFrom uint32
	if n := len(b.extents); n > 0 {
		binsFrom = b.extents[n-1].binsTo
	}
	b.serials = append(b.serials, serial)
	b.sketches = append(b.sketches, e.sketch...)
	textFrom := len(b.texts)
	b.texts = append(b.texts, e.text...)
	b.embeddings = append(b.embeddings, embedding...)
	b.extents = append(b.extents, extent{binsFrom, uint32(len(b.bins)),
		uint32(textFrom), uint32(textFrom + e.idLength), uint32(len(b.texts)), uint32(e.edges)})
}
