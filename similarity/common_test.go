package similarity_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
)

func ExampleCommon() {
	aspirin, _ := graphio.ParseSMILES("CC(=O)Oc1ccccc1C(=O)O", nil)
	paracetamol, _ := graphio.ParseSMILES("CC(=O)Nc1ccc(O)cc1", nil)
	for _, opts := range []*similarity.CommonOptions{nil, {Connected: true}} {
		s, err := similarity.Common(context.Background(), aspirin.Graph, paracetamol.Graph, opts)
		fmt.Println(s.Nodes, "atoms and", len(s.Edges), "bonds", s.Exact(), err)
	}
	// Output:
	// 10 atoms and 9 bonds true <nil>
	// 7 atoms and 7 bonds true <nil>
}

var allCommonOptions = []similarity.CommonOptions{{}, {Connected: true}, {WholeRings: true}, {Connected: true, WholeRings: true}}

// joined reports whether some edges, but for the one at skip, lead from u to v.
func joined(edges []graph.Edge, skip, u, v int) bool {
	seen := []int{u}
	for k := 0; k < len(seen); k++ {
		for i, e := range edges {
			if to := e.U + e.V - seen[k]; i != skip && (e.U == seen[k] || e.V == seen[k]) && !slices.Contains(seen, to) {
				seen = append(seen, to)
			}
		}
	}
	return slices.Contains(seen, v)
}

func onCycle(edges []graph.Edge, i int) bool { return joined(edges, i, edges[i].U, edges[i].V) }

// allowed returns the most of some edges of a that a mapping keeps under the options.
func allowed(a, b *graph.Graph, edges []graph.Edge, mapping []int, o similarity.CommonOptions) (most int) {
	inA, inB := slices.Collect(a.Edges()), slices.Collect(b.Edges())
	var kept []graph.Edge
	var ring []bool
	free := slices.Clone(inB)
	for _, e := range edges {
		f := graph.Edge{U: mapping[e.U], V: mapping[e.V], Label: e.Label}
		if !b.Directed() && f.U > f.V {
			f.U, f.V = f.V, f.U
		}
		if j := slices.Index(free, f); j >= 0 && a.Label(e.U) == b.Label(mapping[e.U]) && a.Label(e.V) == b.Label(mapping[e.V]) {
			free[j], kept = graph.Edge{U: -2}, append(kept, e)
			ring = append(ring, o.WholeRings && (onCycle(inA, slices.Index(inA, e)) || onCycle(inB, j)))
		}
	}
	for i := len(kept) - 1; i >= 0; i-- {
		if ring[i] && !onCycle(kept, i) {
			kept = slices.Delete(kept, i, i+1)
		}
	}
	if !o.Connected {
		return len(kept)
	}
	for _, e := range kept {
		most = max(most, len(slices.DeleteFunc(slices.Clone(kept), func(f graph.Edge) bool { return !joined(kept, -1, e.U, f.U) })))
	}
	return most
}

// mostByBruteForce tries every mapping that keeps labels and has no room for another node.
func mostByBruteForce(a, b *graph.Graph) (most [4]int) {
	edges, surplus := slices.Collect(a.Edges()), map[string]int{}
	for _, label := range a.Labels() {
		surplus[label]++
	}
	for _, label := range b.Labels() {
		surplus[label]--
	}
	var extend func(mapping []int)
	extend = func(mapping []int) {
		if len(mapping) == a.NumNodes() {
			for k, o := range allCommonOptions {
				if n := allowed(a, b, edges, mapping, o); k == 0 && n <= most[3] {
					return // the options only take away
				} else if n > most[k] {
					most[k] = n
				}
			}
			return
		}
		label := a.Label(len(mapping))
		for v := range b.NumNodes() {
			if b.Label(v) == label && !slices.Contains(mapping, v) {
				extend(append(mapping, v))
			}
		}
		if surplus[label]--; surplus[label] >= 0 {
			extend(append(mapping, -1))
		}
		surplus[label]++
	}
	extend(nil)
	return most
}

// checkCommon fails unless the result is a common subgraph under the options, with bounds in order.
func checkCommon(t *testing.T, ctx context.Context, a, b *graph.Graph, o similarity.CommonOptions) similarity.Subgraph {
	t.Helper()
	s, err := similarity.Common(ctx, a, b, &o)
	ends, images := map[int]bool{}, map[int]bool{}
	for _, e := range s.Edges {
		ends[e.U], ends[e.V], images[s.Mapping[e.U]], images[s.Mapping[e.V]] = true, true, true, true
	}
	if err != nil || len(s.Mapping) != a.NumNodes() || len(ends) != s.Nodes || len(images) != s.Nodes || s.Upper < len(s.Edges) ||
		allowed(a, b, s.Edges, s.Mapping, o) != len(s.Edges) {
		t.Fatalf("%+v of\n%v\n%v\nis %+v, %v", o, a, b, s, err)
	}
	return s
}

