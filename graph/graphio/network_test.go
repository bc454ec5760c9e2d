package graphio_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/simdb/graph/graphio"
)

func gexfOf(nodes, edges string) string {
	return "<gexf xmlns='http://gexf.net/1.3'>\n<graph>\n<nodes>" + nodes + "</nodes>\n<edges>" + edges + "</edges>\n</graph>\n</gexf>\n"
}

func TestGEXF(t *testing.T) {
	testSamples(t, "f.gexf", []sample{
		{"labels repeat ids", gexfOf(`<node id="a" label="a"/><node id="b" label="b"/>`, ""), "f [ ]"},
		{"nested nodes", gexfOf(`<node id="a" label="x"><nodes><node id="b" label="y"/></nodes></node>`, ""), "f [x y]"},
		{"undeclared ends, repeated ids", gexfOf("", `<edge id="0" source="a" target="b"/><edge id="0" source="b" target="c"/>`), "f [  ] 0-1 1-2"},
		{
			"prefixes, edges first",
			`<g:gexf xmlns:g="u"><g:graph><g:edges><g:edge source="b" target="a"/></g:edges><g:nodes><g:node id="a" label="x"/></g:nodes></g:graph></g:gexf>`,
			"f [ x] 0-1",
		},
		{"declared encoding", "<?xml version='1.0' encoding='ISO-8859-1'?>" + gexfOf("<node id='a' label='\xe9'/>", ""), "f [é]"},
		{"no nodes", gexfOf("", ""), "f []"},
		{"cut short", gexfOf(`<node id="a"/>`, "")[:60], "bad 0:3: bad XML: unexpected EOF"},
		{"no id", gexfOf(`<node/>`, ""), "bad 0:3: a <node> has no id"},
		{"no target", gexfOf("", `<edge source="a"/>`), "bad 0:4: an <edge> lacks..."},
		{"other root", "<html/>", "bad 0:1: the root element is <html>, not <gexf>"},
		{"two documents", gexfOf("", "") + gexfOf("", ""), "bad 0:7: a second document..."},
	})
}

func TestGraphML(t *testing.T) {
	yEd := func(drawing string) string {
		return `<graphml><graph><node id="a"><data key="d">` + drawing + `</data></node></graph></graphml>`
	}
	group := func(active, open, closed string) string {
		const look = `<y:GroupNode><y:NodeLabel>%s</y:NodeLabel></y:GroupNode>`
		return fmt.Sprintf(`<y:Realizers active="%s">`+look+look+`</y:Realizers>`, active, open, closed)
	}
	const keys = `<graphml><key id="k" for="node" attr.name="type"><default>C</default></key><key id="p" for="graph" attr.name="class"/>`
	testSamples(t, "f.graphml", []sample{
		{
			"defaults and graph data",
			keys + `<graph id="G"><data key="p">1</data><node id="a"/><node id="b"><data key="k"><![CDATA[O]]></data></node><edge source="a" target="b"/></graph></graphml>`,
			`f [C O] 0-1 map["class":"1"]`,
		},
		{"several graphs", keys + `<graph id="x"><node id="a"/></graph><graph/></graphml>`, "x [C]\nf#1 []"},
		{"one bad graph", keys + "<graph>\n<node/><node id='a'/></graph><graph><node id='b'/></graph></graphml>", "bad 0:2: a <node> has no id\nf#1 [C]"},
		{"nested graph", keys + `<graph><node id="a"><graph><node id="b"/></graph><data key="k">N</data></node></graph></graphml>`, "f [N C]"},
		{"hyperedge", keys + `<graph><node id="a"/><hyperedge><endpoint node="a"/></hyperedge></graph></graphml>`, "f [C]"},
		{"yEd", `<graphml><graph><node id="a"><data key="d"><y:ShapeNode><y:NodeLabel>x</y:NodeLabel></y:ShapeNode></data></node></graph></graphml>`, "f [x]"},
		{"yEd layout", yEd(`<y:NodeLabel> x<y:LabelModel><y:Smart/></y:LabelModel> </y:NodeLabel>`), "f [x]"},
		{"yEd title and rows", yEd(`<y:NodeLabel>title</y:NodeLabel><y:NodeLabel>row<y:LabelModel/></y:NodeLabel>`), "f [title]"},
		{"yEd open group", yEd(group("0", "open", "closed")), "f [open]"},
		{"yEd closed group", yEd(group("1", "open", "closed")), "f [closed]"},
		{"yEd group with no name", yEd(group("0", "", "Folder 1")), "f []"},
		{
			"yEd edge",
			`<graphml><graph><edge source="a" target="b"><data key="d"><y:EdgeLabel>x<y:Placement/></y:EdgeLabel></data></edge></graph></graphml>`,
			"f [ ] 0-1:x",
		},
		{
			"keys that share a name",
			keys + `<key id="n" for="all" attr.name="type"/><key id="e" for="edge" attr.name="type"/><graph>
			<node id="a"><data key="n">1</data></node><node id="b"><data key="k">O</data></node><node id="c"/>
			<edge source="a" target="b"><data key="n">2</data></edge><edge source="b" target="c"><data key="e">x</data></edge></graph></graphml>`,
			"f [1 O C] 0-1:2 1-2:x",
		},
		{
			"defaults of graphs",
			`<graphml><key id="s" for="graph" attr.name="set"><default>a</default></key>
			<graph id="x"/><graph id="y"><data key="s">b</data></graph><graph id="z"><data key="s"/></graph></graphml>`,
			`x [] map["set":"a"]` + "\n" + `y [] map["set":"b"]` + "\nz []",
		},
		{"no graph", keys + `</graphml>`, "bad 0:1: found no <graph> element"},
	})
}

