package fingerprint

import (
	"encoding/binary"
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/testing/graphtest"
)

func sorted(list []byte) (features []Feature) {
	for pair := range slices.Chunk(list, 2) {
		features = append(features, Feature(binary.LittleEndian.Uint16(pair))&featureMask)
	}
	slices.Sort(features)
	return features
}

func TestLanesAgreeWithPlainLoops(t *testing.T) {
	r, compared := graphtest.Rand(1), 0
	var f finder
	for n := range 600 {
		g := flat.Of([]*graph.Graph{
			graphtest.Random(r, n%30), graphtest.RandomDirected(r, 1+n%9), graphtest.Linked(5+n/2, func(v int) []int { return []int{v + 1, v + 2} }),
		}[n%3])
		f.find(g) // for the hashes of its labels
		if f.list = nil; !f.findInLanes(g) {
			continue
		}
		got := sorted(f.list)
		if f.list, compared = nil, compared+1; !f.findTrees(g) || !slices.Equal(got, sorted(f.list)) {
			t.Fatalf("the features of %+v differ", g)
		}
	}
	if compared < 300 {
		t.Errorf("only %d graphs fit into lanes", compared)
	}
}

func TestAQueryTellsIsomersApart(t *testing.T) {
	var b Builder
	for row, labels := range []string{"C C O C C", "C O C C C", "O C C C C"} {
		b.Add(100*row, flat.Of(graphtest.Parse(labels, "0-1 1-2 2-3 3-4")))
	}
	slices, summary := b.Finish(201)
	path := func(labels ...[]string) *Query {
		return NewQuery(labels, []Edge{{0, 1, []string{""}}, {1, 2, []string{""}}, {2, 3, []string{""}}}, false)
	}
	c, o, all := []string{"C"}, []string{"O"}, Rows{1, 1 << 36, 0, 1 << 8}
	if q := path(c, c, c, []string{"N", "O"}); !q.Admits(summary) || q.Screen(slices, all) != (Rows{0, 1 << 36, 0, 1 << 8}) {
		t.Errorf("the screen passes %x", q.Screen(slices, all))
	}
	if q := path(o, c, c, o); q.Admits(summary) || q.Screen(slices, all) != (Rows{}) {
		t.Error("a pattern with two oxygens passes")
	}
}
