package cluster

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"example.com/simdb"
	"example.com/simdb/internal/cluster/layout"
	"example.com/simdb/internal/cluster/replica"
)

// longestLog is the size up to which a log is kept for a member that is away. After that it needs a snapshot.
const longestLog = 256 << 20

// steward brings the node's part of the cluster nearer to the layout, in rounds, until it stops.
// Its steps are safe also if it is out of date, or if another node takes the same.
func (n *Node) steward(l *layout.Layout) {
	ready, lastTrim := sync.OnceFunc(func() { close(n.ready) }), time.Now()
	for {
		ctx, cancel := context.WithTimeout(n.life, time.Second)
		l, _ = n.layouts.Get(ctx, l) // the last one serves until JetStream is back
		cancel()
		c, trim := n.takeCensus(n.life), time.Since(lastTrim) >= n.timing.trim
		if trim {
			lastTrim = time.Now()
		}
		caughtUp := true
		for group, aim := range l.Groups {
			roll := c.roll(group)
			wanted := slices.Contains(aim, n.name)
			n.hold(group, wanted, roll)
			caughtUp = caughtUp && (!wanted || roll.IsReady(n.name) && roll[n.name].Config.Epoch > 0)
		}
		n.worker.Hold(slices.DeleteFunc(upTo(n.shards), func(shard int) bool { return !c.roll(shard).IsReady(n.name) }))
		ctx, cancel = context.WithTimeout(n.life, n.timing.read)
		sideBySide(l.Groups, func(group int, aim []string) error { // what fails is tried in a later round
			if roll := c.roll(group); trim && roll.IsReady(n.name) {
				n.trim(ctx, group, roll)
			}
			return n.move(ctx, group, aim, c.roll(group))
		})
		cancel()
		pause := n.timing.round
		select {
		case <-n.ready:
		default:
			if pause = min(pause, pollAgain); caughtUp && (n.broker == nil || !slices.Contains(l.Nodes, n.name) || n.broker.Current()) {
				ready()
			}
		}
		if !sleep(n.life, pause) {
			return
		}
	}
}

// hold starts or ends the node's replica of a group. One that is not wanted stays while it is a member.
func (n *Node) hold(group int, wanted bool, roll replica.Roll) {
	n.mu.Lock()
	defer n.mu.Unlock()
	k, furthest := n.keepers[group], roll.Furthest()
	if k == nil && (wanted || furthest.Config.Has(n.name)) {
		k = n.newKeeper(group, n.shards)
		n.keepers[group] = k
	}
	if k == nil {
		return
	} else if k.leave == nil {
		var ctx context.Context
		ctx, k.leave = context.WithCancel(n.life)
		n.working.Go(func() { k.keep(ctx) })
	}
	if r := k.replica.Load(); r != nil {
		r.Want(furthest.Position)
	}
	if _, settled := roll.Floor(); settled && !wanted && !furthest.Config.Has(n.name) {
		k.leave()
	}
}

// move makes some nodes the members of a group, once all their replicas are ready. That is up to the first of them.
func (n *Node) move(ctx context.Context, group int, aim []string, roll replica.Roll) error {
	now := roll.Furthest().Config
	if aim[0] != n.name || slices.Equal(now.Members, aim) && !now.Moving || slices.ContainsFunc(aim, func(node string) bool { return !roll.IsReady(node) }) {
		return nil
	}
	steps := []replica.Config{{Members: now.Members, Moving: true}, {Members: aim}}
	if now.Epoch == 0 {
		steps = steps[1:]
	}
	for _, next := range steps {
		next.Epoch = now.Epoch + 1
		receipt, err := n.commit(ctx, group, &replica.Entry{Config: &next})
		if err != nil {
			return err
		} else if now = receipt.Config; now.Epoch != next.Epoch || now.Moving != next.Moving {
			return nil // another has come first
		}
	}
	n.log.Info("new members", "group", groupName(group, n.shards), "members", aim)
	return nil
}

// trim drops the part of a log that no replica needs. That is up to the first member that is ready.
func (n *Node) trim(ctx context.Context, group int, roll replica.Roll) {
	members := roll.Furthest().Config.Members
	if first := slices.IndexFunc(members, roll.IsReady); first < 0 || members[first] != n.name {
		return
	}
	held, byAll := roll.Held()
	if extent, err := n.logs[group].Extent(ctx); err == nil && extent.First < held && (byAll || extent.Bytes > longestLog) {
		_ = n.logs[group].Trim(ctx, held) // the next round tries again
	}
}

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
	ctx, cancel := context.WithTimeout(ctx, n.timing.write)
	defer cancel()
	if err := n.broker.Remove(ctx, node); err != nil {
		return fmt.Errorf("%s holds no replica now, but JetStream is %w, and may still count it: retire it again: %v", node, simdb.ErrUnavailable, err)
	}
	return nil
}
