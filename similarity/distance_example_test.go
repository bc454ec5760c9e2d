package similarity_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/similarity"
)

// chain returns a path through atoms such as "C C O".
func chain(atoms string) *graph.Graph {
	labels := strings.Fields(atoms)
	var edges []graph.Edge
	for v := 1; v < len(labels); v++ {
		edges = append(edges, graph.Edge{U: v - 1, V: v, Label: "single"})
	}
	g, err := graph.New(labels, edges)
	if err != nil {
		log.Fatal(err)
	}
	return g
}

func ExampleDistance() {
	ethanol, propylamine := chain("C C O"), chain("C C C N")
	r := similarity.Distance(context.Background(), ethanol, propylamine, nil)
	fmt.Printf("distance %d, exact %v, similarity %.2f\n", r.Upper, r.Exact(), similarity.Score(float64(r.Upper), 3, 4))
	// Output: distance 3, exact true, similarity 0.42
}

func ExampleSolver() {
	solver := similarity.NewSolver(chain("C C O"))
	for _, atoms := range []string{"O C C", "C O C", "C C C C C C", "C C S"} {
		r := solver.Distance(context.Background(), chain(atoms), &similarity.Options{Below: 2, Budget: 1000})
		if r.Upper < 2 {
			fmt.Println(atoms, "is at", r.Upper)
		}
	}
	// Output:
	// O C C is at 0
	// C C S is at 1
}

func ExampleNewEditPath() {
	a, b := chain("N C O"), chain("N C S Cl")
	path, err := similarity.NewEditPath(a, b, similarity.Distance(context.Background(), a, b, nil).Mapping)
	if err != nil {
		log.Fatal(err)
	}
	for _, edit := range path {
		fmt.Println(edit)
	}
	fmt.Println(path.Apply(a))
	// Output:
	// relabel node 2 O → S
	// insert node 3 Cl
	// insert edge 2-3 single
	// [N C S Cl] 0-1:single 1-2:single 2-3:single <nil>
}

func ExampleHungarian() {
	r := similarity.Hungarian(chain("N C O"), chain("N C S Cl"))
	fmt.Println(r.Lower, "≤ distance ≤", r.Upper)
	// Output: 3 ≤ distance ≤ 3
}

func ExampleBeam() {
	fmt.Println(similarity.Beam(chain("N C O"), chain("Cl S C N"), 10).Mapping)
	// Output: [3 2 1]
}
