package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/internal/cluster/journal"
	"example.com/simdb/internal/cluster/replica"
)

// commit appends an entry to the log of a group, and returns its receipt once a write quorum of
// the replicas have it on disk. So an acknowledged write does not rest on the log. A refusal is
// an error. After [simdb.ErrUnavailable], or the end of ctx, the write may yet be made.
func (n *Node) commit(ctx context.Context, group int, e *replica.Entry) (*replica.Receipt, error) {
	c, err := n.append(ctx, group, e)
	if err != nil {
		return nil, err
	}
	receipt, err := n.awaitQuorum(ctx, c)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), n.inDoubt(group, err))
	} else if receipt.Refusal != nil {
		return nil, receipt.Refusal
	}
	return receipt, nil
}

func (n *Node) inDoubt(group int, why error) error {
	return n.unavailable(group, fmt.Errorf("%v; the write may or may not be made", why))
}

// append returns the call that asks a replica for the receipt of an entry.
func (n *Node) append(ctx context.Context, group int, e *replica.Entry) (call, error) {
	e.After = n.peers.known().roll(group).Furthest().Position
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	if e.Load == nil {
		defer time.AfterFunc(n.timing.write, cancel).Stop()
	} else {
		go func() { n.bearWithLog(limited, group); cancel() }()
		select {
		case n.loading <- struct{}{}:
			defer func() { <-n.loading }()
		case <-limited.Done():
			return call{}, cmp.Or(ctx.Err(), n.unavailable(group, errors.New("the logs do not take the batches before this one")))
		}
	}
	id := journal.NewID()
	sequence, err := n.logs[group].Append(limited, id, replica.Encode(e))
	if err != nil && err != journal.ErrTooLarge {
		err = cmp.Or(ctx.Err(), n.inDoubt(group, err))
	}
	return call{Group: group, Floor: sequence, Receipt: &id}, err
}

// mostLoading limits the batches of loads that a node is appending. More would only queue in NATS,
// ahead of its votes and of the nodes' polls.
const mostLoading = 4

// bearWithLog returns when a load should give up on an append. A load can itself keep a log busy for
// longer than other writes wait. So it waits up to ten times as long, while the log is only slow.
func (n *Node) bearWithLog(ctx context.Context, group int) {
	ctx, cancel := context.WithTimeout(ctx, 10*n.timing.write)
	defer cancel()
	for alive := time.Now(); sleep(ctx, n.timing.write/10); {
		if seen := n.logSeenWhole(ctx, group); seen.After(alive) {
			alive = seen
		} else if time.Since(alive) >= n.timing.write {
			return
		}
	}
}

// logSeenWhole returns a time since which every server that may hold a group's log has been heard of, or zero.
func (n *Node) logSeenWhole(ctx context.Context, group int) time.Time {
	if l := n.layout.Load(); l != nil && n.broker != nil { // the nodes answer also while the log elects a leader
		return n.peers.allHeardSince(l.Nodes)
	} else if extent, err := n.logs[group].Extent(ctx); err == nil && extent.Absent == 0 {
		return time.Now()
	}
	return time.Time{}
}

func (n *Node) askReceipt(ctx context.Context, peer *status, c call) (receipt *replica.Receipt, err error) {
	err = n.callNode(ctx, peer, c, simdb.Request{}, func(row simdb.Row) error {
		receipt, err = replica.Decode[replica.Receipt](row.Bytes)
		return err
	})
	return receipt, err
}

