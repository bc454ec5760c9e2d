// Bench-kernel measures the WL subtree kernel: how well an SVM classifies with
// it, and what a Gram matrix costs beside GraKeL's.
//
//	go run ./tools/bench-kernel svm
//	go run ./tools/bench-kernel gram --python PYTHON
//
// The first needs LIBSVM's svm-train and svm-predict on the PATH, and the second
// a Python that has GraKeL. Both read the public data that package corpus finds.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	var commands struct {
		SVM  svmCommand  `cmd:"" help:"Cross-validate an SVM on the TU data sets."`
		Gram gramCommand `cmd:"" help:"Time a Gram matrix beside GraKeL's, and compare the two."`
	}
	command := kong.Parse(&commands, kong.BindTo(ctx, (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run())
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
	var complaints strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", program, err, &complaints)
	}
	return string(out), nil
}
