package plan

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/canon"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/similarity/measure"
)

// Groups returns the ids of the selected graphs that have another within a distance,
// grouped by chains of such neighbours. Every link is proven, in one direction at least. Ids and
// groups come by rising serial number. It uses all cores, and calls progress, unless that is nil, from any of them.
// If ctx ends, the groups of the links found so far come with its error.
func (e *Engine) Groups(ctx context.Context, s scan.Selection, within float64, progress func(done, total int)) ([][]string, error) {
	radius, err := e.radius(within)
	if err != nil {
		return nil, err
	}
	if progress == nil {
		progress = func(int, int) {}
	}
	g := grouping{Engine: e, Traits: e.Measure.Traits(), selection: s, progress: progress, forest: forest{members: make(map[uint64]*member)}}
	if err = g.joinIsomorphic(ctx); err == nil && (radius > 0 || g.FreeEdits) {
		err = g.joinClasses(ctx, radius)
	}
	if err != nil && !errors.Is(err, ctx.Err()) {
		return nil, err
	}
	return g.groups(), err
}

type grouping struct {
	*Engine
	measure.Traits
	forest
	selection scan.Selection
	progress  func(done, total int)
}

// joinIsomorphic joins the rows that have one canonical form. It labels only those
// that share their sketch with another.
func (g *grouping) joinIsomorphic(ctx context.Context) error {
	hash := func(c scan.Candidate) uint64 {
		s := c.Sketch()
		return xxh3.HashSeed(s[:], uint64(c.Nodes()))
	}
	var hashes []uint64
	if err := g.Index.Each(ctx, g.selection, func(c scan.Candidate) error { hashes = append(hashes, hash(c)); return nil }); err != nil {
		return err
	}
	slices.Sort(hashes)
	shared, total := make(map[uint64]*class), 0
	for run := 1; len(hashes) > 0; hashes, run = hashes[run:], 1 {
		for run < len(hashes) && hashes[run] == hashes[0] {
			run++
		}
		if run > 1 {
			shared[hashes[0]], total = &class{left: run}, total+run
		}
	}
	newForm := canon.NewForm
	if g.Vectors {
		newForm = canon.NewVectorForm
	}
	var done atomic.Int64
	return g.inParallel(ctx, func(c scan.Candidate) bool { return shared[hash(c)] != nil }, func(c scan.Candidate, row segment.Row) error {
		h, err := row.Graph()
		if err != nil {
			return err
		}
		form, err := newForm(ctx, h, canon.Unlimited)
		if err != nil {
			return err
		}
		if first := shared[hash(c)].add(form.Key, row); first.Serial != row.Serial {
			g.join(first, memberOf(&row))
		}
		g.progress(int(done.Add(1)), total)
		return nil
	})
}

// A class holds the forms of the rows with one sketch, until all have been seen.
type class struct {
	mu    sync.Mutex
	left  int
	first map[string]Member // by form
}

// add returns the first row to be added with a form.
func (c *class) add(form string, row segment.Row) Member {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.first == nil {
		c.first = make(map[string]Member)
	}
	first, ok := c.first[form]
	if !ok {
		first = memberOf(&row)
		c.first[form] = first
	}
	if c.left--; c.left == 0 {
		c.first = nil
	}
	return first
}

// joinClasses links the classes that are near, by a join of one graph of each. It solves
// no pair that a chain already joins.
func (g *grouping) joinClasses(ctx context.Context, radius int) error {
	var copies bitset.Set
	for serial := range g.members {
		if g.root(serial) != serial {
			copies.Add(serial)
		}
	}
	firsts := scan.Selection{Only: g.selection.Only, Accept: func(serial uint64) bool {
		return !copies.Has(serial) && (g.selection.Accept == nil || g.selection.Accept(serial))
	}}
	link := func(l Link) error { g.join(l.A, l.B); return nil }
	return (&rangeJoin{Engine: g.Engine, Join: Join{Selection: firsts, Found: link, Progress: g.progress}, radius: radius, skip: g.joined, loose: true}).run(ctx)
}

// inParallel calls do, on all cores, with each selected row that is wanted.
func (g *grouping) inParallel(ctx context.Context, wanted func(scan.Candidate) bool, do func(scan.Candidate, segment.Row) error) error {
	const atOnce = 4096
	var batch []scan.Candidate
	flush := func() error {
		defer func() { batch = batch[:0] }()
		return cmp.Or(parallel.For(ctx, len(batch), func(_, i int) error {
			row, err := g.Index.Row(batch[i])
			if err != nil {
				return err
			}
			return do(batch[i], row)
		}), ctx.Err())
	}
	err := g.Index.Each(ctx, g.selection, func(c scan.Candidate) error {
		if wanted(c) {
			batch = append(batch, c)
		}
		if len(batch) < atOnce {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}
