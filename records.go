package simdb

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"example.com/simdb/db"
	"example.com/simdb/graph"
	"example.com/simdb/internal/parallel"
)

// chunkSize is the number of records that one core works on at a time.
const chunkSize = 128

// Put stores records, all or none, each in place of any that has its id.
// Replacing a record with a different one drops its labelled pairs.
//
// Each call waits for the disk once, so store many records in one call, or
// stream them through [DB.LoadRecords].
func (d *DB) Put(ctx context.Context, records ...graph.Record) error {
	return d.callToWrite(ctx, func() error {
		for _, r := range records {
			if err := validate(r); err != nil {
				return err
			}
		}
		model := d.currentModel()
		chunks := slices.Collect(slices.Chunk(records, chunkSize))
		ready := make([][]prepared, len(chunks))
		err := parallel.For(ctx, len(chunks), func(_, i int) error {
			ready[i] = prepare(chunks[i], model)
			return nil
		})
		if err != nil {
			return err
		}
		return d.write(ctx, func(t *transaction) error {
			for _, p := range slices.Concat(ready...) {
				if holds(t.Find(p.id), &p) {
					continue
				}
				if _, err := t.put(&p); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// holds reports whether ref leads to the very record p.
func holds(ref db.Ref, p *prepared) bool { return ref.Serial != 0 && ref.Digest == p.content.Digest() }

// Get returns the record with the given id, or [ErrNotFound].
func (d *DB) Get(ctx context.Context, id string) (graph.Record, error) {
	var r db.Stored
	err := d.read(ctx, func(s *state) (err error) {
		r, err = s.byID(id, db.AllFields)
		return err
	})
	return r.Record, err
}

// Delete removes the records with the given ids, and their labelled pairs. If
// any is absent it removes none, and returns [ErrNotFound].
func (d *DB) Delete(ctx context.Context, ids ...string) error {
	return d.callToWrite(ctx, func() error {
		return d.write(ctx, func(t *transaction) error {
			for _, id := range ids {
				if t.Find(id).Serial == 0 {
					return fmt.Errorf("graph %q: %w", id, ErrNotFound)
				}
			}
			for _, id := range ids {
				t.delete(id)
			}
			return nil
		})
	})
}

// ScanOptions choose the records of a scan.
type ScanOptions struct {
	// Where and Filter are as in [SearchOptions].
	Where  string
	Filter func(id string, props map[string]string) bool
}

// Scan yields the records in the order in which they were stored, as they were
// when the loop began. An error ends the sequence.
func (d *DB) Scan(ctx context.Context, opts *ScanOptions) iter.Seq2[graph.Record, error] {
	o := orZero(opts)
	return func(yield func(graph.Record, error) bool) {
		err := d.read(ctx, func(s *state) error {
			accept, err := s.filter(ctx, o.Where, o.Filter)
			if err != nil {
				return err
			}
			for r, err := range s.Records(0, db.AllFields) {
				if err := cmp.Or(err, ctx.Err()); err != nil {
					return err
				}
				if (accept == nil || accept(r.Serial)) && !yield(r.Record, nil) {
					break
				}
			}
			return nil
		})
		if err != nil {
			yield(graph.Record{}, err)
		}
	}
}

// IDs yields the ids that start with prefix, in the order of their bytes,
// without reading their records. An error ends the sequence.
func (d *DB) IDs(ctx context.Context, prefix string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		err := d.read(ctx, func(s *state) error {
			for id, err := range s.IDs(prefix) {
				if err := cmp.Or(err, ctx.Err()); err != nil {
					return err
				}
				if !yield(id, nil) {
					break
				}
			}
			return nil
		})
		if err != nil {
			yield("", err)
		}
	}
}
