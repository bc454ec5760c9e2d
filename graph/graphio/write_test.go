package graphio_test

import (
	"bytes"
	"errors"
	"maps"
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/testing/graphtest"
)

func write(format string, r graph.Record) (string, error) {
	var text strings.Builder
	w, err := graphio.NewWriter(&text, format)
	if err == nil {
		err = errors.Join(w.Write(r), w.Close())
	}
	return text.String(), err
}

func writeAndRead(t testing.TB, format string, r graph.Record, opts *graphio.Options) graph.Record {
	t.Helper()
	text, err := write(format, r)
	if err != nil {
		t.Fatal(err)
	}
	back := collect(t, stream(t, "f."+format, text, opts))
	if len(back) != 1 {
		t.Fatalf("%d records came back from %.2000s", len(back), text)
	}
	return back[0].Record
}

// checkLossless requires that r comes back from JSON Lines just as it is.
func checkLossless(t testing.TB, r graph.Record) {
	t.Helper()
	back := writeAndRead(t, "jsonl", r, &graphio.Options{IDField: "\x00", NodeLabel: "none", EdgeLabel: "x", AsDrawn: true})
	checkSame(t, "jsonl", back, r)
}

func checkSame(t testing.TB, format string, back, r graph.Record) {
	t.Helper()
	if back.ID != r.ID || !back.Graph.Equal(r.Graph) || !bytes.Equal(back.Source, r.Source) || !maps.Equal(back.Props, r.Props) {
		t.Errorf("%s turned\n%.2000v into\n%.2000v", format, r, back)
	}
}

func checkExports(t testing.TB, r graph.Record) {
	t.Helper()
	checkLossless(t, r)
	checkSame(t, "gexf", writeAndRead(t, "gexf", r, nil), r)
}

func TestRoundTrips(t *testing.T) {
	for name, text := range clean {
		for _, e := range collect(t, stream(t, name, text, nil)) {
			if e.Pair == nil {
				checkExports(t, e.Record)
			}
		}
	}
	checkExports(t, collect(t, stream(t, "f.gexf", attributed, &graphio.Options{EdgeLabel: "valence"}))[0].Record)
	checkExports(t, graph.Record{ID: "\"<&\\\n\x00", Graph: graphtest.Parse(`0 1 2`, `0-1:0 1-2:<"&'>`), Props: map[string]string{"": "", "é\t": "\r\n"}})
	checkExports(t, graph.Record{ID: "empty", Graph: new(graph.Graph)})
	for seed := range uint64(20) {
		checkExports(t, graph.Record{ID: "random", Graph: graphtest.Random(graphtest.Rand(seed), 12)})
	}
}

func TestMoleculesComeBackFromSDF(t *testing.T) {
	spellings := []string{strings.Repeat("c1cc[n+](cc1)", 200) + "[CH2]"}
	for _, m := range molecules {
		spellings = append(spellings, strings.Fields(m.spellings)...)
	}
	for _, smiles := range spellings {
		r := parse(t, smiles+" name")
		r.Props = map[string]string{"two words": "a\n\nb", "empty": ""}
		checkExports(t, r)
		for _, r.Source = range [][]byte{r.Source, nil} {
			back := writeAndRead(t, "sdf", r, nil)
			if back.ID != r.ID || !maps.Equal(back.Props, r.Props) || r.Source != nil && !back.Graph.Equal(r.Graph) || back.Graph.NumEdges() != r.Graph.NumEdges() {
				t.Errorf("SDF turned %.50s into %v", smiles, back)
			}
		}
	}
}

