package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// checkOutputs refuses, before any long work, to write where there is no folder,
// into the database, or over the command's input. Empty paths are passed over.
func (j *job) checkOutputs(input string, outputs ...string) error {
	for _, path := range outputs {
		if path == "" || path == stdinPath {
			continue
		}
		switch target, err := followLinks(path); {
		case err != nil:
			return err
		case j.reads(filepath.Dir(target)):
			return fmt.Errorf("%s is inside the database", path)
		case sameFile(path, input):
			return fmt.Errorf("%s is also the input", path)
		}
	}
	return nil
}

// reads reports whether a folder is that of one of the command's databases.
func (j *job) reads(folder string) bool {
	return sameFile(folder, j.path) || slices.ContainsFunc(j.others, func(other string) bool { return sameFile(folder, other) })
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// An output is a file to write, gzipped if its name says so.
type output struct {
	path  string
	write func(io.Writer) error
}

// writeFile lets write fill a file, or standard output.
func (j *job) writeFile(path string, write func(io.Writer) error) error {
	if path == stdinPath {
		return write(j.stdout)
	}
	return j.writeFiles(output{path, write})
}

// writePicture is writeFile for a picture, which is drawn without a context.
func (j *job) writePicture(path string, draw func(io.Writer) error) error {
	return j.writeFile(path, func(w io.Writer) error { return copyUntil(j.ctx, w, draw) })
}

// writeFiles writes files that belong together, and replaces none before all
// are whole. A link stays a link, and a replaced file keeps its permissions.
// Only what cannot be replaced, such as a pipe or a device, is written in place.
func (j *job) writeFiles(outputs ...output) error {
	var drafts []*draft
	for _, o := range outputs {
		target, err := followLinks(o.path)
		if err != nil {
			return err
		}
		old, err := os.Stat(target)
		if err == nil && !old.Mode().IsRegular() || isDescriptor(target) {
			err = unreadable(o.overwrite(j.ctx))
		} else {
			d := newDraft(o.path, target)
			defer d.discard()
			drafts, err = append(drafts, d), d.explain(o.create(j.ctx, d.path, old))
		}
		if err != nil {
			return err
		}
	}
	return publish(j.ctx, drafts...)
}

// writeFolder makes a new folder, whole or not at all, of the files that fill adds.
func (j *job) writeFolder(path string, fill func(add func(output) error) error) error {
	if _, err := os.Lstat(filepath.Clean(path)); err == nil {
		return fmt.Errorf("%s: %w", path, fs.ErrExist)
	}
	d := newDraft(path, filepath.Clean(path))
	defer d.discard()
	err := os.Mkdir(d.path, 0o755)
	if err == nil {
		err = fill(func(o output) error {
			file := filepath.Join(d.path, o.path)
			if folder := filepath.Dir(file); folder != filepath.Clean(d.path) { // as in the backup of a cluster
				if err := os.MkdirAll(folder, 0o755); err != nil {
					return err
				}
				defer syncFolder(folder)
			}
			return o.create(j.ctx, file, nil)
		})
	}
	if err != nil {
		return d.explain(err)
	}
	syncFolder(d.path)
	return publish(j.ctx, d)
}

// create writes a new file at path and syncs it. It gets the permissions of old,
// if that is not nil, and at no time has more.
func (o output) create(ctx context.Context, path string, old fs.FileInfo) error {
	permissions := fs.FileMode(0o666)
	if old != nil {
		permissions = old.Mode().Perm()
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return err
	}
	if old != nil {
		_ = f.Chmod(permissions) // undoes the umask, on disks that have permissions
	}
	if err = o.fill(ctx, f); err == nil {
		err = f.Sync()
	}
	return cmp.Or(err, f.Close())
}

func (o output) overwrite(ctx context.Context) error {
	f, err := await(ctx, func() (*os.File, error) { // a pipe waits for its reader
		return os.OpenFile(o.path, os.O_WRONLY|os.O_TRUNC, 0)
	})
	if err != nil {
		return err
	}
	return cmp.Or(o.fill(ctx, f), f.Close())
}

// fill closes f if ctx ends, which fails the write in hand or the next.
func (o output) fill(ctx context.Context, f *os.File) error {
	defer context.AfterFunc(ctx, func() { f.Close() })()
	buffered := bufio.NewWriterSize(f, 1<<16)
	if !strings.EqualFold(filepath.Ext(o.path), ".gz") {
		return cmp.Or(o.write(buffered), buffered.Flush())
	}
	zipped := gzip.NewWriter(buffered)
	if err := o.write(zipped); err != nil {
		return err // without the trailer, which would make a part look whole
	}
	return cmp.Or(zipped.Close(), buffered.Flush())
}
