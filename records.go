package simdb

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/graph/source"
)

// chunkSize is the number of records that one core works on at a time.
const chunkSize = 128

// Put stores records, all or none, each in place of any that has its id. A record
// that differs from the stored one only in its properties keeps its labelled
// pairs, as with [DB.Update]; any other drops them. If a record's Graph was
// changed, so that its Source describes another, it is stored without a Source.
//
// The first graph of a database sets whether all are directed, and the length of
// their node vectors. Another kind of graph is an [ErrSchema].
//
// Each call waits for the disk once, so store many records in one call, or
// stream them through [DB.LoadRecords].
func (d *DB) Put(ctx context.Context, records ...graph.Record) error {
	return d.PutIf(ctx, nil, records...)
}

// PutIf is [DB.Put] on the condition that the given ids have the given versions.
// If one has another, it stores nothing and returns [ErrConflict]. The version
// [Absent] stores a record only if its id is free.
func (d *DB) PutIf(ctx context.Context, versions map[string]Version, records ...graph.Record) error {
	return d.callToWrite(ctx, func(ctx context.Context) error {
		ready, err := d.prepareAll(ctx, records)
		if err != nil {
			return err
		}
		return d.write(ctx, func(t *transaction) error {
			for _, id := range slices.Sorted(maps.Keys(versions)) {
				if err := t.expect(id, versions[id]); err != nil {
					return err
				}
			}
			return t.replaceAll(records, ready)
		})
	})
}

// prepareAll checks and prepares a caller's records, on all cores.
func (d *DB) prepareAll(ctx context.Context, records []graph.Record) ([]prepared, error) {
	for _, r := range records {
		if err := validate(r); err != nil {
			return nil, err
		}
	}
	model := d.currentModel()
	ready := make([]prepared, len(records))
	return ready, parallel.For(ctx, (len(records)+chunkSize-1)/chunkSize, func(_, i int) error {
		chunk := slices.Clone(records[i*chunkSize : min((i+1)*chunkSize, len(records))])
		for j, r := range chunk {
			if source.Stale(r.Source, r.Graph) {
				chunk[j].Source = nil
			}
		}
		copy(ready[i*chunkSize:], prepare(chunk, model))
		return nil
	})
}

func (t *transaction) replaceAll(records []graph.Record, ready []prepared) error {
	for i, r := range records {
		if err := t.replace(r, &ready[i]); err != nil {
			return err
		}
	}
	return nil
}

// replace stores p, which was prepared from r, and changes as little as it can.
// A graph and a source that are stored together stay so, whether or not one can
// be derived from the other.
func (t *transaction) replace(r graph.Record, p *prepared) error {
	stored, ok := t.Record(r.ID, store.GraphField|store.SourceField)
	switch {
	case ok && stored.Graph.Equal(r.Graph) && bytes.Equal(stored.Source, r.Source):
		t.Amend(r.ID, store.NewContent(r))
	case !holds(t.Find(r.ID), p):
		_, err := t.put(p)
		return err
	}
	return nil
}

// holds reports whether ref leads to the very record p.
func holds(ref store.Ref, p *prepared) bool {
	return ref.Serial != 0 && ref.Digest == p.content.Digest()
}

// Get returns the record with the given id, or [ErrNotFound].
func (d *DB) Get(ctx context.Context, id string) (graph.Record, error) {
	var r store.Stored
	err := d.read(ctx, func(ctx context.Context, s *state) (err error) {
		r, err = s.byID(id, store.AllFields)
		return err
	})
	return r.Record, err
}

// Delete removes the records with the given ids, and their labelled pairs. If
// any is absent it removes none, and returns [ErrNotFound].
func (d *DB) Delete(ctx context.Context, ids ...string) error {
	return d.callToWrite(ctx, func(ctx context.Context) error {
		return d.write(ctx, func(t *transaction) error { return t.deleteAll(ids) })
	})
}

func (t *transaction) deleteAll(ids []string) error {
	for _, id := range ids {
		if t.Find(id).Serial == 0 {
			return &NotFoundError{id}
		}
	}
	for _, id := range ids {
		t.Delete(id)
	}
	return nil
}

// IDs yields the ids that start with prefix, in the order of their bytes,
// without reading their records. An error ends the sequence.
func (d *DB) IDs(ctx context.Context, prefix string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		err := d.read(ctx, func(ctx context.Context, s *state) error {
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
