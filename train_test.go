package simdb_test

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/query"
)

func TestTrainingNeedsEnough(t *testing.T) {
	db := openWith(t)
	_, err := db.Train(t.Context(), nil)
	wantError(t, err, simdb.ErrTooFewPairs)
	must(t, db.Put(t.Context(), randomRecords(30)...))
	must(t, db.PutPairs(t.Context(), graph.Pair{A: "g0", B: "g1", Upper: 5}))
	_, err = db.Train(t.Context(), nil)
	wantError(t, err, simdb.ErrTooFewPairs)
	_, err = db.Eval(t.Context(), nil)
	wantError(t, err, simdb.ErrNoModel)
}

func TestTrainLabelsItselfAndKeepsExcludedGraphsOut(t *testing.T) {
	db, opts := openWith(t, randomRecords(60)...), simdb.TrainOptions{Exclude: []string{"g5", "g6", "unknown"}}
	report, err := db.Train(t.Context(), &opts)
	must(t, err)
	pairs := collect(t, db.Pairs(t.Context()))
	if report.Labelled != len(pairs) || report.Excluded != 2 || report.Recall == nil || len(report.Recall.Rows) != 2 {
		t.Errorf("with %d pairs the report is %+v", len(pairs), report)
	}
	for _, p := range pairs {
		if !p.Computed || slices.Contains(opts.Exclude, p.A) || slices.Contains(opts.Exclude, p.B) {
			t.Fatalf("it labelled %+v", p)
		}
	}
	eval, err := db.Eval(t.Context(), nil)
	if err != nil || eval.Pairs == 0 || eval.Pairs > report.ValidationPairs || eval.Student.Spearman < 0.5 {
		t.Errorf("on held-out pairs: %+v, %v", eval, err)
	}
}

