package simdb

import (
	"context"
	"sync"

	"example.com/simdb/query"
)

// DedupeOptions say what counts as a duplicate.
type DedupeOptions struct {
	// Within is the greatest edit distance between duplicates. With 0 they are
	// isomorphic. Above that, a group is held together by chains of such pairs,
	// and its ends may be farther apart.
	Within int
	// Progress is called from the goroutines that do the work, one at a time.
	Progress func(Progress)

	// Where, Params and Filter choose the records to group, as they choose hits
	// in [SearchOptions]. The others are not even links of a chain.
	Where  string
	Params Params
	Filter func(id string, props map[string]string) bool
}

// Dedupe returns the ids of each group of two or more duplicates, in the order
// in which they were stored. It deletes nothing.
func (d *DB) Dedupe(ctx context.Context, opts *DedupeOptions) (groups [][]string, err error) {
	o := orZero(opts)
	var mu sync.Mutex
	err = d.call(ctx, func() error {
		if o.Within < 0 {
			return badOption("Within", "the distance %d is negative", o.Within)
		}
		return d.viewIndexed(ctx, func(s *state, engine *query.Engine) error {
			accept, err := s.filter(ctx, ScanOptions{Where: o.Where, Params: o.Params, Filter: o.Filter})
			if err != nil {
				return err
			}
			groups, err = engine.GroupsAmong(ctx, accept, o.Within, func(done, total int) {
				mu.Lock()
				defer mu.Unlock()
				reporter(o.Progress).step("dedupe", done, total)
			})
			return err
		})
	})
	return groups, err
}