// fewLabels returns a random graph with labels so few that many mappings compete.
func fewLabels(r *rand.Rand, nodes, edges, nodeLabels, edgeLabels int, directed bool) *graph.Graph {
	labels, links := make([]string, nodes), []graph.Edge{}
	for v := range labels {
		labels[v] = fmt.Sprint(r.IntN(nodeLabels))
	}
	for range edges * min(nodes, 1) {
		links = append(links, graph.Edge{U: r.IntN(nodes), V: r.IntN(nodes), Label: fmt.Sprint(r.IntN(edgeLabels))})
	}
	if directed {
		return graphtest.MustDirected(labels, links)
	}
	return graphtest.Must(labels, links)
}

// smallRings returns nine nodes in rings of up to four, some of which are joined.
func smallRings(r *rand.Rand, directed bool) *graph.Graph {
	labels, links := []string{"a", "a", "a", "a", "a", "b", "b", "b", "b"}, []graph.Edge{}
	r.Shuffle(len(labels), func(u, v int) { labels[u], labels[v] = labels[v], labels[u] })
	for first, size := 0, 0; first < len(labels); first += size {
		size = min(1+max(r.IntN(4), r.IntN(3)), len(labels)-first)
		for k := range size {
			links = append(links, graph.Edge{U: first + k, V: first + (k+1)%size})
		}
		for range min(first, 1) * (1 + r.IntN(4)/3) {
			links = append(links, graph.Edge{U: r.IntN(first), V: first + r.IntN(size)})
		}
	}
	if directed {
		return graphtest.MustDirected(labels, links)
	}
	return graphtest.Must(labels, links)
}

func TestCommonAgainstBruteForce(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	r, differs := graphtest.Rand(1), [4]int{}
	for i := range 400 {
		nodeLabels, edgeLabels, density := 1+r.IntN(3), 1+r.IntN(4)/3, 2+r.IntN(4)
		random := func() *graph.Graph {
			if i%7 == 0 {
				return smallRings(r, i%2 == 0)
			}
			n := max(r.IntN(5+2*nodeLabels), r.IntN(5+2*nodeLabels))
			return fewLabels(r, n, n*density/2, nodeLabels, edgeLabels, i%2 == 0)
		}
		a, b := random(), random()
		most := mostByBruteForce(a, b)
		for k, o := range allCommonOptions {
			if s := checkCommon(t, t.Context(), a, b, o); len(s.Edges) != most[k] || !s.Exact() {
				t.Fatalf("%+v of\n%v\n%v\nis %+v, but has %d edges", o, a, b, s, most[k])
			}
			if s := checkCommon(t, ended, a, b, o); s.Upper < most[k] {
				t.Fatalf("%+v of\n%v\n%v\nis %+v if stopped, but has %d edges", o, a, b, s, most[k])
			}
			if most[k] > 0 && most[k] < most[0] {
				differs[k]++
			}
		}
	}
	if slices.Min(differs[1:]) < 25 {
		t.Errorf("the options mattered in only %v pairs", differs)
	}
}

// A subgraph that is planted in two graphs is a floor for the upper bound, wherever the search stops.
func TestCommonBoundsUnderADeadline(t *testing.T) {
	r := graphtest.Rand(2)
	for i := range 12 {
		a := fewLabels(r, 40, 90, 1, 1, i%2 == 0)
		edges := slices.Collect(a.Edges())
		for range len(edges) / 3 {
			edges[r.IntN(len(edges))].V = r.IntN(40)
		}
		b, same := graphtest.Must(a.Labels(), edges), slices.Sorted(slices.Values(r.Perm(40)))
		if a.Directed() {
			b = graphtest.MustDirected(a.Labels(), edges)
		}
		for _, o := range allCommonOptions {
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i)*time.Millisecond)
			s := checkCommon(t, ctx, a, graphtest.Permute(r, b), o)
			cancel()
			if planted := allowed(a, b, slices.Collect(a.Edges()), same, o); s.Upper < planted {
				t.Errorf("%+v: the upper bound is %d, but %d edges were planted", o, s.Upper, planted)
			}
		}
	}
}

func TestCommonOfUnlikeGraphs(t *testing.T) {
	labels, edges := []string{"a", "b"}, []graph.Edge{{U: 0, V: 1}}
	if _, err := similarity.Common(t.Context(), graphtest.Must(labels, edges), graphtest.MustDirected(labels, edges), nil); err == nil {
		t.Error("a directed graph was compared with an undirected one")
	}
	if s, err := similarity.Common(t.Context(), graphtest.MustDirected(labels, edges), nil, nil); err != nil || !s.Exact() || !slices.Equal(s.Mapping, []int{-1, -1}) {
		t.Errorf("with no second graph: %+v, %v", s, err)
	}
}
