package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/simdb/internal/testing/corpus"
)

// A reportedCase is a file that users of some reader had trouble with, and what
// the shell must make of it.
type reportedCase struct {
	Case, File string
	Expect     struct {
		Records         int
		IDs             []string
		Sizes           map[string][2]int
		Labels          map[string][]string
		Props           map[string]map[string]string
		Same, Different [][2]string
		Warns           string
		ExportSMILES    map[string]string `json:"export_smiles"`
		Where           struct {
			Expr string
			IDs  []string
		}
	}
}

// remedies has the cases that need an option: a warning that names it, if there
// is one to give, and how many groups of duplicates there are without and with it.
var remedies = map[string]struct {
	option, warns string
	groups        [2]int
}{
	"resonance":     {"--standardize", "", [2]int{0, 1}},
	"covalent-salt": {"--standardize", "", [2]int{0, 1}},
	"cp-metal":      {"--standardize", "", [2]int{0, 1}},
	"haptic":        {"--standardize", "--standardize", [2]int{0, 1}},
	"self-loop":     {"--self-loops", "--self-loops", [2]int{1, 0}},
	"neo4j-labels":  {"--node-label labels", "--node-label labels", [2]int{1, 0}},
	"id-column":     {"--id-field identifier", "--id-field identifier", [2]int{0, 0}},
}

type shownRow struct {
	ID, SMILES   string
	Nodes, Edges int
	Labels       []string
	Props        map[string]string
}

func rowsOf[Row any](t *testing.T, lines string) (rows []Row) {
	for line := range strings.Lines(lines) {
		var row Row
		must(t, json.Unmarshal([]byte(line), &row))
		rows = append(rows, row)
	}
	return rows
}

func TestReportedCases(t *testing.T) {
	dir, err := filepath.Abs(corpus.Path(t, "formats/reported-2"))
	must(t, err)
	data, err := os.ReadFile(filepath.Join(dir, "cases.jsonl"))
	must(t, err)
	cases := rowsOf[reportedCase](t, string(data))
	if len(cases) < 27 {
		t.Fatalf("there are only %d cases", len(cases))
	}
	for _, c := range cases {
		t.Run(c.Case, func(t *testing.T) {
			t.Chdir(t.TempDir())
			c.check(t, fmt.Sprintf("load '%s'", filepath.Join(dir, c.File)))
		})
	}
}

func (c reportedCase) check(t *testing.T, load string) {
	ask := func(line string) []shownRow { return rowsOf[shownRow](t, succeed(t, "--format json "+line)) }
	checks := 0
	equal := func(what, got, want string) {
		if checks++; got != want {
			t.Errorf("%s: got %s, want %s", what, got, want)
		}
	}
	ids := func(rows []shownRow) (list []string) {
		for _, r := range rows {
			list = append(list, r.ID)
		}
		return slices.Sorted(slices.Values(list))
	}
	want, remedy := c.Expect, remedies[c.Case]
	_, stderr, status := invoke(t, "db "+load, "")
	if warns := cmp.Or(want.Warns, remedy.warns); status != 0 || !strings.Contains(stderr, warns) {
		t.Fatalf("the load ends with %d, and should warn of %q:\n%s", status, warns, stderr)
	}
	if want.Records > 0 {
		equal("records", fmt.Sprint(len(ask("db list"))), fmt.Sprint(want.Records))
	}
	if want.IDs != nil {
		equal("ids", fmt.Sprint(ids(ask("db list"))), fmt.Sprint(want.IDs))
	}
	for id, size := range want.Sizes {
		r := ask("db show " + id)[0]
		equal("size", fmt.Sprint([2]int{r.Nodes, r.Edges}), fmt.Sprint(size))
	}
	for id, labels := range want.Labels {
		equal("labels", fmt.Sprint(slices.Sorted(slices.Values(ask("db show " + id)[0].Labels))), fmt.Sprint(labels))
	}
	for id, props := range want.Props {
		for name, value := range props {
			equal(name, ask("db show " + id)[0].Props[name], value)
		}
	}
	for same, pairs := range map[bool][][2]string{true: want.Same, false: want.Different} {
		for _, pair := range pairs {
			grouped := strings.Contains(succeed(t, "--format json db dedupe"), `"`+pair[0]+`","`+pair[1]+`"`)
			equal(fmt.Sprint(pair, " are one"), fmt.Sprint(grouped), fmt.Sprint(same))
		}
	}
	if want.Where.Expr != "" {
		equal("filter", fmt.Sprint(ids(ask(`db list --where "`+want.Where.Expr+`"`))), fmt.Sprint(want.Where.IDs))
	}
	for id, smiles := range want.ExportSMILES {
		must(t, os.WriteFile("right.smi", []byte(smiles+" "+id), 0o644))
		succeed(t, "right load right.smi")
		for _, file := range []string{"out.sdf", "out.smi", "out.jsonl"} {
			succeed(t, "db export "+file)
			succeed(t, file+".db load "+file)
			equal(file, ask(file + ".db show " + id)[0].SMILES, ask("right show " + id)[0].SMILES)
		}
	}
	if remedy.option != "" {
		succeed(t, "mended "+load+" "+remedy.option)
		equal("groups", fmt.Sprint([2]int{len(ask("db dedupe")), len(ask("mended dedupe"))}), fmt.Sprint(remedy.groups))
	}
	if checks == 0 {
		t.Error("nothing was checked")
	}
}
