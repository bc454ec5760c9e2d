package cluster

import (
	"context"
	"slices"
	"time"

	"example.com/simdb"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/similarity"
)

// A partner is the other shard of a join.
type partner struct {
	Group int
	Floor uint64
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
	return v.eachPairOfShards(ctx, "join", send, func(a, b int) (call, simdb.Request) { return v.joinTask(a, b, o) })
}

// joinTask is what to ask of the first of two shards.
func (v *view) joinTask(a, b int, o simdb.JoinOptions) (c call, _ simdb.Request) {
	if a != b {
		c.Against = &partner{b, v.floors[b]}
	}
	return c, simdb.Request{Join: &o}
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