const attributed = `<gexf><graph defaultedgetype="directed">
<attributes class="node"><attribute id="0" title="element"><default>C</default></attribute><attribute id="1" title="Colour"/></attributes>
<attributes class="edge"><attribute id="0" title="valence"/></attributes>
<nodes><node id="a" label="a"/><node id="b" label="b"><attvalues><attvalue for="0" value="O"/><attvalue for="1" value="red"/></attvalues></node></nodes>
<edges><edge source="b" target="a"><attvalues><attvalue for="0" value="2"/></attvalues></edge>
<edge source="a" target="b" type="undirected"><attvalues><attvalue for="0" value="3"/></attvalues></edge><edge source="a" target="a"/></edges>
</graph></gexf>`

func TestChoiceOfLabels(t *testing.T) {
	for want, opts := range map[string]graphio.Options{
		"[C O] 0-1 {2 1 1 element  [Colour] [valence] []}":       {},
		"[ red] 0-1:2 {2 1 1 Colour valence [element] [] []}":    {NodeLabel: "colour", EdgeLabel: "valence"},
		"[a b] 0-1 {2 1 1 label  [Colour element] [valence] []}": {NodeLabel: "label"},
		"[ ] 0-1 {2 1 1   [Colour element] [valence] []}":        {NodeLabel: "none"},
	} {
		e := collect(t, stream(t, "f.gexf", attributed, &opts))[0]
		expect(t, []string{fmt.Sprint(e.Graph, " ", e.Notes)}, want)
	}
	expect(t, describe(stream(t, "f.gexf", attributed, &graphio.Options{NodeLabel: "kind"})),
		`bad 0:0: the nodes have no attribute "kind": choose from ["Colour" "element" "none"]`)
}

func TestTypesOfGraphDatabasesAreSuggested(t *testing.T) {
	for name, node := range map[string]string{"labels": `<node id="a" labels=":A"/>`, "labelV": `<node id="a"><data key="labelV">:A</data></node>`} {
		text := "<graphml><graph>" + node + "</graph></graphml>"
		expect(t, describe(stream(t, "f.graphml", text, nil)), "f []")
		expectWarnings(t, stream(t, "f.graphml", text, nil), "use --node-label "+name)
		expect(t, describe(stream(t, "f.graphml", text, &graphio.Options{NodeLabel: name})), "f [:A]")
		expectWarnings(t, stream(t, "f.graphml", text, &graphio.Options{NodeLabel: name}))
	}
}

