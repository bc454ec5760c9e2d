package fuse

import (
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// A busyDB always has a compaction waiting.
type busyDB struct{ onCall func() }

func (busyDB) GetAllowedWithoutPermission() int { return 1 }

func (db busyDB) GetWaitingCompaction() (bool, pebble.WaitingCompaction) {
	db.onCall()
	return true, pebble.WaitingCompaction{}
}

func (db busyDB) Schedule(pebble.CompactionGrantHandle) bool {
	db.onCall()
	return true
}

func TestSchedulerWorksOnlyFromStartToUnregister(t *testing.T) {
	s, calls := New(vfs.NewMem()).Scheduler(), 0
	s.Register(1, busyDB{func() { calls++ }})
	if granted, _ := s.TrySchedule(); granted {
		t.Error("a compaction was granted before Start")
	}
	if s.Start(); calls != 2 {
		t.Errorf("Start made %d calls, and should ask and then schedule", calls)
	}
	s.Unregister()
	s.Done()
	if granted, _ := s.TrySchedule(); granted || calls != 2 {
		t.Errorf("after Unregister: granted %v, %d more calls", granted, calls-2)
	}
}

func TestUnregisterWaitsForCalls(t *testing.T) {
	s, done := New(vfs.NewMem()).Scheduler(), make(chan struct{})
	var closed atomic.Bool
	s.Register(1, busyDB{func() {
		go func() {
			s.Unregister()
			closed.Store(true)
			close(done)
		}()
		for !s.stopped.Load() {
			runtime.Gosched()
		}
		if runtime.Gosched(); closed.Load() {
			t.Error("Unregister returned during a call to the database")
		}
	}})
	s.Start()
	<-done
}
