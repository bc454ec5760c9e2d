// Bench-paper regenerates the tables of "Slow Learning and Fast Inference" (Qin
// et al., NeurIPS 2021) for the paper's architecture and for simdb's own, and
// compares the cost of training with PyTorch Geometric's.
//
//	go run ./tools/bench-paper [-work DIR] [-python PYTHON] [1] [2] [3] [cpu]
//
// It prints the named tables, or all, as Markdown. Every finished row is kept in
// the work folder, so a run that was stopped resumes; delete the folder to start
// afresh. The table cpu needs a Python that has torch_geometric.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
)

// A bench holds what the tables share.
type bench struct {
	work, python string
	sets         map[string]*benchmark
}

func main() {
	log.SetFlags(0)
	b := &bench{sets: make(map[string]*benchmark)}
	flag.StringVar(&b.work, "work", filepath.Join(os.TempDir(), "simdb-bench-paper"), "the `folder` for data, models and finished rows")
	flag.StringVar(&b.python, "python", "", "a `program` that can import torch_geometric")
	flag.Parse()
	if err := b.run(flag.Args()); err != nil {
		log.Fatal("bench-paper: ", err)
	}
}

func (b *bench) run(names []string) error {
	tables := map[string]func(context.Context) error{"1": b.accuracy, "2": b.ablations, "3": b.inference, "cpu": b.trainingCost}
	if len(names) == 0 {
		names = []string{"1", "2", "3", "cpu"}
	}
	for _, name := range names {
		if tables[name] == nil {
			return fmt.Errorf("there is no table %q: use 1, 2, 3 or cpu", name)
		}
	}
	if err := os.MkdirAll(b.work, 0o755); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	for _, name := range names {
		if err := tables[name](ctx); err != nil {
			return err
		}
	}
	return nil
}
