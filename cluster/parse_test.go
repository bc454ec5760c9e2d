package cluster

import (
	"fmt"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/graph/parsing"
)

func TestALoadThatAllNodesParseIsThatOfOneDatabase(t *testing.T) {
	w := newTwin(t, 3, 3, 1)
	var text strings.Builder
	for i := range 60 { // far more pieces than are read ahead
		fmt.Fprintf(&text, `{"id":"m%d","smiles":"CO","props":{"n":"%d"}}%s`+"\n", i%40, i, strings.Repeat(" ", 200<<10))
		fmt.Fprintf(&text, `{"smiles":"N%s"}`+"\n{bad\n", strings.Repeat("C", i))
		fmt.Fprintf(&text, `{"nodes":["a","b"],"edges":[[0,1]]}`+"\n"+`{"a":"m0","b":"m%d","ged":%d}`+"\n", i%40, i%40)
	}
	rows := w.answers("the load", false, loadOf(text.String(), simdb.LoadOptions{Options: graphio.Options{Format: "jsonl"}}))
	r := rows[len(rows)-1].Load
	w.equal("stored, renamed, pairs and rejected", []int{r.Stored, r.Renamed, r.Pairs, r.Rejected}, []int{180, 20, 60, 60})
	w.sameRecords("after it")
	w.answers("the pairs", false, simdb.Request{Pairs: true})
}

func TestARecordThatDoesNotFitComesBackWhole(t *testing.T) {
	task := parseTask{Piece: &parsing.Piece{Syntax: "jsonl", Text: []byte(`{"smiles":"CO"}`)}, Schema: &graphio.Options{Directed: true}}
	if results, err := task.run().results(); err != nil || results[0].Graph == nil {
		t.Errorf("got %+v and the error %v, so the load would not check it", results, err)
	}
}

func TestAPieceIsTakenBackFromANodeThatFails(t *testing.T) {
	r := newRig(t, 2, 1, 2)
	l := &loader{Node: r.nodes[0], fixed: new(graphio.Options)}
	r.nodes[0].takeCensus(t.Context(), nodeName(1))
	var jobs []func() []parsing.Result
	for delegate := l.delegate(t.Context()); len(jobs) < 2; {
		if job := delegate(&parsing.Piece{Syntax: "jsonl", Text: []byte(`{"id":"a","smiles":"CO"}`)}); job != nil {
			jobs = append(jobs, job)
		}
	}
	packed := jobs[0]()[0]
	r.must(r.nodes[1].Close())
	own := jobs[1]()[0]
	r.equal("the ids", []string{packed.ID, own.ID}, []string{"a", "a"})
	r.equal("which have a graph", []bool{packed.Graph != nil, own.Graph != nil}, []bool{false, true})
}
