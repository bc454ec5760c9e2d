package graphio_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/graph/canon"
	"example.com/simdb/internal/testing/corpus"
	"example.com/simdb/internal/testing/graphtest"
)

func TestDirectionInEveryFormat(t *testing.T) {
	const given, mixed = "f [ ] 1>0 1>0 1>1", "f [ ] 0>1 1>0 1>0"
	testDirected(t, "f", []sample{
		{"GEXF that does not say", `<gexf><graph><node id="a"/><edge source="b" target="a"/><edge source="b" target="a"/><edge source="b" target="b"/></graph></gexf>`, given},
		{"mixed GEXF", `<gexf><graph defaultedgetype="directed"><node id="a"/><edge source="b" target="a"/><edge source="b" target="a" type="mutual"/></graph></gexf>`, mixed},
		{"mixed GraphML", `<graphml><graph edgedefault="undirected"><edge source="a" target="b"/><edge source="b" target="a" directed="true"/></graph></graphml>`, mixed},
		{"t v e", "t #\nv 0\nv 1\ne 1 0\ne 1 1\ne 1 0\n", given},
		{"plain JSON", `{"nodes":["",""],"edges":[[1,0],[1,1],[1,0]]}`, given},
		{"mixed JSON", `{"nodes":["",""],"edges":[[1,0],[1,0,"","directed"]]}`, mixed},
		{"undirected JSON", `{"nodes":["",""],"edges":[[1,0]],"directed":false}`, "f [ ] 0>1 1>0"},
		{"SMILES", "CCO a\nCCN b\n", "bad 0:1: a molecule has no direction...\nbad 1:2: a molecule has no direction..."},
		{"SDF", "a\n\n\n" + ethanolTable, "bad 0:..."},
		{"an exported molecule", `{"nodes":["C"],"atoms":["C"]}`, "bad 0:1: a molecule has no direction..."},
	})
	expectWarnings(t, stream(t, "f.dot", "graph { a -- b }", &graphio.Options{Directed: true}), "one each way")
}

func TestDirectionAndVectorsOfTU(t *testing.T) {
	dir := folder(t, "S_A.txt", "1, 2\n2, 1\n2, 2\n", "S_graph_indicator.txt", "1\n1\n2\n", "S_node_attributes.txt", "1, 2.5, 3\n4, 5, 6\n7, 8, nan\n")
	expect(t, describe(graphio.Read(t.Context(), dir, &graphio.Options{Directed: true, NodeVector: "3,2"})),
		"1 [[3 2.5] [6 5]] 0>1 1>0 1>1", `bad 1:0: S_node_attributes.txt, line 3: node "3" has "nan" for the attribute "3"...`)
}

func TestNodeVectors(t *testing.T) {
	const placed = "f [a[1.5 -2]]"
	for _, s := range []sample{
		{"GXL", `<gxl><graph><node id="n"><attr name="y"><float> -2 </float></attr><attr name="x"><double>15e-1</double></attr><attr name="type"><string>a</string></attr></node></graph></gxl>`, placed},
		{"GraphML with a default", `<graphml><key id="0" attr.name="X"/><key id="1" for="node" attr.name="y"><default>-2</default></key>
			<graph><node id="n"><data key="0">1.5</data><data key="kind">a</data></node></graph></graphml>`, placed},
		{"a position in GEXF", `<gexf xmlns:viz="v"><graph><node id="n" label="a"><viz:position x="1.5" y="-2" z="0"/></node></graph></gexf>`, placed},
		{"a position in DOT", `graph { n [label=a pos="1.5,-2!"] }`, placed},
		{"attributes before the position", `graph { n [label=a x=1.5 y=-2 pos="0,0"] }`, placed},
		{"named in JSON", `{"nodes":["a"],"vectors":[[0,-2,"1.5"]],"vector_names":["z","y","x"]}`, placed},
		{"in order in JSON", `{"nodes":["a"],"vectors":[[1.5,-2]]}`, placed},
		{"too long", `{"nodes":["a"],"vectors":[[1,2,3]]}`, `bad 0:1: node "0" has 3 numbers...`},
		{"null", `{"nodes":["a"],"node_ids":["n"],"vectors":[[1,null]]}`, `bad 0:1: node "n" has no value of the attribute "y"...`},
		{"missing", `graph { m [x=1 y=1] n [x=1] }`, `bad 0:0: node "n" has no value of the attribute "y"...`},
		{"mistyped", `graph { n [x=1 why=1] }`, `bad 0:0: node "n" has no value of the attribute "y", which its vector needs; the nodes have ["label" "why" "x"]`},
		{"a decimal comma", `graph { n [x="1,5" y=1] }`, `bad 0:0: node "n" has "1,5" for the attribute "x"...`},
		{"infinite", `graph { n [x=1 y=inf] }`, `bad 0:0: node "n" has "inf" for the attribute "y"...`},
		{"t v e", "t # a\nv 0 C\n", `bad 0:2: node "0" has no attribute "x"...`},
	} {
		t.Run(s.name, func(t *testing.T) {
			expect(t, describe(stream(t, "f", s.text, &graphio.Options{NodeVector: "x, y"})), s.want)
		})
	}
	const typed = `graph { n [type=1 kind=a] }`
	expect(t, describe(stream(t, "f", typed, &graphio.Options{NodeVector: "type"})), "f [a[1]]")
	expect(t, describe(stream(t, "f", typed, &graphio.Options{NodeVector: "type", NodeLabel: "type"})), `fatal: the attribute "type" cannot be both...`)
	expect(t, describe(stream(t, "f", typed, &graphio.Options{NodeVector: "x,,y"})), `fatal: the node vector "x,,y" is not a list...`)
}

