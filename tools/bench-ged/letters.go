package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/internal/measure"
)

var letterDrawings = source{archive: "ged/letter-high", nodeLabel: "none", edgeLabel: "none", nodeVector: "x,y"}

//go:embed letters.py
var lettersScript string

// readLetters returns the training graphs, and each test graph with its nearest among them.
func (b *bench) readLetters(ctx context.Context) (train []graph.Record, nearest []knownPair, err error) {
	if train, err = b.read(ctx, letterDrawings.at("train")); err == nil {
		nearest, err = b.knownPairs(ctx, letterDrawings.at("nearest.csv"), 2, letterDrawings.at("train"), letterDrawings.at("test"))
	}
	return train, nearest, err
}

// scanLetters compares each query with every training graph, and fails unless it finds
// the known nearest distance. With prune it asks only whether a graph beats the best so far.
func scanLetters(ctx context.Context, train []graph.Record, nearest []knownPair, prune bool) error {
	for _, p := range nearest {
		solver, options := similarity.NewSolver(p.a), similarity.Options{Costs: &letterCosts}
		best := similarity.Result{UpperCost: math.Inf(1)}
		for _, r := range train {
			if result := solver.Distance(ctx, r.Graph, &options); result.UpperCost < best.UpperCost {
				best = result
			}
			if prune {
				options.BelowCost = best.UpperCost
			}
		}
		if !best.Exact() || p.check(best) != nil {
			return fmt.Errorf("the nearest distance is %v, but was found to be %+v", p.distance, best)
		}
	}
	return nil
}

func (b *bench) letters(ctx context.Context) error {
	train, nearest, err := b.readLetters(ctx)
	if err != nil {
		return err
	}
	return b.Row("letters", func() (string, error) {
		name, theirs, err := b.timeNetworkX(ctx, train, nearest)
		if err != nil {
			return "", err
		}
		table := fmt.Sprintf("| Method | CPU, µs a pair | Times faster |\n|---|--:|--:|\n| %s | %.0f | |", name, 1e6*theirs)
		for k, name := range []string{"`Distance`, exact", "`Distance`, below the best so far"} {
			cpu, err := measure.CPU(func() error { return scanLetters(ctx, train, nearest, k > 0) })
			if err != nil {
				return "", err
			}
			ours := cpu.Seconds() / float64(len(train)*len(nearest))
			table += fmt.Sprintf("\n| %s | %.1f | %.0f |", name, 1e6*ours, theirs/ours)
		}
		db, err := b.store(ctx, train)
		if err != nil {
			return "", err
		}
		defer db.Close()
		for _, o := range []simdb.SearchOptions{{Mode: simdb.Exact, K: 1}, {Mode: simdb.Refined, K: 1}, {Mode: simdb.Refined, K: 10}} {
			right, ms, err := searchLetters(ctx, db, nearest, o)
			if err != nil {
				return "", err
			}
			ours := ms / 1000 / float64(len(train))
			table += fmt.Sprintf("\n| `search --mode %s -k %d`: %d of %d right | %.1f | %.0f |", o.Mode, o.K, right, len(nearest), 1e6*ours, theirs/ours)
		}
		return table, nil
	})
}

// searchLetters returns the number of queries whose first hit is at the known nearest distance, and their mean CPU.
func searchLetters(ctx context.Context, db *simdb.DB, nearest []knownPair, o simdb.SearchOptions) (right int, ms float64, err error) {
	queries := make([]graph.Record, len(nearest))
	for i, p := range nearest {
		queries[i].Graph = p.a
	}
	o.Costs = letterCosts
	results, ms, err := searchFor(ctx, db, queries, o)
	for i, result := range results {
		if math.Abs(result.Hits[0].Distance-nearest[i].distance) <= tolerance {
			right++
		}
	}
	return right, ms, err
}

// timeNetworkX describes it, and returns its seconds a pair on a sample. It misses some
// optima, but a distance below ours is an error.
func (b *bench) timeNetworkX(ctx context.Context, train []graph.Record, nearest []knownPair) (string, float64, error) {
	sample, random := make([][2]*graph.Graph, 500), rand.New(rand.NewPCG(b.seed, 0))
	for i := range sample {
		sample[i] = [2]*graph.Graph{nearest[random.IntN(len(nearest))].a, train[random.IntN(len(train))].Graph}
	}
	input, err := json.Marshal(struct {
		Costs similarity.Costs
		Pairs [][2]*graph.Graph
	}{letterCosts, sample})
	if err != nil {
		return "", 0, err
	}
	cmd := exec.CommandContext(ctx, b.python, "-c", lettersScript)
	cmd.Stdin = bytes.NewReader(input)
	answer, err := measure.Answer[struct {
		Version   string
		Seconds   float64
		Distances []float64
	}](cmd)
	missed := 0
	for i, theirs := range answer.Distances {
		ours := similarity.Distance(ctx, sample[i][0], sample[i][1], &similarity.Options{Costs: &letterCosts}).LowerCost
		if theirs < ours-tolerance {
			return "", 0, fmt.Errorf("networkx finds %v, below a lower bound of %v", theirs, ours)
		} else if theirs > ours+tolerance {
			missed++
		}
	}
	name := fmt.Sprintf("networkx %s, above the optimum in %d of %d pairs", answer.Version, missed, len(sample))
	return name, answer.Seconds / float64(len(sample)), err
}
