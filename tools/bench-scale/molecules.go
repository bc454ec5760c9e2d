package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"example.com/simdb"
	"example.com/simdb/tools/bench-scale/internal/job"
	"example.com/simdb/tools/internal/measure"
)

//go:embed peers.py
var peersScript string

// peer returns the CPU seconds that a task of peers.py reports.
func (b *bench) peer(ctx context.Context, args ...string) (float64, error) {
	return measure.Answer[float64](exec.CommandContext(ctx, b.python, append([]string{"-c", peersScript}, args...)...))
}

// modes times each mode on the real molecules, and FPSim2 on the same queries.
func (b *bench) modes(ctx context.Context) error {
	s, err := b.outside()
	if err != nil {
		return err
	}
	c := b.molecules(b.size)
	if c.model == "" {
		if c.model, err = b.briefModel(ctx); err != nil {
			return err
		}
	}
	fmt.Printf("| Top ten of %s | CPU, ms a query | p50 | p99 |\n|---|--:|--:|--:|\n", c.title)
	for _, mode := range []simdb.Mode{simdb.WL, simdb.Fast, simdb.Refined} {
		r, err := b.search(ctx, &b.now, c, s, job.Job{Mode: mode})
		if err != nil {
			return err
		}
		fmt.Printf("| `%s` | %.2f | %.2f | %.2f |\n", mode, meanCPU(r), percentile(50, cpu)(r), percentile(99, cpu)(r))
	}
	if b.python == "" {
		return nil
	}
	return b.Row(fmt.Sprint("fpsim2-", c.name, "-", len(s.queries)), func() (string, error) {
		seconds, err := b.fingerprints(ctx, c, s.queries)
		return fmt.Sprintf("| FPSim2 | %.2f | | |", seconds*1000/float64(len(s.queries))), err
	})
}

// briefModel returns the file of a model that serves to measure speed, and so is
// trained for only 30 s.
func (b *bench) briefModel(ctx context.Context) (string, error) {
	return b.Made("brief.model", func(path string) error {
		d, err := b.database(ctx, &b.now, b.molecules(min(b.size, 100_000)))
		if err != nil {
			return err
		}
		dir, err := b.copyOf(d)
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		return with(dir, nil, func(db *simdb.DB) error {
			if _, err := db.Train(ctx, &simdb.TrainOptions{Budget: 30 * time.Second}); err != nil {
				return err
			}
			f, err := os.Create(path)
			if err != nil {
				return err
			}
			return errors.Join(db.ExportModel(ctx, f), f.Close())
		})
	})
}

// fingerprints returns the CPU seconds that FPSim2 takes for all the queries.
func (b *bench) fingerprints(ctx context.Context, c collection, queries []job.Query) (float64, error) {
	index, err := b.Made(c.name+".h5", func(path string) error {
		source, err := c.source(ctx)
		if err == nil {
			_, err = b.peer(ctx, "index", source, path)
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	var text []byte
	for _, q := range queries {
		text = fmt.Appendln(text, q.SMILES)
	}
	path := filepath.Join(b.Scratch, "queries.smi")
	if err := os.WriteFile(path, text, 0o644); err != nil {
		return 0, err
	}
	return b.peer(ctx, "search", index, path)
}

func (b *bench) sdf(ctx context.Context) error {
	path := measure.Data("molecules/molecules-100k.sdf.gz")
	d, err := b.loaded(ctx, &b.now, collection{name: "sdf", source: func(context.Context) (string, error) { return path, nil }})
	if err != nil {
		return err
	}
	rdkit, err := measure.Result(&b.Runner, "rdkit", func() (float64, error) { return b.peer(ctx, "parse", path) })
	if err == nil {
		ours := d.Load.CPU.Seconds()
		fmt.Printf("Loading %s molecules takes %.2f s of CPU. RDKit parses them in %.2f s, %.1f times that.\n", count(d.Load.Stored), ours, rdkit, rdkit/ours)
	}
	return err
}

func (b *bench) dedupe(ctx context.Context) error {
	c := b.molecules(b.size)
	d, err := b.database(ctx, &b.now, c)
	if err != nil {
		return err
	}
	fmt.Printf("| %s, within | Groups | Graphs in them | Wall, s | CPU, s |\n|--:|--:|--:|--:|--:|\n", c.title)
	for within := range 2 {
		row, err := timed(ctx, b, &b.now, driverPackage, fmt.Sprint(c.name, "-dedupe-", within), d.Name, func() (string, error) {
			var groups [][]string
			start, members := time.Now(), 0
			cpu, err := measure.CPU(func() error {
				return with(b.Path(d.Name), readOnly, func(db *simdb.DB) (err error) {
					groups, err = db.Dedupe(ctx, &simdb.DedupeOptions{Within: within})
					return err
				})
			})
			for _, ids := range groups {
				members += len(ids)
			}
			return fmt.Sprintf("| %d | %d | %d | %.1f | %.1f |", within, len(groups), members, time.Since(start).Seconds(), cpu.Seconds()), err
		})
		if err != nil {
			return err
		}
		fmt.Println(row)
	}
	return nil
}
