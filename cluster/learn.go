package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/internal/cluster/replica"
)

// sampleSize is the number of graphs among which a shard labels pairs, and that training draws from the cluster.
const sampleSize = 100_000

// label has each shard label its share of the pairs that are lacking, among its own graphs.
func (n *Node) label(ctx context.Context, r simdb.LabelRequest, send sender) error {
	if r.N < 0 {
		return badOption("n", "the number of pairs, %d, is negative", r.N)
	}
	v, err := n.view(ctx, upTo(len(n.logs))...)
	if err != nil {
		return err
	}
	var report simdb.LabelReport
	known := make(map[[2]string]bool)
	isNew := func(p *graph.Pair) bool {
		key := [2]string{min(p.A, p.B), max(p.A, p.B)}
		defer func() { known[key] = true }()
		return !known[key]
	}
	if err := v.request(ctx, n.catalogue(), simdb.Request{Pairs: true}, func(row simdb.Row) error {
		if p := row.Pair; isNew(p) && p.Computed && !slices.Contains(r.Options.Exclude, p.A) && !slices.Contains(r.Options.Exclude, p.B) {
			report.Total++
		}
		return nil
	}); err != nil {
		return err
	}
	sizes, _ := v.sizes()
	for before := -1; before < report.Total && report.Total < r.N && err == nil; {
		before = report.Total
		found := make([][]graph.Pair, n.shards)
		err = cmp.Or(sideBySide(apportion(r.N-report.Total, sizes), func(shard, share int) error {
			if share == 0 {
				return nil
			}
			part := r
			part.N, part.Options.Seed = share, r.Options.Seed+uint64(before) // or else it would pick the same pairs again
			return v.request(ctx, shard, simdb.Request{Label: &part}, func(row simdb.Row) error {
				found[shard] = append(found[shard], *row.Pair)
				return nil
			})
		})...)
		for pairs := range slices.Chunk(slices.DeleteFunc(slices.Concat(found...), func(p graph.Pair) bool { return !isNew(&p) }), batchSize) {
			if _, err := n.commitPairs(ctx, &replica.Entry{Pairs: pairs}); err != nil {
				return err
			}
			for _, p := range pairs {
				if report.Added, report.Total = report.Added+1, report.Total+1; p.Lower == p.Upper {
					report.Proven++
				}
			}
			err = cmp.Or(err, send(simdb.Row{Progress: &simdb.Progress{Stage: "label", Done: report.Total, Total: r.N}}))
		}
		if r.Options.Timeout > 0 {
			break
		}
	}
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return cmp.Or(send(simdb.Row{Label: &report}), err)
}

// labelSample is a replica's part of label. It works on a copy, since only the log may write to a replica.
func labelSample(ctx context.Context, db *simdb.DB, r simdb.LabelRequest, send sender) error {
	ignore := func(simdb.Row) error { return nil }
	return engine.Coordinator.AsDatabase(ctx, sampled(db), ignore, func(sample *simdb.DB) error {
		late := relay(ctx, sample, simdb.Request{Label: &r}, ignore)
		if late != nil && !errors.Is(late, context.DeadlineExceeded) {
			return late
		}
		return cmp.Or(relay(ctx, sample, simdb.Request{Pairs: true}, send), late)
	})
}

// sampled returns s with only a sample in its scans.
func sampled(s simdb.Searcher) searcher {
	return func(ctx context.Context, r simdb.Request, send sender) error {
		if r.Scan != nil {
			r.Scan = &simdb.ScanOptions{Sample: sampleSize}
		}
		return relay(ctx, s, r, send)
	}
}

// train trains on this node, with a copy of the catalogue and a sample of the graphs, and imports the model.
func (n *Node) train(ctx context.Context, r simdb.Request, send sender) error {
	v, err := n.view(ctx, upTo(len(n.logs))...)
	if err != nil {
		return err
	}
	var sample []graph.Record
	if err := v.sample(ctx, simdb.ScanOptions{Sample: sampleSize}, collect(&sample)); err != nil {
		return err
	}
	var model bytes.Buffer
	var last simdb.Row
	if err := v.withCopy(ctx, n.catalogue(), func(db *simdb.DB) error {
		if err := engine.Replica.Write(ctx, db, n.schema.Load(), simdb.Request{Put: sample}, engine.Marks{}); err != nil {
			return err
		} else if err := engine.Replica.Settle(ctx, db); err != nil {
			return err
		}
		if err := relay(ctx, db, r, func(row simdb.Row) error {
			if row.Train == nil {
				return send(row)
			}
			last = row
			return nil
		}); err != nil {
			return err
		}
		return db.ExportModel(ctx, &model)
	}); err != nil {
		return err
	}
	if err := n.importModel(ctx, &model); err != nil {
		return err
	}
	return send(last)
}

// importModel sends a model through every log. A group takes no other write while it embeds its
// graphs, and searches go on. If two imports meet, the later generation stands, or else Check tells.
func (n *Node) importModel(ctx context.Context, file io.Reader) error {
	const largestFile = 256 << 20
	data, err := io.ReadAll(io.LimitReader(file, largestFile))
	if err != nil {
		return fmt.Errorf("read the model: %w", err)
	}
	groups := upTo(len(n.logs))
	v, err := n.viewToWrite(ctx, groups...)
	if err != nil {
		return err
	} else if err := engine.Coordinator.CheckModel(data, n.schema.Load()); err != nil {
		return err
	}
	generation := 1
	for _, group := range groups {
		generation = max(generation, v.state(group).Model.Generation+1)
	}
	return cmp.Or(sideBySide(groups, func(_, group int) error {
		_, err := n.commit(ctx, group, &replica.Entry{Model: data, Generation: generation})
		return err
	})...)
}
