package cluster

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"example.com/simdb"
	"example.com/simdb/internal/cluster/engine"
)

// dedupe sends the groups in the order of their ids, since shards do not know which of their records came first.
func (v *view) dedupe(ctx context.Context, o simdb.DedupeOptions, send sender) error {
	ctx, cancel, err := withTimeout(ctx, o.Timeout)
	defer cancel()
	var counts []int
	if o.Timeout = 0; err == nil {
		counts, o.Params, err = v.count(ctx, o.Where, o.Params)
	}
	if err != nil {
		return err
	}
	judged, duplicates := sum(counts), make(forest)
	if within := cmp.Or(o.WithinCost, float64(o.Within)); within == 0 && isUnit(o.Costs) {
		err = v.joinByKeys(ctx, o, judged, duplicates, func(row simdb.Row) error {
			if row.Skipped != nil {
				judged--
			}
			return send(row)
		})
	} else {
		err = v.joinByPairs(ctx, o, within, duplicates, send)
	}
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	for _, group := range duplicates.groups() { // after a timeout, those so far
		if err := send(simdb.Row{Group: group}); err != nil {
			return err
		}
	}
	if err != nil {
		return err
	}
	return send(simdb.Row{Count: &judged})
}

// joinByPairs groups the records of each shard, and joins each two shards.
func (v *view) joinByPairs(ctx context.Context, o simdb.DedupeOptions, within float64, duplicates forest, send sender) error {
	if o.Same != "" && o.Same != simdb.SameGraph || !(within >= 0) { // which a database refuses at once
		return v.request(ctx, 0, simdb.Request{Dedupe: &o}, send)
	}
	return v.eachPairOfShards(ctx, "dedupe", func(row simdb.Row) error {
		if p := row.NearPair; p != nil {
			duplicates.join(p.A.ID, p.B.ID)
		}
		for _, id := range row.Group {
			duplicates.join(row.Group[0], id)
		}
		if row.Progress != nil {
			return send(row)
		}
		return nil
	}, func(a, b int) (call, simdb.Request) {
		if a == b {
			return call{}, simdb.Request{Dedupe: &o}
		}
		return v.joinTask(a, b, simdb.JoinOptions{Within: &within, Costs: o.Costs, Where: o.Where, Params: o.Params})
	})
}

// A keyRange is the keys whose hashes leave a remainder, among so many.
type keyRange struct{ Remainder, Of uint64 }

// keysAtOnce limits the keys that a coordinator holds, each of which takes about 100 bytes.
const keysAtOnce = 16 << 20

// joinByKeys needs no pairs of shards, since exact duplicates share a key. It compares their
// 128-bit hashes, in as many passes as there must be for those of one to fit in memory.
func (v *view) joinByKeys(ctx context.Context, o simdb.DedupeOptions, total int, duplicates forest, send sender) error {
	passes, done := uint64(1+total/keysAtOnce), 0
	for pass := range passes {
		first := make(map[[16]byte]string)
		if err := funnel(ctx, func(ctx context.Context, send sender) error {
			t := tasks{view: v}
			return untilFailure(ctx, len(v.peers.known()), v.shards, func(ctx context.Context, shard int) error {
				return t.run(ctx, shard, call{Keys: &keyRange{pass, passes}}, simdb.Request{Dedupe: &o}, send)
			})
		}, func(row simdb.Row) error {
			if row.Skipped != nil {
				return send(row)
			} else if id, ok := first[[16]byte(row.Bytes)]; ok {
				duplicates.join(id, row.Name)
			} else {
				first[[16]byte(row.Bytes)] = row.Name
			}
			if done++; done%batchSize != 0 {
				return nil
			}
			return send(simdb.Row{Progress: &simdb.Progress{Stage: "dedupe", Done: done, Total: total}})
		}); err != nil {
			return err
		}
	}
	return nil
}

// send is a replica's part of a pass. The first also has the records without a key.
func (r keyRange) send(ctx context.Context, db *simdb.DB, o simdb.DedupeOptions, send sender) error {
	return engine.Replica.Keys(ctx, db, o, func(id, key string, reason error) error {
		hash := xxh3.HashString128(key)
		if reason != nil && r.Remainder == 0 {
			return send(simdb.Row{Name: id, Skipped: simdb.FailureOf(reason)})
		} else if reason == nil && hash.Lo%max(r.Of, 1) == r.Remainder {
			bytes := hash.Bytes()
			return send(simdb.Row{Name: id, Bytes: bytes[:]})
		}
		return nil
	})
}

// A forest is a union-find structure. It has the parent of each id that was joined to another, and a root is its own.
type forest map[string]string

func (f forest) root(id string) string {
	if f[id] == "" {
		f[id] = id
	}
	for f[id] != id {
		f[id] = f[f[id]]
		id = f[id]
	}
	return id
}

func (f forest) join(a, b string) {
	a, b = f.root(a), f.root(b)
	f[max(a, b)] = min(a, b)
}

func (f forest) groups() (groups [][]string) {
	place := make(map[string]int)
	for _, id := range slices.Sorted(maps.Keys(f)) {
		root := f.root(id)
		if root == id {
			place[root], groups = len(groups), append(groups, nil)
		}
		groups[place[root]] = append(groups[place[root]], id)
	}
	return groups
}
