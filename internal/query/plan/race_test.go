package plan

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/learn/recall"
	"example.com/simdb/internal/similarity/ged"
	"example.com/simdb/internal/similarity/measure"
	"example.com/simdb/internal/testing/graphtest"
)

// A ledger is a measure that notes each budget. It serves one query, on one core.
type ledger struct {
	measure.Measure
	measure.Query
	measure.Solver
	budgets []int
}

func (l *ledger) From(query *graph.Graph) measure.Query {
	l.Query = l.Measure.From(query)
	l.Solver = l.Query.NewSolver()
	return l
}

func (l *ledger) NewSolver() measure.Solver { return l }

func (l *ledger) Narrow(ctx context.Context, g *flat.Graph, known *measure.Bounds, below, budget int) int {
	l.budgets = append(l.budgets, budget)
	return l.Solver.Narrow(ctx, g, known, below, budget)
}

func TestFarNeighboursAreThoseThatALargeBudgetForEachFinds(t *testing.T) {
	const stored, nodes, budget = 120, 30, 3000
	r := graphtest.Rand(3)
	query := graphtest.Folded(r, nodes)
	solver, uppers := ged.Unit{}.From(query).NewSolver(), make(map[string]int)
	var run segment.Run
	for i := range stored {
		id, g, known := fmt.Sprint(i), graphtest.Folded(r, nodes+r.IntN(3)), measure.Bounds{Upper: measure.Unknown}
		row, sketch := new(segment.Indexer).Index(uint64(i), id, g)
		run.Add(row, &sketch)
		solver.Narrow(t.Context(), flat.Of(g), &known, measure.Unknown, budget)
		uppers[id] = known.Upper
	}
	given := &ledger{Measure: ged.Unit{}}
	e := Engine{Index: scan.InMemory(new(segment.Tail).With(&run)), Measure: given}
	alone, err := e.Search(t.Context(), query, Options{Workers: 1})
	check(t, err)
	firstRound := halvingGrowth * slices.Min(given.budgets)
	if later := slices.DeleteFunc(given.budgets, func(b int) bool { return b <= firstRound }); len(later) < stored/2 {
		t.Errorf("there was no race: the budgets after the first round were %v", later)
	}
	e.Measure = ged.Unit{}
	shared, err := e.Search(t.Context(), query, Options{Workers: 3})
	check(t, err)
	if !reflect.DeepEqual(alone.Hits, shared.Hits) {
		t.Errorf("three workers find %v, but one %v", shared.Hits, alone.Hits)
	}
	var found []string
	for _, hit := range alone.Hits {
		found, uppers[hit.ID] = append(found, hit.ID), min(uppers[hit.ID], hit.Upper)
	}
	if got := recall.At(10, found, uppers); got < 0.9 || alone.Work > stored*budget/2 {
		t.Errorf("the recall is %g, for a work of %d; the budgets add up to %d", got, alone.Work, stored*budget)
	}
}