func TestSDFIsKekuleWithChargesAndHydrogens(t *testing.T) {
	r := parse(t, "[13cH]1cc[n-]c1[CH2] ion")
	r.Props = map[string]string{"note": "$$$$\n> <x>"}
	const atom = "    0.0000    0.0000    0.0000 "
	const want = "ion\n     simdb          2D\n\n  6  6  0  0  0  0  0  0  0  0999 V2000\n" +
		atom + "C   0  0  0  0  0  0  0  0  0  0  0  0\n" + atom + "C   0  0  0  0  0  0  0  0  0  0  0  0\n" +
		atom + "C   0  0  0  0  0  0  0  0  0  0  0  0\n" + atom + "N   0  0  0  0  0  0  0  0  0  0  0  0\n" +
		atom + "C   0  0  0  0  0  0  0  0  0  0  0  0\n" + atom + "C   0  0  0  0  0  3  0  0  0  0  0  0\n" +
		"  1  2  1  0\n  2  3  2  0\n  3  4  1  0\n  4  5  1  0\n  1  5  2  0\n  5  6  1  0\n" +
		"M  CHG  1   4  -1\nM  ISO  1   1  13\nM  END\n>  <note>\n\\$$$$\n\\> <x>\n\n$$$$\n"
	if got, err := write("sdf", r); got != want || err != nil {
		t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
	}
}

func TestAQuadrupleBondGainsNoHydrogensInSDF(t *testing.T) {
	for smiles, want := range map[string]string{"[Cr]$[Cr] m": "[Cr]#[Cr]", "C$C m": "[C]#[C]"} {
		if got := canonical(t, writeAndRead(t, "sdf", parse(t, smiles), nil)); got != want {
			t.Errorf("%s comes back as %s, want %s", smiles, got, want)
		}
	}
}

func TestOddIDsComeBackFromSMILES(t *testing.T) {
	for _, id := range []string{"smiles", "|a|", "|^1:0|", "a b", "a,b", "a\tb", "a\nb", `"a"`, "#1", "CCN"} {
		for _, smiles := range []string{"CO", "C[C@H](N)O |&1:1|"} {
			for _, whole := range []bool{false, true} {
				r := parse(t, smiles)
				r.ID = id
				line, err := write("smiles", r)
				back := collect(t, stream(t, "f.smi", line+"CC\tnext\n", &graphio.Options{WholeNames: whole}))
				if err != nil || len(back) != 2 || back[0].ID != id || canonical(t, back[0].Record) != smiles {
					t.Errorf("%q is read as %v, %v", line, back, err)
				}
				if got := writeAndRead(t, "smiles", r, nil).ID; got != id {
					t.Errorf("alone, %q has the id %q", line, got)
				}
			}
		}
	}
}

func TestPairsComeBack(t *testing.T) {
	var text strings.Builder
	w, _ := graphio.NewWriter(&text, "jsonl")
	pairs := []graph.Pair{
		{A: "a", B: "b"},
		{A: "1", B: "é", Lower: 0, Upper: 7, Computed: true},
		{A: "a", B: "b", Kind: graph.Similarity, Lower: 1.0 / 3, Upper: 1.0 / 3},
	}
	for _, p := range pairs {
		if err := errors.Join(w.WritePair(p), w.Close()); err != nil {
			t.Fatal(err)
		}
	}
	back := collect(t, stream(t, "", text.String(), nil))
	for i, p := range pairs {
		if *back[i].Pair != p {
			t.Errorf("%v came back as %v", p, *back[i].Pair)
		}
	}
}

func TestWhatCannotBeWritten(t *testing.T) {
	refused := func(err error, want string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	one := graphtest.Parse("C", "")
	for _, c := range []struct {
		format string
		record graph.Record
		want   string
	}{
		{"dot", graph.Record{Graph: one}, "use jsonl, sdf, smiles or gexf"},
		{"jsonl", graph.Record{}, "no graph"},
		{"jsonl", graph.Record{ID: "\xff", Graph: one}, "not UTF-8"},
		{"gexf", graph.Record{Graph: one, Source: []byte{99}}, "source is damaged"},
		{"sdf", graph.Record{Graph: graphtest.Parse("if else", "")}, `only molecules, but node 0 has the label "if"`},
		{"sdf", graph.Record{Graph: graphtest.Parse("C C", "0-1")}, `only molecules, but an edge has the label ""`},
	} {
		text, err := write(c.format, c.record)
		if refused(err, c.want); text != "" {
			t.Errorf("a refused record wrote %q", text)
		}
	}
	w, _ := graphio.NewWriter(new(bytes.Buffer), "gexf")
	refused(w.WritePair(graph.Pair{A: "a", B: "b"}), "cannot hold pairs")
	refused(errors.Join(w.Write(graph.Record{Graph: one}), w.Write(graph.Record{Graph: one})), "holds one graph")
}
