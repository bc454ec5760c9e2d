package simdb

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/index"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/index/filter"
	"example.com/simdb/query"
)

// A state is the database between two commits: a snapshot of the store, with
// the model and the index that belong to it. A reader holds one state for its
// whole call, and so needs no lock and never sees half a write. Each commit
// publishes a new state; the last holder of an old one closes its snapshot.
type state struct {
	*store.Snapshot
	holders atomic.Int32
	filters filter.Cache

	// model returns nil if there is none. A damaged model fails only the calls
	// that need it, so that the graphs can be read and another model trained.
	model func() (*encoder.Model, error)

	// index is nil until a search needs it. From then on every commit derives
	// the next state's index from it. It is set only by the holder of DB.writer.
	index atomic.Pointer[index.Index]
}

func newState(snapshot *store.Snapshot, model func() (*encoder.Model, error)) *state {
	s := &state{Snapshot: snapshot, model: model}
	s.holders.Store(1)
	return s
}

// storedModel reads the model now, and decodes it when it is first needed. It
// fails only if the disk does.
func storedModel(snapshot *store.Snapshot) (func() (*encoder.Model, error), error) {
	data, err := snapshot.Model()
	if errors.Is(err, ErrIO) {
		return nil, err
	}
	return sync.OnceValues(func() (*encoder.Model, error) {
		if err != nil || snapshot.Meta().Generation == 0 {
			return nil, err
		}
		return decodeModel(data)
	}), nil
}

func (d *DB) acquire() *state {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.current.holders.Add(1)
	return d.current
}

func (s *state) release() {
	if s.holders.Add(-1) == 0 {
		s.Close()
	}
}

func (d *DB) publish(next *state) {
	d.mu.Lock()
	last := d.current
	d.current = next
	d.mu.Unlock()
	last.release()
}

// view runs body on the current state.
func (d *DB) view(body func(*state) error) error {
	s := d.acquire()
	defer s.release()
	return body(s)
}

// read is the whole of an exported method that needs only one state.
func (d *DB) read(ctx context.Context, body func(*state) error) error {
	return d.call(ctx, func() error { return d.view(body) })
}

// viewIndexed runs body on the current state and an engine that searches it,
// without the model if that is damaged.
func (d *DB) viewIndexed(ctx context.Context, body func(*state, *query.Engine) error) error {
	s := d.acquire()
	defer func() { s.release() }()
	if s.index.Load() == nil {
		err := d.writer.with(ctx, func() error {
			s.release()
			s = d.acquire()
			return s.loadIndex(ctx)
		})
		if err != nil {
			return err
		}
	}
	model, _ := s.model()
	return body(s, &query.Engine{Index: s.index.Load(), Model: model})
}

// loadIndex reads the stored indexes into memory, a range on each core.
func (s *state) loadIndex(ctx context.Context) error {
	if s.index.Load() != nil {
		return nil
	}
	meta, width := s.Meta(), 0
	if model, _ := s.model(); model != nil {
		width = model.EmbeddingSize()
	}
	parts := make([]*index.Index, min(parallel.Workers(), 1+meta.Graphs/50_000))
	err := parallel.For(ctx, len(parts), func(_, i int) error {
		b := index.NewBuilder()
		defer func() { parts[i] = b.Index() }()
		start := func(part int) uint64 { return meta.NextSerial * uint64(part) / uint64(len(parts)) }
		return s.Entries(start(i), start(i+1), func(serial uint64, entry, embedding []byte) error {
			if width > 0 && len(embedding) != width || b.Add(serial, entry, embedding[:width]) != nil {
				return errIndexes
			}
			if serial%4096 == 0 {
				return ctx.Err()
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	x := index.NewBuilder(parts...).Index()
	if x.Len() != meta.Graphs {
		return errIndexes
	}
	s.index.Store(x)
	return nil
}

var errIndexes = fmt.Errorf("%w: its indexes disagree with its graphs; run check with rebuild", ErrCorrupt)

func (s *state) graph(serial uint64) (*graph.Graph, error) {
	r, err := s.Record(serial, store.GraphField)
	return r.Graph, err
}

// Find is that of the snapshot, with a NotFoundError for an unknown id.
func (s *state) Find(id string) (store.Ref, error) {
	ref, err := s.Snapshot.Find(id)
	if errors.Is(err, ErrNotFound) {
		err = &NotFoundError{id}
	}
	return ref, err
}

// byID returns the record under an id.
func (s *state) byID(id string, fields store.Fields) (store.Stored, error) {
	ref, err := s.Find(id)
	if err != nil {
		return store.Stored{}, err
	}
	r, err := s.Record(ref.Serial, fields)
	return store.Stored{Serial: ref.Serial, Record: r}, err
}

// A serialSet is a set of serial numbers, a bit for each.
type serialSet []uint64

func (s *serialSet) add(serial uint64) {
	for uint64(len(*s)) <= serial/64 {
		*s = append(*s, 0)
	}
	(*s)[serial/64] |= 1 << (serial % 64)
}

func (s serialSet) has(serial uint64) bool {
	return serial/64 < uint64(len(s)) && s[serial/64]>>(serial%64)&1 != 0
}
