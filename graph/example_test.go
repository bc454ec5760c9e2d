package graph_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"example.com/simdb/graph"
)

func ExampleNew() {
	g, err := graph.New([]string{"C", "C", "O"}, []graph.Edge{{U: 0, V: 1, Label: "single"}, {U: 1, V: 2, Label: "double"}})
	if err != nil {
		log.Fatal(err)
	}
	for v, bond := range g.Neighbors(1) {
		fmt.Println(g.Label(v), bond)
	}
	// Output:
	// C single
	// O double
}

func ExampleFromGonum() {
	calls := simple.NewDirectedGraph()
	calls.SetEdge(simple.Edge{F: simple.Node(10), T: simple.Node(20)})
	calls.SetEdge(simple.Edge{F: simple.Node(30), T: simple.Node(40)})

	g, err := graph.FromGonum(calls, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.NumNodes(), "nodes in", len(topo.ConnectedComponents(g.Gonum())), "components")
	// Output: 4 nodes in 2 components
}
