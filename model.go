package simdb

import (
	"context"
	"fmt"
	"io"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/db/store"
)

// ExportModel writes the model, with its teacher and vocabulary, as a versioned
// and checksummed file for [DB.ImportModel].
func (d *DB) ExportModel(ctx context.Context, w io.Writer) error {
	return d.read(ctx, func(ctx context.Context, s *state) error {
		if _, err := s.trainedModel(); err != nil {
			return err
		}
		data, err := s.Model()
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	})
}

// ImportOptions say how to import a model.
type ImportOptions struct {
	Progress func(Progress)
}

// ImportModel reads a model that was exported, embeds every graph with it, and
// switches to it. Until then, and if it fails, the previous model stays live.
// A model that was trained for another direction or length of vectors is an [ErrSchema].
func (d *DB) ImportModel(ctx context.Context, r io.Reader, opts *ImportOptions) error {
	const largestFile = 256 << 20
	return d.callToWrite(ctx, func(ctx context.Context) error {
		data, err := io.ReadAll(io.LimitReader(r, largestFile))
		if err != nil {
			return fmt.Errorf("read the model: %w", err)
		}
		model, err := decodeModel(data)
		if err != nil {
			return err
		}
		return d.trainer.with(ctx, func() error { return d.install(ctx, model, nil, orZero(opts).Progress) })
	})
}

// RemoveModelOptions say how to remove a model.
type RemoveModelOptions struct {
	Progress func(Progress)
}

// RemoveModel deletes the model, even a damaged one, and makes the indexes anew without
// its embeddings. Until that is done, and if it fails, the model stays live. The labelled
// pairs are kept. If there is no model, it does nothing.
func (d *DB) RemoveModel(ctx context.Context, opts *RemoveModelOptions) error {
	return d.callToWrite(ctx, func(ctx context.Context) error {
		return d.trainer.with(ctx, func() error {
			none := false
			if err := d.view(func(s *state) error { none = s.Meta().Generation == 0; return nil }); err != nil || none {
				return err
			}
			return d.reindex(ctx, nil, orZero(opts).Progress, func(t *transaction) error {
				t.RemoveModel()
				t.model = func() (*encoder.Model, error) { return nil, nil }
				return nil
			})
		})
	})
}

// Embed returns the student's embedding of any graph.
func (d *DB) Embed(ctx context.Context, g *graph.Graph) (vector []float32, err error) {
	err = d.read(ctx, func(ctx context.Context, s *state) error {
		model, err := s.trainedModel()
		if err == nil && g == nil {
			err = errNilGraph
		}
		if err == nil {
			err = checkShape(shapeOf(model), g, "the graph")
		}
		if err == nil {
			vector = model.Vector(model.Embed(nil, []*graph.Graph{g}))
		}
		return err
	})
	return vector, err
}

func (s *state) trainedModel() (*encoder.Model, error) {
	model, err := s.model()
	if err == nil && model == nil {
		err = errUntrained
	}
	return model, err
}

// install makes the indexes anew with the embeddings of a model, while the old ones
// serve, and switches to both in one commit. The caller holds d.trainer.
func (d *DB) install(ctx context.Context, model *encoder.Model, heldOut []uint64, progress reporter) error {
	switchModel, err := d.switchTo(model, heldOut)
	if err != nil {
		return err
	}
	return d.reindex(ctx, model, progress, switchModel)
}

// installUnembedded switches to a model at once, and leaves the indexes as they are.
func (d *DB) installUnembedded(ctx context.Context, model *encoder.Model, heldOut []uint64) error {
	switchModel, err := d.switchTo(model, heldOut)
	if err != nil {
		return err
	}
	return d.write(ctx, func(t *transaction) error {
		err := switchModel(t)
		t.SetUnembedded(true)
		return err
	})
}

// switchTo returns the write that makes a model live, if it suits the stored graphs.
func (d *DB) switchTo(model *encoder.Model, heldOut []uint64) (func(*transaction) error, error) {
	data, err := model.MarshalBinary()
	if err != nil {
		return nil, err
	}
	fits := func(m store.Meta) error {
		if m.Graphs == 0 {
			return nil
		}
		return checkModel(model, m.Settings.Shape())
	}
	if err := d.view(func(s *state) error { return fits(s.Meta()) }); err != nil {
		return nil, err
	}
	return func(t *transaction) error {
		t.SwitchModel(data, heldOut)
		t.model = func() (*encoder.Model, error) { return model, nil }
		return fits(t.Meta()) // the first graphs may have come since
	}, nil
}

// reindex makes the indexes anew from the records. The commit that switches to them starts with a call of finish.
func (d *DB) reindex(ctx context.Context, model *encoder.Model, progress reporter, finish func(*transaction) error) error {
	err := d.indexer.with(ctx, func() error {
		d.reindexing.Store(true)
		defer d.reindexing.Store(false)
		return d.tree.Reindex(ctx, embedder(model), func(done, total int) { progress.step("embed", done, total) },
			func(body func(*store.Batch, *store.Snapshot) error) error {
				return d.commit(ctx, func(t *transaction) error {
					if err := finish(t); err != nil {
						return err
					}
					return body(t.Batch, t.base.Snapshot)
				})
			})
	})
	if err == nil {
		d.maintain(ctx, false) // which frees the space of the old ones
	}
	return err
}
