package bus

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"
)

const (
	frameSize = 128 << 10
	window    = 8 // the frames that may be sent and not yet read

	// Each end of a call sends a frame at least at every beat. Those of the answering end start
	// fast, and slow down as the call ages.
	fastBeat, slowBeat = 50 * time.Millisecond, 500 * time.Millisecond
	longestSilence     = 4 * time.Second
)

// A Stream is one end of a call.
//
// Every frame says how many with data came before it, so a lost one is noticed by the next, and
// Read returns [io.EOF] only after all that the other end wrote.
type Stream struct {
	bus    *Bus
	key    streamKey
	start  time.Time
	ctx    context.Context
	cancel context.CancelCauseFunc

	mu      sync.Mutex
	changed sync.Cond
	timer   *time.Timer
	beat    time.Duration // of the timer
	silence time.Duration // counted in beats, so that a pause of this process is not held against the other
	heard   time.Time

	unsent         []byte
	sent, peerRead uint64
	sentLast       bool

	unread                   [][]byte
	received, read, reported uint64
	receivedLast             bool
}

// open makes a stream. The caller holds b.mu.
func (b *Bus) open(ctx context.Context, key streamKey) *Stream {
	now := time.Now()
	s := &Stream{bus: b, key: key, start: now, heard: now, beat: fastBeat}
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	if s.changed.L = &s.mu; key.caller {
		s.beat = slowBeat
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.timer = time.AfterFunc(s.beat, s.tick)
	if context.AfterFunc(s.ctx, s.end); b.closed {
		s.Close()
	} else {
		b.streams[key] = s
	}
	return s
}

// Close ends the call, and the work of the other end on it.
func (s *Stream) Close() { s.fail("this end has left") }

func (s *Stream) fail(why string) { s.cancel(errors.New(why)) }

// Err says why the call has ended, or is nil.
func (s *Stream) Err() error { return context.Cause(s.ctx) }

func (s *Stream) end() {
	s.bus.mu.Lock()
	delete(s.bus.streams, s.key)
	s.bus.mu.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer.Stop(); !s.sentLast || !s.receivedLast {
		s.send(isReset, nil)
	}
	s.changed.Broadcast()
}

// Overdue reports whether the other end has missed some beats. It may well answer yet.
func (s *Stream) Overdue() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.receivedLast && time.Since(s.heard) > 3*beatAt(s.heard.Sub(s.start))
}

func beatAt(age time.Duration) time.Duration { return min(max(age/4, fastBeat), slowBeat) }

func (s *Stream) tick() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil || s.sentLast && s.receivedLast {
		return
	} else if s.silence += s.beat; s.silence > longestSilence {
		s.fail("the other node has fallen silent")
		return
	}
	if s.key.caller && s.sent == 0 { // the other end knows of no call yet
		s.silence = 0
	} else if len(s.unsent) > 0 && s.hasRoom() {
		s.sendData(0)
	} else {
		s.send(0, nil)
	}
	s.beat = max(s.beat, beatAt(time.Since(s.start)))
	s.timer.Reset(s.beat)
}

// send sends a frame. Like the methods that follow it up to Write, it needs s.mu.
func (s *Stream) send(flags byte, data []byte) {
	if s.key.caller {
		flags |= fromCaller
	}
	s.reported = s.read
	if err := s.bus.send(s.key.peer, frame{flags, s.key.number, s.sent, s.read, data}); err != nil {
		s.fail(err.Error())
	}
}

func (s *Stream) hasRoom() bool { return s.sent-s.peerRead < window }

func (s *Stream) frameSize() int {
	return max(min(frameSize, int(s.bus.conn.MaxPayload())-headerSize), 256)
}

func (s *Stream) sendData(flags byte) {
	n := min(len(s.unsent), s.frameSize())
	s.sent++
	s.send(hasData|flags, s.unsent[:n])
	s.unsent = s.unsent[n:]
}

// awaitRoom reports whether a frame may be sent, once it may or the call has ended.
func (s *Stream) awaitRoom() bool {
	for !s.hasRoom() && s.ctx.Err() == nil {
		s.changed.Wait()
	}
	return s.ctx.Err() == nil
}

// Write holds p until a frame is full, or until the next beat. It waits for a slow reader.
func (s *Stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unsent = append(s.unsent, p...)
	for len(s.unsent) >= s.frameSize() && s.awaitRoom() {
		s.sendData(0)
	}
	if err := context.Cause(s.ctx); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (s *Stream) closeWrite() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.awaitRoom() {
		s.sentLast = true
		s.sendData(isLast)
	}
}

func (s *Stream) receive(f frame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.changed.Broadcast()
	if f.flags&hasData != 0 {
		s.received++
	}
	switch {
	case s.ctx.Err() != nil, s.key.caller && s.receivedLast:
	case f.flags&isReset != 0:
		s.fail("the other node has left it")
	case f.sent != s.received:
		s.fail("a message was lost")
	default:
		s.silence, s.heard, s.peerRead = 0, time.Now(), f.read
		if f.flags&hasData != 0 {
			s.unread, s.receivedLast = append(s.unread, f.data), f.flags&isLast != 0
		}
	}
}

// Read reads what the other end has written.
func (s *Stream) Read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.unread) == 0 {
		if s.receivedLast {
			return 0, io.EOF
		} else if err := context.Cause(s.ctx); err != nil {
			return 0, err
		}
		s.changed.Wait()
	}
	n := copy(p, s.unread[0])
	if s.unread[0] = s.unread[0][n:]; len(s.unread[0]) == 0 {
		s.unread[0], s.unread = nil, s.unread[1:]
		if s.read++; s.read-s.reported >= window/2 && !s.receivedLast {
			s.send(0, nil)
		}
	}
	return n, nil
}
