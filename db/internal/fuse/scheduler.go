package fuse

import (
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"
)

// Scheduler returns a scheduler that runs one compaction at a time, and starts
// none after the fuse has blown. That bounds the memory that the fuse takes,
// and keeps a compaction that met a corrupt table from being tried again.
func (fs *FS) Scheduler() pebble.CompactionScheduler { return &scheduler{fs: fs} }

// A scheduler is also the handle of the one compaction that it has granted.
type scheduler struct {
	fs      *FS
	db      pebble.DBForCompaction
	granted atomic.Bool
}

func (s *scheduler) Register(_ int, db pebble.DBForCompaction) { s.db = db }

func (s *scheduler) TrySchedule() (bool, pebble.CompactionGrantHandle) { return s.grant(), s }

func (s *scheduler) grant() bool { return s.fs.Err() == nil && s.granted.CompareAndSwap(false, true) }

// Done passes the grant to a compaction that was refused, since Pebble does not
// ask again. It looks for one only after letting go, so that none is missed.
func (s *scheduler) Done() {
	for {
		s.granted.Store(false)
		if waiting, _ := s.db.GetWaitingCompaction(); !waiting || !s.grant() || s.db.Schedule(s) {
			return
		}
	}
}

func (*scheduler) Unregister()                                       {}
func (*scheduler) UpdateGetAllowedWithoutPermission()                {}
func (*scheduler) Started()                                          {}
func (*scheduler) MeasureCPU(pebble.CompactionGoroutineKind)         {}
func (*scheduler) CumulativeStats(pebble.CompactionGrantHandleStats) {}
