package encoder_test

import (
	"bytes"
	"context"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
	"example.com/simdb/wl"
)

var architectures = map[string]encoder.Architecture{"default": encoder.Default, "paper": encoder.Paper}

// labelled returns n small random graphs with the distance of every pair.
func labelled(seed uint64, n int) (data encoder.Dataset) {
	random := graphtest.Rand(seed)
	for a := range n {
		data.Graphs = append(data.Graphs, graphtest.Random(random, 3+random.IntN(6)))
		solver := similarity.NewSolver(data.Graphs[a])
		for b := range a {
			d := float64(solver.Distance(context.Background(), data.Graphs[b], nil).Upper)
			data.Examples = append(data.Examples, encoder.Example{A: a, B: b, Lower: d, Upper: d})
		}
	}
	return data
}

func train(t testing.TB, data encoder.Dataset, opts *encoder.Options) (*encoder.Model, *encoder.Report) {
	t.Helper()
	m, report, err := encoder.Train(t.Context(), data, opts)
	if err != nil {
		t.Fatal(err)
	}
	return m, report
}

var models = make(map[encoder.Architecture]*encoder.Model)

// trained returns a small model that the tests share.
func trained(t testing.TB, a encoder.Architecture) *encoder.Model {
	if models[a] == nil {
		graphs := 50
		if testing.Short() {
			graphs = 12
		}
		// One graph that is not tiny gets the default its design for retrieval.
		data := labelled(1, graphs)
		data.Graphs = append(data.Graphs, graphtest.Random(graphtest.Rand(1), 17))
		d := float64(similarity.Distance(t.Context(), data.Graphs[0], data.Graphs[graphs], nil).Upper)
		data.Examples = append(data.Examples, encoder.Example{B: graphs, Lower: d, Upper: d})
		models[a], _ = train(t, data, &encoder.Options{Architecture: a})
	}
	return models[a]
}

func needsAccuracy(t *testing.T) {
	if testing.Short() {
		t.Skip("a short run trains too little to be accurate")
	}
}

func eachModel(t *testing.T, test func(t *testing.T, m *encoder.Model)) {
	for name, a := range architectures {
		t.Run(name, func(t *testing.T) { test(t, trained(t, a)) })
	}
}

func candidates(m *encoder.Model, query *graph.Graph, graphs []*graph.Graph) (list []encoder.Candidate) {
	matcher := wl.NewMatcher(wl.NewHistogram(query))
	for embedding := range slices.Chunk(m.Embed(nil, graphs), m.EmbeddingSize()) {
		g := graphs[len(list)]
		list = append(list, encoder.Candidate{Embedding: embedding, Nodes: g.NumNodes(), WL: matcher.Distances(wl.NewHistogram(g))})
	}
	return list
}

func score(m *encoder.Model, query *graph.Graph, graphs ...*graph.Graph) []float64 {
	scores := make([]float64, len(graphs))
	m.NewScorer(query).Score(candidates(m, query, graphs), scores)
	return scores
}

// unusual returns graphs unlike any that the shared models learned from.
func unusual() []*graph.Graph {
	var star, clique []graph.Edge
	for v := range 3000 {
		star, clique = append(star, graph.Edge{V: v}), append(clique, graph.Edge{U: v % 50, V: v / 60})
	}
	return []*graph.Graph{
		new(graph.Graph),
		graphtest.Parse("C", ""),
		graphtest.Parse("Xe Pt C", "0-1:dative 1-2"),
		graphtest.Must(make([]string, 3000), star),
		graphtest.Must(make([]string, 50), clique),
		graphtest.Random(graphtest.Rand(1), 1000),
	}
}

func truth(data encoder.Dataset) (scores []float64) {
	for _, e := range data.Examples {
		scores = append(scores, similarity.Score(e.Upper, data.Graphs[e.A].NumNodes(), data.Graphs[e.B].NumNodes()))
	}
	return scores
}