func TestExportsKeepDirectionAndVectors(t *testing.T) {
	r := graphtest.Rand(1)
	for n := range 40 {
		g := graphtest.Random(r, n/4)
		if n%2 == 0 {
			g = graphtest.RandomDirected(r, n/4)
		}
		names := []string{"", "type,<y>", "label"}[n%3]
		if names != "" {
			g = graphtest.WithRandomVectors(r, g, 1+strings.Count(names, ","))
		}
		record, opts := graph.Record{ID: "a", Graph: g}, &graphio.Options{Directed: g.Directed(), NodeVector: names}
		for _, format := range []string{"jsonl", "gexf"} {
			var text strings.Builder
			w, _ := graphio.NewWriter(&text, format)
			w.NodeVector = names
			if err := w.Write(record); err != nil || w.Close() != nil {
				t.Fatal(err)
			}
			checkSame(t, format, collect(t, stream(t, "f", text.String(), opts))[0].Record, record)
			if g.Dim() > 0 {
				expectWarnings(t, stream(t, "f", text.String(), nil), "--node-vector "+names)
			}
		}
		data, _ := g.MarshalJSON()
		checkSame(t, "MarshalJSON", collect(t, stream(t, "a.jsonl", string(data), opts))[0].Record, record)
		if _, err := write("sdf", record); err == nil && (g.Directed() || g.Dim() > 0) {
			t.Errorf("SDF took %v", g)
		}
	}
}

func TestCorpusOfControlFlow(t *testing.T) {
	path := filepath.Join(corpus.Unpacked(t, "data/ged/cfg.tar.gz"), "graphs.jsonl")
	all, classes := collect(t, graphio.Read(t.Context(), path, &graphio.Options{Directed: true})), make(map[string]bool)
	for _, e := range all {
		form, err := canon.NewForm(t.Context(), e.Graph, canon.Unlimited)
		if err != nil {
			t.Fatal(err)
		}
		classes[form.Key] = true
	}
	if len(all) != 12145 || len(classes) != 6448 {
		t.Errorf("%d graphs fall into %d classes, want 12145 and 6448", len(all), len(classes))
	}
}

func TestCorpusOfLetters(t *testing.T) {
	path := filepath.Join(corpus.Unpacked(t, "data/ged/letter-high.tar.gz"), "train")
	all := collect(t, graphio.Read(t.Context(), path, &graphio.Options{NodeVector: "x,y"}))
	for _, e := range all {
		if e.ID+".gxl" != filepath.Base(e.File) || e.Graph.Dim() != 2 {
			t.Errorf("%s gave %s %v", e.File, e.ID, e.Graph)
		}
	}
	if len(all) != 750 {
		t.Errorf("got %d letters, want 750", len(all))
	}
}

func ExampleOptions_directed() {
	const file = `digraph job { start [x=0 y=0] work [x=1 y=0.5] start -> work work -> work [label=retry] }`
	opts := &graphio.Options{Directed: true, NodeLabel: "label", NodeVector: "x,y"}
	for e, err := range graphio.ReadStream(context.Background(), strings.NewReader(file), "job.dot", opts) {
		fmt.Println(e.ID, e.Graph, err)
	}
	// Output: job [start[0 0] work[1 0.5]] 0>1 1>1:retry <nil>
}
