package cluster

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"example.com/simdb/internal/cluster/journal"
	"example.com/simdb/internal/cluster/layout"
	"example.com/simdb/internal/cluster/replica"
)

// A log is kept up to one size for a member that is away, and up to another for a replica that does
// not catch up, as when its disk is full. After that they need a snapshot.
const longestLog, longestLogForAny = 256 << 20, 4 << 30

// steward brings the node's part of the cluster nearer to the layout, in rounds, until it stops.
// Its steps are safe also if it is out of date, or if another node takes the same.
func (n *Node) steward(l *layout.Layout) {
	ready, lastTrim := sync.OnceFunc(func() { close(n.ready) }), time.Now()
	for {
		ctx, cancel := context.WithTimeout(n.life, time.Second)
		l, _ = n.layouts.Get(ctx, l) // the last one serves until JetStream is back
		cancel()
		n.layout.Store(l)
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
	if extent, err := n.logs[group].Extent(ctx); errors.Is(err, journal.ErrNoLog) {
		n.log.Error("a log is lost, and its shard takes no writes until the nodes are restarted", "group", groupName(group, n.shards))
	} else if first := firstNeeded(roll, extent.Bytes); err == nil && extent.First < first {
		_ = n.logs[group].Trim(ctx, first) // the next round tries again
	}
}

// firstNeeded returns the sequence number from which a log of some size is to be kept, or 0.
func firstNeeded(roll replica.Roll, bytes uint64) uint64 {
	if bytes > longestLogForAny {
		roll = maps.Clone(roll)
		maps.DeleteFunc(roll, func(_ string, s replica.State) bool { return !s.Ready && !s.Diverged })
	}
	if held, byAll := roll.Held(); byAll || bytes > longestLog {
		return held
	}
	return 0
}
