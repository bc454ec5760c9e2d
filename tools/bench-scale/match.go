package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"example.com/simdb/tools/bench-scale/internal/job"
)

// match compares the first hits of fragments and leads in the large library with a default
// search for the same molecules, each from a new process. The release has no such command.
func (b *bench) match(ctx context.Context) error {
	dir, err := b.Unpacked("molecules/substructure.tar.gz")
	if err != nil {
		return err
	}
	c := b.library(b.large)
	for _, set := range []string{"fragments", "leads"} {
		text, err := os.ReadFile(filepath.Join(dir, set+".smi"))
		if err != nil {
			return err
		}
		lines := strings.Split(strings.TrimSpace(string(text)), "\n")
		queries := make([]job.Query, min(4*b.few, len(lines)))
		for i := range queries {
			queries[i].SMILES = strings.Fields(lines[i*len(lines)/len(queries)])[0]
		}
		var runs [2]pair[startup]
		for i, command := range [][]string{{"search"}, {"match", "--limit", "100"}} {
			run, err := b.startEach(ctx, &b.now, c, c.name+"-"+set+"-"+command[0], queries, false, command...)
			if runs[i].now = &run; err != nil {
				return err
			}
		}
		medianCPU := func(s startup) float64 { return percentile(50, cpu)(s.Report) }
		b.cost("The first 100 that contain one of the "+set+", of "+c.title+", from a new process: p50 by the clock, ms", each(runs[1], medianWall))
		b.cost("… p90", each(runs[1], func(s startup) float64 { return percentile(90, wall)(s.Report) }))
		b.figure("… p50 against a default top ten for the same molecules", ratio(each(runs[1], medianWall), each(runs[0], medianWall)))
		b.figure("… the same in CPU", ratio(each(runs[1], medianCPU), each(runs[0], medianCPU)))
	}
	return nil
}
