package promise

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
)

var freeze = flag.String("freeze", "", "write a new frozen database to this folder, as in testdata/format-2")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Each folder testdata/format-N holds a database and a model file as that format
// was first written, with all that they held and the answers that they gave.
// They are never written again: every later version must read them so.
func TestFrozenDatabases(t *testing.T) {
	if *freeze != "" {
		writeFrozen(t, *freeze)
	}
	folders, _ := filepath.Glob("testdata/format-*")
	if len(folders) == 0 {
		t.Fatal("there is no frozen database")
	}
	for _, frozen := range folders {
		t.Run(filepath.Base(frozen), func(t *testing.T) {
			ctx, dir := t.Context(), t.TempDir()
			must(t, os.CopyFS(dir, os.DirFS(filepath.Join(frozen, "db"))))
			file := func(name string) string {
				data, err := os.ReadFile(filepath.Join(frozen, name))
				must(t, err)
				return string(data)
			}
			holdsAll := func(db *simdb.DB) {
				t.Helper()
				if got := contents(t, db); got != file("contents.jsonl") {
					t.Errorf("it holds\n%s", got)
				}
				compareAnswers(t, answers(t, db), file("answers.txt"))
				_, err := db.Check(ctx, nil)
				must(t, err)
			}

			// A reader takes it as it is, and so does a salvage.
			db, err := simdb.Open(dir, &simdb.Options{ReadOnly: true})
			must(t, err)
			holdsAll(db)
			must(t, db.Close())
			salvaged := t.TempDir()
			if report, err := simdb.Salvage(ctx, dir, salvaged, nil); err != nil || !report.Complete() {
				t.Fatalf("salvage: %+v, %v", report, err)
			}
			holdsAll(open(t, salvaged))
			if !maps.Equal(files(t, dir), files(t, filepath.Join(frozen, "db"))) {
				t.Error("reading it has changed it")
			}

			// A writer brings it to the format of a new database, and it opens again.
			db = open(t, dir)
			holdsAll(db)
			must(t, db.Close())
			if got, want := marker(t, dir), marker(t, salvaged); got != want {
				t.Errorf("after a writer it is %q, and not %q", got, want)
			}
			db = open(t, dir)
			holdsAll(db)

			// The model file gives the same answers, and the database takes writes.
			must(t, db.ImportModel(ctx, strings.NewReader(file("model")), nil))
			compareAnswers(t, answers(t, db), file("answers.txt"))
			report, err := db.Load(ctx, filepath.Join(frozen, "contents.jsonl"), nil)
			if err != nil || report.Unchanged != report.Read {
				t.Errorf("loading its own contents: %+v, %v", report, err)
			}
			must(t, db.Delete(ctx, "phenol"))
			_, err = db.Check(ctx, nil)
			must(t, err)
		})
	}
}

