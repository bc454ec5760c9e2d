package cluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/simdb/internal/cluster/replica"
)

// A view is what one request knows of the groups that it reads. A replica answers it only once
// it has reached the floor of its group, and so has every write that was acknowledged before the request.
type view struct {
	*Node
	census census
	floors map[int]uint64 // by group

	partial    bool        // a group that cannot serve is passed over
	incomplete atomic.Bool // one has been, or may be out of date
}

var errNoReplica = errors.New("no replica of it answers")

// view polls the nodes until each of some groups has a floor.
func (n *Node) view(ctx context.Context, groups ...int) (*view, error) {
	v := &view{Node: n}
	return v, v.findFloors(ctx, n.timing.read, groups)
}

// viewShards returns a view of them all. If it may be partial, it does not wait long for any.
func (n *Node) viewShards(ctx context.Context, partial bool) (*view, error) {
	if !partial {
		return n.view(ctx, upTo(n.shards)...)
	}
	v := &view{Node: n, partial: true}
	if v.findFloors(ctx, min(n.timing.read, time.Second), upTo(n.shards)) != nil && ctx.Err() == nil {
		v.incomplete.Store(true)
		for node := range n.peers.known() {
			if !v.census.has(node) { // or else a call to it would wait for seconds more
				n.peers.forget(node)
			}
		}
	}
	return v, ctx.Err()
}

// findFloors takes that of a group from a read quorum. If all the nodes that can have answered,
// and there is none, a barrier in its log will do.
func (v *view) findFloors(parent context.Context, patience time.Duration, groups []int) error {
	var mu sync.Mutex // of the floors
	var barriers sync.WaitGroup
	ctx, cancel := context.WithTimeout(parent, patience)
	defer barriers.Wait()
	defer cancel()
	expected, start, p := v.peers.known().nodes(), time.Now(), v.startPoll()
	defer p.stop()
	v.census, v.floors = p.census, make(map[int]uint64)
	found, asked := make(chan struct{}, len(groups)), make(map[int]bool)
	settle := func(group int) bool {
		mu.Lock()
		defer mu.Unlock()
		roll := p.census.roll(group)
		if _, ok := v.floors[group]; ok {
			return true
		} else if floor, ok := roll.Floor(); ok {
			v.floors[group] = floor
			return true
		}
		if !asked[group] && len(readyIn(roll)) > 0 && (p.census.hasAll(expected) || time.Since(start) >= pollAgain) && !v.isCutOff(p.census) {
			asked[group] = true
			barriers.Go(func() {
				if floor, err := v.logs[group].Barrier(ctx); err == nil {
					mu.Lock()
					defer mu.Unlock()
					v.floors[group] = floor
					found <- struct{}{}
				}
			})
		}
		return false
	}
	for groups = slices.Clone(groups); len(groups) > 0; groups = slices.DeleteFunc(groups, settle) {
		if p.next(ctx, found) {
			continue
		} else if parent.Err() != nil {
			return parent.Err()
		} else if ready := readyIn(p.census.roll(groups[0])); len(ready) > 0 {
			return v.unavailable(groups[0], fmt.Errorf("only its replicas on %v answer, and they may lack writes", ready))
		}
		return v.unavailable(groups[0], errNoReplica)
	}
	return nil
}

// isCutOff reports whether no other server of the logs has answered, so that no barrier can commit.
// To try does harm: a log's leader keeps each attempt, and once it is back, NATS takes about two
// seconds to undo each. Until then that log has a copy less.
func (n *Node) isCutOff(c census) bool {
	_, copies := n.founders()
	return n.broker != nil && copies > 1 && len(c) == 1
}

// readyIn returns the nodes whose replicas are ready, in order.
func readyIn(roll replica.Roll) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(roll)), func(node string) bool { return !roll.IsReady(node) })
}

// state returns that of the furthest replica of a group, at the poll.
func (v *view) state(group int) replica.State { return v.census.roll(group).Furthest() }

// sizes returns the number of graphs in each shard at the poll.
func (v *view) sizes() (each []int) {
	for shard := range v.shards {
		each = append(each, v.state(shard).Graphs)
	}
	return each
}

// apportion returns the shares of n, in proportion to some sizes. They add up to n, unless all the sizes are 0.
func apportion(n int, sizes []int) []int {
	total, shares := sum(sizes), make([]int, len(sizes))
	for i, size := range sizes {
		if size > 0 {
			shares[i] = int(float64(n)*float64(size)/float64(total) + 0.5)
			n, total = n-shares[i], total-size
		}
	}
	return shares
}