// awaitQuorum asks every replica for a receipt. It waits as long as enough of them are at work.
func (n *Node) awaitQuorum(ctx context.Context, c call) (*replica.Receipt, error) {
	type answer struct {
		node    string
		receipt *replica.Receipt
		err     error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	answers, asked, have := make(chan answer), make(map[string]bool), make(map[string]bool)
	again := time.NewTicker(pollAgain)
	defer again.Stop()
	failure, deadline := errNoReplica, time.Now().Add(n.timing.write)
	for due := true; time.Now().Before(deadline); {
		if known := n.peers.known(); due {
			roll := known.roll(c.Group)
			if roll.Furthest().Config.CanWrite(func(node string) bool { return asked[node] }) {
				deadline = time.Now().Add(n.timing.write)
			}
			for node := range roll {
				if !asked[node] {
					asked[node] = true
					go func() {
						receipt, err := n.askReceipt(ctx, known[node], c)
						select {
						case answers <- answer{node, receipt, err}:
						case <-ctx.Done():
						}
					}()
				}
			}
		}
		select {
		case a := <-answers:
			if due, have[a.node] = false, a.err == nil; a.err != nil {
				asked[a.node], failure = false, fmt.Errorf("%s: %v", a.node, a.err)
			} else if a.receipt.Config.CanWrite(func(node string) bool { return have[node] }) {
				return a.receipt, nil
			}
		case <-again.C:
			due = true
			n.bus.Poll(0)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, fmt.Errorf("too few of its replicas have answered (%v)", failure)
}

// viewToWrite returns a view of some groups, if each has the replicas to take a write. If not, no
// write is left in doubt.
func (n *Node) viewToWrite(ctx context.Context, groups ...int) (*view, error) {
	v := &view{Node: n}
	return v, v.findFloors(ctx, max(n.timing.read, n.timing.write/2), groups)
}

// commitAll commits an entry in each of some shards. Each is atomic, and the whole is not. So
// changes and deletions for several are first rehearsed: then it takes a failure, or a write in
// between, for some shards to make them and others not.
func (n *Node) commitAll(ctx context.Context, entries map[int]*replica.Entry) error {
	shards := slices.Sorted(maps.Keys(entries))
	v, err := n.viewToWrite(ctx, shards...)
	if err == nil && len(shards) > 1 && entries[shards[0]].Records == nil {
		err = cmp.Or(sideBySide(shards, func(_, shard int) error {
			return v.ask(ctx, shard, call{Rehearse: entries[shard]}, simdb.Request{}, func(simdb.Row) error { return nil })
		})...)
	}
	if err != nil {
		return err
	}
	errs := sideBySide(shards, func(_, shard int) error { _, err := n.commit(ctx, shard, entries[shard]); return err })
	var made []string
	for i, shard := range shards {
		if errs[i] == nil {
			made = append(made, groupName(shard, n.shards))
		}
	}
	if err = cmp.Or(errs...); err != nil && made != nil {
		return fmt.Errorf("%w; but the part of the write for %v was made", err, made)
	}
	return err
}

// entriesOf returns an entry for each shard that has any of some items.
func entriesOf[T any](items []T, shards int, id func(T) string, entry func([]T) replica.Entry) map[int]*replica.Entry {
	entries := make(map[int]*replica.Entry)
	for shard, part := range byShard(items, shards, id) {
		entries[shard] = new(entry(part))
	}
	return entries
}

// fixSchema returns the schema under which records are stored, starting with a first that was read
// with some options. The catalogue's log decides which is the cluster's, before any shard sees one.
func (n *Node) fixSchema(ctx context.Context, asked graphio.Options, first *graph.Graph) (*graphio.Options, error) {
	if fixed := n.schema.Load(); fixed != nil {
		return fixed, nil
	}
	_, schema, err := engine.Coordinator.Agree(asked, nil, first)
	if err == nil {
		_, err = n.viewToWrite(ctx, n.catalogue())
	}
	if err == nil {
		_, err = n.commit(ctx, n.catalogue(), &replica.Entry{Schema: &schema})
	}
	if err != nil {
		return nil, err
	}
	fixed, err := n.findSchema(ctx)
	if err == nil && fixed == nil {
		err = n.unavailable(n.catalogue(), errors.New("its replicas are behind"))
	}
	return fixed, err
}

func (n *Node) put(ctx context.Context, records []graph.Record) error {
	if len(records) == 0 {
		return nil
	}
	check := func(schema *graphio.Options) error {
		fits := engine.Coordinator.Checker(schema)
		for _, r := range records {
			if err := fits(r); err != nil {
				return err
			}
		}
		return nil
	}
	if n.schema.Load() == nil { // a write that is refused must fix none
		_, own, _ := engine.Coordinator.Agree(graphio.Options{}, nil, records[0].Graph) // no options cannot conflict
		if err := check(&own); err != nil {
			return err
		}
	}
	schema, err := n.fixSchema(ctx, graphio.Options{}, records[0].Graph)
	if err != nil {
		return err
	} else if err := check(schema); err != nil {
		return err
	}
	defer n.refreshCatalogue(ctx, idsOf(records))
	return n.commitAll(ctx, entriesOf(records, n.shards, func(r graph.Record) string { return r.ID },
		func(part []graph.Record) replica.Entry {
			return replica.Entry{Schema: schema, Records: replica.PackAll(part)}
		}))
}

func idsOf(records []graph.Record) []string {
	ids := make([]string, len(records))
	for i, r := range records {
		ids[i] = r.ID
	}
	return ids
}

func (n *Node) update(ctx context.Context, changes []simdb.Change) error {
	return n.commitAll(ctx, entriesOf(changes, n.shards, func(c simdb.Change) string { return c.ID },
		func(part []simdb.Change) replica.Entry { return replica.Entry{Update: part} }))
}

func (n *Node) delete(ctx context.Context, ids []string) error {
	defer n.refreshCatalogue(ctx, ids)
	return n.commitAll(ctx, entriesOf(ids, n.shards, itself, func(part []string) replica.Entry { return replica.Entry{Delete: part} }))
}
