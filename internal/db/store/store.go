// Package store keeps records, labelled pairs, a model and the stored form of
// the indexes in Pebble. It keeps keys and counts consistent, and turns every
// failure of the disk into an error. To it, indexes and models are bytes.
package store

import (
	"cmp"
	"errors"
	"io"
	"log/slog"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"

	"example.com/simdb/internal/db/fuse"
)

// Options say how to open a store. The zero value opens it for writing, and
// creates it if the folder is empty or absent.
type Options struct {
	ReadOnly  bool
	MustExist bool
	Logger    *slog.Logger

	// Unless they are 0, these are the latest [Settings.NormalForm] and
	// [Settings.WLFormat] that the caller knows. Later ones get [ErrNewerFormat].
	NormalForm, WLFormat int
}

// A Store is an open database folder. Snapshots may be read from any number of
// goroutines, but there may be only one [Batch] at a time.
//
// After a write has failed, a Store refuses all others until it is opened again.
type Store struct {
	folder    folder
	format    format
	lock      io.Closer
	pebble    *pebble.DB
	fuse      *fuse.FS
	scheduler *fuse.Scheduler
	highWater *highWater // nil unless commits are being numbered
	log       *slog.Logger
	readOnly  bool
	closed    atomic.Bool
	written   atomic.Int64 // bytes, since it was opened
	meta      Meta         // as last committed
	commits   uint64       // the number of the last
}

// failure returns the reason why the store takes no more writes, if any.
func (s *Store) failure() error { return classify(s.fuse.Err()) }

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
	if s.highWater != nil {
		s.fuse.Try(s.highWater.settle)
	}
	err = errors.Join(err, s.release())
	return cmp.Or(s.failure(), classify(err))
}

func (s *Store) release() (err error) {
	if s.pebble != nil {
		err = s.pebble.Close()
	}
	if s.highWater != nil {
		err = errors.Join(err, s.highWater.file.Close())
	}
	if s.lock != nil {
		err = errors.Join(err, s.lock.Close())
	}
	return err
}

// DiskBytes returns the size of the store's files. It may run beside a batch.
func (s *Store) DiskBytes() int64 { return int64(s.pebble.Metrics().DiskSpaceUsage()) }
