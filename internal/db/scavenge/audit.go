package scavenge

import (
	"context"
	"fmt"
	"slices"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// Audit looks in dir for proof that Pebble has recovered less than was written,
// and describes the first that it finds. It relies on each batch having been
// synced before the next began, and on each ending in a write to lastKey.
//
// There are two proofs. A log goes on after damage, which a crash cannot cause.
// Or a table that the manifest does not list has a write that is newer than all
// the listed ones and is in no log: a log is deleted only once the manifest has
// recorded its tables, so the manifest has lost that record.
func Audit(fs vfs.FS, dir string, manifest Manifest, lastKey []byte) (loss string, err error) {
	names, err := fs.List(dir)
	if err != nil {
		return "", err
	}
	var logs []*log
	for _, number := range numbered(names, ".log") {
		l, err := readLog(fs, dir, number)
		if err != nil {
			return "", err
		}
		if len(l.holes) > 0 {
			return fmt.Sprintf("the log %s is damaged, and has commits beyond the damage", l.name), nil
		}
		logs = append(logs, l)
	}
	flushed, after := manifest.flushed(lastKey)
	for _, number := range numbered(names, ".sst") {
		if _, listed := manifest.tables[number]; listed || number < after {
			continue
		}
		t, err := openTable(context.Background(), fs, dir, number, span{})
		if err != nil {
			return "", err
		}
		t.close()
		known := len(t.blocks) == 0 || t.newest <= flushed && len(manifest.tables) > 0
		if !known && !slices.ContainsFunc(logs, func(l *log) bool { return l.holds(t.newest) }) {
			return fmt.Sprintf("the manifest is damaged, and has lost the table %s", tableName(number)), nil
		}
	}
	return "", nil
}

// flushed returns the newest sequence number in the listed tables. If a
// compaction has erased that of lastKey, it is too low for the tables that the
// compaction made obsolete, and holds only for those after the given number.
func (m Manifest) flushed(lastKey []byte) (seq pebble.SeqNum, after uint64) {
	erased := true
	for number, t := range m.tables {
		seq, after = max(seq, t.seq), max(after, number)
		erased = erased && !t.covers(lastKey, 1)
	}
	if !erased {
		after = 0
	}
	return seq, after
}