func TestSelfLoopsInEveryFormat(t *testing.T) {
	counted := &graphio.Options{SelfLoops: true}
	dir := folder(t,
		"a.jsonl", `{"nodes":["a","b"],"edges":[[0,1],[1,1,"x"]]}`,
		"b.txt", "t #\nv 0 a\nv 1 b\ne 0 1\ne 1 1 x\n",
		"c.gexf", gexfOf(`<node id="0" label="a"/><node id="1" label="b"/>`, `<edge source="0" target="1"/><edge source="1" target="1" label="x"/>`),
		"d.graphml", `<graphml><graph><node id="0"><data key="type">a</data></node><node id="1"><data key="type">b</data></node>
			<edge source="0" target="1"/><edge source="1" target="1"><data key="type">x</data></edge></graph></graphml>`,
		"S_A.txt", "1,2\n2,1\n2,2\n", "S_graph_indicator.txt", "1\n1\n", "S_node_labels.txt", "a\nb\n", "S_edge_labels.txt", "y\ny\nx\n",
	)
	plain, all := collect(t, graphio.Read(t.Context(), dir, nil)), collect(t, graphio.Read(t.Context(), dir, counted))
	if len(all) != 5 {
		t.Fatalf("got %d records", len(all))
	}
	for i, e := range all {
		if e.Graph.Label(1) != "b↻[x]" || e.Notes.SelfLoops != 0 || plain[i].Graph.Label(1) != "b" || plain[i].Notes.SelfLoops != 1 {
			t.Errorf("%s gave %v, and by default %v", e.File, e, plain[i])
		}
		for _, format := range []string{"jsonl", "gexf"} {
			checkSame(t, format, writeAndRead(t, format, e.Record, counted), e.Record)
			checkSame(t, format, writeAndRead(t, format, e.Record, nil), plain[i].Record)
		}
	}
}

func TestLoopsCollideWithNoLabel(t *testing.T) {
	counted := &graphio.Options{SelfLoops: true}
	texts := []string{"", "a", "↻", "↻↻", "[]", "↻[]", "a↻[a]", "]↻["}
	loops := []string{""}
	for i, a := range texts {
		loops = append(loops, fmt.Sprintf("[0,0,%q]", a))
		for _, b := range texts[i:] {
			loops = append(loops, fmt.Sprintf("[0,0,%q],[0,0,%q]", a, b))
		}
	}
	seen := make(map[string]string)
	for _, label := range texts {
		for _, edges := range loops {
			line := fmt.Sprintf(`{"id":"g","nodes":[%q],"edges":[%s]}`+"\n", label, edges)
			r := collect(t, stream(t, "f.jsonl", line, counted))[0].Record
			if other, ok := seen[r.Graph.Label(0)]; ok {
				t.Errorf("%s and %s both give %v", line, other, r.Graph)
			}
			seen[r.Graph.Label(0)] = line
			if back, _ := write("jsonl", r); back != strings.ReplaceAll(line, `0,0,""`, "0,0") {
				t.Errorf("%s came back as %s", line, back)
			}
		}
	}
	expect(t, describe(stream(t, "f.jsonl", `{"nodes":["a"],"edges":[[0,0,"y"],[0,0,"x","directed"]]}`, counted)), "f [a↻[x]↻[y]]")
}

func TestLargeNetwork(t *testing.T) {
	const n = 100_000
	var edges strings.Builder
	for v := range n {
		fmt.Fprintf(&edges, "<edge source='n%d' target='n%d'/>\n", v, (v+1)%n)
	}
	e := collect(t, stream(t, "f.gexf", gexfOf("", edges.String()), nil))[0]
	if e.Graph.NumNodes() != n || e.Graph.NumEdges() != n {
		t.Fatalf("got %d nodes and %d edges", e.Graph.NumNodes(), e.Graph.NumEdges())
	}
	checkExports(t, e.Record)
}

func TestTVE(t *testing.T) {
	testSamples(t, "f.txt", []sample{
		{"gSpan", "t # 0\nv 0 1\nv 1 2\ne 0 1 3\nt # 1 * 5\nt # -1\n", "0 [1 2] 0-1:3\n1 []"},
		{"own ids, no labels", "% comment\nt # g\nv 5\nv\tx\nv 0\ne x 0\n", "g [  ] 1-2"},
		{"no name", "t #\nv 0 a b\n", "f [a b]"},
		{"unknown end", "t # a\nv 0 C\ne 0 1 x\nt # b\n", "bad 0:3: the edge joins \"0\" and \"1\"...\nb []"},
		{"repeated node", "t # a\nv 0 C\nv 0 N\n", `bad 0:3: two nodes have the id "0"`},
		{"stray line", "t # a\nq 1\n", "bad 0:2: expected..."},
	})
}

