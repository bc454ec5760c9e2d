package cluster

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/internal/cluster/layout"
)

// read answers a request that needs every shard.
func (v *view) read(ctx context.Context, r simdb.Request, send sender) error {
	switch {
	case r.Search != nil:
		return v.search(ctx, r, send)
	case r.Scan != nil && r.Scan.Sample > 0:
		return v.sample(ctx, *r.Scan, send)
	case r.Dedupe != nil:
		return v.dedupe(ctx, *r.Dedupe, send)
	case r.Join != nil && r.Join.Within != nil && r.Other == nil:
		return v.joinWithin(ctx, *r.Join, send)
	case r.Join != nil:
		r.Join = new(*r.Join)
		return v.onCopy(ctx, r, r.Join.Where, &r.Join.Params, &r.Join.Timeout, send)
	case r.Cluster != nil:
		r.Cluster = new(*r.Cluster)
		return v.onCopy(ctx, r, r.Cluster.Where, &r.Cluster.Params, &r.Cluster.Timeout, send)
	case r.Pick != nil:
		r.Pick = new(*r.Pick)
		return v.onCopy(ctx, r, r.Pick.Where, &r.Pick.Params, &r.Pick.Timeout, send)
	case r.Contrast != nil:
		r.Contrast = new(*r.Contrast)
		return v.onCopy(ctx, r, r.Contrast.Where, &r.Contrast.Params, &r.Contrast.Timeout, send)
	}
	return relay(ctx, v.merged(), r, func(row simdb.Row) error {
		if row.Tally != nil && v.incomplete.Load() {
			row.Tally.Incomplete = true
		}
		return send(row)
	})
}

// merged returns the shards as one collection.
func (v *view) merged() simdb.Searcher {
	parts := make([]simdb.Searcher, v.shards)
	for shard := range parts {
		parts[shard] = v.part(shard)
	}
	return simdb.Merge(parts...)
}

// part returns a shard as a part of a merge. It spares the calls whose answers are known.
func (v *view) part(shard int) searcher {
	return func(ctx context.Context, r simdb.Request, send sender) error {
		switch {
		case r.ReadOptions:
			return sendSchema(v.schema.Load(), send)
		case len(r.Get) == 1 && layout.ShardOf(r.Get[0], v.shards) != shard:
			return send(simdb.Row{Name: r.Get[0], Skipped: simdb.FailureOf(&simdb.NotFoundError{ID: r.Get[0]})})
		case r.Get != nil:
			return v.request(ctx, shard, r, send)
		}
		return v.tolerate(v.request(ctx, shard, r, send))
	}
}

// tolerate returns nil in place of the error of a shard that a partial view passes over.
func (v *view) tolerate(err error) error {
	if v.partial && errors.Is(err, simdb.ErrUnavailable) {
		v.incomplete.Store(true)
		return nil
	}
	return err
}

// byShard sorts items into the shards of their ids, and keeps their order.
func byShard[T any](items []T, shards int, id func(T) string) map[int][]T {
	parts := make(map[int][]T)
	for _, item := range items {
		shard := layout.ShardOf(id(item), shards)
		parts[shard] = append(parts[shard], item)
	}
	return parts
}

func itself(id string) string { return id }

// get needs only the shards of its ids.
func (n *Node) get(ctx context.Context, ids []string, send sender) error {
	v, err := n.view(ctx, slices.Sorted(maps.Keys(byShard(ids, n.shards, itself)))...)
	if err != nil {
		return err
	}
	return v.get(ctx, ids, send)
}

func (v *view) get(ctx context.Context, ids []string, send sender) error {
	const atOnce = 1024
	for chunk := range slices.Chunk(ids, atOnce) {
		parts, found := byShard(chunk, v.shards, itself), make([][]simdb.Row, v.shards)
		if err := cmp.Or(sideBySide(slices.Sorted(maps.Keys(parts)), func(_, shard int) error {
			return v.request(ctx, shard, simdb.Request{Get: parts[shard]}, func(row simdb.Row) error {
				found[shard] = append(found[shard], row)
				return nil
			})
		})...); err != nil {
			return err
		}
		for _, id := range chunk {
			shard := layout.ShardOf(id, v.shards)
			if err := send(found[shard][0]); err != nil {
				return err
			}
			found[shard] = found[shard][1:]
		}
	}
	return nil
}

// collect returns a sender that adds the record of each row that has one to a list.
func collect(list *[]graph.Record) sender {
	return func(row simdb.Row) error {
		if row.Record != nil {
			*list = append(*list, *row.Record)
		}
		return nil
	}
}

// count returns how many records of each shard pass a filter, and the parameters with which they take it.
func (v *view) count(ctx context.Context, where string, p simdb.Params) (counts []int, _ simdb.Params, _ error) {
	p, err := engine.Coordinator.Params(ctx, v.merged(), where, p)
	if err != nil {
		return nil, p, err
	}
	counts = make([]int, v.shards)
	return counts, p, cmp.Or(sideBySide(counts, func(shard, _ int) error {
		return v.request(ctx, shard, simdb.Request{Scan: &simdb.ScanOptions{Where: where, Params: p, Limit: 1}}, func(row simdb.Row) error {
			if row.Count != nil {
				counts[shard] = *row.Count
			}
			return nil
		})
	})...)
}

// sample draws from each shard in proportion to its records that pass.
func (v *view) sample(ctx context.Context, o simdb.ScanOptions, send sender) error {
	counts, _, err := v.count(ctx, o.Where, o.Params)
	if err != nil {
		return err
	}
	var parts []simdb.Searcher
	for shard, share := range apportion(o.Sample, counts) {
		parts = append(parts, searcher(func(ctx context.Context, r simdb.Request, send sender) error {
			if r.Scan != nil && share == 0 {
				return send(simdb.Row{Count: new(0)})
			} else if r.Scan != nil {
				r.Scan = new(*r.Scan)
				r.Scan.Sample = share
			}
			return v.part(shard)(ctx, r, send)
		}))
	}
	o.Sample = 0
	return relay(ctx, simdb.Merge(parts...), simdb.Request{Scan: &o}, send)
}