func judge(t *testing.T, scores func(context.Context, encoder.Dataset) ([]float64, error), data encoder.Dataset, want []float64) similarity.Metrics {
	t.Helper()
	got, err := scores(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return similarity.Evaluate([]similarity.Ranking{{Predicted: got, True: want}})
}

func TestModelsRankGraphsTheyNeverSaw(t *testing.T) {
	needsAccuracy(t)
	fresh := labelled(2, 30)
	eachModel(t, func(t *testing.T, m *encoder.Model) {
		least := map[encoder.Architecture]float64{encoder.Default: 0.85, encoder.Paper: 0.3}[m.Architecture()]
		teacher, student := judge(t, m.TeacherScores, fresh, truth(fresh)), judge(t, m.StudentScores, fresh, truth(fresh))
		if min(teacher.Spearman, student.Spearman) < least {
			t.Errorf("ρ is %.3f for the teacher and %.3f for the student, want at least %v", teacher.Spearman, student.Spearman, least)
		}
	})
}

func TestNodeOrderDoesNotMatter(t *testing.T) {
	eachModel(t, func(t *testing.T, m *encoder.Model) {
		random := graphtest.Rand(3)
		data := labelled(3, 12)
		permuted := encoder.Dataset{Examples: data.Examples}
		for _, g := range data.Graphs {
			permuted.Graphs = append(permuted.Graphs, graphtest.Permute(random, g))
		}
		for _, scores := range []func(context.Context, encoder.Dataset) ([]float64, error){m.TeacherScores, m.StudentScores} {
			want, err := scores(t.Context(), data)
			if got := judge(t, scores, permuted, want); err != nil || got.MSE > 1e-7 {
				t.Errorf("permuted scores have mse %g (%v)", got.MSE, err)
			}
		}
	})
}

func TestDefaultIsSymmetricAndExactlyOneOnIsomorphicGraphs(t *testing.T) {
	m, random := trained(t, encoder.Default), graphtest.Rand(4)
	graphs := unusual()
	for range 300 {
		graphs = append(graphs, graphtest.Random(random, 10+random.IntN(3)*random.IntN(20)))
	}
	for i, g := range graphs {
		if got := score(m, g, graphtest.Permute(random, g))[0]; got != 1 {
			t.Errorf("graph %d scores %v against itself", i, got)
		}
		other := graphs[(i+1)%len(graphs)]
		if ab, ba := score(m, g, other)[0], score(m, other, g)[0]; ab != ba || ab >= 1 {
			t.Errorf("graph %d and the next score %v one way and %v the other", i, ab, ba)
		}
	}
}

func TestDefaultSeesWhatWLCannot(t *testing.T) {
	carbons := strings.Repeat("C ", 10)
	decalin := graphtest.Parse(carbons, "0-1 1-2 2-3 3-4 4-5 5-0 0-6 6-7 7-8 8-9 9-5")
	bicyclopentyl := graphtest.Parse(carbons, "0-1 1-2 2-3 3-4 4-0 0-5 5-6 6-7 7-8 8-9 9-5")
	if got := score(trained(t, encoder.Default), decalin, bicyclopentyl)[0]; got >= similarity.Score(1, 10, 10) {
		t.Errorf("decalin and bicyclopentyl score %v, which is less than one edit", got)
	}
}

func TestResultsDoNotDependOnTheBatch(t *testing.T) {
	eachModel(t, func(t *testing.T, m *encoder.Model) {
		random, graphs := graphtest.Rand(5), unusual()
		for range 150 {
			graphs = append(graphs, graphtest.Random(random, random.IntN(30)))
		}
		random.Shuffle(len(graphs), func(i, j int) { graphs[i], graphs[j] = graphs[j], graphs[i] })
		query := graphtest.Random(random, 9)
		data := encoder.Dataset{Graphs: append(slices.Clip(graphs), query)}
		embeddings, scores := []byte("kept"), []float64(nil)
		for i, g := range graphs {
			embeddings, scores = m.Embed(embeddings, graphs[i:i+1]), append(scores, score(m, query, g)...)
			data.Examples = append(data.Examples, encoder.Example{A: len(graphs), B: i})
			if !(scores[i] > 0 && scores[i] <= 1) {
				t.Errorf("a graph of %d nodes scores %v", g.NumNodes(), scores[i])
			}
		}
		var wg sync.WaitGroup
		wg.Go(func() {
			if !bytes.Equal(m.Embed([]byte("kept"), graphs), embeddings) {
				t.Error("embeddings differ in a batch")
			}
		})
		wg.Go(func() {
			if !slices.Equal(score(m, query, graphs...), scores) {
				t.Error("scores differ in a batch")
			}
		})
		if got, err := m.StudentScores(t.Context(), data); err != nil || !slices.Equal(got, scores) {
			t.Errorf("StudentScores differs from Score (%v)", err)
		}
		wg.Wait()
	})
}

func TestAnUnseenLabelIsAboutOneEdit(t *testing.T) {
	needsAccuracy(t)
	const edges = "0-1:single 1-2:single 2-3:double 3-4:single 4-5:single"
	s := score(trained(t, encoder.Default), graphtest.Parse("C C N C C O", edges), graphtest.Parse("C C N C C Xe", edges))[0]
	if distance := -6 * math.Log(s); distance < 1 || distance > 2.5 {
		t.Errorf("the distance is %.2f, want about 1", distance)
	}
}

func TestVector(t *testing.T) {
	m := trained(t, encoder.Default)
	embedding := m.Embed(nil, []*graph.Graph{graphtest.Parse("C O", "0-1:double")})
	if v := m.Vector(embedding); len(embedding) != 128 || len(v) != 120 || slices.Max(v) == slices.Min(v) {
		t.Errorf("%d bytes hold %v", len(embedding), v)
	}
	if v := m.Vector(embedding[1:]); v != nil {
		t.Errorf("a short embedding holds %v", v)
	}
}

func molecules(n int) (graphs []*graph.Graph) {
	random := graphtest.Rand(1)
	for range n {
		graphs = append(graphs, graphtest.Random(random, 20+random.IntN(11)))
	}
	return graphs
}

func BenchmarkEmbed(b *testing.B) {
	m, graphs := trained(b, encoder.Default), molecules(256)
	var embeddings []byte
	for b.Loop() {
		embeddings = m.Embed(embeddings[:0], graphs)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(graphs)), "ns/graph")
}

func BenchmarkScore(b *testing.B) {
	m, graphs := trained(b, encoder.Default), molecules(1000)
	list, scores := candidates(m, graphs[0], graphs), make([]float64, len(graphs))
	b.ReportAllocs()
	for b.Loop() {
		m.NewScorer(graphs[0]).Score(list, scores)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(graphs)), "ns/candidate")
}
