package simdb

import (
	"cmp"
	"context"
	"sync"
	"time"

	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/query/plan"
	"example.com/simdb/similarity"
)

// DedupeOptions say what counts as a duplicate.
type DedupeOptions struct {
	// Within is the greatest edit distance between duplicates. With 0 they are
	// isomorphic, unless some edits are free. Above that, a group is held together
	// by chains of such pairs, and its ends may be farther apart.
	Within int
	// WithinCost is Within with a fraction. If it is not 0, it takes its place.
	WithinCost float64
	// Costs are those of the edits. If they are asymmetric, it is enough that one
	// graph of a pair can be turned into the other. Vectors count only if they have a cost.
	Costs similarity.Costs
	// Timeout, if it is not 0, ends the search for duplicates. The groups found so far,
	// which may lack members, then come with [context.DeadlineExceeded].
	Timeout time.Duration
	// Progress is called from the goroutines that do the work, one at a time.
	Progress func(Progress)

	// Where, Params and Filter choose the records to group, as they choose hits
	// in [SearchOptions]. The others are not even links of a chain.
	Where  string
	Params Params
	Filter func(id string, props map[string]string) bool

	// Same defaults to SameGraph, which alone goes with Within and Costs. The others judge
	// molecules as they were loaded, whatever the options that made their graphs.
	Same Sameness
	// Skipped is told of each record that those cannot judge, and so put in no
	// group: one that is no molecule, or whose stereo is not known and might matter.
	Skipped func(id string, reason error)
}

// Dedupe returns the ids of each group of two or more duplicates, in the order
// in which they were stored. It deletes nothing.
func (d *DB) Dedupe(ctx context.Context, opts *DedupeOptions) (groups [][]string, err error) {
	o := orZero(opts)
	if o.Timeout < 0 {
		return nil, badOption("Timeout", "the timeout %v is negative", o.Timeout)
	}
	ctx, cancel := (&searcher{timeout: o.Timeout}).limit(ctx)
	defer cancel()
	var mu sync.Mutex
	err = d.call(ctx, func(ctx context.Context) error {
		chosen := ScanOptions{Where: o.Where, Params: o.Params, Filter: o.Filter}
		within := cmp.Or(o.WithinCost, float64(o.Within))
		switch {
		case !(within >= 0):
			return badOption("Within", "the distance %g is negative", within)
		case o.Same == "" || o.Same == SameGraph:
		case moleculeKeys[o.Same] == nil:
			return badOption("Same", "records cannot be the same %q: use graph, molecule, parent or tautomer", o.Same)
		case within > 0:
			return badOption("Within", "a distance is between graphs, and cannot go with the same %s", o.Same)
		case o.Costs.String() != unitCosts:
			return badOption("Costs", "costs are those of edits of graphs, and cannot go with the same %s", o.Same)
		default:
			return d.view(func(s *state) error {
				passed, err := s.filter(ctx, chosen)
				if err == nil {
					groups, err = s.groupMolecules(ctx, accepting(passed), o)
				}
				return err
			})
		}
		return d.viewIndexed(ctx, o.Costs, func(s *state, engine *plan.Engine) error {
			passed, err := s.filter(ctx, chosen)
			if err != nil {
				return err
			}
			groups, err = engine.Groups(ctx, scan.Selection{Only: passed}, within, func(done, total int) {
				mu.Lock()
				defer mu.Unlock()
				reporter(o.Progress).step("dedupe", done, total)
			})
			return err
		})
	})
	return groups, err
}
