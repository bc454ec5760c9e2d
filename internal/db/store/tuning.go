package store

import (
	"fmt"
	"log/slog"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/sstable"

	"example.com/simdb/internal/db/fuse"
)

const memtableSize = 16 << 20

func (s *Store) pebbleOptions(exists bool) *pebble.Options {
	opts := &pebble.Options{
		FS:                 s.fuse,
		FormatMajorVersion: pebble.FormatTableFormatV6,
		ReadOnly:           s.readOnly,
		ErrorIfNotExists:   exists,
		Logger:             pebbleLogger{s.log, s.fuse},
		Cleaner:            deleteLogs{},
		MemTableSize:       memtableSize,
		CacheSize:          16 << 20,

		// Each flush of the columns overlaps all their tables, which a compaction rewrites.
		L0CompactionThreshold: 10,

		// A writer must never wait for a compaction, since none may be coming,
		// and the collector of statistics would retry a bad table without end.
		L0StopWritesThreshold: 1 << 20,
		DisableTableStats:     true,

		EventListener: &pebble.EventListener{
			BackgroundError: s.fuse.Blow,
			DataCorruption:  func(pebble.DataCorruptionInfo) {}, // the read that met it fails
		},
	}
	if !s.readOnly {
		opts.CacheSize += 4 * memtableSize // memtables are charged to the cache
	}
	opts.Experimental.CompactionScheduler = s.scheduler
	opts.Experimental.SpanPolicyFunc = s.splitFamilies
	opts.TargetFileSizes[0] = memtableSize
	opts.Levels[0] = pebble.LevelOptions{
		BlockSize:    4 << 10, // a search reads single records and pages
		FilterPolicy: bloom.FilterPolicy(10),
		Compression:  func() *sstable.CompressionProfile { return &uncompressed },
	}
	return opts
}

// uncompressed is a copy, because Pebble ignores a span's wish for compression
// under the original.
var uncompressed = *sstable.NoCompression

// splitFamilies gives each family of keys tables of its own once much has been
// written. A load appends to the families, so such tables overlap no others and
// are seldom rewritten. Small writes share a table, and so get merged.
//
// The indexes stay uncompressed: they would gain little, and searches wait for them.
func (s *Store) splitFamilies(first []byte) (policy pebble.SpanPolicy, end []byte, _ error) {
	if len(first) == 0 || s.written.Load() < memtableSize/4 {
		return policy, nil, nil
	}
	policy.PreferFastCompression = first[0] == recordFamily || first[0] == sourceFamily || first[0] == pairFamily
	return policy, key(first[0] + 1), nil
}

// deleteLogs deletes obsolete files, and by passing for an archiver keeps Pebble
// from holding on to old logs for reuse, which outweigh a small database.
type deleteLogs struct {
	pebble.DeleteCleaner
	archiver
}

type archiver struct{ pebble.ArchiveCleaner }

// pebbleLogger blows the fuse where Pebble would exit.
type pebbleLogger struct {
	log  *slog.Logger
	fuse *fuse.FS
}

func (l pebbleLogger) Infof(format string, args ...any)  { l.log.Debug(fmt.Sprintf(format, args...)) }
func (l pebbleLogger) Errorf(format string, args ...any) { l.log.Error(fmt.Sprintf(format, args...)) }
func (l pebbleLogger) Fatalf(format string, args ...any) {
	l.Errorf(format, args...)
	l.fuse.Blow(fmt.Errorf(format, args...))
}
