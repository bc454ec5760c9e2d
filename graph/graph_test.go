package graph_test

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
	"pgregory.net/rapid"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

func TestNewSimplifies(t *testing.T) {
	g := graphtest.Parse("O C N", "2-1:b 1-1:loop 1-0 1-2:a 2-1:c")
	if got, want := g.String(), "[O C N] 0-1 1-2:a"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if label, ok := g.EdgeLabel(2, 1); label != "a" || !ok || g.Degree(1) != 2 {
		t.Errorf("edge 2-1 is %q, %v; degree %d", label, ok, g.Degree(1))
	}
	if _, err := graph.New([]string{"C"}, []graph.Edge{{U: 0, V: 1}}); err == nil {
		t.Error("an edge to a node that is not there was accepted")
	}
}

func TestStoredBytes(t *testing.T) {
	got, _ := graphtest.Parse("O C C", "0-2:x 0-1").MarshalBinary()
	want := []byte{
		4, 0, 1, 1, 1, 'C', 'O', 'x', // the labels "", C, O and x
		3, 2, // nodes and edges
		2, 1, 1, // node labels
		2, 1, 0, 1, 3, // node 0 leads to 1 by "" and to 2 by x
		0, 0,
	}
	if !bytes.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Whatever the labels and edges, a graph agrees with a plain map of them, and
// comes back whole from its bytes and from gonum.
func TestRoundTrips(t *testing.T) {
	property := func(t *rapid.T) {
		label := rapid.StringMatching(`[a-f]{0,2}`)
		labels := rapid.SliceOfN(label, 1, 40).Draw(t, "labels")
		node := rapid.IntRange(0, len(labels)-1)
		edges := rapid.SliceOf(rapid.Custom(func(t *rapid.T) graph.Edge {
			return graph.Edge{U: node.Draw(t, "u"), V: node.Draw(t, "v"), Label: label.Draw(t, "label")}
		})).Draw(t, "edges")

		want := make(map[[2]int]string)
		for _, e := range edges {
			ends := [2]int{min(e.U, e.V), max(e.U, e.V)}
			if old, ok := want[ends]; e.U != e.V && (!ok || e.Label < old) {
				want[ends] = e.Label
			}
		}
		g := graphtest.Must(labels, edges)
		if g.NumEdges() != len(want) || fmt.Sprint(g.Labels()) != fmt.Sprint(labels) {
			t.Fatalf("got %v, want %v %v", g, labels, want)
		}
		for ends, label := range want {
			if got, ok := g.EdgeLabel(ends[1], ends[0]); !ok || got != label {
				t.Fatalf("edge %v is %q, %v; want %q", ends, got, ok, label)
			}
		}
		data, _ := g.MarshalBinary()
		if back := new(graph.Graph); back.UnmarshalBinary(data) != nil || !back.Equal(g) {
			t.Fatalf("decoded %v from %v", back, g)
		}
		back, err := graph.FromGonum(g.Gonum(), nil)
		if err != nil || !back.Equal(g) {
			t.Fatalf("gonum gave %v, %v for %v", back, err, g)
		}
		if again, _ := back.MarshalBinary(); !bytes.Equal(again, data) {
			t.Fatalf("equal graphs have the bytes %v and %v", data, again)
		}
	}
	graphtest.Check(t, property)
}

func TestEmpty(t *testing.T) {
	data, _ := new(graph.Graph).MarshalBinary()
	if g, err := graph.Decode(data); err != nil || !g.Equal(new(graph.Graph)) || !g.Equal(graphtest.Must(nil, nil)) {
		t.Errorf("got %v, %v", g, err)
	}
}

func TestFromDirectedGonum(t *testing.T) {
	from := simple.NewDirectedGraph()
	from.SetEdge(simple.Edge{F: simple.Node(70), T: simple.Node(-5)})
	from.SetEdge(simple.Edge{F: simple.Node(-5), T: simple.Node(70)})
	from.AddNode(simple.Node(8))
	g, err := graph.FromGonum(from, &graph.GonumOptions{NodeLabel: func(n gonum.Node) string { return fmt.Sprint(n.ID()) }})
	if want := "[-5 8 70] 0-2"; err != nil || g.String() != want {
		t.Errorf("got %v, %v; want %s", g, err, want)
	}
}

func TestPairValidate(t *testing.T) {
	for want, p := range map[string]graph.Pair{
		"two ids":      {A: "a"},
		"negative":     {A: "a", B: "b", Lower: -1, Upper: -1},
		"is above the": {A: "a", B: "b", Lower: 3, Upper: 2},
		"above 1":      {A: "a", B: "b", Kind: graph.Similarity, Lower: 2, Upper: 2},
		"finite":       {A: "a", B: "b", Upper: math.NaN()},
	} {
		if err := p.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want an error with %q", p, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	seed, _ := graphtest.Random(graphtest.Rand(1), 9).MarshalBinary()
	f.Add(seed)
	seed, _ = graphtest.WithRandomVectors(graphtest.Rand(1), graphtest.RandomDirected(graphtest.Rand(1), 5), 1).MarshalBinary()
	f.Add(seed)
	f.Add([]byte{0xff, 0xff, 0xff, 0xff, 0x0f})
	f.Fuzz(func(t *testing.T, data []byte) {
		g, err := graph.Decode(data)
		if err != nil {
			return
		}
		again, _ := g.MarshalBinary()
		if back, err := graph.Decode(again); err != nil || !back.Equal(g) || g.NumNodes()+g.NumEdges() > len(data) {
			t.Fatalf("%v came back as %v, %v", g, back, err)
		}
	})
}
