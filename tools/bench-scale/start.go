package main

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"example.com/simdb/tools/bench-scale/internal/job"
	"example.com/simdb/tools/internal/measure"
)

// A startup has an answer, without its hits, for each run of the shell, and the
// mean bytes that they read from the disk.
type startup struct {
	job.Report
	Read float64
}

func (b *bench) start(ctx context.Context) error {
	runs, err := b.startBoth(ctx, false)
	if err == nil {
		b.cost("One `search` of "+b.molecules(b.size).title+" from a new process: CPU, ms", each(runs, func(s startup) float64 { return meanCPU(s.Report) }))
		b.cost("… p50 by the clock, ms", each(runs, medianWall))
	}
	return err
}

func (b *bench) cold(ctx context.Context) error {
	runs, err := b.startBoth(ctx, true)
	if err == nil {
		b.cost("One `search` of "+b.molecules(b.size).title+", cold cache: p50 by the clock, ms", each(runs, medianWall))
		b.cost("… read from the disk, MiB", each(runs, func(s startup) float64 { return s.Read / mebibyte }))
	}
	return err
}

func medianWall(s startup) float64 { return percentile(50, wall)(s.Report) }

func (b *bench) startBoth(ctx context.Context, cold bool) (pair[startup], error) {
	s, err := b.outside()
	if err != nil {
		return pair[startup]{}, err
	}
	c, queries := b.molecules(b.size), s.first(b.few).queries
	return both(b, c.size, func(v *version) (startup, error) {
		return b.startEach(ctx, v, c, fmt.Sprint(c.name, "-start-cold-", cold), queries, cold, "search")
	})
}

// startEach is runShell for a collection, with its times kept under a name.
func (b *bench) startEach(ctx context.Context, v *version, c collection, name string, queries []job.Query, cold bool, command ...string) (startup, error) {
	d, err := b.database(ctx, v, c)
	if err != nil {
		return startup{}, err
	}
	return timed(ctx, b, v, shellPackage, name, job.Job{DB: d.Name, Queries: queries}, func() (startup, error) {
		return b.runShell(ctx, v.built[shellPackage], d, queries, cold, command)
	})
}

// runShell starts the shell for each query, as a user would, on all cores.
func (b *bench) runShell(ctx context.Context, shell program, d database, queries []job.Query, cold bool, command []string) (s startup, err error) {
	for _, q := range queries {
		if cold {
			delete(b.cached, d.Name)
			err = eachFile(b.Path(d.Name), evict)
		} else {
			_, err = b.cache(d)
		}
		if err != nil {
			return s, err
		}
		cmd, start := exec.CommandContext(ctx, shell.path, slices.Concat([]string{b.Path(d.Name)}, command, []string{"--smiles", q.SMILES})...), time.Now()
		if _, err := measure.Output(cmd); err != nil {
			return s, err
		}
		s.Answers = append(s.Answers, job.Answer{Wall: time.Since(start), CPU: measure.ProcessCPU(cmd)})
		s.Read += bytesRead(cmd.ProcessState) / float64(len(queries))
	}
	if cold && s.Read == 0 {
		return s, fmt.Errorf("the searches read nothing from the disk: %s must not be in memory", b.Work)
	}
	return s, nil
}
