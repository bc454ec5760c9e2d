package ged

import (
	"path/filepath"
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/internal/similarity/measure"
	"example.com/simdb/internal/testing/corpus"
)

// An exactSearch is the solver's part in an exact top ten.
type exactSearch struct {
	query      *graph.Graph
	tenth      int           // the distance of the last hit
	candidates []*flat.Graph // that the index cannot put at that distance or beyond
}

// exactSearches stores the first records of a file, and takes the next as queries.
func exactSearches(b *testing.B, path string) (searches []exactSearch) {
	const stored, queries, farthest = 40_000, 20, 12
	var graphs []*flat.Graph
	var histograms []histogram
	for entry, err := range graphio.Read(b.Context(), path, nil) {
		if err != nil {
			continue
		}
		h := histogramOf(entry.Graph)
		if len(graphs) < stored {
			graphs, histograms = append(graphs, flat.Of(entry.Graph)), append(histograms, h)
			continue
		}
		query, bounds := Unit{}.From(entry.Graph), make([]int, stored)
		solver, best := query.NewSolver(), slices.Repeat([]int{farthest}, 10)
		for i, g := range graphs {
			bounds[i] = query.Bound(h.difference(histograms[i]))
			known := measure.Bounds{Lower: bounds[i], Upper: measure.Unknown}
			if solver.Narrow(b.Context(), g, &known, best[9], 0); known.Upper < best[9] {
				best[9] = known.Upper
				slices.Sort(best)
			}
		}
		search := exactSearch{query: entry.Graph, tenth: best[9]}
		for i, g := range graphs {
			if bounds[i] < search.tenth {
				search.candidates = append(search.candidates, g)
			}
		}
		if searches = append(searches, search); len(searches) == queries {
			break
		}
	}
	return searches
}

func BenchmarkNarrow(b *testing.B) {
	for _, path := range []string{
		corpus.Path(b, "data/molecules/molecules-1m.smi.gz"),
		filepath.Join(corpus.Unpacked(b, "data/molecules/aids-full.tar.gz"), "aids.txt"),
	} {
		searches := exactSearches(b, path)
		for _, method := range []string{"screen", "no screen", "weighted"} {
			b.Run(filepath.Base(path)+"/"+method, func(b *testing.B) {
				pairs := 0
				for b.Loop() {
					for _, s := range searches {
						solver := Unit{}.From(s.query).NewSolver()
						switch method {
						case "no screen":
							solver = NewSolver(s.query)
						case "weighted": // the same distances, by the solver for any costs
							solver = Weighted{mustModel(b, cost.Table{})}.From(s.query).NewSolver()
						}
						var known measure.Bounds
						for _, g := range s.candidates {
							known = measure.Bounds{Upper: measure.Unknown}
							solver.Narrow(b.Context(), g, &known, s.tenth, 30)
						}
						pairs += len(s.candidates)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(pairs), "ns/pair")
				b.ReportMetric(float64(pairs/b.N), "pairs/op")
			})
		}
	}
}
