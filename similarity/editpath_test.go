package similarity

import (
	"slices"
	"strings"
	"testing"

	"example.com/simdb/internal/testing/graphtest"
)

func TestAnyMappingGivesAPathToTheTarget(t *testing.T) {
	r := graphtest.Rand(13)
	for range 500 {
		a, b := graphtest.Random(r, r.IntN(10)), graphtest.Random(r, r.IntN(10))
		mapping := r.Perm(a.NumNodes() + b.NumNodes())[:a.NumNodes()]
		for v, w := range mapping {
			if w >= b.NumNodes() {
				mapping[v] = -1
			}
		}
		for _, mapping := range [][]int{mapping, Distance(t.Context(), a, b, nil).Mapping} {
			path, err := NewEditPath(a, b, mapping)
			if err != nil {
				t.Fatal(err)
			}
			made, err := path.Apply(a)
			if err != nil {
				t.Fatal(err)
			}

			// The nodes that remain come first, and then the inserted ones.
			place := slices.DeleteFunc(slices.Clone(mapping), func(w int) bool { return w < 0 })
			for w := range b.NumNodes() {
				if !slices.Contains(place, w) {
					place = append(place, w)
				}
			}
			labels, edges := make([]string, made.NumNodes()), slices.Collect(made.Edges())
			for v, label := range made.Labels() {
				labels[place[v]] = label
			}
			for i, e := range edges {
				edges[i].U, edges[i].V = place[e.U], place[e.V]
			}
			if !graphtest.Must(labels, edges).Equal(b) {
				t.Fatalf("%v turns %v into %v, not %v", path, a, made, b)
			}
		}
	}
}

func TestEditsReadAsText(t *testing.T) {
	for want, edit := range map[string]Edit{
		"relabel node 4 C → N":         {RelabelNode, 4, -1, "C", "N"},
		`relabel edge 0-1 "" → double`: {RelabelEdge, 0, 1, "", "double"},
		"delete node 2 O":              {DeleteNode, 2, -1, "O", ""},
		"delete edge 1-2":              {DeleteEdge, 1, 2, "", ""},
		"insert node 7":                {InsertNode, 7, -1, "", ""},
		"insert edge 2-7 single":       {InsertEdge, 2, 7, "", "single"},
		"Op(0) 0":                      {},
	} {
		if got := edit.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBadMappingsAreRefused(t *testing.T) {
	g := graphtest.Parse("C O", "0-1")
	for want, mapping := range map[string][]int{
		"has 1 entries":           {0},
		"node 1 is mapped to 2":   {0, 2},
		"node 0 is mapped to -2":  {-2, 1},
		"0 and 1 are both mapped": {1, 1},
	} {
		if _, err := NewEditPath(g, g, mapping); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("mapping %v: got %v, want %q", mapping, err, want)
		}
	}
}

func TestEditsThatDoNotFitAreRefused(t *testing.T) {
	g := graphtest.Parse("C O N", "0-1")
	for edit, want := range map[Edit]string{
		{DeleteNode, 0, -1, "C", ""}:   "its edges must be deleted first",
		{DeleteNode, 3, -1, "C", ""}:   "not in the graph",
		{DeleteEdge, 1, 2, "", ""}:     "not in the graph",
		{RelabelNode, 1, -1, "C", "N"}: `its label is "O"`,
		{InsertNode, 2, -1, "", "C"}:   "already in the graph",
		{InsertEdge, 1, 0, "", ""}:     "already in the graph",
		{InsertEdge, 1, 1, "", ""}:     "needs two nodes",
		{InsertEdge, 1, 9, "", ""}:     "needs two nodes",
		{}:                             "no such operation",
	} {
		if _, err := (EditPath{edit}).Apply(g); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", edit, err, want)
		}
	}
}
