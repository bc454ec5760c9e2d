package simdb

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/index/filter"
	"example.com/simdb/internal/index/lsm"
	"example.com/simdb/internal/query/plan"
	"example.com/simdb/similarity"
)

// A state is the database between two commits: a snapshot of the store, with
// the model and the index that belong to it. A reader holds one state for its
// whole call, and so needs no lock and never sees half a write. Each commit
// publishes a new state; the last holder of an old one closes its snapshot.
type state struct {
	*store.Snapshot
	number   uint64 // counts the states of one DB
	holders  atomic.Int32
	filters  filter.Cache
	lastCore atomic.Pointer[core]
	closed   chan struct{}
	awaited  bool // by awaitReaders

	// model returns nil if there is none. A damaged model fails only the calls
	// that need it, so that the graphs can be read and another model trained.
	model func() (*encoder.Model, error)

	index    atomic.Pointer[lsm.View] // nil until it is needed
	indexing turn
}

func newState(snapshot *store.Snapshot, number uint64, model func() (*encoder.Model, error)) *state {
	s := &state{Snapshot: snapshot, number: number, closed: make(chan struct{}), model: model, indexing: make(turn, 1)}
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
		close(s.closed)
	}
}

func (d *DB) publish(next *state) {
	d.mu.Lock()
	last := d.current
	d.current = next
	d.earlier = append(slices.DeleteFunc(d.earlier, func(s *state) bool { return s.holders.Load() == 0 }), last)
	d.mu.Unlock()
	last.release()
}

// awaitReaders reports whether the states before the current one are closed. It waits
// for that, though not for long, and for each only once. The caller holds d.indexer.
func (d *DB) awaitReaders(ctx context.Context) bool {
	d.mu.Lock()
	earlier := slices.Clone(d.earlier)
	d.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for _, s := range earlier {
		if !s.awaited {
			s.awaited = true
			select {
			case <-s.closed:
			case <-ctx.Done():
			}
		}
		if s.holders.Load() > 0 {
			return false
		}
		<-s.closed
	}
	return true
}

// view runs body on the current state.
func (d *DB) view(body func(*state) error) error {
	s := d.acquire()
	defer s.release()
	return body(s)
}

// read is the whole of an exported method that needs only one state.
func (d *DB) read(ctx context.Context, body func(context.Context, *state) error) error {
	return d.call(ctx, func(ctx context.Context) error { return d.view(func(s *state) error { return body(ctx, s) }) })
}

// viewIndexed runs body on the current state and an engine that searches it under
// some costs, without the model if that is damaged or was trained for others.
func (d *DB) viewIndexed(ctx context.Context, costs similarity.Costs, body func(*state, *plan.Engine) error) error {
	return d.view(func(s *state) error {
		measure, err := s.measure(costs)
		if err != nil {
			return err
		}
		if err := d.index(ctx, s); err != nil {
			return err
		}
		model, _ := s.modelFor(costs)
		engine := &plan.Engine{Index: s.index.Load().Index, Model: model, Measure: measure, Unembedded: s.Meta().Unembedded}
		if engine.ScansEmbeddings() {
			d.cache.Grow(d.cacheWithModel)
		}
		return lsm.Classify(body(s, engine))
	})
}

// index gives a state its index, unless it has one, starting from that of the last state to get one.
func (d *DB) index(ctx context.Context, s *state) error {
	if s.index.Load() != nil {
		return nil
	}
	return s.indexing.with(ctx, func() error {
		if s.index.Load() != nil {
			return nil
		}
		var earlier *lsm.View
		last := d.indexed.Load()
		if last != nil && last.number < s.number {
			earlier = last.index.Load()
		}
		v, err := lsm.NewView(ctx, s.Snapshot, d.cache, earlier)
		if err != nil {
			return err
		}
		if s.index.Store(v); last == nil || earlier != nil {
			d.indexed.CompareAndSwap(last, s)
		}
		return nil
	})
}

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
