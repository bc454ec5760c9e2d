package plan

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/similarity/measure"
)

// A Member names a row.
type Member struct {
	Serial uint64
	ID     string
}

// memberOf keeps nothing of the row's page.
func memberOf(row *segment.Row) Member { return Member{row.Serial, strings.Clone(row.ID)} }

// A Link is a pair that a join found, with the bounds on the cost from A to B.
type Link struct {
	A, B Member
	measure.Bounds
}

// A Join pairs the selected rows of an engine's index with each other, or with all
// those of another index. Its functions are called on the caller's goroutine.
type Join struct {
	scan.Selection
	Other    *scan.Index // or nil
	Found    func(Link) error
	Progress func(done, total int)
}

// JoinWithin finds every pair within a distance, and its exact cost. In one index a pair
// comes once: from the row that it is cheaper to start from, or else from the earlier.
// The order does not depend on the number of cores.
func (e *Engine) JoinWithin(ctx context.Context, j Join, within float64) error {
	radius, err := e.radius(within)
	if err != nil {
		return err
	}
	return (&rangeJoin{Engine: e, Join: j, radius: radius, once: j.Other == nil}).run(ctx)
}

func (e *Engine) radius(within float64) (int, error) {
	if !(within >= 0) {
		return 0, &OptionError{"Within", fmt.Errorf("the distance %g is negative", within)}
	}
	return e.Measure.Cost(within), nil
}

// A rangeJoin is a block nested-loop join. It holds two slabs at a time, passes over those
// whose sizes are too far apart, and gives the cores a few rows of the left one each.
type rangeJoin struct {
	*Engine
	Join
	radius int
	once   bool                   // under an asymmetric measure too, a pair comes in one direction only
	skip   func(a, b uint64) bool // unless it is nil, says which pairs are of no interest; from any goroutine
	loose  bool                   // any edit path within the radius will do, so a link's bounds may differ

	triangular  bool // one direction of a pair tells of the other
	done, total int
}

// slabNodes makes a slab 262,144 molecules, in some 100 MB. Tests lower it.
var slabNodes = 8 << 20

func (j *rangeJoin) run(ctx context.Context) error {
	lefts, err := j.Index.Slabs(slabNodes)
	rights, selection := lefts, j.Selection
	if j.Other != nil && err == nil {
		selection = scan.Selection{}
		rights, err = j.Other.Slabs(slabNodes)
	}
	if err != nil {
		return err
	}
	j.triangular = j.Other == nil && !j.Measure.Traits().Asymmetric
	for _, s := range lefts {
		j.total += s.Rows
	}
	for l := range lefts {
		var partners []*scan.Slab
		for r := range rights {
			if r >= l || !j.triangular {
				partners = append(partners, &rights[r])
			}
		}
		if err := j.joinSlab(ctx, &lefts[l], partners, selection); err != nil {
			return err
		}
		j.done += lefts[l].Rows
		j.Progress(j.done, j.total)
	}
	return ctx.Err()
}

// joinSlab takes the nearest partner first. That pass shows what a node costs at
// least, and so how far the others may be.
func (j *rangeJoin) joinSlab(ctx context.Context, slab *scan.Slab, partners []*scan.Slab, selection scan.Selection) error {
	left, err := slab.Load(ctx, j.Selection)
	if err != nil || len(left.Rows) == 0 {
		return err
	}
	slices.SortStableFunc(partners, func(a, b *scan.Slab) int { return slab.Apart(a) - slab.Apart(b) })
	reach := measure.Unknown // the greatest difference in nodes
	for n, partner := range partners {
		if slab.Apart(partner) > reach {
			break
		}
		right := left
		if partner != slab {
			if right, err = partner.Load(ctx, selection); err != nil {
				return err
			}
		}
		sweep := scan.Sweep{Left: left, Right: right, Later: j.triangular && partner == slab, Radius: j.radius}
		cheapest := measure.Unknown
		for b := range parallel.Map(spans(left.Rows, partner, reach), func(s span) batch { return j.solve(ctx, sweep, s) }) {
			if err := b.deliver(j.Found); err != nil {
				return err
			}
			if cheapest = min(cheapest, b.cheapest); n == 0 {
				j.Progress(j.done+b.to*slab.Rows/len(left.Rows), j.total)
			}
		}
		if n == 0 && cheapest > 0 {
			reach = j.radius / cheapest
		}
	}
	return nil
}

// A span is the rows of a table from one up to another.
type span struct{ from, to int }

// spans yields pieces of work that cover the rows whose sizes are in reach of a slab.
func spans(rows []segment.Row, partner *scan.Slab, reach int) iter.Seq[span] {
	const size = 64
	return func(yield func(span) bool) {
		for from := 0; from < len(rows); from += size {
			to := min(from+size, len(rows))
			if partner.MinNodes-rows[to-1].Nodes <= reach && rows[from].Nodes-partner.MaxNodes <= reach && !yield(span{from, to}) {
				return
			}
		}
	}
}

// A batch is the links of a piece of work, up to its error.
type batch struct {
	span
	links    []Link
	cheapest int // of the edits of its rows' nodes
	err      error
}

func (b *batch) deliver(found func(Link) error) error {
	for _, link := range b.links {
		if err := found(link); err != nil {
			return err
		}
	}
	return b.err
}

