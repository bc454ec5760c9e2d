package graph_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

func TestDirectedMethods(t *testing.T) {
	g := graphtest.Parse("a b c", "1>0:y 1>1:loop 0>1:z 1>0:x 1>0:x 2>1")
	if got, want := g.String(), "[a b c] 0>1:z 1>0:x 1>0:x 1>0:y 1>1:loop 2>1"; got != want || g.NumEdges() != 6 || g.Degree(1) != 2 {
		t.Errorf("got %s with %d edges and degree %d, want %s", got, g.NumEdges(), g.Degree(1), want)
	}
	for ends, want := range map[[2]int]string{{0, 1}: "z true", {1, 0}: "x true", {1, 1}: "loop true", {1, 2}: " false", {2, 1}: " true"} {
		if label, ok := g.EdgeLabel(ends[0], ends[1]); fmt.Sprint(label, " ", ok) != want {
			t.Errorf("edge %v is %q, %v; want %q", ends, label, ok, want)
		}
	}
	if simple, err := graph.FromGonum(g.Gonum(), nil); err != nil || simple.String() != "[a b c] 0-1:x 1-2" {
		t.Errorf("gonum gave %v, %v", simple, err)
	}
}

func TestDirectionAndVectorsAreKept(t *testing.T) {
	r := graphtest.Rand(1)
	var graphs []*graph.Graph
	for n := range 12 {
		for _, g := range []*graph.Graph{graphtest.Random(r, n), graphtest.RandomDirected(r, n)} {
			if graphs = append(graphs, g); n > 0 {
				graphs = append(graphs, graphtest.WithRandomVectors(r, g, 1), graphtest.WithRandomVectors(r, g, 70))
			}
		}
	}
	for i, g := range graphs {
		var stream bytes.Buffer
		var viaGob, viaJSON graph.Graph
		text, err := json.Marshal(g)
		if err != nil || json.Unmarshal(text, &viaJSON) != nil || gob.NewEncoder(&stream).Encode(g) != nil || gob.NewDecoder(&stream).Decode(&viaGob) != nil {
			t.Fatalf("%v did not come back", g)
		}
		for j, h := range graphs {
			if viaGob.Equal(h) != (i == j) || viaJSON.Equal(h) != (i == j) {
				t.Fatalf("%v came back as %v and %v, beside %v", g, &viaGob, &viaJSON, h)
			}
		}
	}
}

func TestStoredBytesOfDirectionAndVectors(t *testing.T) {
	g, _ := graphtest.Parse("a a", "1>0 1>1").WithVectors([][]float64{{math.Copysign(0, -1)}, {2}})
	want := []byte{
		2, 0, 1, 'a', 2, 0, 1, 1, 0, 0, // two nodes without edges
		3, 2, 1, 0, 0, 0, 1, 0, // vectors of one number, and two directed edges
		0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x40,
	}
	if got, _ := g.MarshalBinary(); !bytes.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if _, err := g.WithVectors([][]float64{{1}, {math.NaN()}}); err == nil {
		t.Error("NaN was accepted")
	}
}

func ExampleNewDirected() {
	g, err := graph.NewDirected([]string{"test", "body"}, []graph.Edge{{U: 1, V: 0}, {U: 0, V: 1, Label: "true"}, {U: 1, V: 1}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g)
	// Output: [test body] 0>1:true 1>0 1>1
}

func ExampleGraph_WithVectors() {
	g, _ := graph.New([]string{"end", "end"}, []graph.Edge{{U: 0, V: 1}})
	g, err := g.WithVectors([][]float64{{0, 0}, {1.5, 2}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Dim(), g.Vector(1))
	// Output: 2 [1.5 2]
}
