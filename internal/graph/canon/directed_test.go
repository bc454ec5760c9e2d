package canon

import (
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

// Two graphs are isomorphic if their least texts, over all numberings, are equal.
func TestDirectedFormsAgreeWithBruteForce(t *testing.T) {
	r := graphtest.Rand(1)
	keyOf, textOf := make(map[string]string), make(map[string]string)
	for range 3000 {
		edges := make([]graph.Edge, r.IntN(5))
		for i := range edges {
			edges[i] = graph.Edge{U: r.IntN(3), V: r.IntN(3), Label: []string{"", "x"}[r.IntN(5)/4]}
		}
		var texts []string
		for _, place := range [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
			moved := slices.Clone(edges)
			for i, e := range edges {
				moved[i].U, moved[i].V = place[e.U], place[e.V]
			}
			texts = append(texts, graphtest.MustDirected(make([]string, 3), moved).String())
		}
		text, key := slices.Min(texts), formOf(t, graphtest.MustDirected(make([]string, 3), edges), Unlimited).Key
		if _, seen := keyOf[text]; !seen && textOf[key] == "" {
			keyOf[text], textOf[key] = key, text
		}
		if keyOf[text] != key || textOf[key] != text {
			t.Fatalf("%s has the form of %q", text, textOf[key])
		}
	}
}

func TestVectorsCountOnRequest(t *testing.T) {
	r := graphtest.Rand(1)
	vectorKey := func(g *graph.Graph) string {
		form, err := NewVectorForm(t.Context(), g, Unlimited)
		if err != nil {
			t.Fatal(err)
		}
		return form.Key
	}
	for n := 4; n < 60; n++ {
		for _, bare := range []*graph.Graph{graphtest.Random(r, n), graphtest.RandomDirected(r, n)} {
			g, other := graphtest.WithRandomVectors(r, bare, 2), graphtest.WithRandomVectors(r, bare, 2)
			if vectorKey(g) != vectorKey(graphtest.Permute(r, g)) || vectorKey(g) == vectorKey(other) ||
				formOf(t, g, Unlimited).Key != formOf(t, graphtest.Permute(r, other), Unlimited).Key {
				t.Fatalf("the forms of %v and %v are wrong", g, other)
			}
		}
	}
}
