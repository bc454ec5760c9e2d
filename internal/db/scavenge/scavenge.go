// Package scavenge reads the tables and logs of a Pebble folder directly. Where
// Pebble stops at the first damage, it carries on, and keeps account of which
// keys the unreadable parts may have held. It knows nothing of what keys mean,
// and changes no file.
package scavenge

import (
	"bytes"
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// Latest is a sequence number above all others.
const Latest = pebble.SeqNum(math.MaxUint64)

// A Version is one write to a key.
type Version struct {
	Key, Value []byte
	Seq        pebble.SeqNum // 0 once a compaction has found nothing older
	Deleted    bool

	// Doubted says that a later write to the key may have been lost. It is set
	// by a [Cursor].
	Doubted bool
}

// A span is the keys from one up to another, as written until a sequence number.
type span struct {
	from, to []byte // to is excluded, and nil if there is no end
	seq      pebble.SeqNum
}

func (s span) covers(key []byte, seq pebble.SeqNum) bool {
	return seq <= s.seq && bytes.Compare(s.from, key) <= 0 && (s.to == nil || bytes.Compare(key, s.to) < 0)
}

func covered(spans []span, key []byte, seq pebble.SeqNum) bool {
	return slices.ContainsFunc(spans, func(s span) bool { return s.covers(key, seq) })
}

func (s span) overlaps(t span) bool {
	return (t.to == nil || bytes.Compare(s.from, t.to) < 0) && (s.to == nil || bytes.Compare(t.from, s.to) < 0)
}

// successor returns the least key after the given one.
func successor(key []byte) []byte { return append(bytes.Clone(key), 0) }

// A Folder is what can be read of a Pebble folder. It must be closed.
type Folder struct {
	Problems []string        // each piece of damage, in words
	LogHoles []pebble.SeqNum // where logs go on after damage
	TornLog  bool            // a log ends in damage, or in a write that a crash cut short

	sound     bool
	tables    []*table
	logged    []Version // by key, newest first
	deletions []span
	gaps      []span
}

// Read surveys the files in dir. If the manifest is known to be sound, only
// the tables that it lists are read. Either way, it bounds what a damaged table
// held.
func Read(ctx context.Context, fs vfs.FS, dir string, manifest Manifest, sound bool) (_ *Folder, err error) {
	names, err := fs.List(dir)
	if err != nil {
		return nil, err
	}
	f := &Folder{sound: sound}
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	for _, number := range numbered(names, ".sst") {
		bounds, listed := manifest.tables[number]
		if !listed && sound {
			continue
		}
		if !listed {
			bounds = span{seq: Latest}
		}
		t, err := openTable(ctx, fs, dir, number, bounds)
		if err != nil {
			return nil, err
		}
		f.tables = append(f.tables, t)
		f.deletions, f.gaps = append(f.deletions, t.deletions...), append(f.gaps, t.gaps...)
		if t.damage != "" {
			f.report("the table %s %s", tableName(number), t.damage)
		}
	}
	f.findMissing(manifest)
	for _, number := range numbered(names, ".log") {
		if slices.Contains(manifest.obsolete, fileName(number, ".log")) {
			continue
		}
		l, err := readLog(fs, dir, number)
		if err != nil {
			return nil, err
		}
		f.add(l)
	}
	slices.SortFunc(f.logged, compareVersions)
	return f, ctx.Err()
}

// findMissing makes a gap of each listed table that is gone, unless a later one
// has taken its place since the last edit that the manifest remembers.
func (f *Folder) findMissing(manifest Manifest) {
	for _, number := range slices.Sorted(maps.Keys(manifest.tables)) {
		accounted := slices.ContainsFunc(f.tables, func(t *table) bool {
			_, listed := manifest.tables[t.number]
			return t.number == number || !listed && t.number > number && t.extent().overlaps(manifest.tables[number])
		})
		if !accounted {
			f.gaps = append(f.gaps, manifest.tables[number])
			f.report("the table %s is missing", tableName(number))
		}
	}
}

func (f *Folder) report(format string, args ...any) {
	f.Problems = append(f.Problems, fmt.Sprintf(format, args...))
}

// Doubted reports whether a write to a key at or after a sequence number may
// have been lost.
func (f *Folder) Doubted(key []byte, seq pebble.SeqNum) bool { return covered(f.gaps, key, seq) }

// DoubtBefore notes that writes to any keys were lost just before a sequence number.
func (f *Folder) DoubtBefore(seq pebble.SeqNum) { f.gaps = append(f.gaps, span{seq: max(seq, 1) - 1}) }

// Close closes the tables.
func (f *Folder) Close() {
	for _, t := range f.tables {
		t.close()
	}
}

// numbered returns the numbers of the files with an extension, rising.
func numbered(names []string, extension string) (numbers []uint64) {
	for _, name := range names {
		digits, found := strings.CutSuffix(name, extension)
		if number, err := strconv.ParseUint(digits, 10, 64); found && err == nil && name == fileName(number, extension) {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

func fileName(number uint64, extension string) string {
	return fmt.Sprintf("%06d%s", number, extension)
}
func tableName(number uint64) string { return fileName(number, ".sst") }

// readAll returns a file's bytes, with zeros for the pages that the disk cannot read.
func readAll(file vfs.File) ([]byte, error) {
	const pageSize = 4 << 10
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data := make([]byte, info.Size())
	for at := 0; at < len(data); at += pageSize {
		_, _ = file.ReadAt(data[at:min(at+pageSize, len(data))], int64(at)) // fails its checksum
	}
	return data, nil
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// masked turns a CRC-32C into the checksum that logs and tables store.
func masked(crc uint32) uint32 { return (crc>>15 | crc<<17) + 0xa282ead8 }
