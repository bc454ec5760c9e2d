package scavenge

import (
	"maps"
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// A Manifest is what Pebble believes each live table to hold, by its number.
type Manifest map[uint64]span

// ManifestOf returns the manifest of an open database.
func ManifestOf(db *pebble.DB) (Manifest, error) {
	levels, err := db.SSTables()
	m := make(Manifest)
	for _, t := range slices.Concat(levels...) {
		m[uint64(t.FileNum)] = span{t.Smallest.UserKey, successor(t.Largest.UserKey), t.LargestSeqNum}
	}
	return m, err
}

// ReadManifest returns the manifest in dir up to its first damage, whatever the
// state of the other files, or nil.
func ReadManifest(dir string, opts *pebble.Options) Manifest {
	opts = opts.Clone()
	opts.FS, opts.ReadOnly, opts.DisableConsistencyCheck = withoutLogs{opts.FS}, true, true
	db, err := pebble.Open(dir, opts)
	if err != nil {
		return nil
	}
	defer db.Close()
	m, _ := ManifestOf(db) // reads no file
	return m
}

// withoutLogs hides the logs and the options, whose damage would stop Pebble.
type withoutLogs struct{ vfs.FS }

func (fs withoutLogs) List(dir string) ([]string, error) {
	names, err := fs.FS.List(dir)
	return slices.DeleteFunc(names, func(name string) bool {
		return strings.HasSuffix(name, ".log") || strings.HasPrefix(name, "OPTIONS-")
	}), err
}

func (m Manifest) numbers() []uint64 { return slices.Sorted(maps.Keys(m)) }
