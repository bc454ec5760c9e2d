package cluster

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"example.com/simdb"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/similarity"
)

// A partner is the other shard of a join.
type partner struct {
	Group int
	Floor uint64
}

// eachPairOfShards runs a task for each shard with itself and with each other. As many run at a time
// as there are nodes, and the first of a pair is the one to ask, which is each shard about as often.
// The tasks' rows are sent one at a time, from the caller's goroutine.
func (v *view) eachPairOfShards(ctx context.Context, stage string, send sender, task func(ctx context.Context, a, b int, send sender) error) error {
	var pairs [][2]int
	for gap := 0; 2*gap <= v.shards; gap++ {
		for a := 0; a < v.shards && (2*gap < v.shards || a < gap); a++ {
			pairs = append(pairs, [2]int{a, (a + gap) % v.shards})
		}
	}
	done := 0
	return funnel(ctx, func(ctx context.Context, send sender) error {
		return parallel.ForWorkers(ctx, len(v.peers.known()), len(pairs), func(_, i int) error {
			return cmp.Or(task(ctx, pairs[i][0], pairs[i][1], send), send(simdb.Row{Progress: new(simdb.Progress)}))
		})
	}, func(row simdb.Row) error {
		if row.Progress != nil {
			done++
			row.Progress = &simdb.Progress{Stage: stage, Done: done, Total: len(pairs)}
		}
		return send(row)
	})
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

func withTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc, error) {
	if timeout > 0 {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		return ctx, cancel, nil
	} else if timeout < 0 {
		return ctx, func() {}, badOption("Timeout", "the timeout %v is negative", timeout)
	}
	return ctx, func() {}, nil
}

// joinWithin finds the pairs within a distance.
func (v *view) joinWithin(ctx context.Context, o simdb.JoinOptions, send sender) error {
	ctx, cancel, err := withTimeout(ctx, o.Timeout)
	defer cancel()
	if o.Timeout = 0; err == nil {
		o.Params, err = engine.Coordinator.Params(ctx, v.merged(), o.Where, o.Params)
	}
	if err != nil {
		return err
	}
	return v.eachPairOfShards(ctx, "join", send, func(ctx context.Context, a, b int, send sender) error { return v.joinShards(ctx, a, b, o, send) })
}

func (v *view) joinShards(ctx context.Context, a, b int, o simdb.JoinOptions, send sender) error {
	var c call
	if a != b {
		c.Against = &partner{b, v.floors[b]}
	}
	return v.ask(ctx, a, c, simdb.Request{Join: &o}, send)
}

// joinAgainst joins a replica with another shard, of which it takes a copy unless the node holds it too.
func (n *Node) joinAgainst(ctx context.Context, db *simdb.DB, p partner, o simdb.JoinOptions, send sender) error {
	if local := n.local(p.Group); local != nil && local.State().Position >= p.Floor {
		return joinAcross(ctx, db, local.DB, o, send)
	}
	v := &view{Node: n, floors: map[int]uint64{p.Group: p.Floor}}
	return v.withCopy(ctx, p.Group, func(other *simdb.DB) error { return joinAcross(ctx, db, other, o, send) })
}

// joinAcross sends the pairs of a record of each of two shards, as if they were one database: the filter
// is for both, and under costs that may be asymmetric a pair comes in its cheaper direction.
func joinAcross(ctx context.Context, a, b *simdb.DB, o simdb.JoinOptions, send sender) error {
	join := func(from, to *simdb.DB, found func(*simdb.NearPair) error) error {
		var chosen map[string]bool
		if o.Where != "" {
			chosen = make(map[string]bool)
			if err := relay(ctx, to, simdb.Request{Scan: &simdb.ScanOptions{Where: o.Where, Params: o.Params}}, func(row simdb.Row) error {
				chosen[row.Record.ID] = true
				return nil
			}); err != nil {
				return err
			}
		}
		return relay(ctx, from, simdb.Request{Join: &o, Other: to}, func(row simdb.Row) error {
			if row.NearPair == nil || chosen != nil && !chosen[row.NearPair.B.ID] {
				return nil
			}
			return found(row.NearPair)
		})
	}
	var back []*simdb.NearPair
	place := make(map[[2]string]int)
	if !isUnit(o.Costs) {
		if err := join(b, a, func(p *simdb.NearPair) error {
			place[[2]string{p.B.ID, p.A.ID}], back = len(back), append(back, p)
			return nil
		}); err != nil {
			return err
		}
	}
	if err := join(a, b, func(p *simdb.NearPair) error {
		if i, ok := place[[2]string{p.A.ID, p.B.ID}]; ok && back[i].Distance < p.Distance {
			return nil
		} else if ok {
			back[i] = nil
		}
		return send(simdb.Row{NearPair: p})
	}); err != nil {
		return err
	}
	for _, p := range slices.DeleteFunc(back, func(p *simdb.NearPair) bool { return p == nil }) {
		if err := send(simdb.Row{NearPair: p}); err != nil {
			return err
		}
	}
	return nil
}

func isUnit(costs similarity.Costs) bool { return costs.String() == "unit" }
