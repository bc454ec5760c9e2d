package main

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// writeFile lets write fill a file, gzipped if its name says so. A regular file
// takes its name only when it is whole, so a failure spoils no earlier one.
func (j *job) writeFile(path string, write func(io.Writer) error) error {
	if path == stdinPath {
		return write(j.stdout)
	}
	draft := filepath.Join(filepath.Dir(path), "."+rand.Text()+".tmp")
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		draft = path // a link, a pipe or a device
	}
	f, err := os.Create(draft)
	if err != nil {
		err.(*os.PathError).Path = path
		return unreadable(err)
	}
	buffered := bufio.NewWriterSize(f, 1<<16)
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		zipped := gzip.NewWriter(buffered)
		err = cmp.Or(write(zipped), zipped.Close())
	} else {
		err = write(buffered)
	}
	err = cmp.Or(err, buffered.Flush(), f.Close())
	if draft == path {
		return err
	}
	defer os.Remove(draft)
	if err != nil {
		return err
	}
	return os.Rename(draft, path)
}