func (j *rangeJoin) solve(ctx context.Context, sweep scan.Sweep, s span) batch {
	b := batch{span: s, cheapest: measure.Unknown}
	var own, other flat.Graph
	for i := s.from; i < s.to && b.err == nil; i++ {
		row := &sweep.Left.Rows[i]
		var g *graph.Graph
		if b.err = cmp.Or(ctx.Err(), row.Unpack(&own)); b.err == nil {
			g, b.err = own.Graph()
		}
		if b.err != nil {
			break
		}
		query := j.Measure.From(g)
		node, _ := query.Cheapest()
		b.cheapest = min(b.cheapest, node)
		solver := sync.OnceValue(query.NewSolver)
		var known measure.Bounds
		b.err = sweep.Within(i, query, func(at, bound int) error {
			partner := &sweep.Right.Rows[at]
			if j.Other == nil && partner.Serial == row.Serial || j.skip != nil && j.skip(row.Serial, partner.Serial) {
				return nil
			}
			if err := partner.Unpack(&other); err != nil {
				return err
			}
			known = measure.Bounds{Lower: bound, Upper: measure.Unknown}
			if j.decide(ctx, solver(), &other, &known); known.Lower > j.radius {
				return nil
			}
			link := Link{memberOf(row), memberOf(partner), known}
			keep, err := j.orient(ctx, &link, &own, &other)
			if err = cmp.Or(err, ctx.Err()); keep && err == nil {
				b.links = append(b.links, link)
			}
			return err
		})
	}
	return b
}

// decide narrows a pair until it is beyond the radius, or its cost is known well enough. A
// path is often found long before it is proven the cheapest, so a loose join gives growing budgets.
func (j *rangeJoin) decide(ctx context.Context, solver measure.Solver, g *flat.Graph, known *measure.Bounds) {
	const perElement, growth = 20, 8
	if !j.loose {
		solver.Narrow(ctx, g, known, j.radius+1, 0)
		return
	}
	for budget := perElement * (1 + len(g.Nodes) + len(g.Edges)); ; budget = min(budget, math.MaxInt/growth) * growth {
		if solver.Narrow(ctx, g, known, j.radius+1, budget); known.Lower > j.radius || known.Upper <= j.radius || ctx.Err() != nil {
			return
		}
	}
}

// orient turns a link round if it is to be reported so. It returns false for one that
// will also be found from its other end, and is to be reported from there.
func (j *rangeJoin) orient(ctx context.Context, link *Link, a, b *flat.Graph) (keep bool, _ error) {
	backward := link.B.Serial < link.A.Serial
	if j.triangular && backward {
		link.A, link.B, link.Mapping = link.B, link.A, inverse(link.Mapping, len(b.Nodes))
	}
	if j.triangular || !j.once {
		return true, nil
	}
	g, err := b.Graph()
	if err != nil {
		return false, err
	}
	below, back := link.Upper, measure.Bounds{Upper: measure.Unknown}
	if backward {
		below++ // it would lose a tie
	}
	j.Measure.From(g).NewSolver().Narrow(ctx, a, &back, below, 0)
	return back.Upper >= below, nil
}

// inverse turns round a mapping into a graph of so many nodes.
func inverse(mapping []int, nodes int) []int {
	back := slices.Repeat([]int{-1}, nodes)
	for v, w := range mapping {
		if w >= 0 {
			back[w] = v
		}
	}
	return back
}

// JoinNearest finds the hits of a search from each selected row, other than itself. The
// rows go block by block, so that one search reads the pages that the last one did.
func (e *Engine) JoinNearest(ctx context.Context, j Join, opts Options) error {
	target := *e
	if opts.Selection = j.Selection; j.Other != nil {
		target.Index, opts.Selection = j.Other, scan.Selection{}
	}
	if err := opts.Complete(e.Model); err != nil {
		return err
	}
	total := e.Index.Len()
	if j.Only != nil {
		total = j.Only.Count()
	}
	var scanErr error
	rows := func(yield func(scan.Candidate) bool) {
		scanErr = e.Index.Each(ctx, j.Selection, func(c scan.Candidate) error {
			if !yield(c) {
				return context.Canceled
			}
			return nil
		})
	}
	done := 0
	for b := range parallel.Map(rows, func(c scan.Candidate) (b batch) {
		row, err := e.Index.Row(c)
		if b.err = err; err == nil {
			b.links, b.err = target.nearest(ctx, &row, opts, j.Other == nil)
		}
		return b
	}) {
		if err := b.deliver(j.Found); err != nil {
			return err
		}
		done++
		j.Progress(done, total)
	}
	return scanErr
}

// nearest returns the links from a row to its hits, among which it may not be if it is in the index.
func (e *Engine) nearest(ctx context.Context, row *segment.Row, opts Options, stored bool) (links []Link, _ error) {
	g, err := row.Graph()
	if err != nil {
		return nil, err
	}
	if accept := opts.Accept; stored {
		opts.Accept = func(serial uint64) bool { return serial != row.Serial && (accept == nil || accept(serial)) }
	}
	result, err := e.Search(ctx, g, opts)
	if err != nil {
		return nil, err
	}
	for _, h := range result.Hits {
		links = append(links, Link{memberOf(row), Member{h.Serial, h.ID}, measure.Bounds{Lower: h.Lower, Upper: h.Upper, Mapping: h.Mapping}})
	}
	return links, nil
}
