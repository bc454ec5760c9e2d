package query

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

func TestLookalikesAreToldApart(t *testing.T) {
	r := graphtest.Rand(5)
	for name, pair := range graphtest.Lookalikes(100) {
		t.Run(name, func(t *testing.T) {
			graphs := slices.Concat(pair[:], pair[:])
			for i, g := range graphs {
				graphs[i] = graphtest.Permute(r, g)
			}
			e := engineOver(t, graphs)
			groups, err := e.Groups(t.Context(), 0, nil)
			if want := [][]string{{"0", "2"}, {"1", "3"}}; err != nil || !reflect.DeepEqual(groups, want) {
				t.Errorf("got the groups %v, %v; want %v", groups, err, want)
			}
			for _, o := range []Options{{Within: new(0)}, {Within: new(0), Mode: Exact}, {K: 2, Mode: Exact}, {K: 4, Effort: 0.01}} {
				result, err := e.Search(t.Context(), pair[1], o)
				if err != nil || result.Undecided > 0 || len(result.Hits) != max(o.K, 2) {
					t.Fatalf("%+v: got %+v, %v", o, result, err)
				}
				checkHits(t, pair[1], graphs, result.Hits)
				for i, h := range result.Hits {
					if i < 2 && (h.ID != fmt.Sprint(2*i+1) || h.Upper != 0) || i >= 2 && h.Lower < 1 {
						t.Errorf("%+v: hit %d is %s, at %d..%d", o, i, h.ID, h.Lower, h.Upper)
					}
				}
			}
		})
	}
}

// cubic returns graphs that all have one histogram.
func cubic(n, nodes int) []*graph.Graph {
	r, graphs := graphtest.Rand(6), make([]*graph.Graph, n)
	for i := range graphs {
		graphs[i] = graphtest.Regular(r, nodes, 3)
	}
	return graphs
}

func TestAnIsomorphIsFoundBehindAFullShortlist(t *testing.T) {
	graphs := cubic(100, 26)
	e, query := engineOver(t, graphs), graphtest.Permute(graphtest.Rand(7), graphs[99])
	for _, o := range []Options{{K: 1}, {K: 3}, {K: 1, Within: new(30)}, {K: 1, Mode: Exact}} {
		var want []Hit
		for _, o.Workers = range []int{1, 3} {
			o.Effort = 0.01 // for a shortlist of 30
			result, err := e.Search(t.Context(), query, o)
			if err != nil || len(result.Hits) != o.K || result.Hits[0].ID != "99" || result.Hits[0].Upper != 0 {
				t.Fatalf("%+v: got %v, %v", o, result.Hits, err)
			}
			if checkHits(t, query, graphs, result.Hits); want == nil {
				want = result.Hits
			} else if !reflect.DeepEqual(result.Hits, want) {
				t.Errorf("%+v: got %v, but one worker %v", o, result.Hits, want)
			}
		}
	}
}

func TestRefinedCountsWhatItLeavesUndecided(t *testing.T) {
	graphs := strangers(60, 14)
	e, open, closed := engineOver(t, graphs), 0, 0
	for _, query := range graphs[:6] {
		exact, err := e.Search(t.Context(), query, Options{Mode: Exact, Within: new(14)})
		if err != nil || exact.Undecided != 0 {
			t.Fatalf("an exact search left %d undecided, %v", exact.Undecided, err)
		}
		for _, effort := range []float64{0.001, 10} {
			got, err := e.Search(t.Context(), query, Options{Within: new(14), Effort: effort})
			missed := len(exact.Hits) - len(got.Hits)
			if err != nil || missed > got.Undecided {
				t.Errorf("missed %d with %d undecided, %v", missed, got.Undecided, err)
			}
			open += missed
			if got.Undecided == 0 {
				closed++
			}
		}
	}
	if open == 0 || closed == 0 {
		t.Errorf("the searches missed %d graphs, and %d were complete; want some of each", open, closed)
	}
}
