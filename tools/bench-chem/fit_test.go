package main

import (
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/similarity"
)

func TestPoolHasThePresetsDistances(t *testing.T) {
	var train []measured
	for _, smiles := range []string{"Clc1ccccc1", "Brc1ccccc1C", "C1CCNCC1", "CCCNCC", "CC(=O)O", "c1ccsc1CO"} {
		record, err := graphio.ParseSMILES(smiles, nil)
		if err != nil {
			t.Fatal(err)
		}
		train = append(train, measured{Record: record})
	}
	p, prices := newPool(train, len(train)), cost.ChemPreset()
	if err := p.extend(t.Context(), prices); err != nil || !allowed(prices) || len(p.queries) != len(train) {
		t.Fatalf("%d queries under %v: %v", len(p.queries), prices, err)
	}
	for _, q := range p.queries {
		for _, c := range q.shortlist {
			want := similarity.Distance(t.Context(), train[q.molecule].Graph, train[c.molecule].Graph, &similarity.Options{Costs: &compared[1]})
			if got := prices.Model().Unit.Distance(c.distance(&prices)); got != want.UpperCost || c.molecule == q.molecule {
				t.Errorf("from %d to %d: got %v, want %v", q.molecule, c.molecule, got, want.UpperCost)
			}
		}
	}
}

func TestTiesDoNotMakeUpForAMiss(t *testing.T) {
	hit := func(id string, distance float64) (h simdb.Hit) {
		h.ID, h.Distance = id, distance
		return h
	}
	if got := recallOf([]simdb.Hit{hit("c", 2), hit("d", 2)}, []simdb.Hit{hit("a", 1), hit("b", 2)}); got != 0.5 {
		t.Errorf("got %v, want 0.5", got)
	}
}
