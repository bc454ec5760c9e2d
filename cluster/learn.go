package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/internal/cluster/replica"
)

// sampleSize is the number of graphs among which a shard labels pairs, and that training draws from the cluster.
const sampleSize = 100_000

// graphsInASecond limits the sample of a training with a budget, of which copying them takes about a tenth.
const graphsInASecond = 2000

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
	known, costs := make(map[[2]string]bool), engine.Coordinator.CostsName(r.Options.Costs)
	isNew := func(p *graph.Pair) bool {
		key := [2]string{min(p.A, p.B), max(p.A, p.B)}
		defer func() { known[key] = true }()
		return !known[key]
	}
	if err := v.request(ctx, n.catalogue(), simdb.Request{Pairs: true}, func(row simdb.Row) error {
		if p := row.Pair; p.Computed && cmp.Or(p.Costs, "unit") != costs {
			return nil // the new pairs replace it, or are refused
		} else if isNew(p) && p.Computed && !slices.Contains(r.Options.Exclude, p.A) && !slices.Contains(r.Options.Exclude, p.B) {
			report.Total++
		}
		return nil
	}); err != nil {
		return err
	}
	sizes := v.sizes()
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
			e := &replica.Entry{Pairs: pairs}
			if err := n.commitComputed(ctx, e); err != nil {
				return err
			}
			for _, p := range e.Pairs {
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
	return engine.Coordinator.AsDatabase(ctx, scanning(db, simdb.ScanOptions{Sample: sampleSize}), ignore, func(sample *simdb.DB) error {
		late := relay(ctx, sample, simdb.Request{Label: &r}, ignore)
		if late != nil && !errors.Is(late, context.DeadlineExceeded) {
			return late
		}
		return cmp.Or(relay(ctx, sample, simdb.Request{Pairs: true}, send), late)
	})
}

// train trains on this node, with a copy of the catalogue and a sample of the graphs.
func (n *Node) train(ctx context.Context, r simdb.Request, send sender) error {
	start := time.Now()
	v, err := n.viewToWrite(ctx, upTo(len(n.logs))...)
	if err != nil {
		return err
	}
	budget, size := r.Train.Budget, sampleSize
	if budget > 0 {
		size = min(size, int(graphsInASecond*(1+budget.Seconds())))
	}
	var sample []graph.Record
	if err := v.sample(ctx, simdb.ScanOptions{Sample: size}, collect(&sample)); err != nil {
		return err
	} else if err := v.get(ctx, r.Train.Exclude, collect(&sample)); err != nil {
		return err
	}
	var model bytes.Buffer
	var heldOut []string
	var report simdb.Row
	if err := v.withCopy(ctx, n.catalogue(), func(db *simdb.DB) error {
		if err := engine.Replica.Write(ctx, db, n.schema.Load(), simdb.Request{Put: sample}, engine.Marks{}); err != nil {
			return err
		} else if err := engine.Replica.Settle(ctx, db); err != nil {
			return err
		}
		if err := n.keepingPairs(ctx, db, func() error {
			if r.Train = new(*r.Train); budget > 0 {
				r.Train.Budget = max(budget-time.Since(start), budget/2)
			}
			return relay(ctx, db, r, func(row simdb.Row) error {
				if row.Train == nil {
					return send(row)
				}
				report = row
				return nil
			})
		}); err != nil {
			return err
		}
		heldOut, err = engine.Replica.HeldOut(ctx, db)
		return cmp.Or(err, db.ExportModel(ctx, &model))
	}); err != nil {
		return err
	}
	if len(r.Train.Exclude) > 0 { // pairs of theirs that come later are held out too
		if err := n.copyToCatalogue(ctx, r.Train.Exclude); err != nil {
			return err
		}
	}
	if err := n.switchModel(ctx, model.Bytes(), heldOut); err != nil {
		return err
	}
	limited := ctx
	if budget > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithDeadline(ctx, start.Add(budget+budget/5+2*time.Second))
		defer cancel()
	}
	err = n.awaitEmbeddings(limited, send)
	if report.Train.Unembedded = err != nil; err != nil && (ctx.Err() != nil || limited.Err() == nil) {
		return err
	}
	return send(report)
}

// keepingPairs runs a training on a copy of the catalogue, and commits the pairs that it has labelled, also if it fails.
func (n *Node) keepingPairs(ctx context.Context, db *simdb.DB, train func() error) error {
	known := make(map[graph.Pair]bool)
	if err := relay(ctx, db, simdb.Request{Pairs: true}, func(row simdb.Row) error { known[*row.Pair] = true; return nil }); err != nil {
		return err
	}
	failure := train()
	var added []graph.Pair
	err := relay(ctx, db, simdb.Request{Pairs: true}, func(row simdb.Row) error {
		if !known[*row.Pair] {
			added = append(added, *row.Pair)
		}
		return nil
	})
	for pairs := range slices.Chunk(added, batchSize) {
		if err == nil {
			err = n.commitComputed(ctx, &replica.Entry{Pairs: pairs, OwnPairs: true})
		}
	}
	return cmp.Or(failure, err)
}
