package simdb

import (
	"context"
	"time"

	"example.com/simdb/internal/learn"
	"example.com/simdb/similarity"
)

// LabelOptions say how the solver labels pairs.
type LabelOptions struct {
	// Costs are those of the distances. All computed pairs of a database share theirs:
	// other costs replace the pairs that [DB.Train] chose, and are an error for the rest.
	Costs similarity.Costs
	// Exclude lists ids that take part in no new pair.
	Exclude []string
	// Seed chooses among equally useful sets of pairs.
	Seed uint64
	// Timeout, if it is not 0, ends the labelling. The pairs so far are kept, and their
	// report comes with [context.DeadlineExceeded].
	Timeout  time.Duration
	Progress func(Progress)
}

// A LabelReport counts computed pairs.
type LabelReport struct {
	Added  int // by this call
	Proven int // of those, the ones whose bounds meet
	Total  int // in the database, leaving out those of excluded graphs
}

// Label picks pairs that a model can learn much from, mostly near ones, has the
// solver bound their distances, and stores them, until the database holds n
// computed pairs or no pair is left. It commits as it goes, so a second call
// carries on where an interrupted one stopped. It never replaces a user's pair.
func (d *DB) Label(ctx context.Context, n int, opts *LabelOptions) (*LabelReport, error) {
	o := orZero(opts)
	var report learn.LabelReport
	ctx, cancel, err := limitTo(ctx, o.Timeout)
	if err != nil {
		return (*LabelReport)(&report), err
	}
	defer cancel()
	err = d.callToWrite(ctx, func(ctx context.Context) (err error) {
		db := learnDB{d, o.Costs}
		if n > 0 {
			if err := db.prepareToLabel(ctx); err != nil {
				return err
			}
		}
		report, err = learn.Label(ctx, db, n, learn.LabelOptions{Exclude: o.Exclude, Seed: o.Seed, Progress: learnReporter(o.Progress)})
		return learnError(err)
	})
	return (*LabelReport)(&report), err
}
