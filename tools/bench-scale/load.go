package main

import (
	"fmt"
	"os"
	"time"

	"example.com/simdb"
	"example.com/simdb/tools/internal/measure"
)

const mebibyte = 1 << 20

// loaded makes a database, and returns the cost of that.
func (b *bench) loaded(name, source, model string) (cost, error) {
	return measure.Kept(b.Work, "load-"+name, func() (cost, error) {
		if err := os.RemoveAll(b.path(name)); err != nil {
			return cost{}, err
		}
		c, err := b.spawn(task{DB: b.path(name), Model: model, Load: source})
		if err != nil {
			return c, err
		}
		size, err := b.spawn(task{DB: b.path(name), Queries: b.path("queries.smi")})
		c.Graphs, c.Disk = size.Graphs, size.Disk
		return c, err
	})
}

func (b *bench) load() error {
	name, withModel, err := b.embedded(million)
	if err != nil {
		return err
	}
	sdf := data("molecules/molecules-100k.sdf.gz")
	costs := make(map[string]cost)
	fmt.Println("| Load | Graphs | Wall, s | CPU, s | Peak, MiB | Disk bytes a graph |\n|---|--:|--:|--:|--:|--:|")
	row := func(title string, c cost) {
		fmt.Printf("| %s | %d | %.2f | %.2f | %.0f | %d |\n", title, c.Graphs, c.Wall.Seconds(), c.CPU.Seconds(), c.Peak/mebibyte, c.Disk/c.Graphs)
	}
	for _, l := range []struct{ name, source, title string }{
		{"sdf.db", sdf, "SDF, gzipped"},
		{"tenth.db", b.path("tenth.smi.gz"), "SMILES, gzipped, first tenth"},
		{"all.db", b.path("all.smi.gz"), "SMILES, gzipped, all"},
	} {
		if costs[l.name], err = b.loaded(l.name, l.source, ""); err != nil {
			return err
		}
		row(l.title, costs[l.name])
	}
	row("SMILES, with a model", withModel)
	fmt.Printf("\nAll the SMILES take %.1f times the CPU of their first tenth.\n", costs["all.db"].CPU.Seconds()/costs["tenth.db"].CPU.Seconds())
	if b.Python != "" {
		rdkit, err := measure.Kept(b.Work, "rdkit", func() (float64, error) { return b.python("parse", sdf) })
		if err != nil {
			return err
		}
		fmt.Printf("RDKit parses the SDF in %.2f s of CPU, %.1f times the load's.\n", rdkit, rdkit/costs["sdf.db"].CPU.Seconds())
	}

	fmt.Println("\n| A million molecules | Open and first query, s | CPU, s | Share of the load | By CPU | Peak after 200 queries, MiB |\n|---|--:|--:|--:|--:|--:|")
	if err := b.opening("without a model", "all.db", costs["all.db"]); err != nil {
		return err
	}
	return b.opening("with a model", name, withModel)
}

func (b *bench) opening(title, name string, load cost) error {
	costs, err := measure.Kept(b.Work, "open-"+name, func() (costs [2]cost, err error) {
		// The long run comes first, so the short one finds the files in the page cache.
		for i, limit := range []int{searchCount, 1} {
			if costs[i], err = b.spawn(task{DB: b.path(name), Queries: b.path("queries.smi"), Limit: limit}); err != nil {
				break
			}
		}
		return costs, err
	})
	if err != nil {
		return err
	}
	many, first := costs[0], costs[1]
	fmt.Printf("| %s | %.2f | %.2f | 1/%.0f | 1/%.0f | %.0f |\n", title, first.Wall.Seconds(), first.CPU.Seconds(),
		load.Wall.Seconds()/first.Wall.Seconds(), load.CPU.Seconds()/first.CPU.Seconds(), many.Peak/mebibyte)
	return nil
}

func (b *bench) dedupe() error {
	if err := b.splitMolecules(); err != nil {
		return err
	}
	if _, err := b.loaded("all.db", b.path("all.smi.gz"), ""); err != nil {
		return err
	}
	fmt.Println("| Within | Groups | Graphs in them | Wall, s | CPU, s |\n|--:|--:|--:|--:|--:|")
	for within := range 2 {
		row, err := measure.Kept(b.Work, fmt.Sprint("dedupe-", within), func() (string, error) {
			var groups [][]string
			start, members := time.Now(), 0
			cpu, err := measure.CPU(func() error {
				return b.with("all.db", func(db *simdb.DB) (err error) {
					groups, err = db.Dedupe(b.ctx, &simdb.DedupeOptions{Within: within})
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
