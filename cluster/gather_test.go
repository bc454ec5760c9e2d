package cluster

import (
	"math"
	"slices"
	"testing"

	"example.com/simdb"
	"example.com/simdb/builtin"
	"example.com/simdb/graph"
	"example.com/simdb/internal/query/plan"
)

func TestShardsShareOneSolver(t *testing.T) {
	w := newTwin(t, 3, 6, 2) // so that a leader lacks some shards
	w.answers("the load", false, loadOf(molecules(1, "m", 1200), csv))
	queries := []graph.Record{{ID: "m001"}, {ID: "m002"}, w.record("new", "CC(=O)NCc1ccccc1"), w.record("far", "OCCN(CCO)CCO")}
	search := simdb.Request{Search: &simdb.SearchRequest{Queries: queries}}
	solved := func(rows []simdb.Row) (n int) {
		for _, row := range rows {
			n += row.Result.Stages[len(row.Result.Stages)-1].In
		}
		return n
	}
	if got, alone := solved(w.answers("a search", true, search)), solved(w.do(w.db, search)); 2*got > 3*alone {
		t.Errorf("the solver met %d candidates, and in one database %d", got, alone)
	}

	v, err := w.nodes[0].viewShards(t.Context(), false)
	w.must(err)
	leader, answers := &leadersView{view: view{Node: v.Node, floors: v.floors}, query: queries[2].Graph, lost: make([]bool, v.shards)}, make([][]simdb.Row, v.shards)
	var all []demand
	for shard := range v.shards {
		all = append(all, demand{shard, v.floors[shard], plan.Demand{Scans: []plan.Scan{{Rows: 5}}}})
	}
	w.must(leader.askNode(t.Context(), simdb.SearchOptions{}, all, answers))
	if i := slices.IndexFunc(answers, func(rows []simdb.Row) bool { return len(rows) != 1 || len(rows[0].Bytes) == 0 }); i >= 0 {
		t.Errorf("when a node is asked for shards that it lacks, the rows of shard %d are %v", i, answers[i])
	}

	w.must(w.nodes[2].Close())
	w.equal("the hits without a node", lines(w.do(w.nodes[0], search)), lines(w.do(w.db, search)))
	w.must(w.nodes[1].Close())
	w.nodes[0].takeCensus(t.Context())
	search.Search.Options.Partial = true
	for _, row := range w.do(w.nodes[0], simdb.Request{Search: &simdb.SearchRequest{Queries: queries[2:], Options: search.Search.Options}}) {
		if r := row.Result; !r.Incomplete || len(r.Hits) != 10 {
			t.Errorf("without some shards there are %d hits, and incomplete is %v", len(r.Hits), r.Incomplete)
		}
	}
}

func TestTheStudentGuidesASearchOfShards(t *testing.T) {
	w := newTwin(t, 2, 3, 1)
	w.answers("the load", false, loadOf(molecules(1, "m", 600), csv))
	for _, s := range []simdb.Searcher{w.db, w.nodes[0]} {
		w.do(s, simdb.Request{ImportModel: true, Upload: builtin.Model()})
	}
	search := simdb.Request{Search: &simdb.SearchRequest{Queries: []graph.Record{{ID: "m001"}, w.record("new", "CC(=O)NCc1ccccc1")}}}
	alone := w.do(w.db, search)
	for i, row := range w.do(w.nodes[1], search) {
		got, want := row.Result, alone[i].Result
		if got.MissChance == nil || math.Abs(*got.MissChance-*want.MissChance) > 0.05 {
			t.Errorf("the chance of a miss is %v, want about %v", value(got.MissChance), *want.MissChance)
		}
		if !slices.EqualFunc(got.Hits, want.Hits, func(a, b simdb.Hit) bool { return a.Distance == b.Distance }) {
			t.Errorf("the hits are %v, want the distances of %v", lines([]simdb.Row{row}), lines(alone[i:i+1]))
		}
	}
}
