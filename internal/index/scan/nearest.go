package scan

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"example.com/simdb/internal/base/vec"
	"example.com/simdb/internal/graph/colour"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/index/sketch"
	"example.com/simdb/wl"
)

// Each node of difference in size adds gapWeight to Distances.Weighted by
// itself, and at least nodeWeight together with its features.
var (
	gapWeight  = wl.Distances{}.Weighted(1)
	nodeWeight = wl.Distances{wl.NodeLabels: 1, wl.Round1: 1, wl.Round2: 1, wl.Round3: 1}.Weighted(1)
)

// A Cursor hands out the selected rows by rising distance of their sketches from a
// probe's, which is a close stand-in for [Probe.Distance], and then by serial number.
//
// It knows only the rows that it has scanned: the tail, and then the blocks by the
// distance of their means. So it is approximate, and the caller says how deep to go.
type Cursor struct {
	index *Index
	probe *Probe
	share float64 // of the rows that the probe selects, if that is known
	depth int     // the rows that it has scanned in segments
	err   error

	blocks    blockOrder
	scanned   []scannedBlock
	distances []uint32 // of the scanned rows
	entries   []entry
}

type scannedBlock struct {
	*segment.Block
	keys         *segment.Keys
	depth, first int // where its distances start
}

// The key of an entry has a row's distance above so many bits of its serial number.
const serialBits = 40

// gone is the distance of a row that has been handed out, or is not selected.
const gone = math.MaxUint32

var cursors = sync.Pool{New: func() any { return new(Cursor) }}

// Nearest returns a cursor, which should be closed. Its first Take reports any failure to start.
func (x *Index) Nearest(p *Probe) *Cursor { return x.cursor(p, math.MaxInt) }

// cursor passes over the blocks of the tail whose sizes differ by more than a gap.
func (x *Index) cursor(p *Probe, gap int) *Cursor {
	c := cursors.Get().(*Cursor)
	c.index, c.probe, c.share = x, p, float64(x.Selected(p))/float64(max(x.rows, 1))
	c.err = c.blocks.start(x, p)
	for i := 0; i < len(x.tail) && c.err == nil; i++ {
		if x.tail[i].Gap(p.Nodes) <= gap {
			c.err = c.scan(x.tail[i])
		}
	}
	return c
}

// Close gives back the cursor's memory. The rows that it has handed out stay valid.
func (c *Cursor) Close() {
	clear(c.scanned)
	c.blocks.reset()
	*c = Cursor{blocks: c.blocks, scanned: c.scanned[:0], distances: c.distances[:0], entries: c.entries[:0]}
	cursors.Put(c)
}

// Selected returns a number, of at least 1, that the rows which a probe selects do not exceed.
func (x *Index) Selected(p *Probe) int { return max(min(x.rows, p.selected()), 1) }

// Depth returns how deep to scan for the k nearest at an effort. It grows slowly with k,
// and with the share of the rows that a filter leaves out.
func (c *Cursor) Depth(k int, effort float64) int {
	const rows = 50_000 // for the ten nearest
	rank := float64(max(k, 10)) / 10 / min(c.share, 1)
	return int(min(rows*effort*math.Pow(rank, 0.25), math.MaxInt32))
}

// A Near row is a candidate, with its distance and the depth at which a cursor found it.
type Near struct {
	Candidate
	Distance, Depth int
}

