// Bench-kernel measures the WL subtree kernel: how well an SVM classifies with
// it, and what a Gram matrix costs beside GraKeL's.
//
//	go run ./tools/bench-kernel [--work DIR] [--python PYTHON] [svm] [gram]
//
// The first needs LIBSVM's svm-train and svm-predict on the PATH, and the second
// a Python that has GraKeL. Both read the public data that package corpus finds.
package main

import (
	"context"
	"flag"
	"os/exec"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/tools/internal/measure"
)

type bench struct {
	measure.Runner
	sets   []string
	python string
	graphs int
}

func main() {
	b := new(bench)
	measure.ListFlag(&b.sets, "sets", "MUTAG,ENZYMES,DD,NCI1,NCI109", "svm: the `names` of the data sets")
	flag.StringVar(&b.python, "python", "", "gram: a `program` that can import GraKeL")
	flag.IntVar(&b.graphs, "graphs", 4000, "gram: the number of molecules")
	b.Main([]measure.Experiment{
		{Name: "gram", Run: b.gram, Needs: "python", Help: "a Gram matrix beside GraKeL's"}, // first, since it reads the peak memory
		{Name: "svm", Run: b.svm, Help: "an SVM cross-validated on the TU data sets"},
	})
}

// read returns the graphs at path and their classes, up to limit of them.
func read(ctx context.Context, path string, opts *graphio.Options, limit int) (graphs []*graph.Graph, classes []string, err error) {
	for entry, err := range graphio.Read(ctx, path, opts) {
		if err != nil {
			return nil, nil, err
		}
		if graphs, classes = append(graphs, entry.Graph), append(classes, entry.Props["class"]); len(graphs) == limit {
			break
		}
	}
	return graphs, classes, nil
}

// run returns what a program prints.
func run(ctx context.Context, program string, args ...string) (string, error) {
	return measure.Output(exec.CommandContext(ctx, program, args...))
}
