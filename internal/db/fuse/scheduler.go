package fuse

import (
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"
)

// A Scheduler runs one compaction at a time, and starts none after the fuse has
// blown. That bounds the memory that the fuse takes, and keeps a compaction that
// met a corrupt table from being tried again. It is also the handle of the one
// compaction that it has granted.
type Scheduler struct {
	fs      *FS
	granted atomic.Bool
	stopped atomic.Bool

	calling sync.Mutex // held during calls to db
	db      pebble.DBForCompaction
}

// Scheduler returns a scheduler that grants nothing until it is started.
func (fs *FS) Scheduler() *Scheduler {
	s := &Scheduler{fs: fs}
	s.granted.Store(true)
	return s
}

// Start lets compactions run, once the database is open.
func (s *Scheduler) Start() { s.Done() }

// Register implements pebble.CompactionScheduler.
func (s *Scheduler) Register(_ int, db pebble.DBForCompaction) { s.db = db }

// Unregister returns once the database is sure never to be called again. It is
// about to close, and may do so before the last compaction has called Done.
func (s *Scheduler) Unregister() {
	s.stopped.Store(true)
	s.calling.Lock()
	defer s.calling.Unlock()
	s.db = nil
}

// TrySchedule implements pebble.CompactionScheduler. Pebble holds its own lock
// here, which the calls to it need, so this must not wait for them.
func (s *Scheduler) TrySchedule() (bool, pebble.CompactionGrantHandle) { return s.grant(), s }

func (s *Scheduler) grant() bool {
	return !s.stopped.Load() && s.fs.Err() == nil && s.granted.CompareAndSwap(false, true)
}

// Done passes the grant to a compaction that was refused, since Pebble does not
// ask again. It looks for one only after letting go, so that none is missed.
func (s *Scheduler) Done() {
	s.calling.Lock()
	defer s.calling.Unlock()
	for s.db != nil {
		s.granted.Store(false)
		if waiting, _ := s.db.GetWaitingCompaction(); !waiting || !s.grant() || s.db.Schedule(s) {
			return
		}
	}
}

// The rest of Pebble's interfaces is for schedulers that weigh compactions.

func (*Scheduler) UpdateGetAllowedWithoutPermission()                {}
func (*Scheduler) Started()                                          {}
func (*Scheduler) MeasureCPU(pebble.CompactionGoroutineKind)         {}
func (*Scheduler) CumulativeStats(pebble.CompactionGrantHandleStats) {}
