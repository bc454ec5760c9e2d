package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/internal/measure"
)

//go:embed common.py
var commonScript string

// commonLimit is the time for a pair on both sides. It is the least that RascalMCES takes.
const commonLimit = time.Second

// moleculePairs are those of some molecules with the nearest that differs, and with any other.
type moleculePairs struct{ Near, Random [][2]*graph.Graph }

// drawPairs draws pairs of the million molecules.
func (b *bench) drawPairs(ctx context.Context) (pairs moleculePairs, err error) {
	dir, err := b.Made("million", func(dir string) error {
		db, err := simdb.Open(dir, nil)
		if err != nil {
			return err
		}
		_, err = db.Load(ctx, measure.Data("molecules/molecules-1m.smi.gz"), nil)
		return errors.Join(err, db.Close())
	})
	if err != nil {
		return pairs, err
	}
	db, err := simdb.Open(dir, nil)
	if err != nil {
		return pairs, err
	}
	defer db.Close()
	random := rand.New(rand.NewPCG(b.seed, 0))
	draw := func() (*graph.Graph, error) {
		for {
			r, err := db.Get(ctx, fmt.Sprintf("M%07d", 1+random.IntN(1_000_000)))
			if !errors.Is(err, simdb.ErrNotFound) { // a few rows are rejected
				return r.Graph, err
			}
		}
	}
	for len(pairs.Near) < b.count {
		x, errX := draw()
		y, errY := draw()
		if err := errors.Join(errX, errY); err != nil {
			return pairs, err
		}
		found, err := db.Search(ctx, x, nil)
		if err != nil {
			return pairs, err
		}
		if i := slices.IndexFunc(found.Hits, func(h simdb.Hit) bool { return h.Distance > 0 }); i >= 0 {
			pairs.Near, pairs.Random = append(pairs.Near, [2]*graph.Graph{x, found.Hits[i].Graph}), append(pairs.Random, [2]*graph.Graph{x, y})
		}
	}
	return pairs, nil
}

// commonSubgraphs times maximum common edge subgraphs: beside RDKit's if there is a Python, and under each option.
func (b *bench) commonSubgraphs(ctx context.Context) error {
	name := fmt.Sprint("common-", b.seed, "-", b.count)
	pairs, err := measure.Kept(&b.Runner, name, func() (moleculePairs, error) { return b.drawPairs(ctx) })
	if err != nil {
		return err
	}
	fmt.Println("| Pairs | Method | Mean edges | Out of time | CPU, ms a pair | Median | Beside `common` |\n|---|---|--:|--:|--:|--:|---|")
	for k, set := range [][][2]*graph.Graph{pairs.Near, pairs.Random} {
		title := []string{"near", "random"}[k]
		if err := b.Row(fmt.Sprint(name, "-", title, "-", b.python != ""), func() (string, error) { return b.compareCommon(ctx, title, set) }); err != nil {
			return err
		}
	}
	return nil
}

// A commonAnswer is that of either side for one pair.
type commonAnswer struct {
	Edges   int
	Seconds float64
	Stopped bool
}

func (b *bench) compareCommon(ctx context.Context, title string, pairs [][2]*graph.Graph) (string, error) {
	var rows []string
	var plain []commonAnswer
	for k, o := range []similarity.CommonOptions{{}, {Connected: true}, {WholeRings: true}, {Connected: true, WholeRings: true}} {
		answers, err := findCommon(ctx, pairs, o)
		if err != nil {
			return "", err
		}
		if k == 0 {
			plain = answers
		}
		rows = append(rows, commonRow(title, []string{"`common`", "`--connected`", "`--whole-rings`", "both"}[k], answers, ""))
	}
	if b.python != "" {
		version, theirs, err := b.rascal(ctx, pairs)
		if err != nil {
			return "", err
		}
		rows = append(rows, commonRow(title, "RascalMCES "+version, theirs, besideCommon(theirs, plain)))
	}
	return strings.Join(rows, "\n"), nil
}

func findCommon(ctx context.Context, pairs [][2]*graph.Graph, o similarity.CommonOptions) ([]commonAnswer, error) {
	answers := make([]commonAnswer, len(pairs))
	for i, p := range pairs {
		var s similarity.Subgraph
		took, err := measure.CPU(func() (err error) {
			ctx, cancel := context.WithTimeout(ctx, commonLimit)
			defer cancel()
			s, err = similarity.Common(ctx, p[0], p[1], &o)
			return err
		})
		if err != nil {
			return nil, err
		}
		answers[i] = commonAnswer{len(s.Edges), took.Seconds(), !s.Exact()}
	}
	return answers, ctx.Err()
}

func commonRow(title, method string, answers []commonAnswer, remark string) string {
	edges, stopped, seconds, times := 0, 0, 0.0, make([]float64, len(answers))
	for i, a := range answers {
		if edges, seconds, times[i] = edges+a.Edges, seconds+a.Seconds, a.Seconds; a.Stopped {
			stopped++
		}
	}
	slices.Sort(times)
	n := float64(len(answers))
	return fmt.Sprintf("| %s | %s | %.2f | %d | %.2f | %.2f | %s |", title, method, float64(edges)/n, stopped, 1000*seconds/n, 1000*times[len(times)/2], remark)
}

func besideCommon(theirs, ours []commonAnswer) string {
	var more, fewer, fewerInTime int
	var theirSeconds, ourSeconds float64
	for i, a := range theirs {
		theirSeconds, ourSeconds = theirSeconds+a.Seconds, ourSeconds+ours[i].Seconds
		if a.Edges > ours[i].Edges {
			more++
		} else if a.Edges < ours[i].Edges {
			if fewer++; !a.Stopped {
				fewerInTime++
			}
		}
	}
	return fmt.Sprintf("%.1f times the CPU; more edges in %d, fewer in %d (%d of them in time)", theirSeconds/ourSeconds, more, fewer, fewerInTime)
}

// rascal returns RDKit's version and answers.
func (b *bench) rascal(ctx context.Context, pairs [][2]*graph.Graph) (string, []commonAnswer, error) {
	type molecule struct {
		Atoms, Orders []string
		Bonds         [][2]int
	}
	molecules := make([][2]molecule, len(pairs))
	for i, p := range pairs {
		for k, g := range p {
			m := molecule{g.Labels(), []string{}, [][2]int{}}
			for e := range g.Edges() {
				m.Bonds, m.Orders = append(m.Bonds, [2]int{e.U, e.V}), append(m.Orders, e.Label)
			}
			molecules[i][k] = m
		}
	}
	input, err := json.Marshal(struct {
		Seconds int
		Pairs   [][2]molecule
	}{int(commonLimit.Seconds()), molecules})
	if err != nil {
		return "", nil, err
	}
	cmd := exec.CommandContext(ctx, b.python, "-c", commonScript)
	cmd.Stdin = bytes.NewReader(input)
	answer, err := measure.Answer[struct {
		Version string
		Answers []commonAnswer
	}](cmd)
	return answer.Version, answer.Answers, err
}
