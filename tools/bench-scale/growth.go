package main

import (
	"context"

	"example.com/simdb/tools/bench-scale/internal/job"
)

// A series is the default searches of one sample in the library at both sizes.
type series struct {
	from    string // where the queries come from
	sample  sample
	reports [2]pair[job.Report]
}

func (b *bench) libraries() [2]collection {
	return [2]collection{b.library(b.size), b.library(b.large)}
}

// searchLibraries searches for molecules that both sizes store, and for real ones.
func (b *bench) searchLibraries(ctx context.Context) ([]series, error) {
	inside, err := b.inside(ctx, b.library(min(b.size, b.large)))
	if err != nil {
		return nil, err
	}
	outside, err := b.outside()
	if err != nil {
		return nil, err
	}
	all := []series{{from: "queries inside it", sample: inside}, {from: "queries outside it", sample: outside}}
	for i, s := range all {
		for size, c := range b.libraries() {
			if all[i].reports[size], err = b.searchBoth(ctx, c, s.sample, job.Job{}); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

func (b *bench) growth(ctx context.Context) error {
	all, err := b.searchLibraries(ctx)
	for _, s := range all {
		for size, c := range b.libraries() {
			b.cost("Default top ten of "+c.title+", "+s.from+": CPU, ms", each(s.reports[size], meanCPU))
			b.cost("… p50", each(s.reports[size], percentile(50, cpu)))
			b.cost("… p99", each(s.reports[size], percentile(99, cpu)))
		}
		b.figure("… CPU against "+count(b.size), ratio(each(s.reports[1], meanCPU), each(s.reports[0], meanCPU)))
	}
	return err
}

func (b *bench) memory(ctx context.Context) error {
	all, err := b.searchLibraries(ctx)
	for _, s := range all {
		for size, c := range b.libraries() {
			if err := b.memoryRows("Searching "+c.title+", "+s.from, s.reports[size]); err != nil {
				return err
			}
		}
	}
	return err
}

func (b *bench) memoryRows(title string, reports pair[job.Report]) error {
	peaks, err := resident(reports)
	if err == nil {
		b.cost(title+": peak heap, MiB", each(reports, heap))
		b.cost("… peak resident, MiB", peaks)
	}
	return err
}

// misses is apart from growth because its exact searches cost far more.
func (b *bench) misses(ctx context.Context) error {
	all, err := b.searchLibraries(ctx)
	for _, s := range all {
		for size, c := range b.libraries() {
			truth, err := b.exactAnswers(ctx, c, s.sample)
			if err != nil {
				return err
			}
			b.row("Default top ten of "+c.title+", "+s.from, "", "", "")
			b.recallRow(s.reports[size], truth)
		}
	}
	return err
}
