package learn

import (
	"cmp"
	"context"

	"example.com/simdb/internal/base/bitset"
)

// LabelOptions are those of simdb.DB.Label.
type LabelOptions struct {
	Exclude  []string
	Seed     uint64
	Progress Reporter
}

// A LabelReport is a simdb.LabelReport.
type LabelReport struct{ Added, Proven, Total int }

// Label stores computed pairs until there are n. Its report counts what was
// committed, even if it fails.
func Label(ctx context.Context, db Database, n int, o LabelOptions) (report LabelReport, err error) {
	if n < 0 {
		return report, badOption("n", "the number of pairs, %d, is negative", n)
	}
	if err := db.SetOwnPairs(ctx, false); err != nil {
		return report, err
	}
	err = db.View(ctx, func(c Collection) error {
		excluded, err := serialsOf(c, o.Exclude)
		if err == nil {
			report, err = label(ctx, db, c, labelGoal{n, excluded, o.Seed, func() bool { return true }}, o.Progress)
		}
		return err
	})
	return report, err
}

// A labelGoal is a number of computed pairs to reach.
type labelGoal struct {
	pairs    int
	excluded bitset.Set
	seed     uint64
	timeLeft func() bool
}

func label(ctx context.Context, db Database, c Collection, goal labelGoal, progress Reporter) (report LabelReport, _ error) {
	labeller, err := c.Labeller(ctx, func(serial uint64) bool { return !goal.excluded.Has(serial) }, goal.seed)
	if err != nil {
		return report, err
	}
	for p, err := range c.Pairs() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return report, err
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
			return report, err
		}
		if labels, err = db.PutLabels(ctx, labels); err != nil {
			return report, err
		}
		report.Added += len(labels)
		report.Total += len(labels)
		for _, l := range labels {
			if l.Lower == l.Upper {
				report.Proven++
			}
		}
	}
	progress.step("label", n, n)
	return report, nil
}
