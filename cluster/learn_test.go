package cluster

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/similarity"
)

func (r *rig) generation(s simdb.Searcher) int {
	r.Helper()
	rows := r.do(s, simdb.Request{Stats: true})
	return value(rows[len(rows)-1].Stats.Model).Generation
}

func (r *rig) countPairs(s simdb.Searcher) int {
	r.Helper()
	return len(r.do(s, simdb.Request{Pairs: true}))
}

func importOf(model string) simdb.Request {
	return simdb.Request{ImportModel: true, Upload: strings.NewReader(model)}
}

func TestOneModelServesAllShards(t *testing.T) {
	w := newTwin(t, 2, 2, 1)
	w.answers("the load", false, loadOf(molecules(1, "m", 60), csv))
	if _, err := try(w.nodes[0], importOf("no model")); !errors.Is(err, simdb.ErrCorrupt) {
		t.Errorf("a bad model: got %v", err)
	}
	trained := w.do(w.nodes[0], simdb.Request{Train: &simdb.TrainOptions{Budget: time.Second, Exclude: []string{"m059"}}})[0].Train
	w.equal("the generation, the excluded and the pairs", []int{w.generation(w.nodes[1]), trained.Excluded, w.countPairs(w.nodes[1])}, []int{1, 1, trained.Labelled})
	heldOut := func() int { return w.do(w.nodes[1], simdb.Request{Eval: new(simdb.EvalOptions)})[0].Eval.Pairs }
	before := heldOut()
	if before == 0 || before >= trained.Labelled {
		t.Errorf("of %d pairs, %d are held out", trained.Labelled, before)
	}
	w.do(w.nodes[0], simdb.Request{PutPairs: []graph.Pair{{A: "m059", B: "m001", Lower: 3, Upper: 3}}})
	w.equal("those held out, with one of an excluded graph", heldOut(), before+1)

	model, err := w.nodes[1].modelFile(t.Context())
	w.must(err)
	w.do(w.db, importOf(string(model)))
	fast := simdb.Request{Search: &simdb.SearchRequest{Queries: []graph.Record{{ID: "m001"}}, Options: simdb.SearchOptions{Mode: simdb.Fast}}}
	w.answers("a fast search", true, fast)
	w.do(w.nodes[0], simdb.Request{ClearPairs: true}) // so the catalogue has no graph
	eval := simdb.Request{Eval: &simdb.EvalOptions{Queries: []graph.Record{w.record("q", "CCOCC")}}}
	for i := range 20 {
		eval.Eval.Truth = append(eval.Eval.Truth, graph.Pair{A: "q", B: fmt.Sprintf("m%03d", i), Lower: float64(i), Upper: float64(i)})
	}
	w.equal("an evaluation", fmt.Sprint(w.do(w.nodes[0], eval)[0].Eval), fmt.Sprint(w.do(w.db, eval)[0].Eval))

	recall := simdb.Request{Recall: &simdb.RecallOptions{IDs: []string{"m001", "m002", "m003"}, K: 20, Efforts: []float64{1}}}
	got, want := w.do(w.nodes[0], recall)[0].Recall, w.do(w.db, recall)[0].Recall
	for i := range got.Rows {
		got.Rows[i].Time, want.Rows[i].Time = 0, 0
	}
	if w.equal("the recall", got, want); got.Rows[0].Recall == 1 {
		t.Errorf("wl misses nothing, so %v shows little", got)
	}
	w.equal("the queries that were drawn", w.do(w.nodes[0], simdb.Request{Recall: &simdb.RecallOptions{Queries: 2, Modes: []simdb.Mode{simdb.WL}}})[0].Recall.Queries, 2)

	w.same("a removal", true, simdb.Request{RemoveModel: true})
	w.refuses("a fast search after it", fast)
	w.refuses("its recall", simdb.Request{Recall: &simdb.RecallOptions{Modes: []simdb.Mode{simdb.Fast}}})
	for _, generation := range []int{1, 2} {
		w.same("an import", true, importOf(string(model)))
		w.equal("its generation", []int{w.generation(w.nodes[0]), w.generation(w.db)}, []int{generation, generation})
		w.equal("that it lacks embeddings", w.do(w.nodes[0], simdb.Request{Stats: true})[1].Stats.Model.Unembedded, false)
	}

	w.must(w.nodes[1].Close())
	for _, k := range w.nodes[1].keepers { // as if it had stopped just after a switch
		db, err := simdb.Open(k.path, nil)
		w.must(err)
		w.must(errors.Join(engine.Replica.Install(t.Context(), db, model, nil), db.Close()))
	}
	w.start(1)
	w.settle()
	w.eventually("it has embedded its graphs", func() bool { return !w.do(w.nodes[0], simdb.Request{Stats: true})[1].Stats.Model.Unembedded })
	w.answers("a fast search after that", true, fast)
	w.check(w.nodes[0], 60)
}

func TestLabelsAreSpreadAndKeepTheirCosts(t *testing.T) {
	r := newRig(t, 2, 2, 1)
	r.do(r.nodes[0], loadOf(molecules(1, "m", 40), csv))
	other, err := similarity.ParseCosts("node-relabel=2")
	r.must(err)
	label := func(n int, costs similarity.Costs) simdb.Request {
		return simdb.Request{Label: &simdb.LabelRequest{N: n, Options: simdb.LabelOptions{Costs: costs}}}
	}
	r.do(r.nodes[0], simdb.Request{Train: &simdb.TrainOptions{Budget: time.Millisecond, Costs: other}}) // whose pairs give way
	for _, n := range []int{100, 150} {
		report := r.do(r.nodes[1], label(n, similarity.Costs{}))[0].Label
		r.equal("the pairs", []int{report.Total, r.countPairs(r.nodes[0])}, []int{n, n})
	}
	if _, err := try(r.nodes[0], label(10, other)); value(simdb.FailureOf(err)).Option != "Costs" {
		t.Errorf("labels under other costs: got %v", err)
	}
}
