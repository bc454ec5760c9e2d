// Package fuse keeps write errors away from Pebble, which answers them by
// exiting, panicking or retrying for ever.
//
// The first write error blows the fuse. From then on nothing more reaches the
// disk, which stays as if the process had been killed at that moment: a state
// from which Pebble knows how to recover. Pebble's work in progress goes on in
// memory and seems to succeed, so it can still be read from and closed. The
// price is that a commit's success means nothing until Err has been checked.
package fuse

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// An FS is a file system with a fuse.
type FS struct {
	vfs.FS
	blown  context.Context
	blow   context.CancelCauseFunc
	memory *vfs.MemFS // files written since the fuse blew, by base name
}

// New returns disk behind an intact fuse.
func New(disk vfs.FS) *FS {
	fs := &FS{FS: disk, memory: vfs.NewMem()}
	fs.blown, fs.blow = context.WithCancelCause(context.Background())
	return fs
}

// Blow blows the fuse, unless err is nil. Only the first cause is kept.
func (fs *FS) Blow(err error) {
	if err != nil {
		fs.blow(err)
	}
}

// Err returns the error that blew the fuse, or nil if all that was written so
// far has reached the disk.
func (fs *FS) Err() error { return context.Cause(fs.blown) }

// AfterBlown calls f once the fuse has blown, unless stop is called first.
func (fs *FS) AfterBlown(f func()) (stop func() bool) { return context.AfterFunc(fs.blown, f) }

// Try runs a change to the disk if the fuse is intact, and reports whether it
// was made.
func (fs *FS) Try(change func() error) bool {
	if fs.Err() != nil {
		return false
	}
	err := change()
	fs.Blow(err)
	return err == nil
}

// Unwrap implements vfs.FS.
func (fs *FS) Unwrap() vfs.FS { return fs.FS }

// Lock takes no lock: the owner of the FS holds one that may be shared.
func (fs *FS) Lock(string) (io.Closer, error) { return io.NopCloser(nil), nil }

// GetDiskUsage implements vfs.FS. Pebble can do without the answer, but reports
// any failure to get one as it does a failed write.
func (fs *FS) GetDiskUsage(path string) (vfs.DiskUsage, error) {
	usage, err := fs.FS.GetDiskUsage(path)
	if err != nil {
		return usage, vfs.ErrUnsupported
	}
	return usage, nil
}

// Create implements vfs.FS.
func (fs *FS) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	// Pebble points a marker at a new manifest whose name it has not made
	// durable, so a power cut could keep the one and lose the other.
	if strings.HasPrefix(fs.PathBase(name), "marker.") {
		fs.Try(func() error { return SyncDir(fs.FS, fs.PathDir(name)) })
	}
	f := &file{fs: fs, name: name}
	if fs.Try(func() (err error) { f.File, err = fs.FS.Create(name, category); return err }) {
		return f, nil
	}
	return fs.inMemory(name)
}

// SyncDir makes the names in a folder durable.
func SyncDir(fs vfs.FS, path string) error {
	dir, err := fs.OpenDir(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// ReuseForWrite implements vfs.FS, which allows it to reuse nothing.
func (fs *FS) ReuseForWrite(old, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	_ = fs.Remove(old) // never fails
	return fs.Create(name, category)
}

func (fs *FS) inMemory(name string) (vfs.File, error) {
	return fs.memory.Create(fs.PathBase(name), vfs.WriteCategoryUnspecified)
}

// Open implements vfs.FS.
func (fs *FS) Open(name string, opts ...vfs.OpenOption) (vfs.File, error) {
	if fs.Err() != nil {
		if f, err := fs.memory.Open(fs.PathBase(name)); err == nil {
			return f, nil
		}
	}
	return fs.FS.Open(name, opts...)
}

// OpenDir implements vfs.FS. Pebble opens a folder to sync it.
func (fs *FS) OpenDir(name string) (vfs.File, error) {
	dir, err := fs.FS.OpenDir(name)
	if err != nil {
		fs.Blow(err)
		return fs.memory.OpenDir("")
	}
	return &file{File: dir, fs: fs, name: name}, nil
}

// MkdirAll implements vfs.FS.
func (fs *FS) MkdirAll(dir string, perm os.FileMode) error {
	fs.Try(func() error { return fs.FS.MkdirAll(dir, perm) })
	return nil
}

// Remove implements vfs.FS.
func (fs *FS) Remove(name string) error {
	removed := fs.Try(func() error {
		if err := fs.FS.Remove(name); !errors.Is(err, os.ErrNotExist) {
			return err
		}
		return nil
	})
	if !removed {
		_ = fs.memory.Remove(fs.PathBase(name)) // the file may be on the disk instead
	}
	return nil
}

// Rename implements vfs.FS.
func (fs *FS) Rename(old, name string) error {
	fs.Try(func() error { return fs.FS.Rename(old, name) }) // Pebble reads no renamed file again
	return nil
}