func TestOwnPairsGrowWithTheCollection(t *testing.T) {
	records := randomRecords(30)
	db := openWith(t, records[:3]...)
	_, err := db.Train(t.Context(), &briefly)
	wantError(t, err, simdb.ErrTooFewPairs)
	must(t, db.Put(t.Context(), records...))
	if report, err := db.Train(t.Context(), &briefly); err != nil || report.Labelled == 0 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestInterruptedTrainingLeavesThePreviousModel(t *testing.T) {
	db := openWith(t, randomRecords(5000)...)
	_, err := db.Label(t.Context(), 300, nil)
	must(t, err)
	exported := func() string {
		var model strings.Builder
		must(t, db.ExportModel(t.Context(), &model))
		return model.String()
	}
	_, err = db.Train(t.Context(), &briefly)
	must(t, err)
	before := exported()
	for _, stage := range []string{"teacher", "student", "embed"} {
		ctx, cancel := context.WithCancel(t.Context())
		opts := briefly
		opts.Seed, opts.Progress = 1, func(p simdb.Progress) {
			if p.Stage == stage {
				cancel()
			}
		}
		_, err := db.Train(ctx, &opts)
		cancel()
		wantError(t, err, context.Canceled)
		if _, err := db.Check(t.Context(), nil); err != nil || exported() != before {
			t.Errorf("after an interruption in %s the model changed, or the check gave %v", stage, err)
		}
	}
}

// Graphs that are put and deleted between the commits of a model switch end up
// with exactly the embeddings that they should have.
func TestWritesDuringReembedding(t *testing.T) {
	records := randomRecords(5001)
	db, opts, written := openWith(t, records[:5000]...), briefly, false
	opts.Progress = func(p simdb.Progress) {
		if p.Stage == "embed" && !written {
			written = true
			must(t, db.Delete(t.Context(), "g1", "g4999"))
			must(t, db.Put(t.Context(), records[5000], graph.Record{ID: "g2", Graph: records[0].Graph}))
		}
	}
	_, err := db.Train(t.Context(), &opts)
	must(t, err)
	if report, err := db.Check(t.Context(), nil); err != nil || report.Graphs != 4999 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestLabelResumes(t *testing.T) {
	db := openWith(t, randomRecords(400)...)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	first, err := db.Label(ctx, 4000, &simdb.LabelOptions{Progress: func(p simdb.Progress) {
		if p.Done > 0 {
			cancel()
		}
	}})
	wantError(t, err, context.Canceled)
	second, err := db.Label(t.Context(), 4000, nil)
	must(t, err)
	if pairs := collect(t, db.Pairs(t.Context())); first.Added == 0 || first.Added+second.Added != 4000 || len(pairs) != 4000 {
		t.Errorf("%+v and %+v left %d pairs", first, second, len(pairs))
	}
}

func TestAUsersOwnSimilarity(t *testing.T) {
	ctx, records := t.Context(), randomRecords(40)
	db := openWith(t, records...)
	var pairs []graph.Pair
	for i, a := range records {
		for _, b := range records[:i] {
			n, m := float64(a.Graph.NumNodes()), float64(b.Graph.NumNodes())
			pairs = append(pairs, graph.Pair{A: a.ID, B: b.ID, Kind: graph.Similarity, Lower: min(n, m) / max(n, m), Upper: min(n, m) / max(n, m)})
		}
	}
	must(t, db.PutPairs(ctx, pairs...))
	report, err := db.Train(ctx, &briefly)
	if must(t, err); report.Unjudged != "similarity" {
		t.Errorf("the reason for no verdict is %q", report.Unjudged)
	}
	result, err := db.Search(ctx, records[0].Graph, nil)
	if err != nil || result.Mode != simdb.Fast || result.HasDistance || result.Hits[0].Similarity < result.Hits[9].Similarity {
		t.Errorf("got %+v, %v", result, err)
	}

	must(t, db.PutPairs(ctx, graph.Pair{A: "g0", B: "g1", Upper: 3}))
	if _, err := db.Train(ctx, &briefly); err == nil || !strings.Contains(err.Error(), "both") {
		t.Errorf("with both kinds: %v", err)
	}
	opts := briefly
	opts.Kind = new(graph.Similarity)
	_, err = db.Train(ctx, &opts)
	must(t, err)
}

func TestRecall(t *testing.T) {
	report, err := openWith(t, randomRecords(300)...).Recall(t.Context(), &simdb.RecallOptions{Queries: 8, Modes: []simdb.Mode{simdb.WL, simdb.Exact}})
	if err != nil || report.Queries != 8 || report.Rows[0].Recall <= 0.2 || report.Rows[0].Recall >= 1 || report.Rows[1].Recall != 1 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestARefinedSearchUsesAModelOnlyIfItHelps(t *testing.T) {
	records := randomRecords(10) // too few to show that it does
	db := openWith(t, records...)
	report, err := db.Train(t.Context(), &briefly)
	must(t, err)
	stats, err := db.Stats(t.Context())
	must(t, err)
	if report.Verdict != nil && report.Verdict.Helps || !stats.Model.FastOnly || report.Unjudged != "graphs" {
		t.Errorf("the verdict is %+v, and the model %+v", report.Verdict, stats.Model)
	}
	for mode, want := range map[simdb.Mode]bool{simdb.Fast: true, simdb.Refined: false} {
		result, err := db.Search(t.Context(), records[0].Graph, &simdb.SearchOptions{Mode: mode})
		must(t, err)
		if slices.ContainsFunc(result.Stages, func(s query.Stage) bool { return s.Name == "student" }) != want {
			t.Errorf("the stages of %s are %v", mode, result.Stages)
		}
	}
}

func TestEvalKeepsTheOrderOfAPairUnderAsymmetricCosts(t *testing.T) {
	records, opts := randomRecords(21), briefly
	db := openWith(t, records[1:]...)
	opts.Costs.NodeDelete = new(3.0)
	_, err := db.Train(t.Context(), &opts)
	must(t, err)
	truth := []graph.Pair{{A: "g0", B: "g1", Upper: 5}, {A: "g0", B: "g2", Upper: 6}, {A: "g3", B: "g0", Upper: 7}}
	if report, err := db.Eval(t.Context(), &simdb.EvalOptions{Queries: records[:1], Truth: truth}); err != nil || report.Pairs != 2 {
		t.Errorf("got %+v, %v", report, err)
	}
}

// The same seed gives the same model, so the one that it replaces must do just as well.
func TestTrainComparesWithTheModelThatItReplaces(t *testing.T) {
	db := openWith(t, randomRecords(30)...)
	_, err := db.Label(t.Context(), 60, nil)
	must(t, err)
	first, err := db.Train(t.Context(), nil)
	must(t, err)
	second, err := db.Train(t.Context(), nil)
	must(t, err)
	if first.PreviousRecall != nil || second.PreviousRecall == nil || *second.PreviousRecall != first.Recall.Rows[1].Recall {
		t.Errorf("the reports are %+v and %+v", first, second)
	}
}

func TestAnUnembeddedModelScoresAsAnEmbeddedOne(t *testing.T) {
	ctx, path, records := t.Context(), t.TempDir(), randomRecords(700)
	var files [2]bytes.Buffer
	for seed := range files {
		other, opts := openWith(t, records[:30]...), briefly
		opts.Seed = uint64(seed)
		_, err := other.Train(ctx, &opts)
		must(t, cmp.Or(err, other.ExportModel(ctx, &files[seed])))
	}
	db, err := simdb.Open(path, nil)
	must(t, err)
	defer func() { must(t, db.Close()) }()
	must(t, db.Put(ctx, records[:300]...))
	must(t, db.ImportModel(ctx, &files[0], nil)) // whose embeddings stay in the segment
	must(t, db.Put(ctx, records[300:350]...))
	must(t, db.InstallUnembedded(ctx, files[1].Bytes()))
	must(t, db.Put(ctx, records[350:]...))
	must(t, db.Close()) // which seals them
	db, err = simdb.Open(path, nil)
	must(t, err)

	scores := func(unembedded bool) map[string]float64 {
		stats, err := db.Stats(ctx)
		if must(t, err); stats.Model.Unembedded != unembedded {
			t.Errorf("the model is %+v", stats.Model)
		}
		_, err = db.Check(ctx, nil)
		must(t, err)
		_, err = db.Search(ctx, records[0].Graph, nil)
		must(t, err)
		result, err := db.Search(ctx, records[0].Graph, &simdb.SearchOptions{Mode: simdb.Fast, K: len(records)})
		must(t, err)
		byID := map[string]float64{}
		for _, hit := range result.Hits {
			byID[hit.ID] = hit.Similarity
		}
		return byID
	}
	before := scores(true)
	_, err = db.Check(ctx, &simdb.CheckOptions{Rebuild: true})
	must(t, err)
	if after := scores(false); len(before) != len(records) || !maps.EqualFunc(before, after, func(a, b float64) bool { return math.Abs(a-b) < 1e-3 }) {
		t.Errorf("the scores were %v, and are %v", before, after)
	}
}
