package scan

import (
	"cmp"
	"slices"

	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/index/sketch"
)

const (
	meanGapWeight = 18 // what a node of difference in size adds to the distance from a mean

	// The open groups have breadth times the rows that are to be scanned, up to
	// shallow of those, and deepBreadth times any more.
	shallow, breadth, deepBreadth = 50_000, 50, 5
)

// A blockOrder gives the blocks of segments by the distance of their means from a probe.
// It knows only the blocks of the groups that it has opened, which it takes in that
// order too. A group's mean says little, so it opens many.
type blockOrder struct {
	pages segment.Reader
	nodes int
	query *sketch.Scaled

	groups  []rankedGroup // not yet opened, the nearest last
	opened  []*segment.Directory
	rows    int     // in those
	waiting []entry // for each block not yet given: its rank, its group's place in opened, and its own in that
	sorted  int     // so many of the first are the least, in order
	given   int
	means   []uint32
}

type rankedGroup struct {
	*segment.Group
	rank uint64
}

func (o *blockOrder) start(x *Index, p *Probe) error {
	o.pages, o.nodes, o.query = x.pages, p.Nodes, sketch.Scale(&p.sketch)
	for _, root := range x.roots {
		d, err := x.pages.Directory(root)
		if err != nil {
			return err
		}
		o.means = d.Means.Distances(o.query, o.means[:0])
		for i, distance := range o.means {
			o.groups = append(o.groups, rankedGroup{&d.Groups[i], o.rank(&d.Groups[i].Extent, distance, len(o.groups))})
		}
	}
	slices.SortFunc(o.groups, func(a, b rankedGroup) int { return cmp.Compare(b.rank, a.rank) })
	return nil
}

func (o *blockOrder) reset() {
	clear(o.groups[:cap(o.groups)])
	clear(o.opened)
	*o = blockOrder{groups: o.groups[:0], opened: o.opened[:0], waiting: o.waiting[:0], means: o.means}
}

// rank gives the earlier place a tie.
func (o *blockOrder) rank(e *segment.Extent, distance uint32, place int) uint64 {
	return uint64(distance+uint32(min(e.Gap(o.nodes), 1<<20)*meanGapWeight*sketch.MeanUnit))<<32 | uint64(place)
}

// next returns the next block for a scan of so many rows in all, or nil if none is left.
func (o *blockOrder) next(depth int) (*segment.Block, error) {
	for len(o.groups) > 0 && o.rows <= breadth*min(depth, shallow)+deepBreadth*max(depth-shallow, 0) {
		if err := o.open(); err != nil {
			return nil, err
		}
	}
	if o.given == len(o.waiting) {
		return nil, nil
	}
	if o.given == o.sorted {
		least := keepLeast(o.waiting[o.given:], max(o.given, depth/(segment.BlockRows/2), 16))
		slices.SortFunc(least, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
		o.sorted += len(least)
	}
	if o.given++; o.given < o.sorted {
		o.block(o.given).Prefetch()
	}
	return o.block(o.given - 1), nil
}

func (o *blockOrder) block(i int) *segment.Block {
	return &o.opened[o.waiting[i].outer].Blocks[o.waiting[i].inner]
}

func (o *blockOrder) open() error {
	g := o.groups[len(o.groups)-1]
	d, err := o.pages.Directory(g.Group)
	if err != nil {
		return err
	}
	o.means = d.Means.Distances(o.query, o.means[:0])
	for i, distance := range o.means {
		extent := &g.Extent
		if g.MinNodes < g.MaxNodes {
			extent = &d.Blocks[i].Extent
		}
		o.waiting = append(o.waiting, entry{o.rank(extent, distance, len(o.waiting)), int32(len(o.opened)), int32(i)})
	}
	o.groups, o.opened, o.rows, o.sorted = o.groups[:len(o.groups)-1], append(o.opened, d), o.rows+g.Rows, o.given
	return nil
}
