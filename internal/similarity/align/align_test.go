package align

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/testing/graphtest"
)

// agreement counts the nodes that keep their labels, the edges that land on edges, and
// those of them that keep their labels. It fails unless the smaller graph is mapped one-to-one.
func agreement(t *testing.T, x, y *flat.Graph, mapping []int32) (sum int) {
	t.Helper()
	taken := map[int32]bool{}
	for u, v := range mapping {
		if v >= 0 {
			if taken[v] = true; x.NodeLabels[x.Nodes[u]] == y.NodeLabels[y.Nodes[v]] {
				sum++
			}
		}
	}
	unmapped := len(slices.DeleteFunc(slices.Clone(mapping), func(v int32) bool { return v >= 0 }))
	if len(mapping) != len(x.Nodes) || len(taken) != min(len(x.Nodes), len(y.Nodes)) || len(taken)+unmapped != len(mapping) {
		t.Fatalf("%v is no mapping of %d nodes to %d", mapping, len(x.Nodes), len(y.Nodes))
	}
	type key struct {
		u, v  int32
		label string
	}
	keys := func(u, v int32, label string) [2]key {
		if !x.Directed {
			u, v = min(u, v), max(u, v)
		}
		return [2]key{{u, v, "any"}, {u, v, "=" + label}}
	}
	left := map[key]int{}
	for _, e := range y.Edges {
		for _, k := range keys(e.U, e.V, y.EdgeLabels[e.Label]) {
			left[k]++
		}
	}
	for _, e := range x.Edges {
		for _, k := range keys(mapping[e.U], mapping[e.V], x.EdgeLabels[e.Label]) {
			if left[k]--; left[k] >= 0 {
				sum++
			}
		}
	}
	return sum
}

// reach aligns x and y until it has some agreement, or has taken the steps.
func reach(t *testing.T, a *Aligner, x, y *flat.Graph, want int, steps int64) (got int, best []int32) {
	t.Helper()
	a.Steps, got = 0, -1
	for mapping := a.Start(t.Context(), x, y, steps); mapping != nil; mapping = a.Improve(t.Context(), steps-a.Steps) {
		now := agreement(t, x, y, mapping)
		if now <= got {
			t.Fatalf("a mapping with an agreement of %d followed one with %d", now, got)
		}
		if got, best = now, slices.Clone(mapping); got >= want {
			break
		}
	}
	return got, best
}

// multigraph returns a directed graph that may have loops and parallel arcs.
func multigraph(r *rand.Rand, nodes, arcs int32, labels ...string) *flat.Graph {
	g := &flat.Graph{Directed: true, NodeLabels: labels, EdgeLabels: labels}
	for range nodes {
		g.Nodes = append(g.Nodes, r.Int32N(int32(len(labels))))
	}
	for range arcs * min(nodes, 1) {
		g.Edges = append(g.Edges, flat.Edge{U: r.Int32N(nodes), V: r.Int32N(nodes), Label: r.Int32N(int32(len(labels)))})
	}
	return g
}

func TestCloseGraphsAreAligned(t *testing.T) {
	r, a := graphtest.Rand(1), new(Aligner)
	for _, family := range graphtest.Families() {
		for edits := range 6 {
			g := graphtest.Unlabelled(family.Make(r, 300))
			x, y := flat.Of(g), flat.Of(graphtest.Edited(r, g, edits))
			want := max(len(x.Nodes), len(y.Nodes)) + len(x.Edges) + len(y.Edges) - edits
			if got, _ := reach(t, a, x, y, want, 3e8); got < want {
				t.Errorf("%s, %d edits away: the agreement is %d, not %d", family.Name, edits, got, want)
			}
		}
	}
}

func TestEveryMappingKeepsMore(t *testing.T) {
	r, a := graphtest.Rand(2), new(Aligner)
	for range 1000 {
		x, y := multigraph(r, r.Int32N(9), r.Int32N(25), "a", "b"), multigraph(r, r.Int32N(9), r.Int32N(25), "c", "b", "a")
		_, used := reach(t, a, x, y, 1000, 100_000)
		if _, fresh := reach(t, new(Aligner), x, y, 1000, 100_000); !slices.Equal(used, fresh) {
			t.Fatalf("a new aligner gives %v, and a used one %v", fresh, used)
		}
	}
}

// Only the directions of its arcs tell the nodes of this ring apart.
func TestDirectionCounts(t *testing.T) {
	const n = 500
	r := graphtest.Rand(3)
	x, y, place := multigraph(r, n, 0, ""), multigraph(r, n, 0, ""), r.Perm(n)
	for u := range int32(n) {
		e := flat.Edge{U: u, V: (u + 1) % n}
		if r.IntN(2) == 0 {
			e.U, e.V = e.V, e.U
		}
		x.Edges, y.Edges = append(x.Edges, e), append(y.Edges, flat.Edge{U: int32(place[e.U]), V: int32(place[e.V])})
	}
	y.Edges[0].U, y.Edges[0].V = y.Edges[0].V, y.Edges[0].U
	if got, _ := reach(t, new(Aligner), x, y, 3*n-2, 1e8); got != 3*n-2 {
		t.Errorf("the agreement is %d, not %d", got, 3*n-2)
	}
}

func TestWorkEndsWithTheStepsOrTheContext(t *testing.T) {
	r := graphtest.Rand(4)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	graphs := []*flat.Graph{
		flat.Of(graphtest.Regular(r, 3000, 3)),
		flat.Of(graphtest.Regular(r, 100, 40)),
		flat.Of(graphtest.Linked(5000, func(int) []int { return []int{0} })),
	}
	for i, x := range graphs {
		y := graphs[(i+1)%len(graphs)]
		size := int64(len(x.Nodes) + len(x.Edges) + len(y.Nodes) + len(y.Edges))
		for ctx, steps := range map[context.Context]int64{t.Context(): 1, ended: 1 << 62} {
			var a Aligner
			agreement(t, x, y, a.Start(ctx, x, y, steps))
			if a.Improve(ctx, steps); a.Steps > 3*firstSteps*size {
				t.Errorf("%d steps for a size of %d, when %d were granted", a.Steps, size, steps)
			}
		}
	}
}
