package segment

import "slices"

// A Tail is the rows that are in no segment yet: blocks that stay in memory, and
// that a search scans unless their sizes rule them out. It never changes, and the
// next shares its blocks.
type Tail []*Block

// With returns the tail with the rows of a run. They fill up its last block.
func (t Tail) With(run *Run) Tail {
	if len(run.Rows) == 0 {
		return t
	}
	if last := len(t) - 1; last >= 0 && t[last].Rows+len(run.Rows) <= BlockRows {
		joined := rowsOf(t[last], func(uint64) bool { return true })
		joined.Append(run)
		t, run = t[:last], joined
	}
	return append(slices.Clip(t), inMemory(run)...)
}

// Only returns the tail with just the rows that keep returns true for.
func (t Tail) Only(keep func(serial uint64, nodes int) bool) (rest Tail) {
	for _, b := range t {
		k, gone := b.keys.get(), make(map[uint64]bool)
		for i := range b.Rows {
			if !keep(k.Serials.At(i), int(k.Nodes.At(i))) {
				gone[k.Serials.At(i)] = true
			}
		}
		if len(gone) == 0 {
			rest = append(rest, b)
		} else if len(gone) < b.Rows {
			rest = append(rest, inMemory(rowsOf(b, func(serial uint64) bool { return !gone[serial] }))...)
		}
	}
	return rest
}

// Rows returns the number of rows.
func (t Tail) Rows() (n int) {
	for _, b := range t {
		n += b.Rows
	}
	return n
}

func rowsOf(b *Block, keep func(serial uint64) bool) *Run {
	run := new(Run)
	_ = Reader{}.AppendTo(run, b, keep) // the pages are in their slots
	return run
}

func inMemory(run *Run) (blocks []*Block) {
	order := bySize(run.Rows)
	for _, e := range (part{run.Rows, order, run.Sketches.Gather(nil, order)}).appendBlocks(nil) {
		e.encode()
		b := &Block{Extent: e.Extent}
		keys, _ := b.decodeKeys(e.pages[keysPage])
		graphs, _ := b.decodeGraphs(e.pages[graphsPage])
		embeddings, _ := b.decodeEmbeddings(e.pages[embeddingsPage])
		details, _ := b.decodeDetails(e.pages[detailsPage])
		b.details.page.Store(details)
		b.keys.page.Store(keys)
		b.graphs.page.Store(graphs)
		b.embeddings.page.Store(embeddings)
		blocks = append(blocks, b)
	}
	return blocks
}
