package cluster

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/simdb"
	"example.com/simdb/internal/cluster/layout"
)

// retire takes a node out of the layout, and returns once no group counts on it. It can be called again.
func (n *Node) retire(ctx context.Context, node string) error {
	_, least := n.founders()
	if n.broker == nil {
		least = 1
	}
	for attempts := 0; ; attempts++ {
		l, err := n.layouts.Get(ctx, nil)
		switch {
		case err != nil:
		case slices.Contains(l.Retired, node):
			return n.awaitLeaving(ctx, l, node)
		case !slices.Contains(l.Nodes, node):
			return badOption("Retire", "no node has the name %q; there are %v", node, l.Nodes)
		case len(l.Nodes) <= max(least, l.Replicas):
			return badOption("Retire", "the cluster needs %d nodes: add another first", max(least, l.Replicas))
		default:
			l = l.Without(node)
			if err = n.layouts.Put(ctx, l); err == nil {
				return n.awaitLeaving(ctx, l, node)
			}
		}
		if attempts == 20 || !sleep(ctx, pollAgain) {
			return fmt.Errorf("the layout is %w: %w", simdb.ErrUnavailable, err)
		}
	}
}

// awaitLeaving waits as long as replicas are being copied, but not for a node that is down.
func (n *Node) awaitLeaving(ctx context.Context, l *layout.Layout, node string) error {
	for counted, moving := true, time.Now(); counted; {
		if !sleep(ctx, pollAgain) {
			return ctx.Err()
		}
		l, _ = n.layouts.Get(ctx, l)
		c := n.takeCensus(ctx)
		var stuck error
		counted = false
		for group, aim := range l.Groups {
			roll := c.roll(group)
			if _, settled := roll.Floor(); settled && !roll.Furthest().Config.Has(node) {
				continue
			} else if counted = true; len(readyIn(roll)) == 0 {
				stuck = n.unavailable(group, errNoReplica)
			} else if down := slices.DeleteFunc(slices.Clone(aim), c.has); len(down) > 0 {
				stuck = n.unavailable(group, fmt.Errorf("it is to move to %v, and %v is down", aim, down))
			}
		}
		if stuck == nil {
			moving = time.Now()
		} else if time.Since(moving) > n.timing.write {
			return fmt.Errorf("%s is retired, but may still be needed, since %w; retire it again once that is mended", node, stuck)
		}
	}
	if n.broker == nil {
		return nil
	}
	return n.moveLogs(ctx, node, l.Servers[node])
}

// moveLogs takes a node's server out of JetStream, and returns once others have its copies of the logs.
func (n *Node) moveLogs(ctx context.Context, node, server string) error {
	for deadline := time.Now().Add(4 * n.timing.write); ; {
		attempt, cancel := context.WithTimeout(ctx, n.timing.read)
		err := n.broker.Remove(attempt, server)
		if cancel(); err == nil {
			return nil
		} else if time.Now().After(deadline) {
			return fmt.Errorf("%s holds no replica now, but JetStream is %w, and may still count on it: retire it again: %v", node, simdb.ErrUnavailable, err)
		} else if !sleep(ctx, n.timing.round) {
			return ctx.Err()
		}
	}
}
