package segment

import (
	"cmp"
	"context"
	"slices"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/fingerprint"
	"example.com/simdb/internal/index/kmeans"
	"example.com/simdb/internal/index/sketch"
)

// Rare sizes share a block until it has leastBlockRows, and a group until it has leastGroupRows.
const (
	leastBlockRows = BlockRows / 4
	leastGroupRows = 8 * BlockRows
	groupBlocks    = 96
)

// A Writer writes one segment. Its pages depend on the runs that it is given, and on nothing else.
type Writer struct {
	// Interim leaves out the fingerprints, for a segment that will soon be merged.
	Interim bool

	put    func(number uint64, page []byte) error
	root   listing
	groups uint32
	blocks []*draft // of the next group
	rows   int      // in those
	rounds int
}

// NewWriter returns a writer that hands its pages to put, which may keep them. With
// more rounds of k-means it takes longer, and searches read fewer blocks.
func NewWriter(rounds int, put func(number uint64, page []byte) error) *Writer {
	return &Writer{put: put, rounds: rounds}
}

// Add clusters the rows of a run, on all cores, and writes them. It spoils the run.
func (w *Writer) Add(ctx context.Context, run *Run) error {
	type class struct {
		groups [][]*draft
		err    error
	}
	order := bySize(run.Rows)
	run.Sketches.Permute(order)
	classes := func(yield func(part) bool) {
		for rest := (part{run.Rows, order, run.Sketches}); len(rest.order) > 0 && yield(rest.cut(rest.classLength())); {
		}
	}
	for c := range parallel.Map(classes, func(p part) (c class) { c.groups, c.err = p.cluster(ctx, w.rounds); return c }) {
		for _, blocks := range c.groups {
			c.err = cmp.Or(c.err, w.addCluster(ctx, blocks))
		}
		if err := cmp.Or(c.err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// Close writes what is left, and returns the number of rows. A segment without any has no pages.
func (w *Writer) Close() (rows int, err error) {
	if err := w.endGroup(); err != nil || w.groups == 0 {
		return 0, err
	}
	at := address{group: rootGroup}
	if err := w.putListing(at, &w.root); err != nil {
		return 0, err
	}
	return w.root.whole.Rows, w.put(at.number(summariesPage), w.root.summaries)
}

func (w *Writer) addCluster(ctx context.Context, blocks []*draft) (err error) {
	if !w.Interim {
		if err := parallel.For(ctx, len(blocks), func(_, i int) error { return blocks[i].fingerprint() }); err != nil {
			return err
		}
	}
	rows := 0
	for _, b := range blocks {
		b.encode()
		rows += b.Rows
	}
	if max(w.rows, rows) >= leastGroupRows {
		err = w.endGroup()
	}
	w.blocks, w.rows = append(w.blocks, blocks...), w.rows+rows
	return err
}

func (w *Writer) endGroup() error {
	if len(w.blocks) == 0 {
		return nil
	}
	var group listing
	for _, b := range w.blocks {
		group.add(&b.summary, fingerprint.NarrowBytes)
	}
	group.whole.box = group.boxes.Union()
	w.root.add(&group.whole, fingerprint.WideBytes)
	at := address{group: w.groups}
	err := w.putBlocks(keysPage, graphsPage, embeddingsPage)
	if err == nil {
		err = w.putListing(at, &group)
	}
	if err == nil {
		err = w.putBlocks(detailsPage, fingerprintsPage)
	}
	if err == nil && !w.Interim {
		err = w.put(at.number(summariesPage), group.summaries)
	}
	for _, b := range w.blocks {
		clear(b.pages[:])
		b.features = nil
	}
	w.groups, w.blocks, w.rows = w.groups+1, nil, 0
	return err
}

// putBlocks writes those pages of some kinds that the blocks of the next group have.
func (w *Writer) putBlocks(kinds ...kind) error {
	for _, k := range kinds {
		for i, b := range w.blocks {
			if b.pages[k] == nil {
				continue
			}
			if err := w.put(address{group: w.groups, block: uint32(i)}.number(k), b.pages[k]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *Writer) putListing(at address, l *listing) error {
	if err := w.put(at.number(directoryPage), l.page()); err != nil {
		return err
	}
	return w.put(at.number(boxesPage), l.boxes)
}

// bySize returns the places of rows by their numbers of nodes, and then in order.
func bySize(rows []Row) []int32 {
	keys := make([]uint64, len(rows))
	for i := range rows {
		keys[i] = uint64(rows[i].Nodes)<<32 | uint64(i)
	}
	slices.Sort(keys)
	order := make([]int32, len(rows))
	for i, key := range keys {
		order[i] = int32(key)
	}
	return order
}

// A part is some rows of a run: their places in it, and their sketches in that order.
type part struct {
	rows     []Row
	order    []int32
	sketches sketch.List
}

// cut removes the first n rows, and returns them.
func (p *part) cut(n int) part {
	first := part{p.rows, p.order[:n], p.sketches[:n*sketch.Size]}
	p.order, p.sketches = p.order[n:], p.sketches[n*sketch.Size:]
	return first
}

// classLength returns the number of rows of the first size, or of the first few if they are rare.
func (p *part) classLength() int {
	last := p.rows[p.order[min(leastBlockRows, len(p.order))-1]].Nodes
	end := func(nodes int) int {
		n, _ := slices.BinarySearchFunc(p.order, nodes+1, func(i int32, above int) int { return p.rows[i].Nodes - above })
		return n
	}
	if before := end(last - 1); before > 0 && end(last) > BlockRows {
		return before
	}
	return end(last)
}

// cluster cuts a part into groups of similar blocks of similar rows.
func (p part) cluster(ctx context.Context, rounds int) (groups [][]*draft, _ error) {
	lengths, err := kmeans.Cluster(ctx, p.order, p.sketches, BlockRows, rounds)
	var blocks []*draft
	for _, n := range lengths {
		blocks = p.cut(n).appendBlocks(blocks)
	}
	if err != nil {
		return nil, err
	}
	var greatest byte
	for _, b := range blocks {
		greatest = max(greatest, slices.Max(b.box.High[:]))
	}
	return clusterBlocks(ctx, blocks, groupBlocks, func(b *draft) sketch.Sketch { return b.sum.Mean(sketch.Shift(greatest)) })
}

// clusterBlocks sorts blocks into lists of at most limit, by their means.
func clusterBlocks[B *draft | input](ctx context.Context, blocks []B, limit int, mean func(B) sketch.Sketch) (lists [][]B, _ error) {
	const rounds = 8
	order, means := make([]int32, len(blocks)), make(sketch.List, len(blocks)*sketch.Size)
	for i, b := range blocks {
		order[i], *means.At(i) = int32(i), mean(b)
	}
	lengths, err := kmeans.Cluster(ctx, order, means, limit, rounds)
	for _, n := range lengths {
		list := make([]B, n)
		for i := range list {
			list[i] = blocks[order[i]]
		}
		lists, order = append(lists, list), order[n:]
	}
	return lists, err
}

// appendBlocks cuts a part into blocks as its rows come.
func (p part) appendBlocks(blocks []*draft) []*draft {
	for len(p.order) > 0 {
		n := 0
		for size := 0; n < min(len(p.order), BlockRows) && size < blockBytes; n++ {
			size += p.rows[p.order[n]].bytes()
		}
		blocks = append(blocks, newDraft(p.cut(n)))
	}
	return blocks
}
