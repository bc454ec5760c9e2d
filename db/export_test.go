package db

import (
	"io"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
)

var mounts sync.Map // of paths to file systems

func init() {
	onDisk := locate
	locate = func(path string) (folder, error) {
		fs, ok := mounts.Load(path)
		if !ok {
			return onDisk(path)
		}
		return folder{fs: fs.(vfs.FS), path: "data/db", lock: func(bool) (io.Closer, error) { return io.NopCloser(nil), nil }}, nil
	}
}

// Mount returns a path at which Open finds the folder data/db of fs.
func Mount(t testing.TB, fs vfs.FS) string {
	path := "mount:" + t.Name()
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
