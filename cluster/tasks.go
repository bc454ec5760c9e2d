package cluster

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"example.com/simdb"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/cluster/queue"
	"example.com/simdb/internal/cluster/replica"
)

// tasks are the long calls of one request, each of which waits for an idle node.
type tasks struct {
	*view
	running atomic.Int32
}

// run has a replica of a shard answer a call. If its node fails, another sends the rows that are lacking.
func (t *tasks) run(ctx context.Context, shard int, c call, r simdb.Request, send sender) error {
	c.Group, c.Floor, c.Task = shard, t.floors[shard], true
	peer, err := t.awaitTurn(ctx, shard)
	if err != nil {
		return err
	}
	defer t.running.Add(-1)
	if peer == nil {
		return t.ask(ctx, shard, c, r, send)
	}
	var sent sentRows
	var unwanted error
	pass := func(row simdb.Row) error { unwanted = sent.pass(row, send); return unwanted }
	err = t.callNode(ctx, peer, c, r, pass)
	if failed := errors.Is(err, errBroken) || errors.Is(err, simdb.ErrUnavailable) || replica.IsLocal(err); !failed || unwanted != nil || ctx.Err() != nil {
		return err
	} else if !sent.resume() {
		return t.unavailable(shard, errors.New(peer.Node+": "+err.Error()))
	}
	return t.ask(ctx, shard, c, r, pass)
}

// awaitTurn returns an idle node that holds a shard. A request that has no task running waits for
// none, and gets nil: the others may be held up by their readers.
func (t *tasks) awaitTurn(ctx context.Context, shard int) (*status, error) {
	for pause := time.Millisecond; ; pause = min(2*pause, pollAgain) {
		if peer := t.peers.known()[queue.Claim(ctx, t.conn, shard)]; peer != nil {
			t.running.Add(1)
			return peer, nil
		} else if t.running.CompareAndSwap(0, 1) {
			return nil, nil
		} else if !sleep(ctx, pause) {
			return nil, ctx.Err()
		}
	}
}

// eachPairOfShards runs a task for each shard with itself and with each other. The first of a pair is
// the one to ask, which is each shard about as often. The rows are sent one at a time, from the caller's goroutine.
func (v *view) eachPairOfShards(ctx context.Context, stage string, send sender, task func(a, b int) (call, simdb.Request)) error {
	var pairs [][2]int
	for gap := 0; 2*gap <= v.shards; gap++ {
		for a := 0; a < v.shards && (2*gap < v.shards || a < gap); a++ {
			pairs = append(pairs, [2]int{a, (a + gap) % v.shards})
		}
	}
	t, done := tasks{view: v}, 0
	return funnel(ctx, func(ctx context.Context, send sender) error {
		return untilFailure(ctx, len(v.peers.known()), len(pairs), func(ctx context.Context, i int) error {
			c, r := task(pairs[i][0], pairs[i][1])
			return cmp.Or(t.run(ctx, pairs[i][0], c, r, send), send(simdb.Row{Progress: new(simdb.Progress)}))
		})
	}, func(row simdb.Row) error {
		if row.Progress != nil {
			done++
			row.Progress = &simdb.Progress{Stage: stage, Done: done, Total: len(pairs)}
		}
		return send(row)
	})
}

// untilFailure calls do with each number below n, so many at a time. The first error cancels the rest.
func untilFailure(ctx context.Context, workers, n int, do func(ctx context.Context, i int) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if err := parallel.ForWorkers(ctx, workers, n, func(_, i int) error {
		err := do(ctx, i)
		if err != nil {
			cancel(err)
		}
		return err
	}); err != nil {
		return context.Cause(ctx)
	}
	return nil
}

// funnel passes to send, on the caller's goroutine, the rows that produce sends from any.
func funnel(ctx context.Context, produce func(context.Context, sender) error, send sender) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	var wg sync.WaitGroup
	defer wg.Wait()
	defer cancel()
	rows := make(chan simdb.Row, 64)
	var produced error
	wg.Go(func() {
		defer close(rows)
		produced = produce(ctx, func(row simdb.Row) error {
			select {
			case rows <- row:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	})
	for row := range rows {
		if err := send(row); err != nil {
			return err
		}
	}
	return produced
}
