package simdb_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/corpus"
	"example.com/simdb/internal/testing/graphtest"
)

func ExampleDB_Contrast() {
	db, done := openSolvents()
	defer done()

	report, err := db.Contrast(ctx, &simdb.ContrastOptions{By: "rings"})
	check(err)
	fmt.Println("the classes", report.Classes, "have", report.Sizes, "graphs")
	for _, p := range report.Patterns {
		fmt.Printf("at least %d of %s are in %v, such as %s: p %.4f, corrected %.4f\n", p.Times, p.SMARTS, p.Support, p.Examples[0].ID, p.P, p.Corrected)
	}
	// Output:
	// the classes [0 1] have [9 3] graphs
	// at least 5 of [#6] are in [0 3], such as benzene: p 0.0045, corrected 0.0318
}

// Every compound of MUTAG has a nitro group. What goes with mutagenicity is a second one.
func TestContrastOnMUTAG(t *testing.T) {
	db := openWith(t)
	_, err := db.Load(ctx, filepath.Join(corpus.Unpacked(t, "data/tu/MUTAG.tar.gz"), "MUTAG"), nil)
	must(t, err)
	report, err := db.Contrast(ctx, &simdb.ContrastOptions{By: "class"})
	must(t, err)
	const nitro = "1([1]0, [2]2, [1]2)" // the nodes 0, 1, 2 are C, N, O, and the edges 1, 2 single and double
	i := slices.IndexFunc(report.Patterns, func(p simdb.ContrastPattern) bool { return p.Text == nitro })
	if i < 0 || len(report.Patterns) > 10 {
		t.Fatalf("found %+v", report.Patterns)
	}
	if p := report.Patterns[i]; p.Times != 2 || report.Classes[p.Class] != "1" || !slices.Equal(p.Support, []int{9, 51}) || math.Abs(p.P-2.275995e-4) > 1e-9 {
		t.Errorf("the nitro group: %+v", p)
	}
}

func TestContrastGivesSMARTSThatMatchItsGraphs(t *testing.T) {
	db := openWith(t)
	_, err := db.Load(ctx, "tools/simdb-shell/internal/sample/drugs.tsv", nil)
	must(t, err)
	report, err := db.Contrast(ctx, &simdb.ContrastOptions{By: "weight", Alpha: 1, Limit: 500, All: true})
	must(t, err)
	once, equal := 0, 0
	for _, p := range report.Patterns {
		found, example := 0, false
		_, err := db.Match(ctx, []simdb.Pattern{{SMARTS: p.SMARTS}}, nil, func(m simdb.Match) error {
			found, example = found+1, example || m.ID == p.Examples[0].ID && slices.Contains(p.Centres[0], m.Mapping[0])
			return nil
		})
		must(t, err)
		support := p.Support[0] + p.Support[1]
		if !example || p.Times == 1 && found > support {
			t.Errorf("%s, for %s, matches %d graphs and should at most %d; at its example: %v", p.SMARTS, p.Text, found, support, example)
		}
		if p.Times == 1 {
			if once++; found == support {
				equal++
			}
		}
	}
	if t.Logf("%d of %d match all their graphs", equal, once); once < 200 || equal < once*9/10 {
		t.Error("want nine in ten")
	}
}

func TestContrastFallsBackOnASample(t *testing.T) {
	graphs := []*graph.Graph{graphtest.Parse("a b", "0-1"), graphtest.Parse("a c", "0-1")}
	records := make([]graph.Record, 1100)
	for i := range records {
		class := 2 * i / len(records) // sorted, so the first records are no sample
		records[i] = graph.Record{ID: fmt.Sprint(i), Graph: graphs[class], Props: map[string]string{"y": fmt.Sprint(class)}}
	}
	db := openWith(t, records...)
	whole, err := db.Contrast(ctx, &simdb.ContrastOptions{By: "y"})
	must(t, err)
	if timely, err := db.Contrast(ctx, &simdb.ContrastOptions{By: "y", Timeout: time.Hour}); err != nil || !reflect.DeepEqual(timely, whole) {
		t.Errorf("with time to spare: %+v, %v", timely, err)
	}
	for timeout := 20 * time.Millisecond; ; timeout *= 2 { // until the sample is done in time
		report, err := db.Contrast(ctx, &simdb.ContrastOptions{By: "y", Timeout: timeout, Progress: func(p simdb.Progress) {
			if p.Total == len(records) {
				time.Sleep(timeout)
			}
		}})
		if errors.Is(err, context.DeadlineExceeded) {
			continue
		}
		must(t, err)
		if report.Unread == 0 || report.Unread+report.Sizes[0]+report.Sizes[1] != len(records) || len(report.Patterns) != 2 {
			t.Errorf("out of time: %+v", report)
		}
		return
	}
}

func TestContrastRefusesBadOptions(t *testing.T) {
	db := openWith(t, randomRecords(8)...)
	for option, o := range map[string]simdb.ContrastOptions{
		"By": {By: "none"}, "Split": {By: "n", Classes: true, Split: new(1.0)}, "Rounds": {By: "n", Rounds: 101}, "Alpha": {By: "n", Alpha: math.NaN()},
		"Limit": {By: "n", Limit: -1}, "Timeout": {By: "n", Timeout: -1}, "Where": {By: "n", Where: "nodes < 0"},
	} {
		_, err := db.Contrast(ctx, &o)
		if bad, ok := errors.AsType[*simdb.OptionError](err); !ok || bad.Option != option {
			t.Errorf("%s: %v", option, err)
		}
	}
}
