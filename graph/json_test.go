package graph_test

import (
	"encoding/json"
	"fmt"
	"log"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/multi"
	"gonum.org/v1/gonum/graph/simple"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

func TestJSONRoundTrip(t *testing.T) {
	odd, _ := graph.New([]string{"", `"\<,`, "\x00\n", "größe\uFFFD", "😀"}, []graph.Edge{{U: 0, V: 1}, {U: 4, V: 1, Label: "],"}})
	graphs, r := []*graph.Graph{new(graph.Graph), odd}, graphtest.Rand(1)
	for n := range 30 {
		graphs = append(graphs, graphtest.Random(r, n+1))
	}
	for _, g := range graphs {
		data, err := json.Marshal(*g)
		var back graph.Graph
		if err != nil || json.Unmarshal(data, &back) != nil || !back.Equal(g) {
			t.Errorf("%v came back from %s as %v (%v)", g, data, &back, err)
		}
	}
	latin1, _ := graph.New([]string{"gr\xf6\xdfe"}, nil)
	if data, err := json.Marshal(latin1); err == nil {
		t.Errorf("a label that is not UTF-8 was written as %s", data)
	}
}

var badJSON = []string{
	`[]`, `"C"`, `{"smiles":"CCO"}`, `{"edges":[]}`, `{"nodes":"C"}`, `{"nodes":[1]}`, `{"nodes":[null]}`,
	"{\"nodes\":[\"\xf6\"]}", `{"nodes":["\udcf6"]}`, `{"nodes":["a"],"edges":{}}`,
	`{"nodes":["a","b"],"edges":[null]}`, `{"nodes":["a","b"],"edges":[[1]]}`, `{"nodes":["a","b"],"edges":[[null,1]]}`,
	`{"nodes":["a","b"],"edges":[[0,2]]}`, `{"nodes":["a","b"],"edges":[[-1,0]]}`, `{"nodes":["a","b"],"edges":[[0.5,1]]}`,
	`{"nodes":["a","b"],"edges":[[1,1]]}`, `{"nodes":["a","b"],"edges":[[0,1],[1,0]]}`,
	`{"nodes":["a","b"],"edges":[[0,1,"","directed"]]}`, `{"nodes":["a"],"directed":"yes"}`,
	`{"nodes":["a"],"vectors":[[null]]}`, `{"nodes":["a"],"vectors":[[1],[2]]}`, `{"nodes":["a","b"],"vectors":[[1],[2,3]]}`, `{"nodes":["a"],"vectors":[[1e999]]}`,
}

func TestBadJSON(t *testing.T) {
	for _, text := range badJSON {
		var g graph.Graph
		if err := json.Unmarshal([]byte(text), &g); err == nil {
			t.Errorf("%s was read as %v", text, &g)
		}
	}
}

func FuzzJSON(f *testing.F) {
	for _, text := range append(badJSON, `{}`, `null`, `{"nodes":["a","\uFFFD"],"edges":[[1,0,"x"]]}`) {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var g, back graph.Graph
		if g.UnmarshalJSON(data) != nil {
			return
		}
		again, err := json.Marshal(g)
		if err != nil || json.Unmarshal(again, &back) != nil || !back.Equal(&g) {
			t.Fatalf("%v came back from %s as %v (%v)", &g, again, &back, err)
		}
	})
}

// A program's own struct keeps its fields beside those of a record.
func TestJSONOfEmbeddedRecord(t *testing.T) {
	data, err := json.Marshal(struct {
		graph.Record
		Rank int
	}{graph.Record{ID: "a", Graph: new(graph.Graph)}, 3})
	if want := `{"ID":"a","Graph":{"nodes":[],"edges":[]},"Props":null,"Source":null,"Rank":3}`; err != nil || string(data) != want {
		t.Errorf("got %s (%v), want %s", data, err, want)
	}
}

func TestFromGonumTellsWhatItDrops(t *testing.T) {
	var dropped []graph.Edge
	opts := &graph.GonumOptions{Dropped: func(e graph.Edge) { dropped = append(dropped, e) }}
	expect := func(g *graph.Graph, err error) func(...graph.Edge) {
		return func(want ...graph.Edge) {
			t.Helper()
			if err != nil || g.NumEdges() != 1 || !slices.Equal(dropped, want) {
				t.Errorf("%v (%v) dropped %v, want %v", g, err, dropped, want)
			}
			dropped = nil
		}
	}
	undirected, directed, lines := simple.NewUndirectedGraph(), simple.NewDirectedGraph(), multi.NewUndirectedGraph()
	a, b := simple.Node(5), simple.Node(7)
	for _, e := range []simple.Edge{{F: a, T: b}, {F: b, T: a}} {
		undirected.SetEdge(e)
		directed.SetEdge(e)
		lines.SetLine(lines.NewLine(e.F, e.T))
	}
	lines.SetLine(lines.NewLine(b, b))
	expect(graph.FromGonum(undirected, opts))()
	expect(graph.FromGonum(directed, opts))(graph.Edge{U: 1, V: 0})
	expect(graph.FromGonum(lines, opts))(graph.Edge{U: 0, V: 1}, graph.Edge{U: 1, V: 1})
}

func ExampleDropped() {
	edges := []graph.Edge{{U: 0, V: 1, Label: "road"}, {U: 1, V: 1, Label: "ring"}, {U: 1, V: 0, Label: "rail"}}
	g, _ := graph.New([]string{"town", "city"}, edges)
	fmt.Println(g, "without", graph.Dropped(edges))
	// Output: [town city] 0-1:rail without [{0 1 road} {1 1 ring}]
}

func ExampleGraph_MarshalJSON() {
	var g graph.Graph
	if err := json.Unmarshal([]byte(`{"nodes": ["C", "C", "O"], "edges": [[2, 1, "double"], [0, 1]]}`), &g); err != nil {
		log.Fatal(err)
	}
	data, _ := json.Marshal(g)
	fmt.Println(string(data))
	// Output: {"nodes":["C","C","O"],"edges":[[0,1],[1,2,"double"]]}
}
