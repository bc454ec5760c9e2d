package simdb

import (
	"context"
	"errors"
	"fmt"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/db/column"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/index/lsm"
	"example.com/simdb/internal/index/sketch"
)

// A transaction is a batch of the store, with the state that it follows.
type transaction struct {
	*store.Batch
	base  *state
	model func() (*encoder.Model, error) // of the next state

	computed bool // a computed pair has been put
}

// write is commit for a change that may make work for the indexes.
func (d *DB) write(ctx context.Context, body func(*transaction) error) error {
	err := d.commit(ctx, body)
	if err == nil {
		d.wake()
	}
	return err
}

// commit runs body as the only writer, commits its changes unless it fails, and
// publishes the new state. Every change to the database goes through here.
func (d *DB) commit(ctx context.Context, body func(*transaction) error) error {
	return d.writer.with(ctx, func() error {
		base := d.acquire()
		defer base.release()
		t := &transaction{Batch: d.store.NewBatch(), base: base, model: base.model}
		defer t.Close()
		if err := t.Err(); err != nil {
			return err
		}
		if err := body(t); err != nil && t.Err() == nil { // else the disk's error is the cause
			return err
		}
		if err := t.Commit(); err != nil {
			return err
		}
		next := newState(d.store.Snapshot(), base.number+1, t.model)
		if d.indexed.Load() != nil { // once there have been searches, spare the next one this work
			_ = d.index(ctx, next) // if it fails, that search tells why
		}
		d.publish(next)
		return nil
	})
}

// A prepared record has had all the work of a put done that needs no lock.
type prepared struct {
	id        string
	graph     *graph.Graph
	content   store.Content
	row       column.Row
	embedding []byte
	model     *encoder.Model // that made the embedding
}

func validate(r graph.Record) error {
	switch {
	case r.ID == "":
		return errors.New("a record has no id")
	case r.Graph == nil:
		return fmt.Errorf("record %q has no graph", r.ID)
	}
	return nil
}

// prepare works on valid records. The model may be nil, or out of date.
func prepare(records []graph.Record, model *encoder.Model) []prepared {
	list := make([]prepared, len(records))
	graphs := make([]*graph.Graph, len(records))
	for i, r := range records {
		list[i] = prepared{id: r.ID, graph: r.Graph, content: store.NewContent(r), row: column.RowOf(r), model: model}
		graphs[i] = r.Graph
	}
	for i, embedding := range embed(model, graphs) {
		list[i].embedding = embedding
	}
	return list
}

// embed returns the embedding of each graph, all nil if the model is.
func embed(model *encoder.Model, graphs []*graph.Graph) [][]byte {
	embeddings := make([][]byte, len(graphs))
	if model != nil {
		size := model.EmbeddingSize()
		packed := model.Embed(make([]byte, 0, size*len(graphs)), graphs)
		for i := range embeddings {
			embeddings[i] = packed[i*size:][:size]
		}
	}
	return embeddings
}

// embedder returns embed for one model.
func embedder(model *encoder.Model) lsm.Embedder {
	return func(graphs []*graph.Graph) [][]byte { return embed(model, graphs) }
}

// currentModel returns the model that the next write will probably use. That
// write reports it if the model is damaged.
func (d *DB) currentModel() *encoder.Model {
	s := d.acquire()
	defer s.release()
	model, _ := s.model()
	return model
}

// put stores p in place of any record with its id, and returns its serial number.
func (t *transaction) put(p *prepared) (uint64, error) {
	model, err := t.model()
	if err == nil {
		err = t.fitSchema(p, model)
	}
	if err != nil {
		return 0, err
	}
	if p.model != model {
		p.embedding = embed(model, []*graph.Graph{p.graph})[0]
	}
	if settings := t.Meta().Settings; settings.WLFormat == 0 {
		settings.NormalForm, settings.WLFormat = graphio.NormalForm, sketch.Format
		t.SetSettings(settings)
	}
	serial := t.Put(p.id, p.content, p.embedding)
	t.SetRow(serial, &p.row)
	return serial, nil
}
