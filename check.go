package simdb

import (
	"bytes"
	"context"
	"fmt"
	"math"

	"example.com/simdb/encoder"
	"example.com/simdb/index"
	"example.com/simdb/internal/db/store"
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
	err := d.call(ctx, func() error {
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

// A recomputed page has the index entries and embeddings that its records
// should have. Together, the pages cover all serial numbers.
type recomputed struct {
	from, to   uint64
	records    []store.Stored
	embeddings [][]byte
}

const lastSerial = math.MaxUint64

func (s *state) recompute(ctx context.Context, from uint64) (p recomputed, model *encoder.Model, err error) {
	if model, err = s.model(); err != nil {
		return p, nil, err
	}
	records, more, err := s.page(ctx, from)
	if err != nil {
		return p, nil, err
	}
	p = recomputed{from: from, to: lastSerial, records: records}
	if more {
		p.to = records[len(records)-1].Serial + 1
	}
	p.embeddings, err = embedAll(ctx, model, records)
	return p, model, err
}

func (s *state) checkIndexes(ctx context.Context, problem func(string), progress reporter) error {
	for from, done := uint64(0), 0; from != lastSerial; {
		page, model, err := s.recompute(ctx, from)
		if err != nil {
			return err
		}
		stored := make(map[uint64][2][]byte)
		err = s.Entries(page.from, page.to, func(serial uint64, entry, embedding []byte) error {
			stored[serial] = [2][]byte{bytes.Clone(entry), bytes.Clone(embedding)}
			return nil
		})
		if err != nil {
			return err
		}
		for i, r := range page.records {
			switch got := stored[r.Serial]; {
			case !bytes.Equal(got[0], index.NewEntry(r.ID, r.Graph)):
				problem(fmt.Sprintf("the WL index entry of %q is missing or wrong", r.ID))
			case !sameEmbedding(model, got[1], page.embeddings[i]):
				problem(fmt.Sprintf("the embedding of %q is missing or wrong", r.ID))
			}
		}
		from, done = page.to, done+len(page.records)
		progress.step("check", done, s.Meta().Graphs)
	}
	return nil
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

// rebuild replaces the indexes a page at a time, so that a sound database is
// sound between any two commits.
func (d *DB) rebuild(ctx context.Context, progress reporter) error {
	var done, total int
	for from := uint64(0); from != lastSerial; progress.step("embed", min(done, total), total) {
		err := d.write(ctx, func(t *transaction) error {
			page, _, err := t.base.recompute(ctx, from)
			if err != nil {
				return err
			}
			t.DeleteEntries(page.from, page.to)
			for i, r := range page.records {
				t.PutEntry(r.Serial, index.NewEntry(r.ID, r.Graph), page.embeddings[i])
			}
			from, done, total = page.to, done+len(page.records), t.Meta().Graphs
			t.reload = from == lastSerial
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// rebuildColumns replaces the columns, also a page at a time.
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
	return d.read(ctx, func(s *state) error {
		if err := s.Backup(ctx, path); err != nil {
			return fmt.Errorf("back up to %s: %w", path, err)
		}
		return nil
	})
}
