package query

import (
	"fmt"
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/index"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
)

// engineOver indexes graphs under their places, which are also their ids.
func engineOver(t *testing.T, graphs []*graph.Graph) *Engine {
	t.Helper()
	b := index.NewBuilder()
	for i, g := range graphs {
		if err := b.Add(uint64(i+1), index.NewEntry(fmt.Sprint(i), g), nil); err != nil {
			t.Fatal(err)
		}
	}
	return &Engine{Index: b.Index()}
}

// families returns small graphs, many of them a few edits from each other.
func families(seed uint64, n int) []*graph.Graph {
	r := graphtest.Rand(seed)
	var graphs []*graph.Graph
	for len(graphs) < n {
		g := graphtest.Random(r, r.IntN(13))
		for range 6 {
			graphs = append(graphs, graphtest.Permute(r, g))
			labels, edges := g.Labels(), slices.Collect(g.Edges())
			switch r.IntN(5) {
			case 0:
				labels = append(labels, "N")
			case 1:
				edges = edges[min(1, len(edges)):]
			case 2:
				labels = append(labels, "C")
				edges = append(edges, graph.Edge{U: r.IntN(len(labels)), V: r.IntN(len(labels)), Label: "double"})
			case 3:
				if len(labels) > 0 {
					labels[r.IntN(len(labels))] = "O"
				}
			}
			g = graphtest.Must(labels, edges)
		}
	}
	return graphs
}

func TestIndexBoundIsAdmissible(t *testing.T) {
	graphs := families(1, 150)
	e, tight := engineOver(t, graphs), 0
	for _, a := range graphs {
		solver := similarity.NewSolver(a)
		for c, bound := range e.Index.Within(index.NewProbe(a, nil), 100) {
			b := graphs[c.Serial()-1]
			switch d := solver.Distance(t.Context(), b, &similarity.Options{Below: bound + 1}).Upper; {
			case d < bound:
				t.Fatalf("%v\n%v\nare at most %d apart, but the bound is %d", a, b, d, bound)
			case d == bound && d > 0:
				tight++
			}
		}
	}
	if tight < 1000 {
		t.Errorf("the bound was tight only %d times", tight)
	}
}

func TestGroupsMatchAllPairs(t *testing.T) {
	graphs := families(2, 120)
	// Two triangles and a hexagon have equal histograms, and must stay apart.
	graphs = append(graphs, graphtest.Parse("S S S S S S", "0-1 1-2 2-0 3-4 4-5 5-3"), graphtest.Parse("S S S S S S", "0-1 1-2 2-3 3-4 4-5 5-0"))
	for within := range 3 {
		group := make([]int, len(graphs)) // the least member of each graph's group
		for i, a := range graphs {
			group[i] = i
			for j, b := range graphs[:i] {
				if similarity.Distance(t.Context(), a, b, &similarity.Options{Below: within + 1}).Upper > within {
					continue
				}
				from, to := max(group[i], group[j]), min(group[i], group[j])
				for k := range i + 1 {
					if group[k] == from {
						group[k] = to
					}
				}
			}
		}
		want := make([][]string, len(graphs))
		for i, least := range group {
			want[least] = append(want[least], fmt.Sprint(i))
		}
		want = slices.DeleteFunc(want, func(ids []string) bool { return len(ids) < 2 })
		got, err := engineOver(t, graphs).Groups(t.Context(), within, nil)
		if err != nil || !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("within %d: got %v, %v\nwant %v", within, got, err, want)
		}
	}
}

// The first batch of a search holds more candidates than a small k has places.
func TestSmallKMatchesAFullScan(t *testing.T) {
	graphs := families(4, 60)
	e := engineOver(t, graphs)
	for _, g := range families(5, 100) {
		all, err := e.Search(t.Context(), g, Options{Mode: Exact, K: len(graphs)})
		if err != nil {
			t.Fatal(err)
		}
		for k := 1; k <= 4; k++ {
			got, err := e.Search(t.Context(), g, Options{Mode: Exact, K: k})
			if err != nil || !slices.EqualFunc(got.Hits, all.Hits[:k], func(a, b Hit) bool { return a.ID == b.ID && a.Upper == b.Upper }) {
				t.Fatalf("the nearest %d to %v are %v, %v; want %v", k, g, got.Hits, err, all.Hits[:k])
			}
		}
	}
}
