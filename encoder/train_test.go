package encoder_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

func TestLearnsAUsersOwnSimilarity(t *testing.T) {
	needsAccuracy(t)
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
	needsAccuracy(t)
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

func TestASeedRepeatsARun(t *testing.T) {
	data := labelled(1, 7)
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
	data := labelled(1, 10)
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
