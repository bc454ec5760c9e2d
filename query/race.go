package query

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"example.com/simdb/graph"
	"example.com/simdb/index"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/canon"
	"example.com/simdb/similarity"
)

// A race is the solver's stage. It narrows the bounds of candidates, and asks of
// each only whether it beats the k-th best so far.
//
// Candidates run in batches. The bar moves only between batches, and budgets
// read no clock, so the outcome does not depend on the number of workers.
type race struct {
	*search
	form     func() (canon.Form, error) // of the query, found when first needed
	solvers  []*similarity.Solver       // by worker, made when first needed
	leaders  []*runner                  // the best K so far; in order, once there are K
	open     []*runner                  // those that more work might still change the hits for
	screened map[uint64]bool            // the serial numbers that a scan of a range must pass over
	bars     []int                      // of the running batch
	entered  int
	spare    []runner
	err      error
}

const (
	batchSize     = 128
	heatBatchSize = 8
)

// A runner is a candidate with what is proven of its distance.
type runner struct {
	index.Row
	similarity.Result
	leading bool
}

const unknown = math.MaxInt32 // an upper bound

func (s *search) newRace(ctx context.Context) *race {
	return &race{
		search: s, solvers: make([]*similarity.Solver, s.Workers), screened: make(map[uint64]bool),
		form: sync.OnceValues(func() (canon.Form, error) { return canon.NewForm(ctx, s.graph, canon.Unlimited) }),
	}
}

func (r *race) enter(row index.Row, lower int) *runner {
	if len(r.spare) == 0 {
		r.spare = make([]runner, min(4+r.entered, batchSize))
	}
	c := &r.spare[0]
	r.spare, r.entered = r.spare[1:], r.entered+1
	c.Row, c.Lower, c.Upper = row, lower, unknown
	return c
}

func (r *race) running(ctx context.Context) bool {
	r.err = cmp.Or(r.err, ctx.Err())
	return r.err == nil
}

// reach returns the greatest distance that a hit can have.
func (r *race) reach() int {
	if len(r.leaders) < r.K {
		return r.radius
	}
	return r.leaders[r.K-1].Upper
}

// bar returns the distance that c must be proven below to change the hits.
func (r *race) bar(c *runner) int {
	if len(r.leaders) == r.K && !c.leading && c.Compare(r.leaders[r.K-1].Row) > 0 {
		return min(c.Upper, r.reach()) // it would lose a tie
	}
	return min(c.Upper-1, r.reach()) + 1
}

func (r *race) decided(c *runner) bool { return c.Lower >= r.bar(c) }

// run gives each of a batch the budget, and then brings the leaders up to date.
func (r *race) run(ctx context.Context, batch []*runner, budget int) {
	// The k-th best may itself be in the batch, and the leaders are out of order
	// until it has been ranked, so what depends on them is fixed first.
	reach := r.reach()
	r.bars = r.bars[:0]
	for _, c := range batch {
		r.bars = append(r.bars, r.bar(c))
	}
	r.err = cmp.Or(r.err, parallel.ForWorkers(ctx, r.Workers, len(batch), func(worker, i int) error {
		return r.solve(ctx, worker, batch[i], r.bars[i], budget)
	}))
	changed := false
	for _, c := range batch {
		if !c.leading && c.Upper <= reach && c.Upper != unknown {
			c.leading, r.leaders = true, append(r.leaders, c)
		}
		changed = changed || c.leading
	}
	if changed && len(r.leaders) >= r.K {
		r.rank()
	}
	for _, c := range batch {
		if !r.decided(c) {
			r.open = append(r.open, c)
		}
	}
}

func (r *race) solve(ctx context.Context, worker int, c *runner, bar, budget int) error {
	if c.Lower >= bar {
		return nil
	}
	g, err := c.Graph()
	if err != nil {
		return err
	}
	if c.Lower == 0 {
		if r.testIsomorphism(ctx, c, g); c.Lower >= min(bar, c.Upper) {
			return nil
		}
	}
	if r.solvers[worker] == nil {
		r.solvers[worker] = similarity.NewSolver(r.graph)
	}
	found := r.solvers[worker].Distance(ctx, g, &similarity.Options{Below: bar, Budget: budget})
	c.Lower = max(c.Lower, found.Lower)
	if found.Upper < c.Upper {
		c.Upper, c.Mapping = found.Upper, found.Mapping
	}
	return nil
}

// testIsomorphism proves that c, whose histogram equals the query's, is at 0 or
// that it is not. No budget applies, so only the end of ctx leaves that open.
func (r *race) testIsomorphism(ctx context.Context, c *runner, g *graph.Graph) {
	query, err := r.form()
	stored := query
	if err == nil && !g.Equal(r.graph) {
		stored, err = canon.NewForm(ctx, g, canon.Unlimited)
	}
	if err != nil {
		return
	}
	if mapping, ok := query.MappingTo(stored); ok {
		c.Upper, c.Mapping = 0, mapping
	} else {
		c.Lower = 1
	}
}

// rank puts the leaders in order, and drops all but K.
func (r *race) rank() {
	slices.SortFunc(r.leaders, func(a, b *runner) int {
		if a.Upper != b.Upper {
			return a.Upper - b.Upper
		}
		return a.Compare(b.Row)
	})
	kept := min(r.K, len(r.leaders))
	for _, c := range r.leaders[kept:] {
		c.leading = false
	}
	r.leaders = r.leaders[:kept]
}

// undecided returns the number of candidates that may be within the radius and
// are not hits, though there is room for them.
func (r *race) undecided() (n int) {
	if r.Within == nil || len(r.leaders) >= r.K {
		return 0
	}
	for _, c := range r.open {
		if !c.leading && !r.decided(c) {
			n++
		}
	}
	return n
}

// finish returns the hits, and an error if the race was cut short.
func (r *race) finish(ctx context.Context) ([]Hit, error) {
	r.rank()
	hits := make([]Hit, len(r.leaders))
	for i, c := range r.leaders {
		hits[i] = Hit{
			Serial: c.Serial(), ID: c.ID(), Distance: float64(c.Upper), Lower: c.Lower, Upper: c.Upper, Mapping: c.Mapping,
			Similarity: similarity.Score(float64(c.Upper), r.graph.NumNodes(), c.Nodes()),
		}
	}
	r.endStage("solver", r.entered, len(hits))
	return hits, cmp.Or(r.err, ctx.Err())
}
