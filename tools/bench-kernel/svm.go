package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"example.com/simdb/internal/testing/corpus"
	"example.com/simdb/tools/internal/libsvm"
	"example.com/simdb/tools/internal/measure"
	"example.com/simdb/wl"
)

// The kernel is the same for every set: normalised, with the default rounds.
// Each training fold chooses its own C, by a cross-validation within itself.
const (
	folds      = 10
	innerFolds = "3"
)

var costs = []string{"1", "10", "100"}

type svmCommand struct {
	Sets []string `default:"MUTAG,ENZYMES,DD,NCI1,NCI109" help:"The data sets."`
	Keep string   `type:"path" placeholder:"DIR" help:"Keep finished rows here, and reuse those found."`
}

func (c svmCommand) Run(ctx context.Context) error {
	work, err := os.MkdirTemp("", "bench-kernel")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	fmt.Println("| Set | Graphs | Accuracy, % | C of each fold |\n|---|--:|--:|---|")
	for _, set := range c.Sets {
		row, err := measure.Kept(c.Keep, set, func() ([]byte, error) { return crossValidate(ctx, set, work) })
		if err != nil {
			return err
		}
		fmt.Printf("%s", row)
	}
	return nil
}

// crossValidate returns the row of the table for one set.
func crossValidate(ctx context.Context, set, work string) ([]byte, error) {
	if err := corpus.Unpack(filepath.Join(corpus.Dir(), "data", "tu", set+".tar.gz"), work); err != nil {
		return nil, err
	}
	graphs, classes, err := read(ctx, filepath.Join(work, set), nil, math.MaxInt)
	if err != nil {
		return nil, err
	}
	kernel, err := wl.NewKernel(ctx, graphs, &wl.KernelOptions{Normalize: true})
	if err != nil {
		return nil, err
	}
	lines := make([][]byte, len(graphs))
	var line []byte
	for a, row := range kernel.Rows(ctx) {
		line = libsvm.AppendRow(line[:0], classes[a], a+1, row)
		lines[a] = slices.Clone(line)
	}

	foldOf := stratify(classes)
	train, test := filepath.Join(work, "train"), filepath.Join(work, "test")
	var accuracies []float64
	var chosen []string
	for fold := range folds {
		if err := errors.Join(
			writeLines(train, lines, func(a int) bool { return foldOf[a] != fold }),
			writeLines(test, lines, func(a int) bool { return foldOf[a] == fold }),
		); err != nil {
			return nil, err
		}
		cost, accuracy, err := trainAndTest(ctx, train, test)
		if err != nil {
			return nil, err
		}
		accuracies, chosen = append(accuracies, accuracy), append(chosen, cost)
	}
	mean, deviation := stat.MeanStdDev(accuracies, nil)
	return fmt.Appendf(nil, "| %s | %d | %.1f ± %.1f | %s |\n", set, len(graphs), mean, deviation, strings.Join(chosen, " ")), nil
}

// stratify deals the graphs into folds at random, each class evenly.
func stratify(classes []string) []int {
	order := rand.New(rand.NewPCG(1, 0)).Perm(len(classes))
	slices.SortStableFunc(order, func(a, b int) int { return strings.Compare(classes[a], classes[b]) })
	foldOf := make([]int, len(classes))
	for i, a := range order {
		foldOf[a] = i % folds
	}
	return foldOf
}

func writeLines(path string, lines [][]byte, wanted func(int) bool) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	for a, line := range lines {
		if wanted(a) {
			w.Write(line) // Flush reports any error
		}
	}
	return errors.Join(w.Flush(), f.Close())
}

// trainAndTest chooses C and trains on one file, and then scores on the other.
func trainAndTest(ctx context.Context, train, test string) (cost string, accuracy float64, err error) {
	best := -1.0
	for _, c := range costs {
		inner, err := accuracyOf(ctx, "svm-train", "-q", "-t", "4", "-c", c, "-v", innerFolds, train)
		if err != nil {
			return "", 0, err
		}
		if inner > best {
			cost, best = c, inner
		}
	}
	model := train + ".model"
	if _, err := run(ctx, "svm-train", "-q", "-t", "4", "-c", cost, train, model); err != nil {
		return "", 0, err
	}
	accuracy, err = accuracyOf(ctx, "svm-predict", test, model, test+".predicted")
	return cost, accuracy, err
}

// accuracyOf returns the percentage that one of LIBSVM's programs reports.
func accuracyOf(ctx context.Context, program string, args ...string) (percent float64, err error) {
	out, err := run(ctx, program, args...)
	if err != nil {
		return 0, err
	}
	_, figure, _ := strings.Cut(out, "Accuracy = ")
	if _, err := fmt.Sscanf(figure, "%f%%", &percent); err != nil {
		return 0, fmt.Errorf("%s reported no accuracy: %q", program, out)
	}
	return percent, nil
}
