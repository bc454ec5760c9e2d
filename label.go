package simdb

import (
	"cmp"
	"context"

	"example.com/simdb/graph"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/learn/labelling"
	"example.com/simdb/internal/similarity/ged"
	"example.com/simdb/query"
)

// LabelOptions say how the solver labels pairs.
type LabelOptions struct {
	// Exclude lists ids that take part in no new pair.
	Exclude []string
	// Seed chooses among equally useful sets of pairs.
	Seed     uint64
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
	o, report := orZero(opts), new(LabelReport)
	err := d.callToWrite(ctx, func() error {
		if n < 0 {
			return badOption("n", "the number of pairs, %d, is negative", n)
		}
		if err := d.write(ctx, func(t *transaction) error { t.SetOwnPairs(false); return nil }); err != nil {
			return err
		}
		return d.viewIndexed(ctx, func(s *state, engine *query.Engine) error {
			excluded, err := s.serialsOf(o.Exclude)
			if err != nil {
				return err
			}
			return d.label(ctx, s, labelling.New(engine.Index, ged.Unit{}, except(nil, excluded...), o.Seed), labelGoal{n, func() bool { return true }, o.Progress, report})
		})
	})
	return report, err
}

// A labelGoal is a number of computed pairs to reach.
type labelGoal struct {
	pairs    int
	timeLeft func() bool
	progress reporter
	report   *LabelReport
}

func (d *DB) label(ctx context.Context, s *state, labeller *labelling.Labeller, goal labelGoal) error {
	report, progress := goal.report, goal.progress
	for p, err := range s.Pairs() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if labeller.Skip(p.A, p.B) && p.Computed {
			report.Total++
		}
	}
	n := min(goal.pairs, report.Total+labeller.Left())
	for report.Total < n && (report.Added == 0 || goal.timeLeft()) {
		progress.step("label", report.Total, n)
		labels, err := labeller.Next(ctx, n-report.Total)
		if err != nil || len(labels) == 0 {
			return err
		}
		next := *report
		err = d.write(ctx, func(t *transaction) error {
			for _, l := range labels {
				// Either graph may have been deleted or replaced in the meantime.
				pair := store.Pair{A: t.Find(l.A.ID()).Serial, B: t.Find(l.B.ID()).Serial,
					Kind: graph.Distance, Lower: float64(l.Lower), Upper: float64(l.Upper), Computed: true}
				if pair.A != l.A.Serial() || pair.B != l.B.Serial() || !t.PutPair(pair) {
					continue
				}
				next.Added++
				next.Total++
				if l.Lower == l.Upper {
					next.Proven++
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		*report = next
	}
	progress.step("label", n, n)
	return nil
}
