package simdb_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

func TestDedupeGroupsOnlyTheChosenRecords(t *testing.T) {
	var records []graph.Record
	for i, labels := range []string{"C C", "C C", "C N", "N N", "N N", "C C"} {
		records = append(records, graph.Record{ID: fmt.Sprint(i), Graph: graphtest.Parse(labels, "0-1"), Props: map[string]string{"n": fmt.Sprint(i)}})
	}
	db := openWith(t, records...)
	notFirst := func(id string, _ map[string]string) bool { return id != "0" }
	for want, o := range map[string]simdb.DedupeOptions{
		"[[0 1 2 3 4 5]]": {Within: 1},
		"[[0 1 5] [3 4]]": {Within: 1, Where: "n != 2"},
		"[[1 5] [3 4]]":   {Filter: notFirst},
		"[[3 4]]":         {Filter: notFirst, Where: "n < :n", Params: simdb.Params{Numbers: map[string]float64{"n": 5}}},
		"[]":              {Where: "n > 9"},
	} {
		if got, err := db.Dedupe(t.Context(), &o); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%+v: got %v, %v; want %s", o, got, err, want)
		}
	}
	if _, err := db.Dedupe(t.Context(), &simdb.DedupeOptions{Where: "n <"}); !errors.As(err, new(*simdb.FilterError)) {
		t.Errorf("a bad filter gave %v", err)
	}
	if _, err := db.Dedupe(t.Context(), &simdb.DedupeOptions{Within: -1}); !errors.As(err, new(*simdb.OptionError)) {
		t.Errorf("a negative distance gave %v", err)
	}
}

// circularLadder returns a cubic graph in which colours cannot see a rewiring.
func circularLadder(nodes int) *graph.Graph {
	return graphtest.Linked(nodes, func(v int) []int { return []int{v + 2, v ^ 1} })
}

// rewiredLadders are two copies of one, and another that is soon found to be at most
// five edits away, but is very hard to prove more than one.
func rewiredLadders(t *testing.T) *simdb.DB {
	ladder := circularLadder(600)
	return openWith(t, graph.Record{ID: "a", Graph: ladder}, graph.Record{ID: "b", Graph: graphtest.Permute(graphtest.Rand(1), ladder)},
		graph.Record{ID: "c", Graph: graphtest.Edited(graphtest.Rand(0), ladder, 5)})
}

func TestDedupeNeedsNoCheapestPath(t *testing.T) {
	got, err := rewiredLadders(t).Dedupe(t.Context(), &simdb.DedupeOptions{Within: 5, Timeout: time.Minute})
	if err != nil || fmt.Sprint(got) != "[[a b c]]" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestDedupeKeepsItsGroupsWhenStopped(t *testing.T) {
	db := rewiredLadders(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	got, err := db.Dedupe(ctx, &simdb.DedupeOptions{Within: 3, Progress: func(p simdb.Progress) {
		if p.Stage == "dedupe" && p.Done == p.Total {
			cancel() // the isomorphic ones have been joined
		}
	}})
	if !errors.Is(err, context.Canceled) || fmt.Sprint(got) != "[[a b]]" {
		t.Errorf("got %v, %v", got, err)
	}
	for _, o := range []simdb.DedupeOptions{{Within: 4, Timeout: 20 * time.Millisecond}, {Same: simdb.SameMolecule, Timeout: 1}} {
		wantError(t, errorOf(db.Dedupe(t.Context(), &o)), context.DeadlineExceeded)
	}
	if _, err := db.Dedupe(t.Context(), &simdb.DedupeOptions{Timeout: -1}); !errors.As(err, new(*simdb.OptionError)) {
		t.Errorf("a negative timeout gave %v", err)
	}
}

func ExampleDedupeOptions() {
	db, done := openSolvents()
	defer done()

	groups, err := db.Dedupe(ctx, &simdb.DedupeOptions{Where: "nodes <= 3"})
	check(err)
	fmt.Println(groups)
	// Output: [[ethanol alcohol]]
}
