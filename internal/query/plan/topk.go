package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/similarity/measure"
)

// A topK is the solver's stage. It narrows the bounds of candidates, and asks of
// each only whether it beats the k-th best so far.
//
// Candidates are solved in batches. The k-th best moves only between batches, and
// budgets read no clock, so the outcome does not depend on the number of workers.
type topK struct {
	*search
	workers  []worker
	best     []*candidate    // at most K; in order, once there are K
	open     []*candidate    // those that more work might still change the hits for
	screened map[uint64]bool // the serial numbers that a scan of a range must pass over
	entered  int
	strict   bool // no work goes to winning a tie with the k-th best, unless that is at 0
	err      error

	batch      []*candidate
	fresh      []candidate // the memory of the batch, while it is being screened
	thresholds []int
}

type worker struct {
	solver measure.Solver // made when first needed
	graph  flat.Graph
	spent  int
}

// A candidate is a row with what is proven of its distance.
type candidate struct {
	segment.Row
	measure.Bounds
	isBest bool
	depth  int // at which a cursor found it
	place  int // in the order of screening
}

const batchSize = 128

func (s *search) newTopK() *topK {
	return &topK{search: s, workers: make([]worker, s.Workers), screened: make(map[uint64]bool), fresh: make([]candidate, 0, batchSize)}
}

// fail keeps the first error, and reports whether there is one.
func (t *topK) fail(err error) bool {
	t.err = cmp.Or(t.err, err)
	return t.err != nil
}

// reach returns the greatest cost that a hit can have.
func (t *topK) reach() int {
	if len(t.best) < t.K {
		return t.radius
	}
	return t.best[t.K-1].Upper
}

// threshold returns the cost that c must be proven below to change the hits.
func (t *topK) threshold(c *candidate) int {
	if len(t.best) == t.K && !c.isBest && (t.strict && t.reach() > 0 || c.ID > t.best[t.K-1].ID) {
		return min(c.Upper, t.reach()) // it would lose a tie
	}
	return min(c.Upper-1, t.reach()) + 1
}

func (t *topK) decided(c *candidate) bool { return c.Lower >= t.threshold(c) }

// enter adds a row to the next screening, which has room for batchSize.
func (t *topK) enter(row segment.Row, lower, depth int) {
	t.fresh = append(t.fresh, candidate{Row: row, Bounds: measure.Bounds{Lower: lower, Upper: measure.Unknown}, depth: depth, place: t.entered})
	t.entered++
}

// screen gives a small budget to each of the rows that were entered. Most go no
// further, and the others are copied out of their pages, so as not to hold those.
func (t *topK) screen(ctx context.Context) {
	t.batch = t.batch[:0]
	for i := range t.fresh {
		t.batch = append(t.batch, &t.fresh[i])
	}
	t.solve(ctx, t.batch, t.screenBudget())
	kept := t.batch[:0]
	for _, c := range t.batch {
		if c.Upper <= t.reach() || !t.decided(c) {
			c = new(*c)
			c.ID, c.Packed, c.Embedding = strings.Clone(c.ID), strings.Clone(c.Packed), nil
			kept = append(kept, c)
		}
	}
	t.fresh = t.fresh[:0]
	t.file(kept)
}

// solve gives each of a batch the budget.
func (t *topK) solve(ctx context.Context, batch []*candidate, budget int) {
	t.thresholds = t.thresholds[:0]
	for _, c := range batch {
		t.thresholds = append(t.thresholds, t.threshold(c)) // the k-th best may itself be in the batch
	}
	t.fail(parallel.ForWorkers(ctx, t.Workers, len(batch), func(i, at int) error {
		c, w := batch[at], &t.workers[i]
		if c.Lower >= t.thresholds[at] {
			return nil
		}
		if err := c.Unpack(&w.graph); err != nil {
			return err
		}
		w.spent += t.solver(w).Narrow(ctx, &w.graph, &c.Bounds, t.thresholds[at], budget)
		return nil
	}))
}

func (t *topK) solver(w *worker) measure.Solver {
	if w.solver == nil {
		w.solver = t.probe.Query.NewSolver()
	}
	return w.solver
}

// file puts the candidates of a batch that has been solved among the best, the open, or neither.
func (t *topK) file(batch []*candidate) {
	changed := false
	for _, c := range batch {
		if !c.isBest && c.Upper <= t.radius {
			c.isBest, t.best = true, append(t.best, c)
		}
		changed = changed || c.isBest
	}
	if changed && len(t.best) >= t.K {
		t.rank()
	}
	for _, c := range batch {
		if !t.decided(c) {
			t.open = append(t.open, c)
		}
	}
}

// rank puts the best in order, and drops all but K.
func (t *topK) rank() {
	slices.SortFunc(t.best, func(a, b *candidate) int {
		if a.Upper != b.Upper {
			return a.Upper - b.Upper
		}
		return cmp.Compare(a.ID, b.ID)
	})
	kept := min(t.K, len(t.best))
	for _, c := range t.best[kept:] {
		c.isBest = false
	}
	t.best = t.best[:kept]
}

// undecided returns the number of candidates that may be within the radius and
// are not hits, though there is room for them.
func (t *topK) undecided() (n int) {
	if t.Within == nil || len(t.best) >= t.K {
		return 0
	}
	for _, c := range t.open {
		if !c.isBest && !t.decided(c) {
			n++
		}
	}
	return n
}

// finish returns the hits, and an error if the search was cut short.
func (t *topK) finish(ctx context.Context) ([]Hit, error) {
	t.rank()
	hits := make([]Hit, len(t.best))
	for i, c := range t.best {
		hits[i] = Hit{
			Serial: c.Serial, ID: c.ID, Distance: t.Measure.Distance(c.Upper), Lower: c.Lower, Upper: c.Upper, Mapping: c.Mapping,
			Similarity: t.Measure.Similarity(c.Upper, t.probe.Nodes, c.Nodes),
		}
	}
	t.charge(solverStage, t.entered, len(hits))
	for _, w := range t.workers {
		t.work += w.spent
	}
	t.work += t.entered * t.screenBudget() / 10
	t.fail(ctx.Err())
	return hits, t.err
}
