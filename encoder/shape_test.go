package encoder_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

// placed returns n directed graphs with vectors far from the origin, and a similarity
// that follows from the mean of the vectors alone.
func placed(seed uint64, n int) (data encoder.Dataset, want []float64) {
	random := graphtest.Rand(seed)
	data.Kind = graph.Similarity
	var places []float64
	for a := range n {
		g, place := graphtest.RandomDirected(random, 5), random.Float64()
		g, _ = g.WithVectors(slices.Repeat([][]float64{{1e6 + 1e3*place, 7}}, 5))
		data.Graphs, places = append(data.Graphs, g), append(places, place)
		for b := range a {
			s := 1 - math.Abs(places[a]-places[b])
			data.Examples, want = append(data.Examples, encoder.Example{A: a, B: b, Lower: s, Upper: s}), append(want, s)
		}
	}
	return data, want
}

func TestNetworksSeeDirectionAndVectors(t *testing.T) {
	data, _ := placed(1, 8)
	at := func(edges string, x float64) *graph.Graph {
		g, _ := graphtest.Parse("C N O", edges).WithVectors([][]float64{{1e6, 7}, {1e6 + x, 7}, {1e6, 7}})
		return g
	}
	for name, a := range architectures {
		m, _ := train(t, data, &encoder.Options{Architecture: a})
		back, err := encoder.Decode(marshal(t, m))
		if err != nil || !back.Directed() || back.Dim() != 2 {
			t.Fatalf("%s: the file gave %v", name, err)
		}
		seen := make(map[string]*graph.Graph)
		for _, g := range []*graph.Graph{at("0>1 1>2", 0), at("1>0 2>1", 0), at("0>1 0>1 1>2", 0), at("0>1 1>1 1>2", 0), at("0>1 1>2", 500), at("0>1 1>2", 1e300)} {
			embedding := m.Embed(nil, []*graph.Graph{g})
			values := string(embedding[:len(embedding)-4]) // without the count of edges
			if seen[values] != nil || !bytes.Equal(embedding, back.Embed(nil, []*graph.Graph{g})) {
				t.Errorf("%s: %v is embedded as %v is, or otherwise after saving", name, g, seen[values])
			}
			seen[values] = g
			if s := score(m, g, graphtest.Permute(graphtest.Rand(1), g), graphtest.Parse("C", "")); a == encoder.Default && s[0] != 1 || !(s[1] > 0) {
				t.Errorf("%s: %v has the scores %v", name, g, s)
			}
		}
		if _, err := m.StudentScores(t.Context(), labelled(1, 3)); err == nil || !strings.Contains(err.Error(), "trained for graphs that are directed") {
			t.Errorf("%s: scoring undirected graphs gave %v", name, err)
		}
	}
	data.Graphs[3] = graphtest.Parse("C", "")
	if _, _, err := encoder.Train(t.Context(), data, nil); err == nil {
		t.Error("a model learned from two kinds of graph")
	}
}

func TestLearnsFromVectors(t *testing.T) {
	needsAccuracy(t)
	data, _ := placed(1, 40)
	m, _ := train(t, data, nil)
	fresh, want := placed(2, 30)
	if got := judge(t, m.StudentScores, fresh, want); got.MSE > 0.01 { // a constant gives 1/18
		t.Errorf("mse %.4f, want at most 0.01", got.MSE)
	}
}
