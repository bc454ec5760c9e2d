package store

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
)

var (
	mounts  sync.Map // of paths to file systems
	mounted atomic.Int64
)

func init() {
	onDisk := locate
	locate = func(path string) (folder, error) {
		fs, ok := mounts.Load(path)
		if !ok {
			return onDisk(path)
		}
		f := folder{fs: fs.(vfs.FS), path: "data/db"}
		f.lock = func(bool) (io.Closer, error) {
			if f.hasLock() {
				return io.NopCloser(nil), nil
			}
			file, err := f.fs.Create(f.join(lockName), vfs.WriteCategoryUnspecified)
			if err == nil {
				err = file.Close()
			}
			return io.NopCloser(nil), classify(err)
		}
		return f, nil
	}
}

// Mount returns a path at which Open finds the folder data/db of fs.
func Mount(t testing.TB, fs vfs.FS) string {
	path := fmt.Sprint("mount:", mounted.Add(1))
	mounts.Store(path, fs)
	t.Cleanup(func() { mounts.Delete(path) })
	return path
}

// Tamper sets a key of a closed store, or deletes it if the value is nil.
func Tamper(t testing.TB, path string, value []byte, family byte, numbers ...uint64) {
	t.Helper()
	s, err := Open(path, Options{MustExist: true})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	b := s.NewBatch()
	if b.set(key(family, numbers...), value); value == nil {
		b.delete(key(family, numbers...))
	}
	if err := b.Commit(); err != nil {
		t.Fatal(err)
	}
}

// SpoilHeader leaves a closed store with a header that cannot be decoded.
func SpoilHeader(t testing.TB, path string) {
	t.Helper()
	s, err := Open(path, Options{MustExist: true})
	if err != nil {
		t.Fatal(err)
	}
	b := s.pebble.NewBatch()
	if err := errors.Join(b.Set(key(metaFamily), []byte("junk"), nil), s.apply(b, s.meta), b.Close(), s.Close()); err != nil {
		t.Fatal(err)
	}
}

// OpenUncompacted opens a store that runs no compactions, so that its files
// depend on its commits alone.
func OpenUncompacted(t testing.TB, path string) *Store {
	t.Helper()
	f, _ := locate(path)
	if err := f.makeAll(); err != nil {
		t.Fatal(err)
	}
	s, err := withLock(f, Options{}, func(s *Store) error {
		s.scheduler.Unregister()
		return s.start(Options{})
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Flush moves the log into tables.
func (s *Store) Flush() error { return s.pebble.Flush() }
