package main

import (
	"context"
	"fmt"
	"time"

	"example.com/simdb"
	"example.com/simdb/tools/bench-scale/internal/job"
	"example.com/simdb/tools/internal/measure"
)

// fast times that mode on the drawn queries of aids.txt, whose recall the experiment recall
// gives. The release's model has a short training, since that does not change what a search costs.
func (b *bench) fast(ctx context.Context) error {
	const turns = 7
	c, err := b.aidsStudy()
	if err != nil {
		return err
	}
	_, ours, drawn, err := b.setUp(ctx, c)
	if err != nil {
		return err
	}
	theirs, err := b.Made("release-trained-aids.db", func(path string) error {
		source, err := c.source(ctx)
		if err == nil {
			_, err = b.drive(ctx, &b.release, job.Job{DB: path, Load: source, Train: 20 * time.Second})
		}
		return err
	})
	if err != nil {
		return err
	}
	j := job.Job{Mode: simdb.Fast}
	for _, id := range append(c.given.ids(), drawn.Truth.ids()...) {
		j.Queries = append(j.Queries, job.Query{ID: id})
	}
	var all [2]job.Report
	for turn := range 2 * turns { // the versions alternate, so that a change in the machine's speed touches both alike
		j.DB = []string{theirs, ours}[turn%2]
		r, err := b.drive(ctx, []*version{&b.release, &b.now}[turn%2], j)
		if err != nil {
			return err
		}
		sum := &all[turn%2]
		sum.CPU, sum.Answers = sum.CPU+r.CPU, append(sum.Answers, r.Answers[len(c.given):]...)
	}
	reports := pair[job.Report]{&all[0], &all[1]}
	b.cost(fmt.Sprintf("`fast` top ten of %s, after the %d given queries: CPU, ms", c.title, len(c.given)), each(reports, meanCPU))
	b.cost("… p50", each(reports, percentile(50, cpu)))
	b.cost("… p99", each(reports, percentile(99, cpu)))
	b.cost("… all that the process takes, for each query", each(reports, func(r job.Report) float64 {
		return measure.Milliseconds(r.CPU) / float64(turns*len(j.Queries))
	}))
	return nil
}
