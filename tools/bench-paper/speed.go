package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/cputime"
	"example.com/simdb/tools/internal/measure"
	"example.com/simdb/wl"
)

// timings are the CPU times to score every test pair.
type timings struct{ Teacher, StudentRaw, StudentStored, GivenWL time.Duration }

// inference prints Table 3.
func (b *bench) inference(ctx context.Context) error {
	fmt.Print("| 78,400 pairs | teacher | student, raw graphs | student, stored embeddings | times faster | the same, given the WL distances | times faster |\n|---|--:|--:|--:|--:|--:|--:|\n")
	for _, architecture := range architectures {
		t, err := measure.Result(&b.Runner, "inference-"+nameOf(architecture), func() (timings, error) {
			return b.timeInference(ctx, trial{source: aids, architecture: architecture})
		})
		if err != nil {
			return err
		}
		ms := measure.Milliseconds
		fmt.Printf("| %s | %.0f ms | %.0f ms | %.1f ms | %.0f | %.1f ms | %.0f |\n", nameOf(architecture),
			ms(t.Teacher), ms(t.StudentRaw), ms(t.StudentStored), ms(t.Teacher)/ms(t.StudentStored), ms(t.GivenWL), ms(t.Teacher)/ms(t.GivenWL))
	}
	return nil
}

func (b *bench) timeInference(ctx context.Context, of trial) (t timings, err error) {
	set, err := b.load(ctx, of.source)
	if err != nil {
		return t, err
	}
	if _, err := b.outcome(ctx, of); err != nil {
		return t, err
	}
	file, err := os.ReadFile(b.modelPath(of))
	if err != nil {
		return t, err
	}
	model, err := encoder.Decode(file)
	if err != nil {
		return t, err
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	times, err := medians(
		func() error { return set.scoreAnew(ctx, model.TeacherScores) },
		func() error { return set.scoreAnew(ctx, model.StudentScores) },
		set.scoreStored(model, false),
		set.scoreStored(model, true),
	)
	if err != nil {
		return t, err
	}
	return timings{times[0], times[1], times[2], times[3]}, nil
}

// medians returns the median CPU time of each job over five rounds. The jobs take
// turns, and a short one is repeated, so that other load weighs on all alike.
func medians(jobs ...func() error) ([]time.Duration, error) {
	const rounds, turn = 5, 500 * time.Millisecond
	times := make([][rounds]time.Duration, len(jobs))
	for round := range rounds {
		for i, job := range jobs {
			runtime.GC()
			start, runs := cputime.Now(), 0
			for ; cputime.Now()-start < turn; runs++ {
				if err := job(); err != nil {
					return nil, err
				}
			}
			times[i][round] = (cputime.Now() - start) / time.Duration(runs)
		}
	}
	var middle []time.Duration
	for _, t := range times {
		middle = append(middle, slices.Sorted(slices.Values(t[:]))[rounds/2])
	}
	return middle, nil
}

// scoreAnew lists both graphs again for every pair, so that both are encoded for it.
func (set *benchmark) scoreAnew(ctx context.Context, score func(context.Context, encoder.Dataset) ([]float64, error)) error {
	var data encoder.Dataset
	for _, query := range set.queries() {
		data.Graphs, data.Examples = data.Graphs[:0], data.Examples[:0]
		for i, g := range set.train.Graphs {
			data.Graphs, data.Examples = append(data.Graphs, query, g), append(data.Examples, encoder.Example{A: 2 * i, B: 2*i + 1})
		}
		if _, err := score(ctx, data); err != nil {
			return err
		}
	}
	return nil
}

// scoreStored embeds the training graphs, and returns what is left to do for
// the queries: encoding them, their WL distances if the model reads any, and the
// head. With givenWL the distances are ready, as the prefilter leaves them in a search.
func (set *benchmark) scoreStored(model *encoder.Model, givenWL bool) func() error {
	var candidates []encoder.Candidate
	for _, g := range set.train.Graphs {
		candidates = append(candidates, encoder.Candidate{Embedding: model.Embed(nil, []*graph.Graph{g}), Nodes: g.NumNodes()})
	}
	histograms, scores := histogramsOf(set.train.Graphs), make([]float64, len(candidates))
	withWL := func(query *graph.Graph) []encoder.Candidate {
		if model.Architecture() == encoder.Default {
			matcher := wl.NewMatcher(wl.NewHistogram(query))
			for i, h := range histograms {
				candidates[i].WL = matcher.Distances(h)
			}
		}
		return candidates
	}
	if givenWL {
		ready := make(map[*graph.Graph][]encoder.Candidate)
		for _, query := range set.queries() {
			ready[query] = slices.Clone(withWL(query))
		}
		withWL = func(query *graph.Graph) []encoder.Candidate { return ready[query] }
	}
	return func() error {
		for _, query := range set.queries() {
			model.NewScorer(query).Score(withWL(query), scores)
		}
		return nil
	}
}

//go:embed steps.py
var stepsScript string

// stepTimes are the CPU seconds of one step in PyTorch Geometric.
type stepTimes struct {
	Teacher, Student float64
	Version          string
}

// trainingCost prints the CPU time of training beside that of the paper's
// schedule in PyTorch Geometric.
func (b *bench) trainingCost(ctx context.Context) error {
	peer, err := measure.Result(&b.Runner, "pytorch", func() (stepTimes, error) { return b.timeSteps(ctx) })
	if err != nil {
		return err
	}
	const steps = 30_000 // for each model
	total := steps * (peer.Teacher + peer.Student)
	fmt.Print("| Training both models | CPU | times less | teacher's mse | student's mse |\n|---|--:|--:|--:|--:|\n")
	fmt.Printf("| %s, 30,000 steps each of %.1f ms and %.1f ms | %.0f s | | | |\n", peer.Version, 1e3*peer.Teacher, 1e3*peer.Student, total)
	for _, row := range []struct {
		name string
		trial
	}{
		{"paper's architecture", trial{source: aids, architecture: encoder.Paper}},
		{"default architecture", trial{source: aids}},
		{"default architecture, budget of 2 s", trial{source: aids, budget: 2 * time.Second}},
		{"default architecture, budget of 5 s", trial{source: aids, budget: 5 * time.Second}},
	} {
		o, err := b.outcome(ctx, row.trial)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.1f s | %.1f | %.3f | %.3f |\n", row.name, o.CPU.Seconds(), total/o.CPU.Seconds(), 1e3*o.Teacher.All.MSE, 1e3*o.Student.All.MSE)
	}
	return nil
}

func (b *bench) timeSteps(ctx context.Context) (times stepTimes, err error) {
	set, err := b.load(ctx, aids)
	if err != nil {
		return times, err
	}
	graphs := make([]struct {
		Labels []string
		Edges  []graph.Edge
	}, len(set.train.Graphs))
	for i, g := range set.train.Graphs {
		graphs[i].Labels, graphs[i].Edges = g.Labels(), slices.AppendSeq([]graph.Edge{}, g.Edges())
	}
	input, err := json.Marshal(graphs)
	if err != nil {
		return times, err
	}
	python := exec.CommandContext(ctx, b.python, "-c", stepsScript)
	python.Stdin = bytes.NewReader(input)
	return measure.Answer[stepTimes](python)
}
