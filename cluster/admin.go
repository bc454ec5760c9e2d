package cluster

import (
	"archive/tar"
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"example.com/simdb"
	"example.com/simdb/internal/cluster/journal"
	"example.com/simdb/internal/cluster/layout"
	"example.com/simdb/internal/cluster/replica"
)

// stats sends the replicas first, so that they are seen also if a shard cannot serve.
func (n *Node) stats(ctx context.Context, send sender) error {
	c := n.takeCensus(ctx)
	if err := send(simdb.Row{Replicas: n.replicas(ctx, c)}); err != nil {
		return err
	}
	groups, patience := upTo(len(n.logs)), n.timing.read
	if slices.ContainsFunc(groups, func(group int) bool { return len(readyIn(c.roll(group))) == 0 }) {
		patience = n.timing.census // since the census has waited for that one already
	}
	v := &view{Node: n}
	if err := v.findFloors(ctx, patience, groups); err != nil {
		return err
	}
	parts := make([]simdb.Stats, len(groups))
	if err := cmp.Or(sideBySide(groups, func(_, group int) error {
		return v.request(ctx, group, simdb.Request{Stats: true}, func(row simdb.Row) error { parts[group] = *row.Stats; return nil })
	})...); err != nil {
		return err
	}
	all := parts[n.catalogue()]
	if all.Graphs, all.Nodes, all.Edges = 0, 0, 0; all.Model != nil {
		all.Model.Generation = v.state(n.catalogue()).Model.Generation
	}
	for _, s := range parts[:n.shards] {
		if all.Model != nil && s.Model != nil && s.Model.Unembedded {
			all.Model.Unembedded = true
		}
		all.Graphs, all.Nodes, all.Edges, all.DiskBytes = all.Graphs+s.Graphs, all.Nodes+s.Nodes, all.Edges+s.Edges, all.DiskBytes+s.DiskBytes
	}
	return send(simdb.Row{Stats: &all})
}

// replicas lists those that have answered, and the members that have not.
func (n *Node) replicas(ctx context.Context, c census) (list []simdb.ReplicaStats) {
	limited, cancel := context.WithTimeout(ctx, n.timing.census)
	defer cancel()
	for group, logErr := range sideBySide(n.logs, func(_ int, log *journal.Log) error { _, err := log.Extent(limited); return err }) {
		roll := c.roll(group)
		furthest := roll.Furthest()
		_, canRead := roll.Floor()
		nodes := slices.AppendSeq(slices.Clone(furthest.Config.Members), maps.Keys(roll))
		if slices.Sort(nodes); len(nodes) == 0 {
			nodes = []string{""}
		}
		for _, node := range slices.Compact(nodes) {
			s, answered := roll[node]
			row := simdb.ReplicaStats{Shard: groupName(group, n.shards), Node: node, State: "serving", Graphs: s.Graphs, Lag: int(furthest.Position - s.Position)}
			switch {
			case !answered:
				row.State, row.Lag = "down", 0
			case s.Diverged:
				row.State, row.Lag = "diverged", 0
			case !s.Ready:
				row.State = "catching up"
			case !furthest.Config.Has(node):
				row.State = "moving"
			case !canRead && (logErr != nil || roll.Disputed()):
				row.State = "no quorum"
			case logErr != nil:
				row.State = "read-only"
			}
			list = append(list, row)
		}
	}
	return list
}

