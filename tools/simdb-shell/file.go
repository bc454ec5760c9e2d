package main

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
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
		switch _, err := os.Stat(filepath.Dir(path)); {
		case err != nil:
			return unreadable(err)
		case sameFile(filepath.Dir(path), j.path):
			return fmt.Errorf("%s is inside the database", path)
		case sameFile(path, input):
			return fmt.Errorf("%s is also the input", path)
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// writeFile lets write fill a file, gzipped if its name says so. A regular file
// takes its name only when it is whole, so a failure spoils no earlier one.
func (j *job) writeFile(path string, write func(io.Writer) error) (err error) {
	if path == stdinPath {
		return write(j.stdout)
	}
	draft := filepath.Join(filepath.Dir(path), "."+rand.Text()+".tmp")
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		draft = path // a link, a pipe or a device
	}
	defer func() {
		if e, ok := errors.AsType[*os.PathError](err); ok && e.Path == draft {
			err = fmt.Errorf("%s: %w", path, e.Err)
		}
	}()
	f, err := os.Create(draft)
	if err != nil {
		return err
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
