package store_test

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"example.com/simdb/internal/db/fuse"
)

// An image is the files of a database, by name.
type image map[string]string

func imageOf(t *testing.T, mem *vfs.MemFS) image {
	t.Helper()
	must(t, fuse.SyncDir(mem, "data/db")) // or the clone would keep the files that were removed
	mem = clone(mem)                      // of one moment, though the database may be open
	names, err := mem.List("data/db")
	must(t, err)
	files := make(image)
	for _, name := range names {
		f, err := mem.Open("data/db/" + name)
		must(t, err)
		data, err := io.ReadAll(f)
		must(t, errors.Join(err, f.Close()))
		files[name] = string(data)
	}
	return files
}

// released returns a database that was written in format 1, and killed.
func released(t *testing.T) image {
	paths, _ := filepath.Glob("../../testing/promise/testdata/format-1/db/*")
	files := make(image)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(t, err)
		files[filepath.Base(path)] = string(data)
	}
	return files
}

// disk returns a new disk on which the files are durable.
func (files image) disk(t *testing.T) *vfs.MemFS {
	mem := vfs.NewCrashableMem()
	must(t, mem.MkdirAll("data/db", 0o755))
	for name, data := range files {
		f, err := mem.Create("data/db/"+name, vfs.WriteCategoryUnspecified)
		must(t, err)
		_, err = f.Write([]byte(data))
		must(t, errors.Join(err, f.Sync(), f.Close()))
	}
	for _, dir := range []string{".", "data", "data/db"} {
		must(t, fuse.SyncDir(mem, dir))
	}
	return mem
}

// named returns the names that contain a text, in order.
func (files image) named(text string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !strings.Contains(name, text) })
}

func (files image) last(text string) string { return slices.Max(files.named(text)) }

// manifest returns the name of the manifest that the marker points to.
func (files image) manifest() string { return filepath.Ext(files.last("marker.manifest"))[1:] }

func (files image) with(name, data string) image {
	files = maps.Clone(files)
	files[name] = data
	return files
}

func (files image) without(names ...string) image {
	files = maps.Clone(files)
	for _, name := range names {
		delete(files, name)
	}
	return files
}

// withoutOldLogs does what Pebble does soon after a flush.
func (files image) withoutOldLogs() image {
	logs := files.named(".log")
	return files.without(logs[:len(logs)-1]...)
}

func (files image) flipped(name string, at int) image {
	data := []byte(files[name])
	data[at] ^= 4
	return files.with(name, string(data))
}

// asFormat1 strips the files of all that would tell how far they had got.
func (files image) asFormat1() image {
	return files.without("HIGHWATER").with("SIMDB", "simdb format 1\n")
}
