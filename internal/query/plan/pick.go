package plan

import (
	"cmp"
	"container/heap"
	"context"
	"math"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/colour"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/sketch"
	"example.com/simdb/internal/similarity/measure"
)

// A Picking asks for a diverse subset of the selected rows.
type Picking struct {
	scan.Selection
	N      int
	Seed   uint64      // chooses the first, if there is nothing to avoid
	Avoid  *scan.Index // rows that count as picked already, or nil
	Effort float64     // scales the contenders and the solver's budget; by default 1
}

// A Pick has an upper bound on its cost to the nearest of those before it and those
// to avoid, which is [measure.Unknown] if there is none.
type Pick struct {
	Member
	Upper  int
	Proven bool // that this is the cost, and that no other row's is higher
}

// The work of picking at an effort of 1.
const (
	fewRows       = 1000    // of which all contend, against all picks
	admitted      = 32      // for each pick, if there are more
	rivals        = 6       // the picks with the nearest sketches, with which those are compared
	leastBudget   = 200     // for a pair
	sharedBudget  = 500_000 // of which, among few rows, a pair gets one row's share
	mostBudget    = 20_000
	glanceBudget  = 10   // which is enough for a first mapping
	shallowEffort = 0.01 // of a scan for some near row to avoid
)

// fewAvoided is the most rows to avoid that are simply counted as picks. Tests lower it.
var fewAvoided = 256

// Pick calls found with one row after another, each the farthest from those before it
// (Gonzalez, 1985), and the earliest stored of those that tie.
//
// It is lazy, as in Sayle's picker (2017). A row waits in a heap under an upper bound on its
// cost to the nearest pick, which later picks can only lower. Only rows at the top are worked
// on, and only until that bound falls. One that stays there against all picks is the next.
//
// Far pairs are too hard to prove, so the solver has a budget, and its best mapping counts.
// Of many rows, only those whose sketches have been farthest from the picks' enter the heap.
func (e *Engine) Pick(ctx context.Context, o Picking, found func(Pick) error) error {
	p := &picker{Engine: e, options: Options{Mode: Refined, K: 1, Effort: o.Effort}}
	if err := p.start(ctx, o); err != nil {
		return err
	}
	for range min(o.N, p.pool.Len()) {
		switch {
		case p.avoid == nil && len(p.picks) == 0:
			p.admit(p.pool.TakeBy(func(serial uint64) uint64 { return colour.Mix(serial+colour.Mix(o.Seed)) | 1 }))
		case p.exhaustive:
			p.admit(p.pool.TakeFarthest(p.pool.Len()))
		default:
			p.admit(p.pool.TakeFarthest(p.scaled(admitted)))
		}
		if err := p.settle(ctx); err != nil {
			return err
		}
		c := heap.Pop(&p.waiting).(*contender)
		row, err := e.Index.Row(c.Candidate)
		if err := cmp.Or(err, p.add(e.Index, c.Candidate), ctx.Err()); err != nil {
			return err
		}
		if err := found(Pick{memberOf(&row), c.upper, c.lower >= c.upper && (p.exhaustive || c.upper == measure.Unknown)}); err != nil {
			return err
		}
	}
	return nil
}

type picker struct {
	*Engine
	options    Options // of a search for the nearest row to avoid
	avoid      *Engine // or nil, if those rows are among the picks
	exhaustive bool    // there are few rows
	budget     int

	pool     *scan.Pool // of the rows that do not contend yet
	waiting  contenders
	picks    []picked
	sketches sketch.List // of the picks
}

type picked struct {
	scan.Candidate
	graph flat.Graph
}

func (p *picker) scaled(work int) int { return int(math.Ceil(float64(work) * p.options.Effort)) }

func (p *picker) start(ctx context.Context, o Picking) (err error) {
	if err = p.options.Complete(nil); err == nil {
		p.pool, err = p.Index.Pool(ctx, o.Selection)
	}
	if err != nil {
		return err
	}
	p.exhaustive = p.pool.Len() <= p.scaled(fewRows)
	p.budget = p.scaled(min(max(sharedBudget/max(p.pool.Len(), 1), leastBudget), mostBudget))
	switch {
	case o.Avoid == nil:
		return nil
	case o.Avoid.Len() <= fewAvoided:
		return o.Avoid.Each(ctx, scan.Selection{}, func(c scan.Candidate) error { return p.add(o.Avoid, c) })
	}
	if p.avoid = (&Engine{Index: o.Avoid, Measure: p.Measure}); p.exhaustive {
		return nil
	}
	return p.pool.RepelEach(ctx, func(c scan.Candidate) (sketch.Sketch, error) {
		near, err := o.Avoid.Shortlist(c.Probe(), 1, shallowEffort)
		if len(near) == 0 {
			return sketch.Sketch{}, err
		}
		return near[0].Sketch(), nil
	})
}

func (p *picker) admit(rows []scan.Candidate) {
	for _, c := range rows {
		heap.Push(&p.waiting, &contender{Candidate: c, serial: c.Serial(), lower: measure.Unknown, upper: measure.Unknown})
	}
}

// add makes a row of an index one of the picks.
func (p *picker) add(x *scan.Index, c scan.Candidate) error {
	pick, counters := picked{Candidate: c}, c.Sketch()
	err := unpack(x, c, &pick.graph)
	p.picks, p.sketches = append(p.picks, pick), append(p.sketches, counters[:]...)
	p.pool.Repel(&counters)
	return err
}

func (p *picker) settled(c *contender) bool {
	return int(c.compared) == len(p.picks) && (c.comparedAvoid || p.avoid == nil)
}

// settle works until the row at the top of the heap has been compared with all that count. Its
// batches grow with the work done, and not with the cores, so the picks do not depend on those.
func (p *picker) settle(ctx context.Context) error {
	const largest = 256
	var batch []*contender
	for round := 0; !p.settled(p.waiting[0]); round++ {
		for batch = batch[:0]; len(batch) < min(1+round/4, largest) && len(p.waiting) > 0 && !p.settled(p.waiting[0]); {
			batch = append(batch, heap.Pop(&p.waiting).(*contender))
		}
		if err := parallel.For(ctx, len(batch), func(_, i int) error { return p.contend(ctx, batch[i]) }); err != nil {
			return err
		}
		for _, c := range batch {
			heap.Push(&p.waiting, c)
		}
	}
	return nil
}

func unpack(x *scan.Index, c scan.Candidate, g *flat.Graph) error {
	row, err := x.Row(c)
	if err != nil {
		return err
	}
	return row.Unpack(g)
}
