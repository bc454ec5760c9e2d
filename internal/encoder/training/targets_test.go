package training

import (
	"math"
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

func TestMiningLabelsNewPairsOfTrainingGraphs(t *testing.T) {
	graphs, labels := labelled(40, 1)
	s := newSet(t, graphs, slices.DeleteFunc(labels, func(l Label) bool { return (l.A+l.B)%4 != 0 }))
	recipe, err := Default(t.Context(), s, NoVariants, 0, graphtest.Rand(1))
	if err != nil {
		t.Fatal(err)
	}
	given := len(s.examples)
	if err := newRun(s, 2, &recipe.Student, graphtest.Rand(1)).mine(t.Context(), 200, 0); err != nil || len(s.examples) < given+100 {
		t.Fatalf("%d examples became %d: %v", given, len(s.examples), err)
	}
	checkDistances(t, s.examples[given:], func(g int32) *graph.Graph { return s.graphs[g] })
	for _, query := range s.queries {
		if g := query[0].A; len(s.partners[g]) > 0 {
			t.Errorf("graph %d is held out, yet was mined", g)
		}
	}
}

func TestTargetsLieWhereTheSolverPutsThem(t *testing.T) {
	graphs, labels := labelled(30, 1)
	for i := range labels {
		labels[i].Lower, labels[i].Upper = labels[i].Lower-1, labels[i].Upper+3
	}
	s := newSet(t, graphs, labels)
	for _, e := range s.examples {
		if got := float64(e.upper-e.target) * e.MeanNodes(); math.Abs(got-3) > 1e-3 {
			t.Fatalf("a target is %g below its upper bound, want 3", got)
		}
	}
}

func TestRankingIgnoresASharedErrorAndSeesASwap(t *testing.T) {
	graphs, labels := labelled(12, 1)
	var m sample
	m.draw(newSet(t, graphs, labels), &Stage{Graphs: 8, Partners: 7}, graphtest.Rand(1))
	lossOf := func(estimate func(distance float64) float64) float64 {
		var exponents []float64
		for _, e := range m.examples {
			exponents = append(exponents, estimate(float64(e.target)*e.MeanNodes())/e.MeanNodes())
		}
		return new(ranking).add(&m, exponents, make([]float64, len(exponents)), 1)
	}
	right, shifted := lossOf(func(d float64) float64 { return d }), lossOf(func(d float64) float64 { return d + 5 })
	if reversed := lossOf(func(d float64) float64 { return 20 - d }); math.Abs(shifted-right) > 1e-9 || reversed < 2*right {
		t.Errorf("the loss is %g for the truth, %g if shifted and %g if reversed", right, shifted, reversed)
	}
}

func TestLeast(t *testing.T) {
	if got := least([]uint32{5, 1, 9, 3, 0, 7}, 3); !slices.Equal(got, []int{4, 1, 3}) {
		t.Errorf("got %v", got)
	}
}