// check has every member check its own database, and compares their digests at one point of each log.
func (n *Node) check(ctx context.Context, r simdb.Request, send sender) error {
	groups := upTo(len(n.logs))
	v, err := n.viewToWrite(ctx, groups...)
	if err != nil {
		return err
	}
	var report simdb.CheckReport
	var verdict error
	problem := func(kind error, format string, args ...any) {
		if verdict != simdb.ErrCorrupt {
			verdict = kind
		}
		report.Problems = append(report.Problems, fmt.Sprintf(format, args...))
	}
	var members []string
	for _, group := range groups {
		members = append(members, v.state(group).Config.Members...)
	}
	n.takeCensus(ctx, members...) // so that one which is down is waited for only once
	for _, group := range groups {
		checks, err := n.checkGroup(ctx, group, r)
		if err != nil {
			return err
		}
		name, sound := groupName(group, n.shards), checks[max(0, slices.IndexFunc(checks, func(c replicaCheck) bool { return c.err == nil }))]
		for _, c := range checks {
			switch {
			case errors.Is(c.err, simdb.ErrCorrupt):
				problem(simdb.ErrCorrupt, "%s on %s: %v", name, c.node, c.err)
			case c.err != nil:
				problem(simdb.ErrUnavailable, "%s on %s was not checked: %v", name, c.node, c.err)
			case c.digest != sound.digest:
				problem(simdb.ErrCorrupt, "%s on %s differs from that on %s", name, c.node, sound.node)
			}
		}
		if extent, err := n.logs[group].Extent(ctx); err == nil && extent.Absent > 0 {
			problem(simdb.ErrUnavailable, "the log of %s lacks %d of its copies: start the nodes that are down, or retire them", name, extent.Absent)
		}
		if report.Pairs += sound.report.Pairs; group < n.shards {
			report.Graphs += sound.report.Graphs
		}
		if err := send(simdb.Row{Progress: &simdb.Progress{Stage: "check", Done: group + 1, Total: len(groups)}}); err != nil {
			return err
		}
	}
	if !v.oneModel(groups) {
		problem(simdb.ErrCorrupt, "the shards have different models: import one again")
	}
	if len(report.Problems) == 1 {
		verdict = fmt.Errorf("%w: %s", verdict, report.Problems[0])
	} else if verdict != nil {
		verdict = fmt.Errorf("%w: %d problems, of which the first is: %s", verdict, len(report.Problems), report.Problems[0])
	}
	return cmp.Or(send(simdb.Row{Check: &report}), verdict)
}

type replicaCheck struct {
	node   string
	digest uint64
	report simdb.CheckReport
	err    error
}

func (n *Node) checkGroup(ctx context.Context, group int, r simdb.Request) ([]replicaCheck, error) {
	c := n.takeCensus(ctx)
	members := c.roll(group).Furthest().Config.Members
	if len(members) == 0 {
		return nil, n.unavailable(group, errNoReplica)
	}
	audit, err := n.append(ctx, group, &replica.Entry{Audit: true})
	if err != nil {
		return nil, err
	}
	checks := make([]replicaCheck, len(members))
	for i, err := range sideBySide(members, func(i int, node string) error {
		if checks[i].node = node; !c.roll(group).IsReady(node) {
			return errors.New("it is down, or catching up")
		}
		receipt, err := n.askReceipt(ctx, c[node], audit)
		if err != nil {
			return err
		} else if checks[i].digest = receipt.Digest; receipt.Refusal != nil {
			return receipt.Refusal
		}
		return n.callNode(ctx, c[node], call{Group: group}, r, func(row simdb.Row) error { checks[i].report = *row.Check; return nil })
	}) {
		checks[i].err = err
	}
	return checks, ctx.Err()
}

// backup sends an archive with a folder for each group. They are copied one after another.
func (n *Node) backup(ctx context.Context, send sender) error {
	v, err := n.view(ctx, upTo(len(n.logs))...)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(byteSender(send), 256<<10)
	archive := tar.NewWriter(out)
	for group := range n.logs {
		if err := v.eachFileOf(ctx, group, func(file *tar.Header, content io.Reader) error {
			file.Name = groupName(group, n.shards) + "/" + file.Name
			if err := archive.WriteHeader(file); err != nil {
				return err
			}
			_, err := io.Copy(archive, content)
			return err
		}); err != nil {
			return err
		}
	}
	count := fmt.Sprintln(n.shards)
	if err := archive.WriteHeader(&tar.Header{Name: layout.ShardsFile, Mode: 0o644, Size: int64(len(count))}); err != nil {
		return err
	}
	_, err = io.WriteString(archive, count)
	return cmp.Or(err, archive.Close(), out.Flush())
}

// A byteSender sends what it is given as the Bytes of a row.
type byteSender sender

func (send byteSender) Write(p []byte) (int, error) {
	return len(p), send(simdb.Row{Bytes: slices.Clone(p)})
}
