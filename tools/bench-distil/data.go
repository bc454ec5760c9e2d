package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/encoder/training"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/internal/measure"
	"example.com/simdb/wl"
)

// A task is graphs with labels to learn from, and with the truth for queries that no label names.
type task struct {
	graphs []*graph.Graph
	pool   []encoder.Example // of which each seed draws its own labels
	labels int
	tests  [][]encoder.Example // for each query
}

// draw returns the labels of a seed.
func (t *task) draw(seed uint64) (labels []training.Label) {
	for _, i := range rand.New(rand.NewPCG(seed, 2)).Perm(len(t.pool))[:t.labels] {
		labels = append(labels, training.Label(t.pool[i]))
	}
	return labels
}

// read adds the graphs of a path to t, and returns their ids.
func (t *task) read(ctx context.Context, path string, o *graphio.Options) (ids []string, _ error) {
	for entry, err := range graphio.Read(ctx, path, o) {
		if err != nil {
			return nil, err
		}
		t.graphs, ids = append(t.graphs, entry.Graph), append(ids, entry.ID)
	}
	return ids, nil
}

// aids has the published split and distances. Each test graph is a query against a fixed
// tenth of the training graphs.
func (b *bench) aids(ctx context.Context) (*task, error) {
	dir, err := b.Unpacked("ged/aids700nef.tar.gz")
	if err != nil {
		return nil, err
	}
	t, o := &task{labels: b.labels}, &graphio.Options{NodeLabel: "type", EdgeLabel: "none"}
	stored, errStored := t.read(ctx, filepath.Join(dir, "train"), o)
	queries, errQueries := t.read(ctx, filepath.Join(dir, "test"), o)
	if err := cmp.Or(errStored, errQueries); err != nil {
		return nil, err
	}
	places := make(map[string]int)
	for place, id := range slices.Concat(stored, queries) {
		places[id] = place
	}
	t.tests = make([][]encoder.Example, len(queries))
	for row, err := range graphio.ReadPairs(filepath.Join(dir, "ged.csv")) {
		if err != nil {
			return nil, err
		}
		e := encoder.Example{A: places[row.A], B: places[row.B], Lower: row.Lower, Upper: row.Upper}
		if query := e.A - len(stored); query < 0 {
			t.pool = append(t.pool, e)
		} else if e.B%10 == query%10 {
			t.tests[query] = append(t.tests[query], e)
		}
	}
	return t, nil
}

// enzymes makes every tenth graph a query. Pairs are near ones, as
// train picks them. The labels have train's budget, and the truth is the best that ten times that finds.
func (b *bench) enzymes(ctx context.Context) (*task, error) {
	const labelBudget, truthBudget, testsEach = 1000, 10_000, 20
	dir, err := b.Unpacked("tu/ENZYMES.tar.gz")
	if err != nil {
		return nil, err
	}
	t := &task{labels: b.labels}
	if _, err := t.read(ctx, filepath.Join(dir, "ENZYMES"), nil); err != nil {
		return nil, err
	}
	var stored, queries []int
	var histograms []wl.Histogram
	for i, g := range t.graphs {
		if histograms = append(histograms, wl.NewHistogram(g)); i%10 == 0 {
			queries = append(queries, i)
		} else {
			stored = append(stored, i)
		}
	}
	// solve labels each anchor with n stored graphs, at log-uniform ranks by WL distance.
	solve := func(name string, anchors []int, n, budget int) ([][]encoder.Example, error) {
		return measure.Kept(&b.Runner, fmt.Sprint(name, n), func() ([][]encoder.Example, error) {
			lists := make([][]encoder.Example, len(anchors))
			return lists, parallel.For(ctx, len(anchors), func(_, i int) error {
				a, random := anchors[i], rand.New(rand.NewPCG(uint64(anchors[i]), 3))
				gap := func(b int) int {
					return histograms[a].Distances(histograms[b]).Weighted(t.graphs[a].NumNodes() - t.graphs[b].NumNodes())
				}
				near := slices.DeleteFunc(slices.Clone(stored), func(b int) bool { return b == a })
				slices.SortStableFunc(near, func(x, y int) int { return gap(x) - gap(y) })
				for range n {
					rank := training.DrawRank(len(near), random)
					d := similarity.Distance(ctx, t.graphs[a], t.graphs[near[rank]], &similarity.Options{Budget: budget})
					lists[i] = append(lists[i], encoder.Example{A: a, B: near[rank], Lower: d.LowerCost, Upper: d.UpperCost})
					near = slices.Delete(near, rank, rank+1)
				}
				return ctx.Err()
			})
		})
	}
	labels, err := solve("enzymes-labels", stored, min(b.labels/len(stored)+3, len(stored)-1), labelBudget)
	if err != nil {
		return nil, err
	}
	t.pool = slices.Concat(labels...)
	t.tests, err = solve("enzymes-truth", queries, testsEach, truthBudget)
	return t, err
}
