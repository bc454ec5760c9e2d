package simdb_test

import (
	"errors"
	"fmt"
	"testing"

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

func ExampleDedupeOptions() {
	db, done := openSolvents()
	defer done()

	groups, err := db.Dedupe(ctx, &simdb.DedupeOptions{Where: "nodes <= 3"})
	check(err)
	fmt.Println(groups)
	// Output: [[ethanol alcohol]]
}
