package plan

import (
	"context"
	"math"
	"slices"
	"sync"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/sketch"
	"example.com/simdb/internal/similarity/measure"
)

// A contender is a row that has not been picked.
type contender struct {
	scan.Candidate
	serial       uint64
	lower, upper int // on the cost to the nearest: among those compared, and among all

	glanced, compared int // the numbers of picks, from the first
	comparedAvoid     bool
}

// contenders are a heap, with the one that may be farthest at the top.
type contenders []*contender

func (h contenders) Len() int      { return len(h) }
func (h contenders) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *contenders) Push(c any)   { *h = append(*h, c.(*contender)) }

func (h contenders) Less(i, j int) bool {
	return h[i].upper > h[j].upper || h[i].upper == h[j].upper && h[i].serial < h[j].serial
}

func (h *contenders) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// contend tries ever dearer ways to lower the upper bound of c, and stops at the first that does.
func (p *picker) contend(ctx context.Context, c *contender) error {
	row, err := p.Index.Row(c.Candidate)
	if err != nil {
		return err
	}
	t, before := trial{picker: p, contender: c}, c.upper
	if t.graph, err = row.Graph(); err != nil {
		return err
	}
	t.probe = scan.NewProbe(t.graph, p.Measure, scan.Selection{})
	t.solver = sync.OnceValue(t.probe.Query.NewSolver)
	t.gaps = p.sketches.Distances(new(c.Sketch()), sketch.Rank, make([]uint32, len(p.picks)))
	if t.glance(ctx); c.upper == before {
		t.compare(ctx)
	}
	if c.upper == before && p.avoid != nil && !c.comparedAvoid {
		return t.searchAvoided(ctx)
	}
	return ctx.Err()
}

// A trial is a contender made ready for the solver.
type trial struct {
	*picker
	*contender
	graph  *graph.Graph
	probe  *scan.Probe
	solver func() measure.Solver
	gaps   []uint32 // the distances of the picks' sketches
}

// narrow looks for a mapping to g that lowers the upper bound, and returns the lower bound of that pair.
func (t *trial) narrow(ctx context.Context, g *flat.Graph, lower, budget int) int {
	known := measure.Bounds{Lower: lower, Upper: measure.Unknown}
	if lower < t.upper {
		t.solver().Narrow(ctx, g, &known, t.upper, budget)
	}
	t.upper = min(t.upper, known.Upper)
	return known.Lower
}

// glance tries, among the new picks, the one whose sketch is nearest.
func (t *trial) glance(ctx context.Context) {
	if fresh := t.gaps[t.glanced:]; len(fresh) > 0 {
		pick := &t.picks[t.glanced+slices.Index(fresh, slices.Min(fresh))]
		t.narrow(ctx, &pick.graph, t.probe.Bound(pick.Candidate), glanceBudget)
		t.glanced = len(t.picks)
	}
}

// compare gives the whole budget to one pick after another, until one lowers the upper bound.
func (t *trial) compare(ctx context.Context) {
	widest := uint32(math.MaxUint32)
	if n := t.scaled(rivals); !t.exhaustive && n < len(t.gaps) {
		widest = slices.Sorted(slices.Values(t.gaps))[n-1]
	}
	for before := t.upper; t.compared < len(t.picks) && t.upper == before && ctx.Err() == nil; t.compared++ {
		if pick := &t.picks[t.compared]; t.gaps[t.compared] <= widest {
			t.lower = min(t.lower, t.narrow(ctx, &pick.graph, t.probe.Bound(pick.Candidate), t.budget))
		}
	}
}

// searchAvoided runs a refined search, which proves no lower bound.
func (t *trial) searchAvoided(ctx context.Context) error {
	result, err := t.avoid.Search(ctx, t.graph, t.options)
	for _, hit := range result.Hits {
		t.upper = min(t.upper, hit.Upper)
	}
	t.lower, t.comparedAvoid = 0, true
	return err
}
