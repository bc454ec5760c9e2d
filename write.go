package simdb

import (
	"context"
	"errors"
	"fmt"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/index"
	"example.com/simdb/internal/db/column"
	"example.com/simdb/internal/db/store"
)

// A transaction is a batch of the store together with the same changes to the
// index in memory. The index is touched only after the batch is durable.
type transaction struct {
	*store.Batch
	base    *state
	changes []indexChange

	// reload says that the indexes change wholesale, and are to be read anew.
	reload bool
	model  func() (*encoder.Model, error) // of the next state
}

// An indexChange adds a row, or removes one if it has no entry.
type indexChange struct {
	serial           uint64
	nodes            int
	entry, embedding []byte
}

// write runs body as the only writer, commits its changes unless it fails, and
// publishes the new state. Every change to the database goes through here.
func (d *DB) write(ctx context.Context, body func(*transaction) error) error {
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
		next := newState(d.store.Snapshot(), t.model)
		// If the index cannot follow, the next search reads it and tells why.
		if x := base.index.Load(); x != nil && t.reload {
			_ = next.loadIndex(ctx)
		} else if x != nil {
			next.index.Store(t.applyTo(x))
		}
		d.publish(next)
		return nil
	})
}

func (t *transaction) applyTo(x *index.Index) *index.Index {
	if len(t.changes) == 0 {
		return x
	}
	b := index.NewBuilder(x)
	for _, c := range t.changes {
		if c.entry == nil {
			b.Remove(c.serial, c.nodes)
		} else if b.Add(c.serial, c.entry, c.embedding) != nil {
			return nil
		}
	}
	return b.Index()
}

// A prepared record has had all the work of a put done that needs no lock.
type prepared struct {
	id        string
	graph     *graph.Graph
	content   store.Content
	row       column.Row
	entry     []byte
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
		list[i] = prepared{id: r.ID, graph: r.Graph, content: store.NewContent(r), row: column.RowOf(r), entry: index.NewEntry(r.ID, r.Graph), model: model}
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
	if err != nil {
		return 0, err
	}
	if p.model != model {
		p.embedding = embed(model, []*graph.Graph{p.graph})[0]
	}
	if settings := t.Meta().Settings; settings.WLFormat == 0 {
		settings.NormalForm, settings.WLFormat = graphio.NormalForm, index.Format
		t.SetSettings(settings)
	}
	t.delete(p.id)
	serial := t.Put(p.id, p.content, p.entry, p.embedding)
	t.SetRow(serial, &p.row)
	t.changes = append(t.changes, indexChange{serial: serial, entry: p.entry, embedding: p.embedding})
	return serial, nil
}

// delete removes the record with an id, if there is one.
func (t *transaction) delete(id string) {
	if ref := t.Find(id); ref.Serial != 0 {
		t.Delete(id)
		t.changes = append(t.changes, indexChange{serial: ref.Serial, nodes: ref.Nodes})
	}
}
