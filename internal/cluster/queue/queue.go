// Package queue hands long tasks to idle nodes, through NATS's queue groups. Each shard has one, whose
// members are the nodes that hold it and have no task. So the tasks of all requests go where there is
// room, a slow node takes fewer, and none of that needs a leader. The task itself is an ordinary call.
package queue

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	answerTime  = 500 * time.Millisecond // for a member to answer
	promiseTime = time.Second            // for which one that has answered waits for its task
)

func subjectOf(shard int) string { return "simdb.task." + strconv.Itoa(shard) }

// Claim returns the name of an idle node that holds a shard, and that now waits for a task; or "".
func Claim(ctx context.Context, conn *nats.Conn, shard int) string {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	if reply, err := conn.RequestWithContext(ctx, subjectOf(shard), nil); err == nil {
		return string(reply.Data)
	}
	return ""
}

// A Worker is one node in the queue groups. It is safe for concurrent use.
type Worker struct {
	conn *nats.Conn
	name string

	mu      sync.Mutex
	shards  []int
	running int
	promise *time.Timer // nil unless it has been claimed, and waits for the task
	groups  []*nats.Subscription
}

// NewWorker returns one that holds no shard.
func NewWorker(conn *nats.Conn, name string) *Worker { return &Worker{conn: conn, name: name} }

// Hold sets the shards whose tasks the worker takes.
func (w *Worker) Hold(shards []int) {
	w.change(func() {
		if !slices.Equal(shards, w.shards) {
			w.shards = shards
			w.leave()
		}
	})
}

// Run runs a task, whether or not the worker was claimed for it.
func (w *Worker) Run(task func() error) error {
	w.change(func() { w.running, w.promise = w.running+1, nil })
	defer w.change(func() { w.running-- })
	return task()
}

func (w *Worker) idle() bool { return w.running == 0 && w.promise == nil }

// change runs body, and then has the worker in its groups just if it is idle.
func (w *Worker) change(body func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if body(); !w.idle() {
		w.leave()
	} else if w.groups == nil {
		for _, shard := range w.shards {
			if group, err := w.conn.QueueSubscribe(subjectOf(shard), "idle", w.answer); err == nil { // or else the node is stopping
				w.groups = append(w.groups, group)
			}
		}
	}
}

func (w *Worker) leave() {
	for _, group := range w.groups {
		_ = group.Drain() // which lets it decline the claims that are on their way
	}
	w.groups = nil
}

func (w *Worker) answer(claim *nats.Msg) {
	name := ""
	w.change(func() {
		if w.idle() {
			var promise *time.Timer
			promise = time.AfterFunc(promiseTime, func() {
				w.change(func() {
					if w.promise == promise {
						w.promise = nil
					}
				})
			})
			name, w.promise = w.name, promise
		}
	})
	_ = claim.Respond([]byte(name)) // if that is lost, both ends give up in time
}
