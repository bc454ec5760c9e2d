package simdb_test

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"example.com/simdb"
	"example.com/simdb/graph/graphio"
)

func loadSMILES(t *testing.T, db *simdb.DB, text string, opts simdb.LoadOptions) (counts string, err error) {
	r, err := db.LoadReader(t.Context(), strings.NewReader(text), "in.smi", &opts)
	return fmt.Sprintf("read %d stored %d unchanged %d renamed %d rejected %d", r.Read, r.Stored, r.Unchanged, r.Renamed, r.Rejected), err
}

func TestLoadKeepsEveryRecord(t *testing.T) {
	db := openWith(t)
	const file = "CCO a\nCCN a\nC(C bad\nCCO a\nCC b\n"
	for _, step := range []struct {
		text        string
		opts        simdb.LoadOptions
		counts, ids string
	}{
		{file, simdb.LoadOptions{}, "read 5 stored 3 unchanged 1 renamed 1 rejected 1", `^a a~\w{8} b$`},
		{file, simdb.LoadOptions{}, "read 5 stored 0 unchanged 4 renamed 0 rejected 1", `^a a~\w{8} b$`},
		{file, simdb.LoadOptions{Replace: true}, "read 5 stored 0 unchanged 4 renamed 0 rejected 1", `^a a~\w{8} b$`},
		{"CCCC a\n", simdb.LoadOptions{Replace: true}, "read 1 stored 1 unchanged 0 renamed 0 rejected 0", `^a~\w{8} b a$`},
	} {
		counts, err := loadSMILES(t, db, step.text, step.opts)
		if ids := storedIDs(t, db); err != nil || counts != step.counts || !regexp.MustCompile(step.ids).MatchString(ids) {
			t.Fatalf("got %s, %v, with the ids %s; want %s", counts, err, ids, step.counts)
		}
	}
	_, err := db.Check(t.Context(), nil)
	must(t, err)
}

func TestLoadKeepsWhatCameBeforeAnError(t *testing.T) {
	db := openWith(t)
	_, err := loadSMILES(t, db, "C a\nC(C bad\nN b\n", simdb.LoadOptions{Strict: true})
	if bad, ok := errors.AsType[*graphio.RecordError](err); !ok || bad.Record != 1 || storedIDs(t, db) != "a" {
		t.Errorf("got %v, with the ids %s", err, storedIDs(t, db))
	}

	var text strings.Builder
	for i := range 20000 {
		fmt.Fprintf(&text, "CCO m%d\n", i)
	}
	broken := errors.New("cable pulled")
	report, err := db.LoadReader(t.Context(), io.MultiReader(strings.NewReader(text.String()), iotest.ErrReader(broken)), "in.smi", nil)
	wantError(t, err, broken)
	if stats, _ := db.Stats(t.Context()); report.Stored == 0 || stats.Graphs != 1+report.Stored {
		t.Errorf("the report says %d were stored, and the database has %d", report.Stored, stats.Graphs)
	}
}

func TestLabelOptionsAreFixedByTheFirstLoad(t *testing.T) {
	db := openWith(t)
	_, err := loadSMILES(t, db, "C=O a\n", simdb.LoadOptions{Options: graphio.Options{EdgeLabel: "none"}})
	must(t, err)
	_, err = loadSMILES(t, db, "C=N b\n", simdb.LoadOptions{})
	must(t, err)
	b, err := db.Get(t.Context(), "b")
	opts, _ := db.ReadOptions(t.Context())
	if err != nil || b.Graph.String() != "[C N] 0-1" || opts.EdgeLabel != "none" {
		t.Errorf("a later load gave %v, %v; queries are read with %+v", b.Graph, err, opts)
	}
	asDrawn := simdb.LoadOptions{Options: graphio.Options{AsDrawn: true}}
	_, err = loadSMILES(t, db, "C c\n", asDrawn)
	wantError(t, err, simdb.ErrLabelOptions)
	must(t, db.Delete(t.Context(), "a", "b"))
	_, err = loadSMILES(t, db, "C c\n", asDrawn)
	must(t, err)
}

func TestLoadedPairsFollowRenamedGraphs(t *testing.T) {
	db := openWith(t, randomRecords(1)...)
	report, err := db.Load(t.Context(), writeFile(t, "in.jsonl", `{"id":"g0","nodes":["X"]}
{"id":"h","nodes":["Y"]}
{"a":"g0","b":"h","ged":1}
{"a":"g0","b":"unknown","ged":1}
`), nil)
	must(t, err)
	if pairs := collect(t, db.Pairs(t.Context())); report.Pairs != 1 || report.Rejected != 1 || len(pairs) != 1 || !strings.HasPrefix(pairs[0].A, "g0~") {
		t.Errorf("the report is %+v, and the pairs are %v", report, pairs)
	}
}

func TestLoadPairs(t *testing.T) {
	db := openWith(t, randomRecords(3)...)
	path := writeFile(t, "pairs.csv", "a,b,ged\ng0,g1,2\ng0,nobody,2\ng1,g2,-1\ng1,g0,2\ng2,g0,3\n")
	_, err := db.LoadPairs(t.Context(), path, &simdb.PairOptions{Strict: true})
	wantError(t, err, simdb.ErrNotFound)
	var lines []int
	r, err := db.LoadPairs(t.Context(), path, &simdb.PairOptions{Rejected: func(e *graphio.RecordError) { lines = append(lines, e.Line) }})
	if err != nil || r.Read != 5 || r.Stored != 1 || r.Unchanged != 2 || fmt.Sprint(lines) != "[3 4]" {
		t.Errorf("got %+v, %v, with the lines %v rejected", r, err, lines)
	}
}
