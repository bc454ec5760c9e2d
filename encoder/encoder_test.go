package encoder_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/graphtest"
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
		models[a], _ = train(t, labelled(1, 50), &encoder.Options{Architecture: a})
	}
	return models[a]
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
	fresh := labelled(2, 30)
	eachModel(t, func(t *testing.T, m *encoder.Model) {
		least := map[encoder.Architecture]float64{encoder.Default: 0.85, encoder.Paper: 0.3}[m.Architecture()]
		teacher, student := judge(t, m.TeacherScores, fresh, truth(fresh)), judge(t, m.StudentScores, fresh, truth(fresh))
		if min(teacher.Spearman, student.Spearman) < least {
			t.Errorf("ρ is %.3f for the teacher and %.3f for the student, want at least %v", teacher.Spearman, student.Spearman, least)
		}
	})
}

func TestLearnsAUsersOwnSimilarity(t *testing.T) {
	// Two graphs are alike if they have as many oxygens, whatever their distance.
	byOxygen := func(data encoder.Dataset) (encoder.Dataset, []float64) {
		var want []float64
		oxygens := func(g int) float64 { return float64(strings.Count(data.Graphs[g].String(), "O")) }
		for i, e := range data.Examples {
			want = append(want, max(1-math.Abs(oxygens(e.A)-oxygens(e.B))/3, 0))
			data.Examples[i].Lower, data.Examples[i].Upper = want[i], want[i]
		}
		data.Kind = graph.Similarity
		return data, want
	}
	data, _ := byOxygen(labelled(1, 50))
	m, _ := train(t, data, nil)
	fresh, want := byOxygen(labelled(2, 30))
	if got := judge(t, m.StudentScores, fresh, want); m.Kind() != graph.Similarity || got.MSE > 0.02 {
		t.Errorf("kind %v and mse %.4f, want similarity and at most 0.02", m.Kind(), got.MSE)
	}
}

func TestLearnsFromUnusualLabels(t *testing.T) {
	for name, c := range map[string]struct{ lower, upper float64 }{
		"loose lower bounds": {0, 1},
		"cheaper edits":      {0.5, 0.5}, // below the bound that labels give under unit costs
	} {
		scaled := func(data encoder.Dataset) encoder.Dataset {
			for i, e := range data.Examples {
				data.Examples[i].Lower, data.Examples[i].Upper = c.lower*e.Lower, c.upper*e.Upper
			}
			return data
		}
		m, _ := train(t, scaled(labelled(1, 50)), nil)
		fresh := scaled(labelled(2, 30))
		if got := judge(t, m.StudentScores, fresh, truth(fresh)); got.MSE > 0.004 {
			t.Errorf("%s: mse %.4f, want at most 0.004", name, got.MSE)
		}
	}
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

func TestASeedRepeatsARun(t *testing.T) {
	data := labelled(1, 12)
	for name, a := range architectures {
		file := func(seed uint64) []byte {
			m, _ := train(t, data, &encoder.Options{Architecture: a, Seed: seed})
			return marshal(t, m)
		}
		if first := file(1); !bytes.Equal(first, file(1)) || bytes.Equal(first, file(2)) {
			t.Errorf("%s: the model does not follow from the seed", name)
		}
	}
}

func TestReport(t *testing.T) {
	data := labelled(1, 20)
	var seen []encoder.Progress
	_, report := train(t, data, &encoder.Options{Progress: func(p encoder.Progress) { seen = append(seen, p) }})
	// One graph of twenty has 19 pairs.
	if len(report.ValidationGraphs) != 1 || report.ValidationPairs != 19 || report.TrainPairs != len(data.Examples)-19 {
		t.Errorf("%d pairs to train and %d to validate, want one graph held out", report.TrainPairs, report.ValidationPairs)
	}
	if first, last := report.Curve[0], report.Curve[len(report.Curve)-1]; first.Stage != "teacher" || last.Stage != "student" {
		t.Errorf("the curve runs from %+v to %+v", first, last)
	}
	for _, p := range report.Curve {
		if !slices.Contains(seen, p) || p.Loss <= 0 || p.ValidationLoss <= 0 || p.Step > p.Steps || p.Remaining < 0 {
			t.Errorf("bad or unreported point %+v", p)
		}
	}
	if report.Teacher.MSE <= 0 || report.Student.Spearman <= 0 {
		t.Errorf("metrics are %+v and %+v", report.Teacher, report.Student)
	}
}

func TestLabelsOfValidationGraphsTeachNothing(t *testing.T) {
	data := labelled(1, 20)
	_, before := train(t, data, nil)
	for i, e := range data.Examples {
		if slices.Contains(before.ValidationGraphs, e.A) || slices.Contains(before.ValidationGraphs, e.B) {
			data.Examples[i].Lower, data.Examples[i].Upper = 30, 30
		}
	}
	_, after := train(t, data, nil)
	if was, is := before.Curve[1], after.Curve[1]; was.Loss != is.Loss || was.ValidationLoss >= is.ValidationLoss {
		t.Errorf("spoiling them turned %+v into %+v", was, is)
	}
}

func TestABudgetCutsTheSchedule(t *testing.T) {
	m, report := train(t, labelled(1, 20), &encoder.Options{Budget: time.Nanosecond})
	if steps := report.Curve[len(report.Curve)-1].Step; steps != 1 {
		t.Errorf("the student took %d steps, want 1", steps)
	}
	if s := score(m, graphtest.Parse("C", ""), graphtest.Parse("N", ""))[0]; !(s > 0 && s < 1) {
		t.Errorf("the model scores %v", s)
	}
}

func TestTrainingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m, _, err := encoder.Train(ctx, labelled(1, 20), &encoder.Options{Progress: func(encoder.Progress) { cancel() }})
	if m != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", m, err)
	}
}

