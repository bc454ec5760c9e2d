package cluster

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/internal/cluster/layout"
	"example.com/simdb/internal/cluster/replica"
	"example.com/simdb/internal/query/plan"
)

// A round is what the leader of a search asks of one node. The bus costs as much as a shard's work,
// so one call has the demands on all the shards that the node is expected to serve. The call is
// for the first of them, and the node leaves out any other that it cannot answer for at once.
//
// Each row names its shard in Parts, and the last of a shard has only the Count of those before it.
type round struct {
	Model   replica.Model // that any embeddings must be of
	Demands []demand
}

type demand struct {
	Shard int
	Floor uint64
	plan.Demand
}

// A leadersView is that of one search.
type leadersView struct {
	view
	query *graph.Graph
	model replica.Model
	lost  []bool // the shards that have been passed over
}

// askShards returns the rows with which each answers its demand, unless that is nil.
func (v *leadersView) askShards(ctx context.Context, o simdb.SearchOptions, demands []*plan.Demand) ([][]simdb.Row, error) {
	byNode := make(map[string][]demand)
	for shard, d := range demands {
		if d != nil && !v.lost[shard] {
			node := v.likelyNode(shard)
			byNode[node] = append(byNode[node], demand{shard, v.floors[shard], *d})
		}
	}
	answers := make([][]simdb.Row, len(demands))
	return answers, cmp.Or(sideBySide(slices.Collect(maps.Values(byNode)), func(_ int, demands []demand) error {
		return v.askNode(ctx, o, demands, answers)
	})...)
}

// likelyNode returns the one that a light call to a shard goes to first, or "" if none is known.
func (v *leadersView) likelyNode(shard int) string {
	c := &call{Group: shard, Floor: v.floors[shard]}
	if v.atFloor(c.Group, c.Floor) != nil {
		return v.name
	} else if peer := (&race{Node: v.Node, call: c}).choose(); peer != nil {
		return peer.Node
	}
	return ""
}

// askNode fills in the answers to some demands. It makes one call for all, and then one for each that was left out.
func (v *leadersView) askNode(ctx context.Context, o simdb.SearchOptions, demands []demand, answers [][]simdb.Row) error {
	first, rows, whole := demands[0].Shard, make(map[int][]simdb.Row), make(map[int]bool)
	c := call{Round: &round{v.model, demands}, quick: isQuick(o), light: true}
	err := v.ask(ctx, first, c, searchOf(v.query, o), func(row simdb.Row) error {
		if shard := row.Parts[0]; row.Count == nil {
			rows[shard] = append(rows[shard], row)
		} else if len(rows[shard]) == *row.Count || shard == first { // else they are from two replicas, which differ
			answers[shard], whole[shard] = rows[shard], true
		}
		return nil
	})
	if v.lost[first] = err != nil && ctx.Err() == nil; v.tolerate(err) != nil {
		return err
	}
	left := slices.DeleteFunc(slices.Clone(demands[1:]), func(d demand) bool { return whole[d.Shard] })
	return cmp.Or(sideBySide(left, func(_ int, d demand) error { return v.askNode(ctx, o, []demand{d}, answers) })...)
}

// answerRound is the other end of [leadersView.askNode]. It is given the replica of the first shard.
func (n *Node) answerRound(ctx context.Context, first *replica.Replica, r *round, search *simdb.SearchRequest, send sender) error {
	const perCore = 4 // shards, since fewer do not repay a cold core
	answers := make([][]simdb.Row, len(r.Demands))
	err := parallel.ForWorkers(ctx, min(parallel.Workers(), (len(r.Demands)+perCore-1)/perCore), len(r.Demands), func(_, i int) (err error) {
		if d := &r.Demands[i]; i == 0 {
			answers[i], err = n.supply(ctx, first, r.Model, d, search)
		} else if local := n.atFloor(d.Shard, d.Floor); local != nil {
			answers[i], _ = n.supply(ctx, local, r.Model, d, search) // a call of its own will meet the error again
		}
		return err
	})
	for _, row := range slices.Concat(answers...) {
		if err == nil {
			err = send(row)
		}
	}
	return err
}

// supply returns the rows of one shard in a round. Their names tell them from those of another.
func (n *Node) supply(ctx context.Context, local *replica.Replica, model replica.Model, d *demand, r *simdb.SearchRequest) (rows []simdb.Row, _ error) {
	if d.Embeddings && local.State().Model != model {
		return nil, fmt.Errorf("it has another model than the search, and so is %w", simdb.ErrUnavailable)
	}
	add := func(row simdb.Row) error {
		row.Parts, row.Name = []int{d.Shard}, fmt.Sprint(d.Shard, row.Count != nil)
		rows = append(rows, row)
		return nil
	}
	o := r.Options
	o.Exclude = slices.DeleteFunc(slices.Clone(o.Exclude), func(id string) bool { return layout.ShardOf(id, n.shards) != d.Shard })
	if err := engine.Replica.Supply(ctx, local.DB, r.Queries[0].Graph, o, &d.Demand, add); err != nil {
		return nil, err
	}
	err := add(simdb.Row{Count: new(len(rows))})
	return rows, err
}