func open(t *testing.T, dir string) *simdb.DB {
	db, err := simdb.Open(dir, nil)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

// files returns the contents of a folder, by name.
func files(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	must(t, err)
	all := make(map[string]string)
	for _, e := range entries {
		data, err := os.ReadFile(filepath.Join(dir, e.Name()))
		must(t, err)
		all[e.Name()] = string(data)
	}
	return all
}

// marker returns the line that names a database's format.
func marker(t *testing.T, dir string) string {
	line, err := os.ReadFile(filepath.Join(dir, "SIMDB"))
	must(t, err)
	return string(line)
}

func contents(t *testing.T, db *simdb.DB) string {
	var text strings.Builder
	w, err := graphio.NewWriter(&text, "jsonl")
	must(t, err)
	for r, err := range db.Scan(t.Context(), nil) {
		must(t, err)
		must(t, w.Write(r))
	}
	for p, err := range db.Pairs(t.Context()) {
		must(t, err)
		must(t, w.WritePair(p))
	}
	must(t, w.Close())
	return text.String()
}

// answers lists the score of every graph against one query, in each mode.
func answers(t *testing.T, db *simdb.DB) string {
	query, err := graphio.ParseSMILES("OC1=CC=CC=C1C", nil)
	must(t, err)
	var lines []string
	for _, mode := range []simdb.Mode{simdb.WL, simdb.Fast, simdb.Exact} {
		result, err := db.Search(t.Context(), query.Graph, &simdb.SearchOptions{Mode: mode, K: 100})
		must(t, err)
		for _, hit := range result.Hits {
			lines = append(lines, fmt.Sprintf("%s %s %.4f\n", mode, hit.ID, hit.Similarity))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// compareAnswers allows the student's scores the rounding of another processor.
func compareAnswers(t *testing.T, got, want string) {
	t.Helper()
	same := slices.EqualFunc(slices.Collect(strings.Lines(got)), slices.Collect(strings.Lines(want)), func(got, want string) bool {
		a, b := strings.Fields(got), strings.Fields(want)
		x, _ := strconv.ParseFloat(a[2], 64)
		y, _ := strconv.ParseFloat(b[2], 64)
		return got == want || a[0] == "fast" && slices.Equal(a[:2], b[:2]) && math.Abs(x-y) < 0.005
	})
	if !same {
		t.Errorf("it answers\n%s\nand not\n%s", got, want)
	}
}

const molecules = `Oc1ccccc1 phenol
Cc1ccccc1 toluene
c1ccncc1 pyridine
c1cc[nH]c1 pyrrole
[O-][N+](=O)c1ccccc1 nitrobenzene
Cc1ccccc1O cresol
C1CCCCC1 cyclohexane
[Na+].CC(=O)[O-] acetate
[13CH3]O methanol
CCO ethanol
CC#N acetonitrile
ClC(Cl)Cl chloroform
C[C@H](N)C(=O)O alanine
C/C=C\[C@H](O)[C@@H](C)N |&1:3,5| racemate
N deleted
`

const network = `<gexf><graph defaultedgetype="directed"><nodes><node id="a" label="start"/><node id="b" label="end"/></nodes>
<edges><edge source="b" target="a"/><edge source="a" target="a"/></edges></graph></gexf>`

// writeFrozen makes a database with part of its data in tables, and part in its log.
func writeFrozen(t *testing.T, folder string) {
	ctx, live := t.Context(), t.TempDir()
	must(t, os.Mkdir(folder, 0o755))
	db := open(t, live)
	for _, file := range [][2]string{{"molecules.smi", molecules}, {"network.gexf", network}} {
		_, err := db.LoadReader(ctx, strings.NewReader(file[1]), file[0], nil)
		must(t, err)
	}
	_, err := db.Label(ctx, 40, nil)
	must(t, err)
	model, err := os.ReadFile("../../../encoder/testdata/default.model") // narrow, and so small
	must(t, err)
	must(t, db.ImportModel(ctx, bytes.NewReader(model), nil))
	for range 20 { // so many deletions that Close writes a segment
		must(t, db.Put(ctx, graph.Record{ID: "scratch", Graph: new(graph.Graph)}))
		must(t, db.Delete(ctx, "scratch"))
	}
	must(t, db.Close())

	db = open(t, live)
	must(t, db.Delete(ctx, "deleted"))
	must(t, db.Put(ctx, graph.Record{ID: "empty", Graph: new(graph.Graph), Props: map[string]string{"note": "für später"}}))
	must(t, db.PutPairs(ctx, graph.Pair{A: "cresol", B: "phenol", Lower: 1, Upper: 2},
		graph.Pair{A: "cresol", B: "toluene", Kind: graph.Similarity, Lower: 0.75, Upper: 0.75}))
	for name, text := range map[string]string{"model": string(model), "contents.jsonl": contents(t, db), "answers.txt": answers(t, db)} {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	must(t, os.CopyFS(filepath.Join(folder, "db"), os.DirFS(live)))
}
