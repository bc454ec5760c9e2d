package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/simdb"
	"example.com/simdb/internal/remote/present"
	"example.com/simdb/internal/remote/wire"
)

const (
	keptJobs  = 32      // that have ended
	keptBytes = 1 << 20 // of a job's rejections and renames; its progress may take as much again
)

// jobs are those that are running, and the last that have ended, in the order of their starts.
type jobs struct {
	mu   sync.Mutex
	list []*job
}

// A job is a write that may take long. It keeps its rows, so that any client can follow it.
type job struct {
	id, kind string
	started  time.Time
	cancel   context.CancelCauseFunc
	done     chan struct{}

	mu       sync.Mutex
	rows     []byte // only ever appended to
	remarks  int    // the bytes of those that are rejections and renames
	progress *simdb.Progress
	changed  chan struct{} // is closed, and replaced, with each row
	took     time.Duration
	err      error
}

func (js *jobs) all() []*job {
	js.mu.Lock()
	defer js.mu.Unlock()
	return slices.Clone(js.list)
}

func (j *job) ended() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

func running(list []*job) int { return len(slices.DeleteFunc(slices.Clone(list), (*job).ended)) }

// add lists a new job, unless there are so many running.
func (js *jobs) add(kind string, most int, cancel context.CancelCauseFunc) (*job, error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	n := running(js.list)
	if n >= most {
		return nil, fmt.Errorf("%w with %d jobs; wait for one, cancel it, or raise %s", ErrBusy, n, wire.MaxJobs)
	} else if len(js.list)-n >= keptJobs {
		oldest := slices.IndexFunc(js.list, (*job).ended)
		js.list = slices.Delete(js.list, oldest, oldest+1)
	}
	j := &job{id: strings.ToLower(rand.Text()[:12]), kind: kind, started: time.Now(), cancel: cancel, done: make(chan struct{}), changed: make(chan struct{})}
	js.list = append(js.list, j)
	return j, nil
}

func (j *job) keep(row *wire.Row) {
	j.mu.Lock()
	defer j.mu.Unlock()
	remark, before := row.Rejected != nil || row.Renamed != "", len(j.rows)
	if row.Progress != nil {
		j.progress = row.Progress
	}
	if remark && j.remarks > keptBytes || row.Progress != nil && before-j.remarks > keptBytes {
		return
	}
	j.rows, _ = wire.AppendRow(j.rows, row, new(wire.Show)) // only a graph can fail
	if remark {
		j.remarks += len(j.rows) - before
	}
	close(j.changed)
	j.changed = make(chan struct{})
}

func (j *job) end(err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.took, j.err = time.Since(j.started), err
	j.cancel(nil)
	close(j.done)
}

func (j *job) row() *wire.Row {
	j.mu.Lock()
	defer j.mu.Unlock()
	s := &wire.Job{ID: j.id, Kind: j.kind, State: "done", Started: j.started.UTC().Format(time.RFC3339), Seconds: j.took.Seconds(), Progress: j.progress}
	switch {
	case !j.ended():
		s.State, s.Seconds = "running", time.Since(j.started).Seconds()
	case errors.Is(j.err, context.Canceled), errors.Is(j.err, errStopping):
		s.State = "canceled"
	case j.err != nil:
		s.State, s.Error = "failed", errorOf(j.err)
	}
	return &wire.Row{Job: s}
}

// runJob answers a request as a job, which ends if its client leaves, unless it is detached.
func (x *exchange) runJob(r *wire.Request, in body) error {
	ctx, cancel := context.WithCancelCause(x.life)
	j, err := x.jobs.add(x.kind, x.options.MaxJobs, cancel)
	if err != nil {
		cancel(nil)
		return err
	}
	detach := context.AfterFunc(x.http.Context(), func() { cancel(nil) })
	defer detach()
	discard, err := x.attachUpload(ctx, r, in)
	run := func(send func(*wire.Row) error) (failure error) {
		failure = errors.New("the job broke off")
		defer func() { discard(); j.end(failure) }()
		if err != nil {
			return causeOf(ctx, err)
		}
		var pace pacer
		return causeOf(ctx, present.Answer(ctx, x.searcher, r, func(row *wire.Row) error {
			if !pace.wants(row) {
				return nil
			}
			j.keep(row)
			return send(row)
		}))
	}
	if err != nil || !r.Detach {
		return run(func(row *wire.Row) error { return x.out.row(row, &r.Show) })
	}
	detach()
	x.working.Go(func() {
		_ = run(func(*wire.Row) error { return nil }) // the job has its error
		s := j.row().Job
		x.options.Logger.Info("job", "id", s.ID, "kind", s.Kind, "state", s.State, "seconds", s.Seconds)
	})
	x.out.status = http.StatusAccepted
	return x.out.row(j.row(), &r.Show)
}

func (x *exchange) listJobs() error {
	for _, j := range x.jobs.all() {
		if err := x.out.row(j.row(), new(wire.Show)); err != nil {
			return err
		}
	}
	return nil
}

// withJob calls use with the job that the path names.
func (x *exchange) withJob(use func(*job) error) error {
	for _, j := range x.jobs.all() {
		if j.id == x.http.PathValue("id") {
			return use(j)
		}
	}
	return errNoJob
}

func (x *exchange) showJob() error {
	return x.withJob(func(j *job) error { return x.out.row(j.row(), new(wire.Show)) })
}

func (x *exchange) cancelJob() error {
	return x.withJob(func(j *job) error {
		j.cancel(nil)
		select {
		case <-j.done:
			return x.showJob()
		case <-x.ctx.Done():
			return x.ctx.Err()
		}
	})
}

func (x *exchange) followJob() error {
	return x.withJob(func(j *job) error {
		if err := x.showJob(); err != nil {
			return err
		}
		for sent := 0; ; {
			j.mu.Lock()
			rows, changed, ended, failure := j.rows[sent:], j.changed, j.ended(), j.err
			j.mu.Unlock()
			if _, err := x.out.Write(rows); err != nil {
				return err
			} else if sent += len(rows); ended {
				return failure
			}
			select {
			case <-changed:
			case <-j.done:
			case <-x.ctx.Done():
				return x.ctx.Err()
			}
		}
	})
}
