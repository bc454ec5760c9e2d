package simdb

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/db/store"
)

// ExportModel writes the model, with its teacher and vocabulary, as a versioned
// and checksummed file for [DB.ImportModel].
func (d *DB) ExportModel(ctx context.Context, w io.Writer) error {
	return d.read(ctx, func(s *state) error {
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
func (d *DB) ImportModel(ctx context.Context, r io.Reader, opts *ImportOptions) error {
	const largestFile = 256 << 20
	return d.callToWrite(ctx, func() error {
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

// Embed returns the student's embedding of any graph.
func (d *DB) Embed(ctx context.Context, g *graph.Graph) (vector []float32, err error) {
	err = d.read(ctx, func(s *state) error {
		model, err := s.trainedModel()
		if err == nil && g == nil {
			err = errNilGraph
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

// install builds the embeddings of a model beside the live ones, and switches.
// The caller holds d.trainer.
//
// It walks the records by serial number, a transaction at a time, so other
// writes go on in between: a put lands ahead of the walk, and a delete removes
// the embeddings of both generations. The transaction that reaches the end
// makes the switch, so no graph is ever without a live embedding.
func (d *DB) install(ctx context.Context, model *encoder.Model, heldOut []uint64, progress reporter) error {
	data, err := model.MarshalBinary()
	if err != nil {
		return err
	}
	var next, generation uint64
	var done, total int
	for switched := false; !switched; progress.step("embed", min(done, total), total) {
		err := d.write(ctx, func(t *transaction) error {
			if next == 0 {
				t.BeginModel()
			}
			records, more, err := t.base.page(ctx, next)
			if err != nil {
				return err
			}
			embeddings, err := embedAll(ctx, model, records)
			if err != nil {
				return err
			}
			for i, r := range records {
				t.PutNextEmbedding(r.Serial, embeddings[i])
				next = r.Serial + 1
			}
			done, total = done+len(records), t.Meta().Graphs
			if switched = !more; switched {
				t.SwitchModel(data, heldOut)
				generation = t.Meta().Generation
				t.model, t.reload = func() (*encoder.Model, error) { return model, nil }, true
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if err := d.store.Reclaim(ctx, generation); err != nil {
		d.log.Warn("the space of the previous embeddings was not freed", "error", err)
	}
	return nil
}

// page returns the ids and graphs of as many records, from a serial number on,
// as belong in one commit, and whether there are more.
func (s *state) page(ctx context.Context, from uint64) (records []store.Stored, more bool, err error) {
	weight := 0
	for r, err := range s.Records(from, store.GraphField) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, false, err
		}
		if len(records) == commitEntries || weight > commitWeight {
			return records, true, nil
		}
		records, weight = append(records, r), weight+weigh(r.Record)
	}
	return records, false, nil
}

// embedAll is embed on all cores.
func embedAll(ctx context.Context, model *encoder.Model, records []store.Stored) ([][]byte, error) {
	graphs := make([]*graph.Graph, len(records))
	for i, r := range records {
		graphs[i] = r.Graph
	}
	chunks := slices.Collect(slices.Chunk(graphs, chunkSize))
	embeddings := make([][]byte, len(graphs))
	return embeddings, parallel.For(ctx, len(chunks), func(_, i int) error {
		copy(embeddings[i*chunkSize:], embed(model, chunks[i]))
		return nil
	})
}
