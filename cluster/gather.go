package cluster

import (
	"context"
	"errors"
	"slices"

	"github.com/zeebo/xxh3"

	"example.com/simdb"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/internal/cluster/replica"
	"example.com/simdb/internal/query/plan"
)

// A lead asks a replica to run a refined search of all the shards, as [plan.Shards] describes. It
// has what the replica needs of the coordinator's view.
type lead struct {
	Floors  map[int]uint64
	Sizes   []int
	Student bool // every replica has the embeddings of one model
}

// gather has one replica lead the search: one of the node's own if it has cores to spare, and otherwise
// one that the query picks, which spreads the solver's work. There is no result if the mode turns
// out not to be refined, or if the search meets a shard that cannot serve or a write to one of its hits.
func (s *search) gather(ctx context.Context, o simdb.SearchOptions) (result *simdb.Result, _ error) {
	sizes := s.sizes()
	able := slices.DeleteFunc(upTo(s.shards), func(shard int) bool { return sizes[shard] == 0 })
	if len(able) < 2 {
		return nil, nil
	}
	packed, _ := s.query.Graph.MarshalBinary() // never fails
	c := call{Lead: &lead{Floors: s.floors, Sizes: sizes, Student: s.embedded()}, quick: isQuick(o) && !plan.IsLarge(s.query.Graph)}
	leader := able[xxh3.Hash(packed)%uint64(len(able))]
	if c.quick && int(s.nearby.Load()) < mostNearby() {
		if i := slices.IndexFunc(able, func(shard int) bool { return s.atFloor(shard, s.floors[shard]) != nil }); i >= 0 {
			leader = able[i]
		}
	}
	err := s.ask(ctx, leader, c, searchOf(s.query.Graph, o), func(row simdb.Row) error { result = row.Result; return nil })
	if errors.Is(err, simdb.ErrUnavailable) {
		return nil, nil
	}
	return result, err
}

// embedded reports whether the shards had one model at the poll, and no replica was still embedding its graphs.
func (v *view) embedded() bool {
	for _, node := range v.census {
		for group, state := range node.Replicas {
			if group < v.shards && state.Embedding {
				return false
			}
		}
	}
	return v.oneModel(upTo(v.shards))
}

// lead is the other end of [search.gather].
func (n *Node) lead(ctx context.Context, local *replica.Replica, l *lead, r *simdb.SearchRequest, send sender) error {
	v := &leadersView{view: view{Node: n, floors: l.Floors, partial: r.Options.Partial}, query: r.Queries[0].Graph, model: local.State().Model, lost: make([]bool, n.shards)}
	result, err := engine.Replica.Gather(ctx, local.DB, v.query, r.Options, l.Sizes, l.Student, v.askShards)
	if errors.Is(err, simdb.ErrUnavailable) { // another leader would fare no better
		return nil
	} else if result == nil {
		return err
	}
	if v.incomplete.Load() {
		result.Incomplete, result.MissChance = true, nil
	}
	return send(simdb.Row{Result: result})
}
