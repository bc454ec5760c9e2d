// Package db is the store of simdb: records, labelled pairs, a model and the
// stored form of the indexes, in Pebble. It keeps keys and counts consistent,
// and turns every failure of the disk into an error. To it, index entries,
// embeddings and models are bytes; package simdb, which most programs want
// instead, keeps those true. It imports graph, and is the only importer of Pebble.
package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"

	"example.com/simdb/db/internal/fuse"
)

// Options say how to open a store. The zero value opens it for writing, and
// creates it if the folder is empty or absent.
type Options struct {
	ReadOnly  bool
	MustExist bool
	Logger    *slog.Logger
}

// A Store is an open database folder. Snapshots may be read from any number of
// goroutines, but there may be only one [Batch] at a time.
//
// After a write has failed, a Store refuses all others until it is opened again.
type Store struct {
	pebble   *pebble.DB
	fuse     *fuse.FS
	lock     io.Closer
	readOnly bool
	closed   atomic.Bool
	written  atomic.Int64 // bytes, since it was opened
	meta     Meta         // as last committed
}

// Open opens the store in a folder. It changes nothing in a folder that holds
// something else.
func Open(path string, opts Options) (*Store, error) {
	return open(locate(path), opts, func(s *Store) error {
		b := s.NewBatch()
		b.meta.NextSerial = 1
		return b.Commit()
	})
}

// open opens a store. If it has to create one, fill writes its first contents,
// and the folder becomes a database only once they are durable.
func open(f folder, opts Options, fill func(*Store) error) (_ *Store, err error) {
	exists, err := f.inspect()
	if err != nil {
		return nil, err
	}
	if !exists {
		if opts.ReadOnly || opts.MustExist {
			return nil, fmt.Errorf("%w: nothing has been loaded there", ErrNotDatabase)
		}
		if err := f.makeAll(); err != nil {
			return nil, classify(err)
		}
	}
	s := &Store{fuse: fuse.New(f.fs), readOnly: opts.ReadOnly}
	if s.lock, err = f.lock(opts.ReadOnly); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = s.release() // the first error says more
		}
	}()
	if exists, err = f.inspect(); err != nil { // again, now that nobody else can be creating it
		return nil, err
	}
	if !exists {
		if err := f.draft(); err != nil {
			return nil, classify(err)
		}
	}
	s.pebble, err = pebble.Open(f.path, s.pebbleOptions(exists, cmp.Or(opts.Logger, slog.New(slog.DiscardHandler))))
	if err := cmp.Or(s.failure(), classifyOpen(err)); err != nil {
		return nil, err
	}
	if exists {
		s.meta, err = readMeta(s.pebble)
	} else if err = fill(s); err == nil {
		err = classify(f.publish())
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// failure returns the reason why the store takes no more writes, if any.
func (s *Store) failure() error { return classify(s.fuse.Err()) }

// Reclaim frees the space of the embeddings of the generations before the given
// one. It may run beside a batch.
func (s *Store) Reclaim(ctx context.Context, generation uint64) error {
	if generation <= 1 {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer s.fuse.AfterBlown(cancel)()
	err := s.pebble.Compact(ctx, key(embeddingFamily), key(embeddingFamily, generation), false)
	return cmp.Or(s.failure(), ctx.Err(), classify(err))
}

// Close closes the store, after all its snapshots have been closed. It first
// moves the log into tables, so that the next Open has nothing to replay. If a
// write has failed, it returns that failure.
func (s *Store) Close() error {
	if s.closed.Swap(true) {
		return nil
	}
	var err error
	if s.written.Load() > 0 && s.failure() == nil {
		err = s.pebble.Flush()
	}
	err = errors.Join(err, s.release())
	return cmp.Or(s.failure(), classify(err))
}

func (s *Store) release() (err error) {
	if s.pebble != nil {
		err = s.pebble.Close()
	}
	return errors.Join(err, s.lock.Close())
}

// DiskBytes returns the size of the store's files. It may run beside a batch.
func (s *Store) DiskBytes() int64 { return int64(s.pebble.Metrics().DiskSpaceUsage()) }
