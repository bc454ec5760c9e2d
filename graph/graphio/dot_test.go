package graphio_test

import (
	"strings"
	"testing"

	"example.com/simdb/graph/graphio"
)

var dotSamples = []sample{
	{"names alone", "digraph G { a -> b -> c; a -> a a -> b }", "f [  ] 0>0 0>1 0>1 1>2"},
	{"a name is the default label", `DiGraph "my cfg" { a [label=start] c [label=""] a -> b [label=true] }`, "my cfg [start  b] 0>2:true"},
	{"as Graphviz writes", "digraph {\n\tgraph [bb=\"0,0,\\\n54,108\"];\n\tnode [label=\"\\N\"];\n\ta\t[height=0.5,\n\tpos=\"27,90\"];\n\tb [label=\"\\N\\\\N\"]\n\ta -> b;\n}\n",
		`f [a b\\N] 0>1 map["bb":"0,0,54,108"]`},
	{"ports and records", `digraph { n1 [shape=record,label="{entry:\l|{<s0>T|<s1>F}}"]; n1:s0:s -> n2:n }`, `f [{entry:\l|{<s0>T|<s1>F}} n2] 0>1`},
	{"strings", `digraph { "a \"b" + /**/ " c" [label=<x<b>y</b>>; z=1e-05] -1.5 [label="\\"] 2a }`, `f [x<b>y</b> \\ 2a]`},
	{"comments", "# 1 \"cpp\"\n/* a\n-> */ digraph { a // -> b\n \"//\" [label=\"#\"] }", "f [a #]"},
	{"subgraphs as ends", "digraph { a -> {b c b} -> subgraph s {d} e, f -> subgraph s {} }", "f [     ] 0>1 0>2 1>3 2>3 4>3 5>3"},
	{"defaults are scoped, and for new nodes", "digraph { a node [label=x] a b subgraph s { node [label=y] edge [label=e] label=s b -> c } d -> a subgraph s { e } }",
		"f [a x y x y] 1>2:e 3>0"},
	{"strict", "strict digraph { a -> b [label=x] a -> b [label=y] a -> b b -> a }", "f [ ] 0>1:y 1>0"},
	{"keys", "digraph { a -> b [key=0] a -> b [key=1] a -> b [key=0, label=x] }", "f [ ] 0>1 0>1:x"},
	{"undirected", "strict graph { a -- b b -- a b -- b }", "f [ ] 0>1 1>0 1>1"},
	{"several", "digraph a { size=\"4,4\" }\ndigraph { x }\ndigraph {\nx -- y }\ndigraph {}", "a [] map[\"size\":\"4,4\"]\nf#1 []\nbad 2:4: the edges of a digraph..."},
	{"cut short", "digraph {\na -> b", `bad 0:2: expected a statement or "}", but found the end of the file`},
	{"open string", "digraph {\na [label=\"x]\n}\n", `bad 0:2: the string that starts here has no closing "`},
	{"open comment", "digraph {}\n/*\n", "f []\nbad 1:2: the comment that starts here..."},
	{"unquoted", "digraph { a -> node }", `bad 0:1: expected a node, but found "node": a name that is a keyword...`},
	{"a hyphen", "digraph { my-node -> b }", `bad 0:1: the name that starts with "my" has a hyphen...`},
	{"deep", "digraph {" + strings.Repeat("{", 2000), "bad 0:1: subgraphs are nested above the limit of 1000"},
	{"vast", "digraph {" + strings.Repeat("a,", 5000) + "a ->" + strings.Repeat("b,", 5000) + "b }", "bad 0:1: the graph is above the limit of 20000000 edges"},
}

func testDirected(t *testing.T, file string, samples []sample) {
	for _, s := range samples {
		t.Run(s.name, func(t *testing.T) {
			expect(t, describe(stream(t, file, s.text, &graphio.Options{Directed: true})), strings.Split(s.want, "\n")...)
		})
	}
}

func TestDOT(t *testing.T) { testDirected(t, "f.gv", dotSamples) }

var gxlSamples = []sample{
	{"IAM", `<?xml version="1.0"?><!DOCTYPE gxl SYSTEM "gxl-1.0.dtd"><gxl><graph id="m" edgeids="false" edgemode="undirected">
		<node id="_1"><attr name="chem"><string>C  </string></attr></node><node id="_2"><attr name="chem"><Integer>8</Integer></attr></node>
		<edge from="_1" to="_2"><attr name="valence"><int>2</int></attr></edge></graph></gxl>`, "m [C 8] 0>1:2 1>0:2"},
	{"directed by default", `<gxl><graph id="G"><edge from="a" to="b"/><edge from="b" to="c" isdirected="false"/></graph>
		<graph edgemode="defaultundirected"><edge from="a" to="b" isdirected="true"/></graph></gxl>`, "f [  ] 0>1 1>2 2>1\nf#1 [ ] 0>1"},
	{"types, tuples and nesting", `<gxl xmlns:xlink="http://www.w3.org/1999/xlink"><graph>
		<attr name="size"><tup><int>1</int><int>2</int></tup><attr name="unit"><string>m</string></attr></attr>
		<node id="a"><type xlink:href="schema.gxl#Class"/><graph><attr name="inner"><int>1</int></attr><node id="b"><type xlink:href="#Method"/></node></graph></node>
		<rel><attr name="type"><string>x</string></attr><relend target="a"/></rel></graph></gxl>`, `f [Class Method] map["size":"1,2"]`},
	{"defaults of Graphviz", `<gxl><graph><attr name="label" kind="node"><string>x</string></attr><node id="a"/></graph></gxl>`, "f [x]"},
	{"a bad graph", "<gxl><graph>\n<edge from=\"a\"/></graph><graph/></gxl>", "bad 0:2: an <edge> lacks its from or its to\nf#1 []"},
}

func TestGXL(t *testing.T) { testDirected(t, "f.gxl", gxlSamples) }

func TestFoldersOfLLVMAndIAM(t *testing.T) {
	dir := folder(t, ".main.dot", "digraph main {}", "._a.dot", "\x00", "train.cxl", "<GraphCollection/>", "a.gxl.gz", gzipped("<gxl><graph/></gxl>"))
	expect(t, describe(graphio.Read(t.Context(), dir, nil)), "main []", "a []")
}

func texts(samples []sample) (list []string) {
	for _, s := range samples {
		list = append(list, s.text[:min(len(s.text), 1000)])
	}
	return list
}

func FuzzDOT(f *testing.F) { fuzzFormat(f, "dot", texts(dotSamples)...) }
func FuzzGXL(f *testing.F) { fuzzFormat(f, "gxl", texts(gxlSamples)...) }
