package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/similarity"
	"example.com/simdb/wl"
)

// A source is one of the paper's data sets.
type source struct{ title, name, truth, nodeLabel string }

var (
	aids    = source{"AIDS700nef", "aids700nef", "ged.csv", "type"}
	sources = []source{
		aids,
		{"LINUX", "linux", "ged.csv", "none"},
		{"IMDB", "imdbmulti", "ged_bounds.csv", "none"},
		{"ALKANE", "alkane", "ged.csv", "none"},
	}
)

// A benchmark is a data set in memory.
type benchmark struct {
	train encoder.Dataset // holds no test graph

	// test has the training graphs and then the test graphs. Its examples are
	// the first test graph against every training graph, then the second, and so on.
	test encoder.Dataset
}

func (b *bench) load(ctx context.Context, from source) (*benchmark, error) {
	if set := b.sets[from.name]; set != nil {
		return set, nil
	}
	dir, err := b.Unpacked("ged/" + from.name + ".tar.gz")
	if err != nil {
		return nil, err
	}

	set, places := new(benchmark), make(map[string]int)
	for _, part := range []string{"train", "test"} {
		set.train.Graphs = slices.Clone(set.test.Graphs)
		for entry, err := range graphio.Read(ctx, filepath.Join(dir, part), &graphio.Options{NodeLabel: from.nodeLabel, EdgeLabel: "none"}) {
			if err != nil {
				return nil, err
			}
			places[entry.ID] = len(set.test.Graphs)
			set.test.Graphs = append(set.test.Graphs, entry.Graph)
		}
	}
	stored := len(set.train.Graphs)
	set.test.Examples = make([]encoder.Example, len(set.queries())*stored)
	for row, err := range graphio.ReadPairs(filepath.Join(dir, from.truth)) {
		if err != nil {
			return nil, err
		}
		e := encoder.Example{A: places[row.A], B: places[row.B], Lower: row.Lower, Upper: row.Upper}
		if e.A < stored && e.B < stored {
			set.train.Examples = append(set.train.Examples, e)
		} else if e.B < stored {
			set.test.Examples[(e.A-stored)*stored+e.B] = e
		}
	}
	if slices.Contains(set.test.Examples, encoder.Example{}) {
		return nil, fmt.Errorf("%s lacks the distance of a test graph from a training graph", from.title)
	}
	b.sets[from.name] = set
	return set, nil
}

func (set *benchmark) queries() []*graph.Graph { return set.test.Graphs[len(set.train.Graphs):] }

// An accuracy is the metrics of one model on the test graphs.
type accuracy struct {
	All, Unseen   similarity.Metrics
	UnseenQueries int // those with no isomorphic training graph
}

// evaluate judges scores, which has one for each test example.
func (set *benchmark) evaluate(scores []float64) accuracy {
	var all, unseen []similarity.Ranking
	for examples := range slices.Chunk(set.test.Examples, len(set.train.Graphs)) {
		r := similarity.Ranking{Predicted: scores[:len(examples)]}
		scores = scores[len(examples):]
		for _, e := range examples {
			r.True = append(r.True, similarity.Score(e.Upper, set.test.Graphs[e.A].NumNodes(), set.test.Graphs[e.B].NumNodes()))
			r.Distance = append(r.Distance, e.Upper)
		}
		if all = append(all, r); slices.Min(r.Distance) > 0 {
			unseen = append(unseen, r)
		}
	}
	return accuracy{similarity.Evaluate(all), similarity.Evaluate(unseen), len(unseen)}
}

// wlScores returns the scores of the WL distance, which learns nothing.
func (set *benchmark) wlScores() (scores []float64) {
	graphs, histograms := set.test.Graphs, histogramsOf(set.test.Graphs)
	for _, e := range set.test.Examples {
		a, b := graphs[e.A].NumNodes(), graphs[e.B].NumNodes()
		scores = append(scores, wl.Similarity(histograms[e.A].Distances(histograms[e.B]).Weighted(a-b), a+b))
	}
	return scores
}

func histogramsOf(graphs []*graph.Graph) (histograms []wl.Histogram) {
	for _, g := range graphs {
		histograms = append(histograms, wl.NewHistogram(g))
	}
	return histograms
}
