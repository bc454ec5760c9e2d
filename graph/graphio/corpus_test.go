package graphio_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/testing/corpus"
	"example.com/simdb/wl"
)

// expectations returns the rows of a folder's expected.tsv, and the records of
// each file that they name.
func expectations(t *testing.T, name string) (rows []map[string]string, files map[string][]graphio.Entry) {
	dir := corpus.Path(t, "formats/"+name)
	text, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	files = make(map[string][]graphio.Entry)
	for _, line := range lines[1:] {
		row, cells := make(map[string]string), strings.Split(line, "\t")
		for i, column := range strings.Split(lines[0], "\t") {
			row[column] = cells[i]
		}
		if file := row["file"]; files[file] == nil {
			files[file] = collect(t, graphio.Read(t.Context(), filepath.Join(dir, file), nil))
		}
		rows = append(rows, row)
	}
	return rows, files
}

func expectColumns(t *testing.T, row map[string]string, got map[string]int) {
	t.Helper()
	for column, n := range got {
		if strconv.Itoa(n) != row[column] {
			t.Errorf("got %s %d for %v", column, n, row)
		}
	}
}

func TestCorpusSDF(t *testing.T) {
	rows, files := expectations(t, "sdf")
	records := make(map[string]int)
	for _, row := range rows {
		e := files[row["file"]][records[row["file"]]]
		records[row["file"]]++
		expectColumns(t, row, map[string]int{"record": e.Index, "heavy_atoms": e.Graph.NumNodes(), "heavy_bonds": e.Graph.NumEdges(), "components": components(e.Graph)})
		title := strings.NewReplacer("\t", `\t`, `\`, `\\`).Replace(e.ID)
		if row["title"] == "" && strings.HasPrefix(title, strings.TrimSuffix(row["file"], filepath.Ext(row["file"]))) {
			title = ""
		}
		if title != row["title"] || heavyFormula(e.Graph) != row["formula"] {
			t.Errorf("got %q and %s for %v", title, heavyFormula(e.Graph), row)
		}
		checkExports(t, e.Record)
		if back := writeAndRead(t, "sdf", e.Record, nil); !alike(back.Graph, e.Graph) || len(back.Props) != len(e.Props) {
			t.Errorf("%v changes on its way through SDF", row)
		}
	}
	for file, entries := range files {
		if len(entries) != records[file] {
			t.Errorf("%s has %d records, want %d", file, len(entries), records[file])
		}
	}
}

func components(g *graph.Graph) (n int) {
	seen := make([]bool, g.NumNodes())
	var visit func(v int)
	visit = func(v int) {
		seen[v] = true
		for w := range g.Neighbors(v) {
			if !seen[w] {
				visit(w)
			}
		}
	}
	for v := range seen {
		if !seen[v] {
			visit(v)
			n++
		}
	}
	return n
}

// heavyFormula has carbon first and pseudo-atoms last.
func heavyFormula(g *graph.Graph) (formula string) {
	counts := make(map[string]int)
	for _, label := range g.Labels() {
		counts[strings.NewReplacer("*", "~").Replace(label)]++
	}
	for _, label := range append([]string{"C"}, slices.Sorted(maps.Keys(counts))...) {
		if n := counts[label]; n > 0 {
			formula += label + map[bool]string{true: strconv.Itoa(n)}[n > 1]
		}
		delete(counts, label)
	}
	return strings.ReplaceAll(formula, "~", "*")
}

func TestCorpusNetworks(t *testing.T) {
	for _, name := range []string{"gexf", "graphml"} {
		rows, files := expectations(t, name)
		for _, row := range rows {
			e := files[row["file"]][0]
			expectColumns(t, row, map[string]int{
				"nodes": e.Graph.NumNodes(), "edges": e.Graph.NumEdges(), "self_loops": e.Notes.SelfLoops,
				"edge_elements": e.Graph.NumEdges() + e.Notes.Parallel + e.Notes.SelfLoops,
			})
			checkExports(t, e.Record)
		}
	}
}

func TestCorpusReported(t *testing.T) {
	rows, files := expectations(t, "reported")
	if len(rows) == 0 {
		t.Fatal("no file is listed")
	}
	for _, row := range rows {
		got := map[string]int{"records": 0, "nodes": 0, "edges": 0}
		for _, e := range files[row["file"]] {
			got["records"]++
			got["nodes"] += e.Graph.NumNodes()
			got["edges"] += e.Graph.NumEdges()
		}
		expectColumns(t, row, got)
	}
}

func TestCorpusSameMolecule(t *testing.T) {
	groups := make(map[string]string) // by histogram
	for _, e := range collect(t, graphio.Read(t.Context(), corpus.Path(t, "formats/same-molecule.sdf"), nil)) {
		name, histogram := e.Props["molecule"], fmt.Sprint(wl.NewHistogram(e.Graph))
		if !alike(e.Graph, parse(t, e.Props["smiles"]).Graph) {
			t.Errorf("%s, spelt %s, differs from its SMILES", name, e.Props["spelling"])
		}
		if other, ok := groups[histogram]; ok && other != name {
			t.Errorf("%s is the same as %s", name, other)
		}
		groups[histogram] = name
	}
	if len(groups) != 60 {
		t.Errorf("there are %d graphs, want 60", len(groups))
	}
}

// The SDF is RDKit's Kekulé form of most of the first SMILES, in their order.
func TestCorpusSMILESAgainstSDF(t *testing.T) {
	histograms := make(map[string]wl.Histogram)
	for e, err := range graphio.Read(t.Context(), corpus.Path(t, "data/molecules/molecules-100k.sdf.gz"), nil) {
		if err != nil {
			t.Fatal(err)
		}
		histograms[e.ID] = wl.NewHistogram(e.Graph)
	}
	same := 0
	for e, err := range graphio.Read(t.Context(), corpus.Path(t, "data/molecules/molecules-1m.smi.gz"), nil) {
		if h, ok := histograms[e.ID]; ok && slices.Equal(h, wl.NewHistogram(e.Graph)) {
			same++
		} else if ok || err != nil {
			t.Errorf("%s differs: %v, %v", e.ID, e.Graph, err)
		}
		if delete(histograms, e.ID); len(histograms) == 0 {
			break
		}
	}
	if same != 100_000 {
		t.Errorf("%d molecules are the same, want 100000", same)
	}
}

func TestCorpusDataSets(t *testing.T) {
	for _, c := range []struct {
		archive              string
		graphs, nodes, edges int
	}{
		{"tu/MUTAG", 188, 3371, 3721},
		{"tu/ENZYMES", 600, 19_580, 37_282},
		{"tu/NCI1", 4110, 122_747, 132_753},
	} {
		got := c
		got.graphs, got.nodes, got.edges = 0, 0, 0
		for _, e := range collect(t, graphio.Read(t.Context(), corpus.Unpacked(t, "data/"+c.archive+".tar.gz"), nil)) {
			got.graphs, got.nodes, got.edges = got.graphs+1, got.nodes+e.Graph.NumNodes(), got.edges+e.Graph.NumEdges()
		}
		if got != c {
			t.Errorf("got %v, want %v", got, c)
		}
	}
	if n := len(collect(t, graphio.Read(t.Context(), corpus.Unpacked(t, "data/molecules/real-sdf.tar.gz"), nil))); n != 6345 {
		t.Errorf("the real SDF files have %d records, want 6345", n)
	}
	if ids, err := graphio.ReadIDs(corpus.Path(t, "data/molecules/aids-queries.csv")); len(ids) != 100 || ids[0] != "50" {
		t.Errorf("the queries are %q, %v", ids, err)
	}
}
