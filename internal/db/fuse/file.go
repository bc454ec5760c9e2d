package fuse

import (
	"io"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// A file is one that was created while the fuse was intact. Pebble writes its
// files from start to end, one goroutine at a time.
type file struct {
	vfs.File
	fs      *FS
	name    string
	written int64    // to the disk
	spill   vfs.File // the whole file in memory, once the disk takes no more
}

func (f *file) Write(p []byte) (int, error) {
	if f.fs.Try(func() error { _, err := f.File.Write(p); return err }) {
		f.written += int64(len(p))
		return len(p), nil
	}
	if f.spill == nil {
		var err error
		if f.spill, err = f.fs.inMemory(f.name); err != nil {
			return 0, err
		}
		// If the start cannot be read back, the copy fails its checksums, and
		// reads of it fail as they would have on the disk.
		if start, err := f.fs.FS.Open(f.name); err == nil {
			_, _ = io.CopyN(f.spill, start, f.written)
			_ = start.Close()
		}
	}
	return f.spill.Write(p)
}

func (f *file) Sync() error     { f.fs.Try(f.File.Sync); return nil }
func (f *file) SyncData() error { f.fs.Try(f.File.SyncData); return nil }

func (f *file) SyncTo(length int64) (full bool, _ error) {
	f.fs.Try(func() (err error) { full, err = f.File.SyncTo(length); return err })
	return full, nil
}

// Preallocate does nothing. Pebble would reserve more than a memtable's size
// for every log, which a small database on a small disk cannot spare.
func (f *file) Preallocate(offset, length int64) error { return nil }

func (f *file) Close() error {
	f.fs.Blow(f.File.Close())
	if f.spill != nil {
		return f.spill.Close()
	}
	return nil
}