func TestTU(t *testing.T) {
	set := []string{
		"S_A.txt", "1, 3\n3, 1\n2,4\n", "S_graph_indicator.txt.gz", gzipped("1\n2\n1\n2\n"), "README.txt", "words",
		"S_node_labels.txt", "a\nb\nc\nd\r\n\n", "S_edge_labels.txt", "7\n7\n8", "S_graph_labels.txt", "1\n-1\n", "S_node_attributes.txt", "0.5",
	}
	want := []string{`1 [a c] 0-1:7 map["class":"1"]`, `2 [b d] 0-1:8 map["class":"-1"]`}
	dir := folder(t, set...)
	expect(t, describe(graphio.Read(t.Context(), dir, nil)), want...)
	expect(t, describe(graphio.Read(t.Context(), filepath.Join(dir, "S_A.txt"), nil)), want...)
	if all := collect(t, graphio.Read(t.Context(), dir, nil)); all[0].Notes.Directed+all[0].Notes.Parallel != 0 || all[1].Notes.Directed != 1 {
		t.Errorf("the notes are %v and %v", all[0].Notes, all[1].Notes)
	}
	for _, c := range [][]string{
		{"S_node_labels.txt", "a\n", "bad 0:0: S_node_labels.txt has 1 lines, but there are 4 nodes"},
		{"S_A.txt", "1, 9\n", "bad 0:0: S_A.txt, line 1: expected two node numbers from 1 to 4..."},
		{"S_A.txt", "1, 2\n2, 4\n4, 2\n", "bad 0:0: S_A.txt, line 1: the edge joins graphs 1 and 2", "2 [b d]..."},
	} {
		expect(t, describe(graphio.Read(t.Context(), folder(t, append(set, c[:2]...)...), nil)), c[2:]...)
	}
	expect(t, describe(graphio.Read(t.Context(), folder(t, set[:2]...), nil)), "bad 0:0: the TU set has no S_graph_indicator.txt")
}

func TestJSONLines(t *testing.T) {
	testSamples(t, "f.jsonl", []sample{
		{"by hand", `{"id": 7, "nodes": ["a", 1], "edges": [ [0, 1, "x,\"]"] ], "props": {"n": 1.50, "ok": true}}`, `7 [a 1] 0-1:x,"] map["n":"1.50" "ok":"true"]`},
		{"molecules", `{"smiles":"OCC"}` + "\n" + `{"atoms":["C","H",{"element":"O","charge":-1}],"bonds":[[0,1],[0,2]]}`, "f [O C C] 0-1:single 1-2:single\nf#1 [C O] 0-1:single"},
		{"pairs", `{"a":1,"b":2,"ged":3,"lower":2,"computed":true}` + "\n" + `{"a":1,"b":2,"similarity":0}`, "pair {1 2 distance 2 3 true }\npair {1 2 similarity 0 0 false }"},
		{"bad pair", `{"a":1,"b":2}`, "bad 0:1: a pair needs..."},
		{"edge to nowhere", `{"nodes":["a"],"edges":[[0,1]]}`, "bad 0:1: edge 0 joins nodes 0 and 1..."},
		{"misspelt", `{"nodes":["a"],"edge":[]}`, `bad 0:1: unknown field "edge"...`},
		{"wrong type", `{"nodes":3}`, "bad 0:1: nodes cannot be a JSON number"},
		{"two on a line", `{"nodes":[]}{"nodes":[]}`, "bad 0:1: expected one object..."},
		{"Latin-1", "{\"nodes\":[\"\xe9\"]}", "bad 0:1: the line is not UTF-8..."},
		{"not a number", `{"nodes":[],"props":{"x":NaN}}`, `bad 0:1: the line is not JSON from "NaN}}" on...`},
		{"document", "[\n" + `{"nodes":[]}` + "\n]", "fatal: f.jsonl: this is a JSON document..."},
	})
}
