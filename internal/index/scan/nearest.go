package scan

import (
	"cmp"
	"math"
	"slices"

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

var (
	// MeanGapWeight is what a node of difference in size adds to the distance from a mean.
	MeanGapWeight = 18
	// Breadth is how many times more rows the open groups have than are to be scanned.
	Breadth = 12
	// BaseDepth is
	BaseDepth = 30000
)

// A Cursor hands out the selected rows by rising distance of their sketches from a
// probe's, which is a close stand-in for [Probe.Distance], and then by serial number.
//
// It knows only the rows that it has scanned: the tail, and then the blocks by the
// distance of their means. So it is approximate, and the caller says how deep to go.
type Cursor struct {
	index *Index
	probe *Probe
	query *sketch.Scaled
	share float64 // of the rows that the probe selects, if that is known

	groups queue[segment.Group]
	blocks queue[segment.Block]
	opened int // the rows of the groups whose blocks have been queued
	depth  int // the rows of the blocks that have been taken from the queue
	means  []uint32

	scanned []scannedBlock
	pending []entry // the nearest rows that have not been handed out, in no order
	room    int     // how many more may be
	limit   int     // the greatest distance that is still of use
}

type scannedBlock struct {
	*segment.Block
	keys  *segment.Keys
	depth int
}

// An entry places a row among the scanned blocks.
type entry struct {
	key        uint64 // the distance, above the serial number
	block, row int32
}

const serialBits = 40

// Selected returns a number, of at least 1, that the rows which a probe selects do not exceed.
func (x *Index) Selected(p *Probe) int { return max(min(x.rows, p.selected()), 1) }

// Nearest returns a cursor that will hand out at most so many rows.
func (x *Index) Nearest(p *Probe, most int) (*Cursor, error) {
	c := &Cursor{index: x, probe: p, query: sketch.Scale(&p.sketch), share: 1, room: min(most, x.rows), limit: math.MaxInt}
	if c.room <= 0 {
		return c, nil
	}
	c.share, c.pending = float64(x.Selected(p))/float64(x.rows), make([]entry, 0, min(2*c.room, 1<<13))
	for _, root := range x.roots {
		d, err := x.pages.Directory(root)
		if err != nil {
			return nil, err
		}
		c.means = d.Means.Distances(c.query, c.means[:0])
		for i, distance := range c.means {
			c.groups.push(c.rank(&d.Groups[i].Extent, distance), &d.Groups[i])
		}
	}
	byGap := func(a, b *segment.Block) int { return a.Gap(p.Nodes) - b.Gap(p.Nodes) }
	for _, b := range slices.SortedFunc(slices.Values(x.tail), byGap) {
		if err := c.scan(b); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *Cursor) rank(e *segment.Extent, distance uint32) uint32 {
	return distance + uint32(min(e.Gap(c.probe.Nodes), 1<<20)*MeanGapWeight*sketch.MeanUnit)
}

// Depth returns how deep to scan for the k nearest at an effort. It grows slowly with k,
// with the size of the index, and with the share of it that a filter leaves out.
func (c *Cursor) Depth(k int, effort float64) int {
	rank := float64(max(k, 10)) / 10 / min(c.share, 1)
	return int(min(float64(BaseDepth)*effort*math.Pow(rank, RankPower), math.MaxInt32))
}

var RankPower = 0.35

// Deepen scans blocks until they have so many rows and n can be taken, or none is left.
func (c *Cursor) Deepen(depth, n int) error {
	for c.room > 0 && (c.depth < depth || len(c.pending) < min(n, c.room)) {
		for len(c.groups.keys) > 0 && c.opened <= Breadth*max(depth, c.depth) {
			if err := c.open(c.groups.pop()); err != nil {
				return err
			}
		}
		if len(c.blocks.keys) == 0 {
			break
		}
		b := c.blocks.pop()
		if len(c.blocks.keys) > 0 {
			c.blocks.peek().Prefetch()
		}
		if err := c.scan(b); err != nil {
			return err
		}
		c.depth += b.Rows
	}
	return nil
}

func (c *Cursor) open(g *segment.Group) error {
	d, err := c.index.pages.Directory(g)
	if err != nil {
		return err
	}
	c.means, c.opened = d.Means.Distances(c.query, c.means[:0]), c.opened+g.Rows
	for i, distance := range c.means {
		c.blocks.push(c.rank(&d.Blocks[i].Extent, distance), &d.Blocks[i])
	}
	return nil
}

func (c *Cursor) scan(b *segment.Block) error {
	p := c.probe
	gap := b.Gap(p.Nodes)
	if gap*nodeWeight > c.limit {
		return nil
	}
	keys, err := c.index.pages.Keys(b)
	if err != nil {
		return err
	}
	c.scanned = append(c.scanned, scannedBlock{b, keys, c.depth})
	var room distances
	if c.share < 1.0/16 && p.Only != nil { // a look at the serial number is cheaper than a distance
		for i := range b.Rows {
			if p.Only.Has(keys.Serials.At(i)) {
				c.offer(keys, i, keys.Sketches.Distances(i, i+1, &p.sketch, sketch.Rank, room[:])[0])
			}
		}
		return nil
	}
	limit := c.limit - gap*gapWeight
	for i, d := range keys.Sketches.Distances(0, b.Rows, &p.sketch, sketch.Rank, room[:]) {
		if int(d) <= limit {
			c.offer(keys, i, d)
		}
	}
	return nil
}

// offer keeps a row of the last block that was scanned, if it may be among the nearest.
func (c *Cursor) offer(keys *segment.Keys, i int, sketchDistance uint32) {
	gap, serial := min(abs(int(keys.Nodes.At(i))-c.probe.Nodes), 1<<18), keys.Serials.At(i)
	distance := max(int(sketchDistance)+gap*gapWeight, gap*nodeWeight)
	if distance > c.limit || !c.index.has(&c.probe.Selection, serial) {
		return
	}
	c.pending = append(c.pending, entry{uint64(distance)<<serialBits | serial&(1<<serialBits-1), int32(len(c.scanned) - 1), int32(i)})
	if len(c.pending) >= 2*c.room {
		selectLeast(c.pending, c.room)
		c.pending, c.limit = c.pending[:c.room], int(c.pending[c.room-1].key>>serialBits)
	}
}

// A Near row is a candidate, with the depth at which a cursor found it.
type Near struct {
	Candidate
	Depth int
}

// Take returns the next n rows, or as many as there are.
func (c *Cursor) Take(n int) []Near {
	n = min(n, c.room, len(c.pending))
	selectLeast(c.pending, n)
	slices.SortFunc(c.pending[:n], func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	list := make([]Near, n)
	for i, e := range c.pending[:n] {
		b := &c.scanned[e.block]
		list[i] = Near{Candidate{b.Block, b.keys, int(e.row)}, b.depth}
	}
	c.pending, c.room = c.pending[n:], c.room-n
	return list
}

// Shortlist returns about the n selected rows with the nearest sketches, nearest
// first, or all if there are fewer.
func (x *Index) Shortlist(p *Probe, n int, effort float64) ([]Candidate, error) {
	c, err := x.Nearest(p, n)
	if err == nil {
		err = c.Deepen(c.Depth(n/50, 2*effort), n)
	}
	if err != nil {
		return nil, err
	}
	var list []Candidate
	for _, near := range c.Take(n) {
		list = append(list, near.Candidate)
	}
	return list, nil
}
