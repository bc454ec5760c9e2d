package main

import (
	"context"
	"os"

	"example.com/simdb/tools/bench-scale/internal/job"
	"example.com/simdb/tools/internal/measure"
)

func (b *bench) loadBoth(ctx context.Context, c collection) (pair[database], error) {
	return both(b, c.size, func(v *version) (database, error) { return b.loaded(ctx, v, c) })
}

func loadCPU(d database) float64     { return d.Load.CPU.Seconds() * 1e6 / float64(d.Load.Stored) }
func bytesAGraph(d database) float64 { return float64(d.Bytes) / float64(d.Load.Stored) }

func (b *bench) disk(ctx context.Context) error {
	c := b.molecules(b.size)
	loads, err := b.loadBoth(ctx, c)
	if err == nil {
		b.cost("Loading "+c.title+": CPU a graph, µs", each(loads, loadCPU))
		b.cost("… disk a graph, bytes", each(loads, bytesAGraph))
	}
	return err
}

func (b *bench) load(ctx context.Context) error {
	var times [2]pair[float64]
	for size, c := range b.libraries() {
		loads, err := b.loadBoth(ctx, c)
		if err != nil {
			return err
		}
		reports := pair[job.Report]{now: &loads.now.Load}
		if loads.release != nil {
			reports.release = &loads.release.Load
		}
		if err := b.memoryRows("Loading "+c.title, reports); err != nil {
			return err
		}
		times[size] = each(loads, loadCPU)
		b.cost("… disk a graph, bytes", each(loads, bytesAGraph))
		b.cost("… CPU a graph, µs", times[size])
	}
	b.figure("… that against "+count(b.size), ratio(times[1], times[0]))
	return nil
}

// deletion deletes all but every hundredth molecule in one call, and measures the
// folder as soon as the database is closed.
func (b *bench) deletion(ctx context.Context) error {
	c := b.molecules(b.deleted)
	after, err := both(b, c.size, func(v *version) (int64, error) {
		d, err := b.database(ctx, v, c)
		if err != nil {
			return 0, err
		}
		return timed(ctx, b, v, driverPackage, c.name+"-delete", d.Name, func() (int64, error) { return b.afterDeleting(ctx, v, d) })
	})
	if err != nil {
		return err
	}
	rest, err := b.loadBoth(ctx, b.hundredth(b.deleted))
	if err != nil {
		return err
	}
	left := each(after, func(bytes int64) float64 { return float64(bytes) / 1e6 })
	b.cost("Disk after deleting 99% of "+c.title+", MB", left)
	b.figure("… against a new database of the rest", ratio(left, each(rest, func(d database) float64 { return float64(d.Bytes) / 1e6 })))
	return nil
}

func (b *bench) afterDeleting(ctx context.Context, v *version, d database) (int64, error) {
	lines, err := measure.MoleculeRows(0, b.deleted)
	if err != nil {
		return 0, err
	}
	var j job.Job
	for row, line := range lines {
		if _, id := splitRow(line); row%100 != 0 {
			j.Delete = append(j.Delete, id)
		}
	}
	if j.DB, err = b.copyOf(d); err != nil {
		return 0, err
	}
	defer os.RemoveAll(j.DB)
	if _, err := b.drive(ctx, v, j); err != nil {
		return 0, err
	}
	return diskBytes(j.DB)
}