func TestTrainsOnDegenerateData(t *testing.T) {
	for name, graphs := range map[string][]*graph.Graph{
		"all empty": slices.Repeat([]*graph.Graph{{}}, 12),
		"all equal": slices.Repeat([]*graph.Graph{graphtest.Parse("C O", "0-1")}, 12),
		"unusual":   slices.Concat(unusual()[:5], labelled(1, 7).Graphs),
	} {
		data := encoder.Dataset{Graphs: graphs}
		for b, g := range graphs { // a star, whose centre cannot be held out
			d := float64(g.NumNodes() + g.NumEdges() - graphs[0].NumNodes() - graphs[0].NumEdges())
			data.Examples = append(data.Examples, encoder.Example{B: b, Lower: d, Upper: d})
		}
		for _, a := range architectures {
			m, _ := train(t, data, &encoder.Options{Architecture: a, Budget: 100 * time.Millisecond})
			if _, err := encoder.Decode(marshal(t, m)); err != nil {
				t.Errorf("%s, architecture %q: %v", name, a, err)
			}
		}
	}
}

func TestBadDatasets(t *testing.T) {
	type change = func(*encoder.Dataset, *encoder.Options)
	for want, spoil := range map[string]change{
		"too few labelled pairs to train on: there are 9": func(d *encoder.Dataset, _ *encoder.Options) { d.Examples = d.Examples[:9] },
		"none can be held out":                            func(d *encoder.Dataset, _ *encoder.Options) { d.Examples = slices.Repeat(d.Examples[:1], 20) },
		"example 3 names graph 6":                         func(d *encoder.Dataset, _ *encoder.Options) { d.Examples[3].B = 6 },
		"example 0 names graph 1":                         func(d *encoder.Dataset, _ *encoder.Options) { d.Graphs[1] = nil },
		"example 2: the distance -1 is negative":          func(d *encoder.Dataset, _ *encoder.Options) { d.Examples[2].Lower = -1 },
		"not a finite number":                             func(d *encoder.Dataset, _ *encoder.Options) { d.Examples[2].Upper = math.NaN() },
		"is above 1":                                      func(d *encoder.Dataset, _ *encoder.Options) { d.Kind = graph.Similarity },
		`unknown architecture "gcn"`:                      func(_ *encoder.Dataset, o *encoder.Options) { o.Architecture = "gcn" },
		"budget -1s is negative":                          func(_ *encoder.Dataset, o *encoder.Options) { o.Budget = -time.Second },
	} {
		data, opts := labelled(1, 6), new(encoder.Options)
		spoil(&data, opts)
		if _, _, err := encoder.Train(t.Context(), data, opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, _, err := encoder.Train(t.Context(), encoder.Dataset{}, nil); !errors.Is(err, encoder.ErrTooFewPairs) {
		t.Errorf("with no data got %v", err)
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
