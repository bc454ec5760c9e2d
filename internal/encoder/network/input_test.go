package network

import (
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

func read(g *graph.Graph) (*Reader, *Input) {
	r, in := new(Reader), new(Input)
	r.Read(in, g, NewVocabulary([]string{"C", "N"}, []string{"double"}))
	r.Survey(in)
	clear(r.visits)
	return r, in
}

func TestSurvey(t *testing.T) {
	const rings = shells - 3 // plus the length
	for name, c := range map[string]struct {
		labels, edges string
		want          [SurroundingsWidth]int32
	}{
		"alone":         {"C", "", [SurroundingsWidth]int32{}},
		"end of a path": {"C C C", "0-1 1-2", [SurroundingsWidth]int32{1, 1}},
		"triangle":      {"C C C", "0-1 1-2 2-0", [SurroundingsWidth]int32{2, rings + 3: 1}},
		"pentagon":      {"C C C C C", "0-1 1-2 2-3 3-4 4-0", [SurroundingsWidth]int32{2, 2, rings + 5: 1}},
		"hexagon":       {"C C C C C C", "0-1 1-2 2-3 3-4 4-5 5-0", [SurroundingsWidth]int32{2, 2, 1, rings + 6: 1}},
		"beside a ring": {"C C C C C", "0-1 1-2 2-3 3-4 4-1", [SurroundingsWidth]int32{1, 2, 1}},
	} {
		r, in := read(graphtest.Parse(c.labels, c.edges))
		if got := r.search(in, 0); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestSurroundingsIgnoreTheOrderOfNodes(t *testing.T) {
	random := graphtest.Rand(1)
	sorted := func(g *graph.Graph) (rows []string) {
		_, in := read(g)
		for row := range slices.Chunk(in.Surroundings, SurroundingsWidth) {
			rows = append(rows, string(row))
		}
		slices.Sort(rows)
		return rows
	}
	for range 200 {
		// From sparse to so dense that the search is cut short.
		n := 1 + random.IntN(90)
		edges := make([]graph.Edge, n+random.IntN(1+n*n>>random.IntN(8)))
		for i := range edges {
			edges[i] = graph.Edge{U: random.IntN(n), V: random.IntN(n)}
		}
		g := graphtest.Must(make([]string, n), edges)
		if !slices.Equal(sorted(g), sorted(graphtest.Permute(random, g))) {
			t.Fatalf("the order matters for %v", g)
		}
	}
}

func TestVocabularyLeavesOutRareLabels(t *testing.T) {
	v := LearnVocabulary([]*graph.Graph{graphtest.Parse("N C C N C Fe N C N C N C", "0-1:double")})
	if !slices.Equal(v.NodeLabels, []string{"C", "N"}) || len(v.EdgeLabels) != 0 {
		t.Errorf("got %q and %q, want C, N and no edge labels", v.NodeLabels, v.EdgeLabels)
	}
}

func TestDegreeClassesRise(t *testing.T) {
	for degree := range int32(5000) {
		if step := degreeClass(degree+1) - degreeClass(degree); step < 0 || step > 1 {
			t.Fatalf("the class changes by %d after degree %d", step, degree)
		}
	}
	if got := degreeClass(1 << 30); got != degreeClasses-1 {
		t.Errorf("the last class is %d", got)
	}
}
