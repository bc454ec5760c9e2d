package simdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"example.com/simdb/graph/graphio"
	"example.com/simdb/index"
	"example.com/simdb/internal/db/store"
)

// Options say how to open a database.
type Options struct {
	// ReadOnly opens an existing database without changing it. Any number of
	// processes may do so at once, while none has it open for writing.
	ReadOnly bool
	// MustExist keeps Open from creating a database.
	MustExist bool
	// Logger, if not nil, is told of work and trouble in the background.
	Logger *slog.Logger
}

// A DB is an open database.
type DB struct {
	store    *store.Store
	readOnly bool
	log      *slog.Logger

	trainer turn // held while the next generation of embeddings is built
	writer  turn // held while a batch is open, or the index is being read

	mu      sync.Mutex
	current *state
	closed  bool
	calls   sync.WaitGroup
	close   func() error
}

// Open opens the database in the folder at path, and creates it if the folder
// is absent or empty. The indexes are read into memory by the first search.
//
// Opening for writing upgrades a database of an earlier format, after which
// earlier versions refuse it. A database that has lost acknowledged writes gets
// [ErrCorrupt], and is left as it is for [Salvage].
func Open(path string, opts *Options) (*DB, error) {
	o := orZero(opts)
	if path == "" {
		return nil, errors.New("the path of the database is empty")
	}
	opened, err := store.Open(path, store.Options{
		ReadOnly: o.ReadOnly, MustExist: o.MustExist, Logger: o.Logger, NormalForm: graphio.NormalForm, WLFormat: index.Format,
	})
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	snapshot := opened.Snapshot()
	model, err := storedModel(snapshot)
	d := &DB{
		store: opened, readOnly: o.ReadOnly, log: cmp.Or(o.Logger, slog.New(slog.DiscardHandler)),
		trainer: make(turn, 1), writer: make(turn, 1), current: newState(snapshot, model),
	}
	d.close = sync.OnceValue(func() error {
		d.calls.Wait()
		d.current.release()
		d.current = nil
		return opened.Close()
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), d.Close())
	}
	return d, nil
}

// Close waits for the calls in flight and closes the database; later calls get
// [ErrClosed]. A loop over one of the database's iterators is a call in flight,
// so Close must not be called from inside one. Closing again does nothing more.
func (d *DB) Close() error {
	d.mu.Lock()
	d.closed = true
	d.mu.Unlock()
	return d.close()
}

// call runs the body of an exported method, unless the database is closed.
func (d *DB) call(ctx context.Context, body func() error) error {
	d.mu.Lock()
	if d.closed {
		d.mu.Unlock()
		return ErrClosed
	}
	d.calls.Add(1)
	d.mu.Unlock()
	defer d.calls.Done()
	if err := ctx.Err(); err != nil {
		return err
	}
	return body()
}

// callToWrite is call for a method that would fail only after long work on a
// database opened for reading.
func (d *DB) callToWrite(ctx context.Context, body func() error) error {
	return d.call(ctx, func() error {
		if d.readOnly {
			return ErrReadOnly
		}
		return body()
	})
}

// A turn is a lock that is granted in order, and that a context can give up on.
type turn chan struct{}

func (t turn) with(ctx context.Context, body func() error) error {
	select {
	case t <- struct{}{}:
		defer func() { <-t }()
		return body()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Progress reports how far a long call has come.
type Progress struct {
	Stage       string // "load", "label", "teacher", "student", "embed", "recall", "check", "dedupe" or "salvage"
	Done, Total int    // Total is 0 if it is not known

	// These are set while a network trains.
	Loss, ValidationLoss float64
	Remaining            time.Duration
}

// A reporter is a progress callback that may be nil.
type reporter func(Progress)

func (r reporter) step(stage string, done, total int) {
	if r != nil {
		r(Progress{Stage: stage, Done: done, Total: total})
	}
}

// orZero returns what opts points to, or the zero value.
func orZero[Options any](opts *Options) (o Options) {
	if opts != nil {
		o = *opts
	}
	return o
}
