package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A draft is a file or a folder that is written under a temporary name beside
// its target, and takes the target's name only when it is whole and on disk.
// While it exists, no signal that can be caught ends the program.
type draft struct {
	name    string // as the user gave it
	target  string
	path    string
	release func()
}

func newDraft(name, target string) *draft {
	dir, _ := filepath.Split(target)
	return &draft{name, target, dir + "." + rand.Text() + ".tmp", hold(append(terminations(), os.Interrupt)...)}
}

// discard removes what was not published. Every draft ends with it.
func (d *draft) discard() {
	os.RemoveAll(d.path)
	d.release()
}

// publish gives the drafts their names: all of them, or none if ctx has ended.
func publish(ctx context.Context, drafts ...*draft) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, d := range drafts {
		if err := os.Rename(d.path, d.target); err != nil {
			return fmt.Errorf("%s: %w", d.name, errors.Unwrap(err))
		}
		syncFolder(filepath.Dir(d.target))
	}
	return nil
}

// explain words an error with the name that the user knows.
func (d *draft) explain(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		if inside, ok := strings.CutPrefix(e.Path, d.path); ok {
			return fmt.Errorf("%s: %w", d.name+inside, e.Err)
		}
	}
	return err
}

// syncFolder makes the names in a folder durable, on systems that can.
func syncFolder(path string) {
	if f, err := os.Open(path); err == nil {
		_ = f.Sync()
		f.Close()
	}
}

// followLinks returns the file that a write to path would reach, which need not
// exist. It stops at the name of an open descriptor.
func followLinks(path string) (string, error) {
	target := path
	for range 40 {
		dir, base := filepath.Split(target)
		dir, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
		if err != nil {
			return "", unreadable(err)
		}
		target = filepath.Join(dir, base)
		next, err := os.Readlink(target)
		switch {
		case err != nil || isDescriptor(target):
			return target, nil
		case filepath.IsAbs(next):
			target = next
		default:
			target = dir + string(filepath.Separator) + next // Join would take out a ".." that follows a link
		}
	}
	return "", fmt.Errorf("%s: too many levels of symbolic links", path)
}

// isDescriptor reports whether a path is what /dev/stdout and its like lead to.
func isDescriptor(path string) bool {
	return strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/dev/fd/")
}
