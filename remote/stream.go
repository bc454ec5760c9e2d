package remote

import (
	"context"
	"io"
	"mime"
	"net/http"
	"strconv"
	"sync"
	"time"

	"example.com/simdb/internal/remote/wire"
)

// A stream is the body of an answer. It holds what it is given until there is much of it, or until
// it has waited a moment, so a quick answer is one write and a slow one is never held back.
type stream struct {
	life    context.Context
	w       http.ResponseWriter
	control *http.ResponseController

	beforeEnd func() // is called once, before the last write
	unwatch   func() // ends the watch on life

	mu       sync.Mutex
	buffer   []byte
	timer    *time.Timer // is running if it is not nil
	status   int         // unless an error comes first
	fileName string      // of a download
	taken    bool        // another handler writes the body
	begun    bool        // the header has been written
	sent     int64
	deadline time.Time // of writes; without one, each may take longestSilence
	err      error     // of a write, or the end
}

const (
	flushBytes = 64 << 10
	flushDelay = 10 * time.Millisecond
	rowsType   = "application/x-ndjson"
)

// grace is the time that a client has, once its work is cut short, to take the row that says so.
const grace = time.Second

// newStream returns a stream that waits for no client once life has ended.
func newStream(life context.Context, w http.ResponseWriter) *stream {
	s := &stream{life: life, w: w, control: http.NewResponseController(w), status: http.StatusOK}
	done := make(chan struct{})
	stop := context.AfterFunc(life, func() {
		defer close(done)
		_ = s.control.SetReadDeadline(time.Now()) // if the server can
		_ = s.control.SetWriteDeadline(time.Now().Add(grace))
	})
	s.unwatch = func() {
		if !stop() {
			<-done
		}
	}
	return s
}

// expireWith lets a client read as slowly as it likes until the deadline of ctx.
func (s *stream) expireWith(ctx context.Context) {
	deadline, _ := ctx.Deadline()
	s.deadline = deadline.Add(grace)
}

func (s *stream) row(row *wire.Row, show *wire.Show) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.buffer, err = wire.AppendRow(s.buffer, row, show); err != nil {
		return err
	}
	return s.pace(row.Interim)
}

// Write takes rows that are text already, or a piece of a download.
func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.buffer = append(s.buffer, p...)
	return len(p), s.pace(false)
}

// download makes the body a file. It is held until there is much of it, so that an early error is still a status.
func (s *stream) download(name string) io.Writer {
	s.fileName = name
	return s
}

func (s *stream) pace(urgent bool) error {
	if urgent || len(s.buffer) >= flushBytes {
		s.flush()
	} else if s.timer == nil && s.fileName == "" {
		s.timer = time.AfterFunc(flushDelay, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.timer != nil { // or else the answer has ended meanwhile
				s.timer = nil
				s.flush()
			}
		})
	}
	return s.err
}

func (s *stream) flush() {
	if s.write(); s.err == nil {
		_ = s.control.Flush() // if the server can; the next write finds a broken connection
	}
}

func (s *stream) write() {
	defer func() { s.buffer = s.buffer[:0] }()
	if s.err != nil {
		return
	}
	if h := s.w.Header(); !s.begun {
		h.Set("Cache-Control", "no-store")
		if h.Set("Content-Type", rowsType); s.fileName != "" {
			h.Set("Content-Type", "application/octet-stream")
			h.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": s.fileName}))
		}
		s.w.WriteHeader(s.status)
		s.begun = true
	}
	deadline := s.deadline
	if deadline.IsZero() {
		deadline = time.Now().Add(longestSilence)
	}
	if _ = s.control.SetWriteDeadline(deadline); s.life.Err() != nil {
		_ = s.control.SetWriteDeadline(time.Now().Add(grace))
	}
	n, err := s.w.Write(s.buffer)
	s.sent, s.err = s.sent+int64(n), err
}

// finish ends the answer, with an error unless that is nil. It returns the status that stands for
// the outcome, and false if there is no way left to tell the client of the error.
func (s *stream) finish(err error, unread io.Reader) (status int, whole bool) {
	s.endWork()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopTimer(); s.taken {
		return s.status, true
	}
	last, status := wire.Row{End: true}, s.status
	if err != nil {
		last = wire.Row{Error: errorOf(err)}
		if status = last.Error.Status; s.fileName != "" && s.begun {
			return status, false
		} else if s.fileName != "" {
			s.buffer, s.fileName = nil, ""
		}
		if !s.begun && len(s.buffer) == 0 {
			s.refuse(status)
			defer s.linger(unread)
		}
	}
	if s.fileName == "" {
		s.buffer, _ = wire.AppendRow(s.buffer, &last, new(wire.Show)) // only a graph can fail
	}
	if !s.begun {
		s.w.Header().Set("Content-Length", strconv.Itoa(len(s.buffer)))
	}
	s.write()
	return status, true
}

// linger lets a client that is still sending read its refusal, which a closed connection would lose.
func (s *stream) linger(unread io.Reader) {
	const longest = 5 * time.Second
	_ = s.control.Flush()
	if err := s.control.SetReadDeadline(time.Now().Add(longest)); err == nil && s.life.Err() == nil {
		_, _ = io.Copy(io.Discard, unread)
	}
}

func (s *stream) refuse(status int) {
	_ = s.control.EnableFullDuplex() // so that the refusal does not wait for the body
	switch s.status = status; status {
	case http.StatusUnauthorized:
		s.w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests:
		s.w.Header().Set("Retry-After", "1")
	}
}

func (s *stream) endWork() {
	if s.beforeEnd != nil {
		s.beforeEnd()
		s.beforeEnd = nil
	}
}

// release makes sure that nothing touches the response once its handler has returned or panicked.
func (s *stream) release() {
	s.endWork()
	s.unwatch()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err = io.ErrClosedPipe
	s.stopTimer()
}

func (s *stream) stopTimer() {
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
}
