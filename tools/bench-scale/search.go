package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"example.com/simdb"
	"example.com/simdb/tools/bench-scale/internal/job"
)

// search runs a sample on one core of a new process, with the settings of j and
// with the database's files in the system's cache.
func (b *bench) search(ctx context.Context, v *version, c collection, s sample, j job.Job) (job.Report, error) {
	d, err := b.database(ctx, v, c)
	if err != nil {
		return job.Report{}, err
	}
	j.DB, j.WarmUp, j.Queries = d.Name, s.warmUp, s.queries
	return timed(ctx, b, v, driverPackage, c.name+"-"+string(cmp.Or(j.Mode, "default")), j, func() (r job.Report, err error) {
		if j.DB, err = b.cache(d); err != nil {
			return r, err
		}
		return b.drive(ctx, v, j)
	})
}

func (b *bench) searchBoth(ctx context.Context, c collection, s sample, j job.Job) (pair[job.Report], error) {
	return both(b, c.size, func(v *version) (job.Report, error) { return b.search(ctx, v, c, s, j) })
}

func (b *bench) warm(ctx context.Context) error {
	s, err := b.outside()
	if err != nil {
		return err
	}
	return b.atEqualRecall(ctx, b.molecules(b.size), s)
}

func (b *bench) warmAIDS(ctx context.Context) error {
	s, err := b.inside(ctx, b.aids())
	if err != nil {
		return err
	}
	return b.atEqualRecall(ctx, b.aids(), s)
}

// atEqualRecall compares the default searches. It then changes this version's effort
// by steps, to the least at which its recall is not below the release's.
func (b *bench) atEqualRecall(ctx context.Context, c collection, s sample) error {
	reports, err := b.searchBoth(ctx, c, s, job.Job{})
	if err != nil {
		return err
	}
	truth, err := b.exactAnswers(ctx, c, s)
	if err != nil {
		return err
	}
	b.cost("Default top ten of "+c.title+": CPU, ms", each(reports, meanCPU))
	b.cost("… p50", each(reports, percentile(50, cpu)))
	b.cost("… p99", each(reports, percentile(99, cpu)))
	recall := b.recallRow(reports, truth)
	if recall.release == nil {
		return nil
	}
	lower, efforts := *recall.now >= *recall.release, []float64{1.5, 2, 3, 5, 10}
	if lower {
		efforts = []float64{0.7, 0.5, 0.35, 0.25}
	}
	chosen := 1.0
	for _, effort := range efforts {
		r, err := b.search(ctx, &b.now, c, s, job.Job{Effort: effort})
		if err != nil {
			return err
		}
		enough := meanRecall(r, truth) >= *recall.release
		if enough || !lower {
			chosen, *reports.now = effort, r
		}
		if enough != lower {
			break
		}
	}
	b.cost(fmt.Sprintf("… with this version at effort %g: CPU, ms", chosen), each(reports, meanCPU))
	b.recallRow(reports, truth)
	return nil
}

func (b *bench) exactJob() job.Job { return job.Job{Mode: simdb.Exact, Timeout: b.patience} }

func (b *bench) exact(ctx context.Context) error {
	s, err := b.outside()
	if err != nil {
		return err
	}
	c := b.molecules(b.size)
	reports, err := b.searchBoth(ctx, c, s, b.exactJob())
	if err != nil {
		return err
	}
	b.cost("`exact` top ten of "+c.title+": CPU, ms", each(reports, meanCPU))
	b.cost("… p50", each(reports, percentile(50, cpu)))
	b.cost("… p99", each(reports, percentile(99, cpu)))
	b.figure(fmt.Sprintf("… of %d queries, those proven in %v", len(s.queries), b.patience),
		each(reports, func(r job.Report) float64 { return float64(proven(r.Answers)) }))
	if reports.release == nil {
		return nil
	}
	for i, theirs := range reports.release.Answers {
		ours := reports.now.Answers[i]
		if !ours.Incomplete && !theirs.Incomplete && !slices.EqualFunc(ours.Hits, theirs.Hits, func(a, b job.Hit) bool { return a.Upper == b.Upper }) {
			return fmt.Errorf("for %s this version proves %v, and the release %v", s.queries[i].ID, ours.Hits, theirs.Hits)
		}
	}
	return nil
}

// filter gives each query a filter of its own, so that none is answered from a cache.
func (b *bench) filter(ctx context.Context) error {
	c := b.priced(b.size)
	all, err := b.outside()
	if err != nil {
		return err
	}
	stored, err := b.inside(ctx, c)
	if err != nil {
		return err
	}
	between := func(width int) func(int) string {
		return func(i int) string {
			from := i * 37 % (prices - width)
			return fmt.Sprintf("price >= %d and price < %d", from, from+width)
		}
	}
	var plain pair[float64]
	for _, f := range []struct {
		keeps string
		where func(query int) string
	}{
		{"", func(int) string { return "" }},
		{"50%", between(prices / 2)},
		{"1%", between(prices / 100)},
		{"one row", func(i int) string { return "id = " + stored.queries[i].ID }},
	} {
		reports, err := both(b, c.size, func(v *version) (job.Report, error) {
			s := sample{slices.Clone(all.queries), all.warmUp}
			for i := range s.queries {
				s.queries[i].Where = f.where(i)
			}
			if v == &b.release { // whose filters take seconds
				s = s.first(b.few)
			}
			return b.search(ctx, v, c, s, job.Job{})
		})
		if err != nil {
			return err
		}
		if f.keeps == "" {
			plain = each(reports, meanCPU)
			continue
		}
		b.figure("A filter that keeps "+f.keeps+" of "+c.title+": CPU against none", ratio(each(reports, meanCPU), plain))
	}
	return nil
}

// busy searches the real molecules while a tenth as many of the library are added,
// on all cores.
func (b *bench) busy(ctx context.Context) error {
	s, err := b.outside()
	if err != nil {
		return err
	}
	c, added := b.molecules(b.size), b.library(max(b.size/10, 1))
	reports, err := both(b, c.size, func(v *version) (job.Report, error) {
		d, err := b.database(ctx, v, c)
		if err != nil {
			return job.Report{}, err
		}
		j := job.Job{DB: d.Name, WarmUp: s.warmUp, Queries: s.queries}
		return timed(ctx, b, v, driverPackage, c.name+"-busy", j, func() (r job.Report, err error) {
			if j.Load, err = added.source(ctx); err != nil {
				return r, err
			}
			if j.DB, err = b.copyOf(d); err != nil {
				return r, err
			}
			defer os.RemoveAll(j.DB)
			if r, err = b.drive(ctx, v, j); err == nil && len(r.Answers) == 0 {
				err = errors.New("the load ended before the first search")
			}
			return r, err
		})
	})
	if err != nil {
		return err
	}
	b.cost("Default top ten of "+c.title+" during a load: p50 by the clock, ms", each(reports, percentile(50, wall)))
	b.cost("… p99", each(reports, percentile(99, wall)))
	b.figure("… searches before the load ended", each(reports, func(r job.Report) float64 { return float64(len(r.Answers)) }))
	return nil
}
