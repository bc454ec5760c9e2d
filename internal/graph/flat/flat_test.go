package flat

import (
	"fmt"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

func TestPackedBytes(t *testing.T) {
	g, _ := graph.New([]string{"C", "Xe", "C"}, []graph.Edge{{U: 0, V: 2, Label: "single"}, {U: 1, V: 2, Label: "double"}})
	const want = "\x03\x02\x02\x02" + "\x05\x10Xe\x01\x02" + "\x01\x01" + "\x52\x01" // nodes 0 1 0; edges 0 1 0, 1 0 1
	if got := string(Of(g).Pack(nil)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPackAndUnpack(t *testing.T) {
	r := graphtest.Rand(1)
	graphs := []*graph.Graph{new(graph.Graph)}
	for range 500 {
		graphs = append(graphs, graphtest.Random(r, r.IntN(70)), graphtest.RandomDirected(r, r.IntN(70)))
		graphs = append(graphs, graphtest.WithRandomVectors(r, graphs[r.IntN(len(graphs))], 1+r.IntN(3)))
	}
	labels, edges := make([]string, 3000), make([]graph.Edge, 5000)
	for i := range labels {
		labels[i] = fmt.Sprint(r.IntN(700))
	}
	for i := range edges {
		edges[i] = graph.Edge{U: r.IntN(len(labels)), V: r.IntN(len(labels)), Label: fmt.Sprint(r.IntN(40))}
	}
	large, _ := graph.New(labels, edges)
	var in, out Graph
	for _, g := range append(graphs, large, graphs[1]) {
		in.Set(g)
		if err := out.Unpack(string(in.Pack(nil))); err != nil {
			t.Fatal(g, err)
		}
		if back, err := out.Graph(); err != nil || !back.Equal(g) {
			t.Fatalf("%v came back as %v, %v", g, back, err)
		}
	}
}

// What Unpack accepts is a sound graph, with its edges in order.
func FuzzUnpack(f *testing.F) {
	for n := range 12 {
		f.Add(string(Of(graphtest.Random(graphtest.Rand(1), n)).Pack(nil)))
		f.Add(string(Of(graphtest.WithRandomVectors(graphtest.Rand(1), graphtest.RandomDirected(graphtest.Rand(1), n), n%3)).Pack(nil)))
	}
	f.Fuzz(func(t *testing.T, packed string) {
		var flat Graph
		if flat.Unpack(packed) != nil {
			return
		}
		g, err := flat.Graph()
		if err != nil || g.NumEdges() != len(flat.Edges) {
			t.Fatalf("%v became %v, %v", flat.Edges, g, err)
		}
		for i, e := range Of(g).Edges {
			if e.U != flat.Edges[i].U || e.V != flat.Edges[i].V {
				t.Fatalf("the edges %v are out of order", flat.Edges)
			}
		}
	})
}
