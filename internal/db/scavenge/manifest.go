package scavenge

import (
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// A Manifest is Pebble's own account of a folder. The zero value knows nothing.
type Manifest struct {
	tables   map[uint64]span // what each live table holds, by its number
	obsolete []string        // the logs that are all in tables
}

// TablesOf returns the part of an open database's manifest that lists its tables.
func TablesOf(db *pebble.DB) Manifest {
	levels, _ := db.SSTables() // fails only when asked to read files
	m := Manifest{tables: make(map[uint64]span)}
	for _, t := range slices.Concat(levels...) {
		m.tables[uint64(t.FileNum)] = span{t.Smallest.UserKey, successor(t.Largest.UserKey), t.LargestSeqNum}
	}
	return m
}

// ReadManifest returns the manifest in dir up to its first damage, whatever the
// state of the other files.
func ReadManifest(dir string, opts *pebble.Options) Manifest {
	fs := &manifestOnly{FS: opts.FS}
	opts = opts.Clone()
	opts.FS, opts.ReadOnly, opts.DisableConsistencyCheck = fs, true, true
	db, err := pebble.Open(dir, opts)
	if err != nil {
		return Manifest{}
	}
	defer db.Close()
	m := TablesOf(db)
	m.obsolete = fs.unopened
	return m
}

// manifestOnly keeps damage in other files from stopping Pebble. It hides the
// options, shows every log as empty, and notes which logs Pebble has no use for.
type manifestOnly struct {
	vfs.FS
	unopened []string
}

func isLog(name string) bool { return strings.HasSuffix(name, ".log") }

func (fs *manifestOnly) List(dir string) ([]string, error) {
	names, err := fs.FS.List(dir)
	fs.unopened = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isLog(name) })
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "OPTIONS-") }), err
}

func (fs *manifestOnly) Open(path string, opts ...vfs.OpenOption) (vfs.File, error) {
	if !isLog(path) {
		return fs.FS.Open(path, opts...)
	}
	fs.unopened = slices.DeleteFunc(fs.unopened, func(name string) bool { return name == fs.PathBase(path) })
	return vfs.NewMemFile(nil), nil
}
