package ged

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/similarity/measure"
	"example.com/simdb/internal/testing/graphtest"
)

// bruteForce tries every mapping, with and without deleted nodes.
func bruteForce(a, b *graph.Graph) int {
	best := math.MaxInt
	mapping, used := make([]int, a.NumNodes()), make([]bool, b.NumNodes())
	// cost counts all of b as inserted until a part of it is matched.
	var extend func(v, cost int)
	extend = func(v, cost int) {
		if v == len(mapping) {
			best = min(best, cost)
			return
		}
		for w := -1; w < len(used); w++ {
			if w >= 0 && used[w] {
				continue
			}
			mapping[v] = w
			more := 1
			if w >= 0 {
				more = differ(a.Label(v), b.Label(w)) - 1
				used[w] = true
			}
			for u, label := range a.Neighbors(v) {
				if u > v {
					break
				}
				if other, ok := edgeLabel(b, mapping[u], w); ok {
					more += differ(label, other) - 1
				} else {
					more++
				}
			}
			extend(v+1, cost+more)
			if w >= 0 {
				used[w] = false
			}
		}
	}
	extend(0, b.NumNodes()+b.NumEdges())
	return best
}

func differ(a, b string) int {
	if a == b {
		return 0
	}
	return 1
}

// erdosRenyi returns a graph with each edge present at the given chance.
func erdosRenyi(r *rand.Rand, n int, chance float64, nodeLabels, edgeLabels int) *graph.Graph {
	labels := make([]string, n)
	var edges []graph.Edge
	for v := range labels {
		labels[v] = strconv.Itoa(r.IntN(nodeLabels))
		for u := range v {
			if r.Float64() < chance {
				edges = append(edges, graph.Edge{U: u, V: v, Label: strconv.Itoa(r.IntN(edgeLabels))})
			}
		}
	}
	return graphtest.Must(labels, edges)
}

// anyPair returns two graphs of up to n nodes, from molecules to cliques, with
// one label, a few, or more than there are classes.
func anyPair(r *rand.Rand, n int) (a, b *graph.Graph) {
	size := func() int { return max(r.IntN(n+1), r.IntN(n+1)) }
	if r.IntN(3) == 0 {
		return graphtest.Random(r, size()), graphtest.Random(r, size())
	}
	counts := []int{1, 1, 2, 3, 12}
	nodeLabels, edgeLabels, chance := counts[r.IntN(5)], counts[r.IntN(5)], r.Float64()
	return erdosRenyi(r, size(), chance, nodeLabels, edgeLabels), erdosRenyi(r, size(), chance+r.NormFloat64()/5, nodeLabels, edgeLabels)
}

// perturb returns a shuffled graph at most the given number of edits from g.
func perturb(r *rand.Rand, g *graph.Graph, edits int) *graph.Graph {
	labels, edges := g.Labels(), slices.Collect(g.Edges())
	for range edits {
		switch i := r.IntN(len(edges)); r.IntN(4) {
		case 0:
			labels[r.IntN(len(labels))] = "S"
		case 1:
			edges[i].Label = "triple"
		case 2:
			edges = slices.Delete(edges, i, i+1)
		case 3:
			edges = append(edges, graph.Edge{U: r.IntN(len(labels)), V: r.IntN(len(labels)), Label: "single"})
		}
	}
	return graphtest.Permute(r, graphtest.Must(labels, edges))
}

// shrink returns g without its last n nodes.
func shrink(g *graph.Graph, n int) *graph.Graph {
	kept := g.NumNodes() - n
	edges := slices.DeleteFunc(slices.Collect(g.Edges()), func(e graph.Edge) bool { return max(e.U, e.V) >= kept })
	return graphtest.Must(g.Labels()[:kept], edges)
}

// nearPair returns two sparse graphs a few edits apart, of which either may be the larger.
func nearPair(r *rand.Rand, nodes int) (a, b *graph.Graph) {
	a = graphtest.Random(r, nodes)
	if b = shrink(perturb(r, a, r.IntN(4)), r.IntN(3)); r.IntN(2) == 0 {
		return b, a
	}
	return a, b
}

func distance(ctx context.Context, a, b *graph.Graph, limits Limits) measure.Bounds {
	return NewSolver(a).Distance(ctx, b, limits)
}

func edgeLabel(g *graph.Graph, u, v int) (label string, ok bool) {
	if min(u, v) < 0 {
		return "", false
	}
	return g.EdgeLabel(u, v)
}

// mappingCost counts the edits of a mapping, or returns -1 if it is not one.
func mappingCost(a, b *graph.Graph, mapping []int) int {
	if len(mapping) != a.NumNodes() {
		return -1
	}
	cost, used := a.NumNodes()+a.NumEdges()+b.NumNodes()+b.NumEdges(), make([]bool, b.NumNodes())
	for v, w := range mapping {
		if w >= 0 {
			if used[w] {
				return -1
			}
			cost, used[w] = cost-2+differ(a.Label(v), b.Label(w)), true
		}
	}
	for e := range a.Edges() {
		if label, ok := edgeLabel(b, mapping[e.U], mapping[e.V]); ok {
			cost += differ(label, e.Label) - 2
		}
	}
	return cost
}

