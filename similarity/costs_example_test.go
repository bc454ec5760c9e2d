package similarity_test

import (
	"context"
	"fmt"
	"log"

	"example.com/simdb/graph"
	"example.com/simdb/similarity"
)

func ExampleCosts() {
	costs := similarity.Costs{
		NodeRelabel:        new(1.5),
		NodeRelabelByLabel: map[string]map[string]float64{"Cl": {"Br": 0.25}},
	}
	solver := similarity.NewSolver(chain("C C Cl"))
	for _, atoms := range []string{"C C Br", "C C O"} {
		r := solver.Distance(context.Background(), chain(atoms), &similarity.Options{Costs: &costs})
		if r.Err != nil {
			log.Fatal(r.Err)
		}
		fmt.Println(atoms, "is at", r.UpperCost, r.Exact())
	}
	// Output:
	// C C Br is at 0.25 true
	// C C O is at 1.5 true
}

func ExampleCosts_EditPath() {
	steps := []string{"fetch", "build", "test"}
	a, errA := graph.NewDirected(steps, []graph.Edge{{U: 0, V: 1}, {U: 1, V: 2}})
	b, errB := graph.NewDirected(steps, []graph.Edge{{U: 0, V: 1}, {U: 2, V: 1}, {U: 0, V: 0, Label: "retry"}})
	costs, err := similarity.ParseCosts("node-relabel=2,edge-insert=0.5")
	if errA != nil || errB != nil || err != nil {
		log.Fatal(errA, errB, err)
	}
	r := similarity.Distance(context.Background(), a, b, &similarity.Options{Costs: &costs})
	path, each, err := costs.EditPath(a, b, r.Mapping)
	if err != nil {
		log.Fatal(err)
	}
	for i, edit := range path {
		fmt.Println(each[i], edit)
	}
	// Output:
	// 1 delete edge 1-2
	// 0.5 insert edge 0-0 retry
	// 0.5 insert edge 2-1
}
