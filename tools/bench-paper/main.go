// Bench-paper regenerates the tables of "Slow Learning and Fast Inference" (Qin
// et al., NeurIPS 2021) for the paper's architecture and for simdb's own, and
// compares the cost of training with PyTorch Geometric's.
//
//	go run ./tools/bench-paper [--work DIR] [--python PYTHON] [1] [default] [2] [3] [cpu]
//
// It reads the public data that package corpus finds.
package main

import (
	"flag"

	"example.com/simdb/tools/internal/measure"
)

type bench struct {
	measure.Runner
	python string
	sets   map[string]*benchmark
}

func main() {
	b := &bench{sets: make(map[string]*benchmark)}
	flag.StringVar(&b.python, "python", "", "a `program` that can import torch_geometric")
	b.Main([]measure.Experiment{
		{Name: "1", Run: b.accuracy, Help: "the paper's Table 1, accuracy"},
		{Name: "default", Run: b.defaultAccuracy, Help: "its rows of the default student on AIDS700nef and LINUX"},
		{Name: "2", Run: b.ablations, Help: "Table 2, ablations"},
		{Name: "3", Run: b.inference, Help: "Table 3, the time to score pairs"},
		{Name: "cpu", Run: b.trainingCost, Needs: "python", Help: "the cost of training beside PyTorch Geometric's"},
	})
}