// checkResult fails unless the bounds overlap low..high and the mapping costs Upper.
func checkResult(t *testing.T, method string, a, b *graph.Graph, got measure.Bounds, low, high int) {
	t.Helper()
	if cost := mappingCost(a, b, got.Mapping); cost != got.Upper || got.Lower > min(high, got.Upper) || got.Upper < low {
		t.Fatalf("%s from %.300v to %.300v: got %d..%d with a mapping that costs %d; the distance is in %d..%d",
			method, a, b, got.Lower, got.Upper, cost, low, high)
	}
}

// noTables leaves the solver only its search in linear memory.
var noTables = Limits{Memory: 1}

func TestEveryMethodAgreesWithBruteForce(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	r := graphtest.Rand(1)
	for range 600 {
		a, b := anyPair(r, 7)
		want := bruteForce(a, b)
		if a.NumNodes() <= 5 { // a beam that keeps every mapping is exact
			if got := Beam(a, b, 7*6*5*4*3); got.Upper != want {
				t.Fatalf("a full beam from %v to %v finds %d, want %d", a, b, got.Upper, want)
			}
		}
		for method, got := range map[string]measure.Bounds{
			"Distance":           distance(t.Context(), a, b, Limits{}),
			"Distance, no table": distance(t.Context(), a, b, noTables),
		} {
			checkResult(t, method, a, b, got, want, want)
			if got.Lower != got.Upper {
				t.Fatalf("%s from %v to %v: %d..%d is not exact", method, a, b, got.Lower, got.Upper)
			}
		}
		for method, got := range map[string]measure.Bounds{
			"Hungarian":    Hungarian(a, b),
			"Beam":         Beam(a, b, r.IntN(4)-1),
			"small budget": distance(t.Context(), a, b, Limits{Budget: 1 + r.IntN(8)}),
			"small memory": distance(t.Context(), a, b, Limits{Budget: 50, Memory: 1 + r.IntN(20_000)}),
			"cancelled":    distance(ended, a, b, Limits{}),
		} {
			checkResult(t, method, a, b, got, want, want)
		}
		if got := NewSolver(a).LowerBound(b); got > want {
			t.Fatalf("LowerBound from %v to %v = %d, above the distance %d", a, b, got, want)
		}
	}
}

// The two exact searches share no bound but the first, so each checks the other
// on graphs beyond the reach of brute force.
func TestSearchesAgreeInBothDirections(t *testing.T) {
	r := graphtest.Rand(2)
	for i := range 300 {
		a, b := anyPair(r, 10)
		switch i % 3 {
		case 0:
			a = graphtest.Random(r, 15+r.IntN(55))
			b = perturb(r, a, r.IntN(4))
		case 1:
			a, b = graphtest.Random(r, 9+r.IntN(4)), graphtest.Random(r, 9+r.IntN(4))
		}
		want := distance(t.Context(), a, b, noTables).Upper
		for _, ends := range [][2]*graph.Graph{{a, b}, {b, a}} {
			got := distance(t.Context(), ends[0], ends[1], Limits{})
			checkResult(t, "Distance", ends[0], ends[1], got, want, want)
			if got.Lower != got.Upper {
				t.Fatalf("from %v to %v: %d..%d is not exact", ends[0], ends[1], got.Lower, got.Upper)
			}
		}
	}
}

func TestBelowDecidesEveryThreshold(t *testing.T) {
	r := graphtest.Rand(3)
	for range 300 {
		a, b := anyPair(r, 8)
		want := distance(t.Context(), a, b, Limits{}).Upper
		for below := 1; below <= want+2; below++ {
			for _, memory := range []int{0, 1} {
				got := distance(t.Context(), a, b, Limits{Below: below, Memory: memory})
				checkResult(t, "Below", a, b, got, want, want)
				if want < below && got.Lower != got.Upper || want >= below && got.Lower < below {
					t.Fatalf("from %v to %v, below %d: %d..%d, but the distance is %d", a, b, below, got.Lower, got.Upper, want)
				}
			}
		}
	}
}

func TestSolverForgetsEarlierCalls(t *testing.T) {
	r := graphtest.Rand(4)
	for range 20 {
		a := graphtest.Random(r, r.IntN(30))
		solver := NewSolver(a)
		for range 30 {
			b, _ := anyPair(r, 35)
			opts := Limits{Budget: 1 + r.IntN(300), Below: r.IntN(60)}
			if got, want := solver.Distance(t.Context(), b, opts), distance(t.Context(), a, b, opts); !reflect.DeepEqual(got, want) {
				t.Fatalf("from %v to %v with %+v: a used solver gives %v, a new one %v", a, b, opts, got, want)
			}
		}
	}
}