// Take scans to a depth, or deeper if too few rows are left, and returns the next n or as many as there are.
func (c *Cursor) Take(n, depth int) ([]Near, error) {
	if n = min(max(n, 0), c.index.rows); c.err != nil {
		return nil, c.err
	}
	for more := true; ; depth = 2*c.depth + 1 {
		for more && c.depth < depth {
			b, err := c.blocks.next(depth)
			if more = b != nil; more {
				err = c.scan(b)
				c.depth += b.Rows
			}
			if err != nil {
				return nil, err
			}
		}
		if c.collect(n); len(c.entries) >= n || !more {
			break
		}
	}
	slices.SortFunc(c.entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	list := make([]Near, len(c.entries))
	for i, e := range c.entries {
		b := &c.scanned[e.outer]
		list[i], c.distances[b.first+int(e.inner)] = Near{Candidate{block: b.Block, keys: b.keys, i: int(e.inner)}, int(e.key >> serialBits), b.depth}, gone
	}
	return list, nil
}

// scan finds the distances of a block's rows.
func (c *Cursor) scan(b *segment.Block) error {
	keys, err := c.index.pages.Keys(b)
	if err != nil {
		return err
	}
	p, first := c.probe, len(c.distances)
	c.scanned, c.distances = append(c.scanned, scannedBlock{b, keys, c.depth, first}), slices.Grow(c.distances, b.Rows)[:first+b.Rows]
	distances := c.distances[first:]
	if p.embedding != nil {
		embeddings, err := c.index.pages.Embeddings(b, len(p.embedding))
		if err == nil {
			vec.WeightedSAD(distances, embeddings, p.embedding, p.weights)
		}
		return err
	}
	if c.share < 1.0/16 { // a look at the serial number is cheaper than a distance
		for i := range distances {
			if distances[i] = gone; p.Only.Has(keys.Serials.At(i)) {
				distances[i] = withGap(keys.Sketches.Distances(i, i+1, &p.sketch, sketch.Rank, distances[i:])[0], int(keys.Nodes.At(i))-p.Nodes)
			}
		}
		return nil
	}
	keys.Sketches.Distances(0, b.Rows, &p.sketch, sketch.Rank, distances)
	if gap := b.MinNodes - p.Nodes; b.MinNodes < b.MaxNodes {
		for i, d := range distances {
			distances[i] = withGap(d, int(keys.Nodes.At(i))-p.Nodes)
		}
	} else if gap != 0 {
		extra, floor := withGap(1<<30, gap)-1<<30, withGap(0, gap)
		for i, d := range distances {
			distances[i] = max(d+extra, floor)
		}
	}
	return nil
}

// withGap adds a difference in size to the distance of two sketches.
func withGap(distance uint32, gap int) uint32 {
	gap = min(abs(gap), 1<<18) // so that the sum fits a key
	return max(distance+uint32(gap*gapWeight), uint32(gap*nodeWeight))
}

// collect sets the entries to the n nearest of the selected rows that are left, in no order.
func (c *Cursor) collect(n int) {
	c.entries = c.entries[:0]
	limit := uint32(gone - 1)
	for at := 0; at < len(c.scanned) && n > 0; at++ {
		b := &c.scanned[at]
		distances := c.distances[b.first:][:b.Rows]
		for i, d := range distances {
			if d > limit {
				continue
			}
			serial := b.keys.Serials.At(i)
			if !c.index.has(&c.probe.Selection, serial) {
				distances[i] = gone
				continue
			}
			if c.entries = append(c.entries, entry{uint64(d)<<serialBits | serial&(1<<serialBits-1), int32(at), int32(i)}); len(c.entries) == 2*n {
				c.entries = keepLeast(c.entries, n)
				limit = uint32(c.entries[n-1].key >> serialBits)
			}
		}
	}
	c.entries = keepLeast(c.entries, n)
}

// Shortlist returns about the n selected rows with the nearest sketches, nearest
// first, or all if there are fewer.
func (x *Index) Shortlist(p *Probe, n int, effort float64) (list []Candidate, _ error) {
	c := x.Nearest(p)
	defer c.Close()
	nearest, err := c.Take(n, c.Depth(n/50, effort))
	for _, near := range nearest {
		list = append(list, near.Candidate)
	}
	return list, err
}

// Around returns the n rows, of those that a probe selects, that seem nearest to another graph
// at a depth. Of the tail it looks only at those of about the same size.
func (x *Index) Around(p *Probe, g *flat.Graph, n, depth int) ([]Near, error) {
	var colouring colour.Colouring
	colouring.SetFlat(g)
	c := x.cursor(&Probe{Selection: p.Selection, selected: p.selected, Nodes: len(g.Nodes), sketch: sketch.Of(&colouring)}, 1)
	defer c.Close()
	return c.Take(n, depth)
}
