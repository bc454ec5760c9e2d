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
}

// Dedupe returns the ids of each group of two or more duplicates, in the order
// in which they were stored. It deletes nothing.
func (d *DB) Dedupe(ctx context.Context, opts *DedupeOptions) (groups [][]string, err error) {
	o := orZero(opts)
	var mu sync.Mutex
	err = d.call(ctx, func() error {
		return d.viewIndexed(ctx, func(_ *state, engine *query.Engine) (err error) {
			groups, err = engine.Groups(ctx, o.Within, func(done, total int) {
				mu.Lock()
				defer mu.Unlock()
				reporter(o.Progress).step("dedupe", done, total)
			})
			return err
		})
	})
	return groups, err
}
