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

	"example.com/simdb/tools/internal/libsvm"
	"example.com/simdb/wl"
)

// The kernel is the same for every set: normalised, with the default rounds.
// Each training fold chooses its own C, by a cross-validation within itself.
const (
	folds      = 10
	innerFolds = "3"
)

var costs = []string{"1", "10", "100"}

func (b *bench) svm(ctx context.Context) error {
	fmt.Println("| Set | Graphs | Accuracy, % | C of each fold |\n|---|--:|--:|---|")
	for _, set := range b.sets {
		if err := b.Row("svm-"+set, func() (string, error) { return b.crossValidate(ctx, set) }); err != nil {
			return err
		}
	}
	return nil
}

// crossValidate returns the row of the table for one set.
func (b *bench) crossValidate(ctx context.Context, set string) (string, error) {
	dir, err := b.Unpacked("tu/" + set + ".tar.gz")
	if err != nil {
		return "", err
	}
	graphs, classes, err := read(ctx, filepath.Join(dir, set), nil, math.MaxInt)
	if err != nil {
		return "", err
	}
	kernel, err := wl.NewKernel(ctx, graphs, &wl.KernelOptions{Normalize: true})
	if err != nil {
		return "", err
	}
	lines := make([][]byte, len(graphs))
	var line []byte
	for a, row := range kernel.Rows(ctx) {
		line = libsvm.AppendRow(line[:0], classes[a], a+1, row)
		lines[a] = slices.Clone(line)
	}

	foldOf := stratify(classes)
	train, test := filepath.Join(b.Scratch, "train"), filepath.Join(b.Scratch, "test")
	var accuracies []float64
	var chosen []string
	for fold := range folds {
		if err := errors.Join(
			writeLines(train, lines, func(a int) bool { return foldOf[a] != fold }),
			writeLines(test, lines, func(a int) bool { return foldOf[a] == fold }),
		); err != nil {
			return "", err
		}
		cost, accuracy, err := trainAndTest(ctx, train, test)
		if err != nil {
			return "", err
		}
		accuracies, chosen = append(accuracies, accuracy), append(chosen, cost)
	}
	mean, deviation := stat.MeanStdDev(accuracies, nil)
	return fmt.Sprintf("| %s | %d | %.1f ± %.1f | %s |", set, len(graphs), mean, deviation, strings.Join(chosen, " ")), nil
}

// stratify splits the graphs into folds at random, each class evenly.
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
