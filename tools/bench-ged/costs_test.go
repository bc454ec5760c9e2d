package main

import (
	"testing"

	"example.com/simdb/internal/testing/corpus"
	"example.com/simdb/similarity"
)

func TestDistancesUnderCostsEqualTheKnownOnes(t *testing.T) {
	for _, set := range []struct {
		graphs        source
		column, pairs int
		costs         *similarity.Costs
	}{{directedFlow, 2, 196, nil}, {directedFlow, 3, 196, &flowCosts}, {foriGraphs, 2, 585, &foriCosts}} {
		corpus.Path(t, "data/"+set.graphs.archive+".tar.gz")
		pairs, err := newBench(t).knownPairs(t.Context(), set.graphs.at("pairs.csv"), set.column, set.graphs)
		if err != nil || len(pairs) != set.pairs {
			t.Fatalf("%s has %d pairs, want %d: %v", set.graphs.archive, len(pairs), set.pairs, err)
		}
		for i, p := range pairs {
			options := similarity.Options{Costs: set.costs}
			if set.graphs == foriGraphs && p.nodes() > 30 {
				options.Budget = 500
			}
			r := similarity.Distance(t.Context(), p.a, p.b, &options)
			if err := p.check(r); err != nil || options.Budget == 0 && !r.Exact() {
				t.Errorf("%s, pair %d: got %v to %v, want %v", set.graphs.archive, i, r.LowerCost, r.UpperCost, p.distance)
			}
		}
	}
}

func TestNearestLettersAreTheKnownOnes(t *testing.T) {
	corpus.Path(t, "data/"+letterDrawings.archive+".tar.gz")
	train, nearest, err := newBench(t).readLetters(t.Context())
	if err != nil || len(nearest) != 750 {
		t.Fatalf("%d queries: %v", len(nearest), err)
	}
	if err := scanLetters(t.Context(), train, nearest, true); err != nil {
		t.Error(err)
	}
}
