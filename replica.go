package simdb

import (
	"context"
	"errors"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/base/hook"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/graph/canon"
)

// clusterHooks is what a cluster needs beyond the public API. Package internal/cluster/engine
// documents its methods. Here are those that make a database a replica of a shard.
type clusterHooks struct{}

func init() { hook.Cluster = clusterHooks{} }

func (clusterHooks) Marks(ctx context.Context, d *DB, from, to uint64, use func([]byte) error) error {
	return d.read(ctx, func(_ context.Context, s *state) error { return s.Marks(from, to, use) })
}

func (clusterHooks) Digest(ctx context.Context, d *DB) (digest uint64, err error) {
	err = d.read(ctx, func(ctx context.Context, s *state) error { digest, err = s.Digest(ctx); return err })
	return digest, err
}

var errRehearsed = errors.New("the write was only rehearsed")

func (clusterHooks) Write(ctx context.Context, d *DB, schema *graphio.Options, r Request, marks map[uint64][]byte) error {
	return d.writeWithMarks(ctx, schema, r, marks, (*transaction).putPairs)
}

func (clusterHooks) WriteOwnPairs(ctx context.Context, d *DB, schema *graphio.Options, r Request, marks map[uint64][]byte) error {
	return d.writeWithMarks(ctx, schema, r, marks, func(t *transaction, pairs []graph.Pair) error {
		m := t.Meta()
		defer t.SetOwnPairs(m.OwnPairs || m.Pairs == 0)
		return t.putPairs(pairs)
	})
}

func (d *DB) writeWithMarks(ctx context.Context, schema *graphio.Options, r Request, marks map[uint64][]byte, putPairs func(*transaction, []graph.Pair) error) error {
	err := d.callToWrite(ctx, func(ctx context.Context) error {
		ready, err := d.prepareAll(ctx, r.Put)
		if err != nil {
			return err
		}
		return d.write(ctx, func(t *transaction) error {
			if r.ClearPairs {
				t.ClearPairs()
			}
			for _, step := range []func() error{
				func() error { return t.adoptSchema(schema) }, func() error { return t.replaceAll(r.Put, ready) },
				func() error { return t.update(ctx, r.Update) }, func() error { return t.deleteAll(r.Delete) },
				func() error { return putPairs(t, r.PutPairs) }, func() error { return t.setMarks(marks) },
			} {
				if err := step(); err != nil {
					return err
				}
			}
			return nil
		})
	})
	if err == errRehearsed {
		return nil
	}
	return err
}

// adoptSchema gives a replica the cluster's schema, unless that is nil.
func (t *transaction) adoptSchema(schema *graphio.Options) error {
	if schema == nil {
		return nil
	}
	settings, err := (&LoadOptions{Options: *schema}).settings(t.Meta())
	t.SetSettings(settings)
	return err
}

func (t *transaction) setMarks(marks map[uint64][]byte) error {
	if marks == nil {
		return errRehearsed
	}
	for number, value := range marks {
		t.SetMark(number, value)
	}
	return nil
}

func (clusterHooks) Load(ctx context.Context, d *DB, o LoadOptions, records []graph.Record, repeated []string,
	marks func(report LoadReport, renamed [][2]string, aliases map[string]string) map[uint64][]byte) error {
	return d.callToWrite(ctx, func(ctx context.Context) error {
		d.keepUp(ctx)
		l, model := loader{DB: d, LoadOptions: o}, d.currentModel()
		chunks := make([][]prepared, (len(records)+chunkSize-1)/chunkSize)
		if err := parallel.For(ctx, len(chunks), func(_, i int) error {
			chunks[i] = prepare(records[i*chunkSize:min((i+1)*chunkSize, len(records))], model)
			return nil
		}); err != nil {
			return err
		}
		return d.write(ctx, func(t *transaction) error {
			if err := t.adoptSchema(&o.Options); err != nil {
				return err
			}
			for _, id := range repeated {
				l.own.Add(t.Find(id).Serial)
			}
			var out outcome
			for i, r := range records {
				if err := l.storeRecord(t, r, &chunks[i/chunkSize][i%chunkSize], &out); err != nil {
					return err
				}
			}
			return t.setMarks(marks(out.LoadReport, out.renamed, l.renames))
		})
	})
}

func (clusterHooks) LoadPairs(ctx context.Context, d *DB, schema *graphio.Options, records []graph.Record, pairs []graph.Pair, strict bool,
	marks func(stored int, rejected map[int]string) map[uint64][]byte) error {
	return d.callToWrite(ctx, func(ctx context.Context) error {
		ready, err := d.prepareAll(ctx, records)
		if err != nil {
			return err
		}
		return d.write(ctx, func(t *transaction) error {
			if err := errors.Join(t.adoptSchema(schema), t.replaceAll(records, ready)); err != nil {
				return err
			}
			stored, rejected := 0, make(map[int]string)
			for i := 0; i < len(pairs) && !(strict && len(rejected) > 0); i++ {
				if changed, err := t.putPair(pairs[i]); err != nil {
					rejected[i] = err.Error()
				} else if changed {
					stored++
				}
			}
			return t.setMarks(marks(stored, rejected))
		})
	})
}

func (clusterHooks) Install(ctx context.Context, d *DB, file []byte, heldOut []string) error {
	model, err := decodeModel(file)
	if err != nil {
		return err
	}
	return d.callToWrite(ctx, func(ctx context.Context) error {
		var serials []uint64
		if err := d.view(func(s *state) error {
			for _, id := range heldOut {
				if ref, err := s.Find(id); err == nil {
					serials = append(serials, ref.Serial)
				} else if !errors.Is(err, ErrNotFound) {
					return err
				}
			}
			return nil
		}); err != nil {
			return err
		}
		return d.trainer.with(ctx, func() error { return d.installUnembedded(ctx, model, serials) })
	})
}

func (clusterHooks) Embed(ctx context.Context, d *DB) error {
	return d.callToWrite(ctx, func(ctx context.Context) error {
		lacking := false
		if err := d.view(func(s *state) error { lacking = s.Meta().Unembedded; return nil }); err != nil || !lacking {
			return err
		}
		return d.rebuild(ctx, nil)
	})
}

func (clusterHooks) HeldOut(ctx context.Context, d *DB) (ids []string, err error) {
	err = d.read(ctx, func(_ context.Context, s *state) error {
		serials, err := s.HeldOut()
		for i := 0; i < len(serials) && err == nil; i++ {
			var r graph.Record
			r, err = s.Record(serials[i], 0)
			ids = append(ids, r.ID)
		}
		return err
	})
	return ids, err
}

func (clusterHooks) Settle(ctx context.Context, d *DB) error {
	return d.callToWrite(ctx, func(ctx context.Context) error { d.maintain(ctx, true); return nil })
}

func (clusterHooks) Keys(ctx context.Context, d *DB, o DedupeOptions, use func(id, key string, reason error) error) error {
	keyOf, fields := o.Same.keyOf, store.SourceField
	if o.Same == "" || o.Same == SameGraph {
		fields, keyOf = store.GraphField, func(r graph.Record) (string, error) {
			form, err := canon.NewForm(ctx, r.Graph, canon.Unlimited)
			return form.Key, err
		}
	} else if moleculeKeys[o.Same] == nil {
		_, err := d.Dedupe(ctx, &o) // which refuses it
		return err
	}
	return d.read(ctx, func(ctx context.Context, s *state) error {
		passed, err := s.filter(ctx, ScanOptions{Where: o.Where, Params: o.Params})
		if err != nil {
			return err
		}
		return s.eachKey(ctx, accepting(passed), fields, keyOf, nil, use)
	})
}
