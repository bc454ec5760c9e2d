package cluster

import (
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
)

func TestShardsShareOneSolver(t *testing.T) {
	w := newTwin(t, 2, 6, 1) // so that half of the calls cross the bus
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

	w.must(w.nodes[1].Close())
	w.nodes[0].takeCensus(t.Context())
	search.Search.Options.Partial = true
	for _, row := range w.do(w.nodes[0], simdb.Request{Search: &simdb.SearchRequest{Queries: queries[2:], Options: search.Search.Options}}) {
		if r := row.Result; !r.Incomplete || len(r.Hits) != 10 {
			t.Errorf("without half of the shards there are %d hits, and incomplete is %v", len(r.Hits), r.Incomplete)
		}
	}
}
