package graphio_test

import (
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/testing/graphtest"
)

// The document is valid against the schema of GEXF 1.2draft.
func TestGEXFDocument(t *testing.T) {
	const line = `{"id":"a&b","nodes":["x",""],"node_ids":["p","q"],"edges":[[1,0,"<","directed"],[0,1]],"props":{"n":"1\n2"}}`
	const want = `<?xml version="1.0" encoding="UTF-8"?>
<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">
  <meta>
    <creator>simdb</creator>
    <description>{"id":"a\u0026b","props":{"n":"1\n2"}}</description>
  </meta>
  <graph defaultedgetype="directed" mode="static">
    <attributes class="node" mode="static">
      <attribute id="0" title="type" type="string"/>
    </attributes>
    <attributes class="edge" mode="static">
      <attribute id="0" title="kind" type="string"/>
    </attributes>
    <nodes>
      <node id="p" label="x"><attvalues><attvalue for="0" value="x"/></attvalues></node>
      <node id="q" label=""><attvalues><attvalue for="0" value=""/></attvalues></node>
    </nodes>
    <edges>
      <edge id="0" source="q" target="p" label="&lt;"><attvalues><attvalue for="0" value="&lt;"/></attvalues></edge>
      <edge id="1" source="p" target="q" type="mutual" label=""><attvalues><attvalue for="0" value=""/></attvalues></edge>
    </edges>
  </graph>
</gexf>
`
	r := collect(t, stream(t, "f.jsonl", line, nil))[0].Record
	if got, err := write("gexf", r); got != want || err != nil {
		t.Errorf("got %v and\n%s", err, got)
	}
	checkSame(t, "gexf", writeAndRead(t, "gexf", r, &graphio.Options{NodeLabel: "colour", EdgeLabel: "valence"}), r)
	expect(t, describe(stream(t, "f.gexf", want, &graphio.Options{NodeLabel: "none"})), "a&b [ ] 0-1 ...")
	expect(t, describe(stream(t, "f.gexf", strings.Replace(want, ">simdb<", ">Gephi<", 1), nil)), "f [x ] 0-1")
	expect(t, describe(stream(t, "f.gexf", strings.Replace(want, "}}", "}", 1), nil)), "bad 0:0: the <description> is not as simdb wrote it...")
}

func TestGEXFKeepsAnyProperty(t *testing.T) {
	props := map[string]string{" odd ": " \x00\x1b]]>&amp;\r\n\uFFFE\uFFFF\u0085 ", "empty": ""}
	if !testing.Short() {
		props["long"] = strings.Repeat("é ", 3<<20)
	}
	checkExports(t, graph.Record{ID: " a ", Graph: graphtest.Parse("C", ""), Props: props})
}

func TestGEXFRefusesWhatXMLCannotHold(t *testing.T) {
	one := graphtest.Parse("C", "")
	for _, r := range []graph.Record{
		{Graph: graphtest.Parse("a\x01", "")},
		{Graph: graphtest.Parse("a b", "0-1:\uFFFF")},
		{Graph: graphtest.Parse("\xff", "")},
		{Graph: one, ID: "\xff"},
		{Graph: one, Props: map[string]string{"note": "\xff"}},
	} {
		if text, err := write("gexf", r); text != "" || err == nil || !strings.Contains(err.Error(), "XML cannot hold") {
			t.Errorf("%v gave %q, %v", r, text, err)
		}
	}
}

func TestEditedGEXFIsNoLongerTheMolecule(t *testing.T) {
	text, _ := write("gexf", parse(t, "C[O-] ion"))
	expectWarnings(t, stream(t, "f.gexf", text, nil))
	text = strings.Replace(text, `label="O"`, `label="S"`, 1)
	expectWarnings(t, stream(t, "f.gexf", text, nil), "has been changed")
	if e := collect(t, stream(t, "f.gexf", text, nil))[0]; e.ID != "ion" || e.Graph.Label(1) != "S" || e.Source != nil {
		t.Errorf("got %v", e)
	}
}
