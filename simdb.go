package simdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/index/lsm"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/index/sketch"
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
	// CacheSize is about how many bytes of the indexes stay in memory between
	// searches, by default 72 MiB, or 288 once they scan the embeddings of a model. For a million
	// molecules, searches by distance use 130 MB of them, and twice that with a model.
	CacheSize int64
}

const (
	defaultCacheSize   = 72 << 20
	cacheSizeWithModel = 288 << 20
)

// A DB is an open database.
type DB struct {
	store    *store.Store
	readOnly bool
	log      *slog.Logger

	trainer turn // held while a model is trained or imported
	indexer turn // held while the tree is used
	writer  turn // held while a batch is open

	tree           *lsm.Tree // nil if it is open for reading
	policy         lsm.Policy
	cache          *segment.Cache
	cacheWithModel int64                 // its size, once searches scan embeddings
	indexed        atomic.Pointer[state] // the latest that has an index, of which nothing else is used

	background   sync.WaitGroup
	awake, stuck atomic.Bool // maintenance is running in the background; it has failed
	reindexing   atomic.Bool // which takes the place of maintenance

	life    context.Context // ends when Shutdown runs out of time
	abandon context.CancelFunc

	mu      sync.Mutex
	current *state
	earlier []*state // that may still be held
	closed  bool
	calls   sync.WaitGroup
	close   func() error
}

// Open opens the database in the folder at path, and creates it if the folder
// is absent or empty. That costs the same at any size: searches read what they need.
//
// Opening for writing upgrades a database of an earlier format, after which
// earlier versions refuse it. Until then, a reader's first search must index it all.
// A database that has lost acknowledged writes gets [ErrCorrupt], and is left as it is
// for [Salvage].
func Open(path string, opts *Options) (*DB, error) {
	o := orZero(opts)
	if path == "" {
		return nil, errors.New("the path of the database is empty")
	}
	if o.CacheSize < 0 {
		return nil, badOption("CacheSize", "the cache size %d is negative", o.CacheSize)
	}
	opened, err := store.Open(path, store.Options{
		ReadOnly: o.ReadOnly, MustExist: o.MustExist, Logger: o.Logger, NormalForm: graphio.NormalForm, WLFormat: sketch.Format,
	})
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	snapshot := opened.Snapshot()
	model, err := storedModel(snapshot)
	d := &DB{
		store: opened, readOnly: o.ReadOnly, log: cmp.Or(o.Logger, slog.New(slog.DiscardHandler)),
		trainer: make(turn, 1), indexer: make(turn, 1), writer: make(turn, 1), current: newState(snapshot, 0, model),
		policy: lsm.DefaultPolicy(), cache: segment.NewCache(cmp.Or(o.CacheSize, defaultCacheSize)),
		cacheWithModel: cmp.Or(o.CacheSize, cacheSizeWithModel),
	}
	d.life, d.abandon = context.WithCancel(context.Background())
	d.close = sync.OnceValue(d.finish)
	if err == nil && !o.ReadOnly {
		d.tree, err = lsm.Open(treeDB{d}, d.policy)
	}
	if err != nil {
		d.abandon()
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), d.Close())
	}
	d.wake()
	return d, nil
}

// Close waits for the calls in flight, brings the indexes into their best shape,
// and closes the database; later calls get [ErrClosed]. A loop over one of the
// database's iterators is a call in flight, so Close must not be called from inside
// one. Closing again does nothing more.
func (d *DB) Close() error {
	d.mu.Lock()
	d.closed = true
	d.mu.Unlock()
	return d.close()
}

// Shutdown is [DB.Close] with a limit on its patience. If ctx ends first, the calls
// in flight are cancelled, and work on the indexes is left to the next writer. No
// acknowledged write is lost by that, and it is no error.
//
// It still waits for those calls to return, and so for the caller's own code in them:
// the body of a loop, a callback, or the reader of a load.
func (d *DB) Shutdown(ctx context.Context) error {
	if ctx.Err() != nil {
		d.abandon()
	}
	defer context.AfterFunc(ctx, d.abandon)()
	return d.Close()
}

func (d *DB) finish() error {
	d.calls.Wait()
	d.background.Wait()
	if d.tree != nil && d.life.Err() == nil {
		d.maintain(d.life, true)
	}
	d.abandon()
	d.current.release()
	d.current, d.earlier, d.cache = nil, nil, nil
	d.indexed.Store(nil)
	return d.store.Close()
}

// call runs the body of an exported method, unless the database is closed.
func (d *DB) call(ctx context.Context, body func(context.Context) error) error {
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
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(d.life, cancel)()
	return body(ctx)
}

// callToWrite is call for a method that would fail only after long work on a
// database opened for reading.
func (d *DB) callToWrite(ctx context.Context, body func(context.Context) error) error {
	return d.call(ctx, func(ctx context.Context) error {
		if d.readOnly {
			return ErrReadOnly
		}
		return body(ctx)
	})
}

// A turn is a lock that is granted in order, and that a context can give up on.
type turn chan struct{}

func (t turn) with(ctx context.Context, body func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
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
	// Stage names the work, as "load", "label", "teacher", "student", "embed", "recall", "check"
	// and "dedupe" do. Other calls have stages of their own, and there may come to be more.
	Stage       string
	Done, Total int // Total is 0 if it is not known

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

// limitTo returns a context that ends after a timeout, unless that is 0.
func limitTo(ctx context.Context, timeout time.Duration) (_ context.Context, cancel context.CancelFunc, _ error) {
	switch {
	case timeout < 0:
		return nil, nil, badOption("Timeout", "the timeout %v is negative", timeout)
	case timeout == 0:
		return ctx, func() {}, nil
	}
	ctx, cancel = context.WithTimeout(ctx, timeout)
	return ctx, cancel, nil
}
