package simdb

import (
	"bytes"
	"context"
	"fmt"
	"math"

	"example.com/simdb/encoder"
	"example.com/simdb/internal/index/lsm"
)

// CheckOptions say how to check a database.
type CheckOptions struct {
	// Rebuild first computes both indexes and the columns anew from the records.
	Rebuild  bool
	Progress func(Progress)
}

// A CheckReport says what was checked, and what is wrong with it.
type CheckReport struct {
	Graphs, Pairs int
	Problems      []string // the first hundred
}

// Check reads the whole database and verifies the graphs, the pairs, the columns
// and both indexes against each other. If it finds problems, it lists them in the
// report and returns [ErrCorrupt].
func (d *DB) Check(ctx context.Context, opts *CheckOptions) (*CheckReport, error) {
	o, report := orZero(opts), new(CheckReport)
	found := 0
	problem := func(text string) {
		if found++; found <= 100 {
			report.Problems = append(report.Problems, text)
		}
	}
	err := d.call(ctx, func(ctx context.Context) error {
		if o.Rebuild {
			if err := d.rebuildColumns(ctx); err != nil {
				return err
			}
			if err := d.rebuild(ctx, o.Progress); err != nil {
				return err
			}
		}
		return d.view(func(s *state) error {
			report.Graphs, report.Pairs = s.Meta().Graphs, s.Meta().Pairs
			if err := s.Check(ctx, problem); err != nil {
				return err
			}
			return s.checkIndexes(ctx, problem, o.Progress)
		})
	})
	if err == nil && found > 0 {
		err = fmt.Errorf("%w: %d problems, of which the first is: %s", ErrCorrupt, found, report.Problems[0])
	}
	return report, err
}

func (s *state) checkIndexes(ctx context.Context, problem func(string), progress reporter) error {
	model, err := s.model()
	if err != nil {
		return err
	}
	if s.Meta().Unembedded {
		model = nil
	}
	c := lsm.Checker{
		Embed: embedder(model), Same: func(stored, computed []byte) bool { return sameEmbedding(model, stored, computed) },
		Problem: problem, Progress: func(done int) { progress.step("check", done, s.Meta().Graphs) },
	}
	return c.Check(ctx, s.Snapshot)
}

// sameEmbedding allows for the rounding of another kind of processor.
func sameEmbedding(model *encoder.Model, got, want []byte) bool {
	if bytes.Equal(got, want) || len(got) != len(want) {
		return len(got) == len(want)
	}
	var difference, size float64
	wanted := model.Vector(want)
	for i, x := range model.Vector(got) {
		difference += math.Abs(float64(x - wanted[i]))
		size += math.Abs(float64(wanted[i]))
	}
	return difference <= size/100
}

// rebuild replaces the indexes. It holds d.trainer so that the model stays the same.
func (d *DB) rebuild(ctx context.Context, progress reporter) error {
	return d.trainer.with(ctx, func() error {
		var model *encoder.Model
		if err := d.view(func(s *state) (err error) { model, err = s.model(); return err }); err != nil {
			return err
		}
		return d.reindex(ctx, model, progress, func(*transaction) error { return nil })
	})
}

// rebuildColumns replaces the columns a page at a time, so that a sound database
// is sound between any two commits.
func (d *DB) rebuildColumns(ctx context.Context) error {
	for page, more := uint64(0), true; more; page++ {
		err := d.write(ctx, func(t *transaction) error {
			if more = page < t.Meta().Pages(); more {
				t.RebuildPage(t.base.Snapshot, page)
			} else {
				t.DeleteStrayColumns(t.base.Snapshot)
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Backup writes a copy of the database, as it is at the start of the call, to
// a folder that is absent or empty. Reads and writes go on meanwhile. The copy
// is a database like any other, but only once Backup has returned nil.
func (d *DB) Backup(ctx context.Context, path string) error {
	return d.read(ctx, func(ctx context.Context, s *state) error {
		if err := s.Backup(ctx, path); err != nil {
			return fmt.Errorf("back up to %s: %w", path, err)
		}
		return nil
	})
}
