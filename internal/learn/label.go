package learn

import (
	"cmp"
	"context"
	"time"

	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/learn/labelling"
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
			report, err = label(ctx, db, c, labelGoal{n, excluded, o.Seed, time.Time{}}, o.Progress)
		}
		return err
	})
	return report, err
}

// fewestPairs are labelled and read whatever the time. Training needs about so many.
const fewestPairs = 16

// A labelGoal is a number of computed pairs to reach.
type labelGoal struct {
	pairs    int
	excluded bitset.Set
	seed     uint64
	deadline time.Time // or zero
}

func label(ctx context.Context, db Database, c Collection, goal labelGoal, progress Reporter) (report LabelReport, _ error) {
	labeller, err := labelling.New(ctx, c.Engine().Index, c.Engine().Measure, func(serial uint64) bool { return !goal.excluded.Has(serial) }, goal.seed)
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
	// The steps grow, as far as the rate so far says that the next will end in time.
	const longestStep = 4096
	for start, step := time.Now(), fewestPairs; report.Total < n && step > 0; {
		progress.step("label", report.Total, n)
		labels, err := labeller.Next(ctx, min(step, n-report.Total))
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
		if step = min(4*step, longestStep); !goal.deadline.IsZero() {
			inTime := float64(report.Added) * float64(time.Until(goal.deadline)) / float64(time.Since(start)+1)
			step = int(min(float64(step), max(inTime, float64(fewestPairs-report.Total))))
		}
	}
	progress.step("label", n, n)
	return report, nil
}
