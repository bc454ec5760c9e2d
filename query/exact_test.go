package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/index"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
)

// A neighbour is what a hit must get right.
type neighbour struct {
	id       string
	distance int
}

// fullScan solves every graph, and returns them all in the order of hits.
func fullScan(ctx context.Context, query *graph.Graph, graphs map[uint64]*graph.Graph) []neighbour {
	var all []neighbour
	solver := similarity.NewSolver(query)
	for serial, g := range graphs {
		all = append(all, neighbour{fmt.Sprint(serial), solver.Distance(ctx, g, nil).Upper})
	}
	slices.SortFunc(all, func(a, b neighbour) int { return cmp.Or(a.distance-b.distance, cmp.Compare(a.id, b.id)) })
	return all
}

func TestExactEqualsAFullScanAfterPutsAndDeletes(t *testing.T) {
	r, pool := graphtest.Rand(2), families(2, 900)
	stored, x, serial := map[uint64]*graph.Graph{}, new(index.Index), uint64(0)
	for range 30 {
		b := index.NewBuilder(x)
		for range 40 {
			if gone := r.Uint64N(serial + 1); stored[gone] != nil && r.IntN(3) == 0 {
				b.Remove(gone, stored[gone].NumNodes())
				delete(stored, gone)
				continue
			}
			serial++
			stored[serial] = pool[r.IntN(len(pool))]
			if err := b.Add(serial, index.NewEntry(fmt.Sprint(serial), stored[serial]), nil); err != nil {
				t.Fatal(err)
			}
		}
		x = b.Index()

		query, accepted := pool[r.IntN(len(pool))], maps.Clone(stored)
		accept := func(serial uint64) bool { return serial%7 != 0 }
		maps.DeleteFunc(accepted, func(serial uint64, _ *graph.Graph) bool { return !accept(serial) })
		all := fullScan(t.Context(), query, accepted)
		for _, o := range []Options{{K: 1}, {K: 1 + r.IntN(40)}, {K: 5000}, {Within: new(0)}, {Within: new(r.IntN(9))}, {K: 3, Within: new(r.IntN(9))}} {
			// With so little effort the refined search before it finds next to nothing.
			o.Mode, o.Accept, o.Workers, o.Effort = Exact, accept, 1+r.IntN(3), []float64{1, 0.001}[r.IntN(2)]
			want := slices.DeleteFunc(slices.Clone(all), func(n neighbour) bool { return o.Within != nil && n.distance > *o.Within })
			want = want[:min(len(want), cmp.Or(o.K, len(want)))]

			result, err := (&Engine{Index: x}).Search(t.Context(), query, o)
			var got []neighbour
			for _, h := range result.Hits {
				if got = append(got, neighbour{h.ID, h.Upper}); h.Lower != h.Upper {
					t.Errorf("hit %s of %v is at %d..%d", h.ID, query, h.Lower, h.Upper)
				}
			}
			if err != nil || !slices.Equal(got, want) {
				t.Fatalf("%v with %+v: got %v, %v; want %v", query, o, got, err, want)
			}
		}
	}
}

// strangers returns graphs so far apart that small budgets leave them open.
func strangers(n, nodes int) []*graph.Graph {
	r := graphtest.Rand(3)
	graphs := make([]*graph.Graph, n)
	for i := range graphs {
		graphs[i] = graphtest.Random(r, nodes+r.IntN(5))
	}
	return graphs
}

// checkHits fails unless the hits are in order, and each has a path of its distance.
func checkHits(t *testing.T, query *graph.Graph, graphs []*graph.Graph, hits []Hit) {
	t.Helper()
	if !slices.IsSortedFunc(hits, func(a, b Hit) int { return cmp.Or(a.Upper-b.Upper, cmp.Compare(a.ID, b.ID)) }) {
		t.Errorf("hits are out of order: %v", hits)
	}
	for _, h := range hits {
		path, err := similarity.NewEditPath(query, graphs[h.Serial-1], h.Mapping)
		if err != nil || len(path) != h.Upper || h.Distance != float64(h.Upper) || h.Lower > h.Upper {
			t.Errorf("hit %+v has a path of %d edits, %v", h, len(path), err)
		}
	}
}

func TestRefinedDoesNotDependOnWorkers(t *testing.T) {
	graphs := strangers(200, 24)
	e := engineOver(t, graphs[1:])
	for _, o := range []Options{{}, {K: 40, Effort: 0.3}, {Within: new(24), Effort: 0.2}} {
		var want []Hit
		for _, o.Workers = range []int{1, 2, 7} {
			result, err := e.Search(t.Context(), graphs[0], o)
			if err != nil || len(result.Hits) == 0 {
				t.Fatalf("%+v: %d hits, %v", o, len(result.Hits), err)
			}
			if checkHits(t, graphs[0], graphs[1:], result.Hits); want == nil {
				want = result.Hits
			} else if !reflect.DeepEqual(result.Hits, want) {
				t.Errorf("%+v: got %v, but one worker %v", o, result.Hits, want)
			}
		}
	}
}

func TestRefinedFindsTheNeighboursOfSmallGraphs(t *testing.T) {
	graphs := families(4, 120)
	e := engineOver(t, graphs)
	for _, query := range graphs[:30] {
		for _, o := range []Options{{}, {Within: new(4)}, {K: 2, Within: new(1)}} {
			got, err := e.Search(t.Context(), query, o)
			o.Mode = Exact
			want, _ := e.Search(t.Context(), query, o)
			if err != nil || len(got.Hits) == 0 || !reflect.DeepEqual(got.Hits, want.Hits) {
				t.Fatalf("%v with %+v: got %v, %v; want %v", query, o, got.Hits, err, want.Hits)
			}
		}
	}
}

func TestInterruptedExactReturnsWhatItHas(t *testing.T) {
	graphs := strangers(400, 90)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	// Each row is asked about at most once for the shortlist, and once more for
	// the range scan that follows the refined search.
	asked := 0
	accept := func(uint64) bool {
		if asked++; asked == len(graphs) {
			cancel()
		}
		return true
	}
	result, err := engineOver(t, graphs[1:]).Search(ctx, graphs[0], Options{Mode: Exact, Effort: 0.2, Accept: accept})
	if !errors.Is(err, context.Canceled) || len(result.Hits) != 10 {
		t.Fatalf("got %d hits and %v, want 10 and the context's error", len(result.Hits), err)
	}
	checkHits(t, graphs[0], graphs[1:], result.Hits)
}
