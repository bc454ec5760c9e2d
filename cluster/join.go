package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"example.com/simdb/internal/cluster/journal"
	"example.com/simdb/internal/cluster/layout"
)

const defaultShards, defaultReplicas = 3, 3

// run is the life of a node.
func (n *Node) run() {
	for told := ""; ; {
		l, err := n.join()
		if err == nil {
			close(n.joined)
			n.log.Info("joined", "node", n.name, "shards", n.shards, "replicas", l.Replicas)
			if len(l.Nodes) < l.Replicas {
				n.log.Warn("each shard has fewer replicas than it should, until there are more nodes", "nodes", len(l.Nodes), "replicas", l.Replicas)
			}
			n.steward(l)
			return
		} else if n.life.Err() != nil {
			return
		} else if err.Error() != told {
			told = err.Error()
			n.log.Info("waiting to join", "reason", told)
		}
	}
}

// founders returns the number of nodes that must be there to found a cluster, and of the copies of each log.
func (n *Node) founders() (nodes, copies int) {
	const mostCopies = 5 // in JetStream
	if n.broker != nil {
		nodes = n.brokerOptions().Founders()
		return nodes, min(nodes, max(n.options.Replicas, 3), mostCopies)
	} else if n.conn.ConnectedClusterName() != "" {
		return 1, 3
	}
	return 1, 1
}

// join is one attempt to join the cluster, or else to found it. Each step can be made again, by any node.
func (n *Node) join() (*layout.Layout, error) {
	founders, copies := n.founders()
	start := time.Now()
	n.bus.Poll(0)
	sleep(n.life, pollAgain) // to learn whom to expect
	c := n.takeCensus(n.life)
	n.peers.mu.Lock()
	stranger := n.peers.stranger.After(start)
	n.peers.mu.Unlock()
	if stranger && !n.folder.hasJoined() {
		return nil, errors.New("the other nodes have another token, or are of another version")
	} else if !c.has(n.name) {
		return nil, errors.New("NATS does not answer")
	}

	ctx, cancel := context.WithTimeout(n.life, 5*time.Second)
	defer cancel()
	l, err := n.readLayout(ctx, copies)
	founding := errors.Is(err, layout.ErrNone)
	if err != nil && len(c) < founders {
		return nil, fmt.Errorf("%d of %d nodes are here; all need the same peers, token and authority", len(c), founders)
	} else if founding {
		fresh := layout.Cluster{ID: rand.Text(), Shards: cmp.Or(n.options.Shards, defaultShards), Replicas: cmp.Or(n.options.Replicas, defaultReplicas)}
		l = layout.New(cmp.Or(c.cluster(), fresh), c.nodes())
	} else if err != nil {
		return nil, err
	}
	if err := n.accept(l); err != nil {
		n.end(err)
		return nil, err
	}
	n.shards, n.logs = l.Shards, nil
	for group := range l.Groups {
		n.logs = append(n.logs, journal.New(n.js, groupName(group, n.shards)))
	}
	if err := cmp.Or(sideBySide(n.logs, func(group int, _ *journal.Log) error { return n.ensureLog(ctx, group, copies, c) })...); err != nil {
		return nil, err
	}

	retired := n.folder.hasJoined() && slices.Contains(l.Retired, n.name)
	if founding || !retired && !slices.Contains(l.Nodes, n.name) {
		l = l.WithNodes(append(l.Nodes, n.name))
		for node, s := range c {
			l.Servers[node] = s.Server
		}
		if err := n.layouts.Put(ctx, l); err != nil {
			return nil, err
		}
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.folder.Cluster, n.folder.HasPeers = l.Cluster, n.broker != nil && founders > 1
	return l, n.folder.save()
}

func (n *Node) readLayout(ctx context.Context, copies int) (_ *layout.Layout, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second) // a request that finds no leader gets no answer
	defer cancel()
	if n.layouts, err = layout.Open(ctx, n.js, copies); n.broker == nil && (errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, nats.ErrNoResponders)) {
		return nil, fmt.Errorf("JetStream is not enabled, or is down: start NATS with -js (%w)", err)
	} else if err != nil {
		return nil, fmt.Errorf("JetStream: %w", err)
	}
	return n.layouts.Get(ctx, nil)
}

// accept returns the reason why the node can never be part of a layout, if there is one.
func (n *Node) accept(l *layout.Layout) error {
	switch o := &n.options; {
	case n.folder.hasJoined() && n.folder.Cluster != l.Cluster:
		return fmt.Errorf("%s is of another cluster: start it with its own peers or NATS, or give an empty folder to join this one", o.Dir)
	case o.Shards != 0 && o.Shards != l.Shards:
		return fmt.Errorf("the cluster has %d shards, and not %d; to change that, import its backup into a new one", l.Shards, o.Shards)
	case o.Replicas != 0 && o.Replicas != l.Replicas:
		return fmt.Errorf("the cluster has %d replicas of each shard, and not %d", l.Replicas, o.Replicas)
	}
	return nil
}

// ensureLog makes the log of a group if there is none. If it has been lost, the new one starts
// after the furthest replica, from which the others then take a snapshot.
func (n *Node) ensureLog(ctx context.Context, group, copies int, c census) error {
	_, err := n.logs[group].Extent(ctx)
	if errors.Is(err, journal.ErrNoLog) {
		furthest := c.roll(group).Furthest()
		if furthest.Config.Epoch == 0 && c.cluster().ID != "" { // a new log would make it an empty shard
			return fmt.Errorf("the log of %s is lost, and can be made again once its replicas are here", groupName(group, n.shards))
		} else if !c.hasAll(furthest.Config.Members) {
			return fmt.Errorf("the log of %s is lost, and can be made again once all of %v are here", groupName(group, n.shards), furthest.Config.Members)
		}
		err = n.logs[group].Create(ctx, copies, furthest.Position)
	} else if n.folder.hasJoined() && ctx.Err() == nil {
		return nil // a log without a leader should not keep a member from serving the other groups
	}
	if err != nil {
		return fmt.Errorf("the log of %s: %w", groupName(group, n.shards), err)
	}
	return nil
}
