package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/similarity/measure"
	"example.com/simdb/similarity"
	"example.com/simdb/wl"
)

// An EvalReport is a simdb.EvalReport.
type EvalReport struct {
	Queries, Pairs       int
	Teacher, Student, WL similarity.Metrics
}

// Eval compares the scores of a model with the truth of some queries, each of
// which has an id and a graph, or without either, with the held-out pairs. The
// measure is the one that the model was trained for.
func Eval(ctx context.Context, c Collection, model *encoder.Model, m measure.Measure, queries []graph.Record, truth []graph.Pair) (_ *EvalReport, err error) {
	e := evaluation{Collection: c, kind: model.Kind(), symmetric: !m.Traits().Asymmetric}
	if len(queries) == 0 && len(truth) == 0 {
		err = e.useHeldOut(ctx)
	} else {
		err = e.useTruth(queries, truth)
	}
	if err != nil {
		return nil, err
	}
	return e.score(ctx, model)
}

// An evaluation is a list of queries, each with the true values of stored graphs.
type evaluation struct {
	Collection
	kind      graph.PairKind
	symmetric bool // if not, a pair counts only if it leads from the query
	queries   []*graph.Graph
	truths    []map[uint64]float64
}

func (e *evaluation) addQuery(g *graph.Graph) map[uint64]float64 {
	truth := make(map[uint64]float64)
	e.queries, e.truths = append(e.queries, g), append(e.truths, truth)
	return truth
}

func (e *evaluation) useHeldOut(ctx context.Context) error {
	serials, err := e.HeldOut()
	if err != nil {
		return err
	}
	var heldOut bitset.Set
	for _, serial := range serials {
		heldOut.Add(serial)
	}
	truths := make(map[uint64]map[uint64]float64)
	for p, err := range e.Pairs() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if e.symmetric && !heldOut.Has(p.A) {
			p.A, p.B = p.B, p.A
		}
		if p.Kind != e.kind || !heldOut.Has(p.A) {
			continue
		}
		if truths[p.A] == nil {
			g, err := e.Graph(p.A)
			if err != nil {
				return err
			}
			truths[p.A] = e.addQuery(g)
		}
		truths[p.A][p.B] = p.Upper
	}
	if len(truths) == 0 {
		return badOption("Queries", "no stored pair was held out of this model's training; give queries and their truth")
	}
	return nil
}

func (e *evaluation) useTruth(queries []graph.Record, truth []graph.Pair) error {
	truths := make(map[string]map[uint64]float64)
	for _, q := range queries {
		if truths[q.ID] != nil {
			return badOption("Queries", "two queries have the id %q", q.ID)
		}
		truths[q.ID] = e.addQuery(q.Graph)
	}
	serials := make(map[string]uint64)
	used := 0
	for _, p := range truth {
		if truths[p.A] == nil && e.symmetric {
			p.A, p.B = p.B, p.A
		}
		if truths[p.A] == nil {
			continue
		}
		if err := p.Validate(); err != nil {
			return badOption("Truth", "pair of %q and %q: %w", p.A, p.B, err)
		}
		if p.Kind != e.kind {
			return badOption("Truth", "the truth is a %v, but the model learned a %v", p.Kind, e.kind)
		}
		if serials[p.B] == 0 {
			ref, err := e.Find(p.B)
			if errors.Is(err, store.ErrNotFound) && truths[p.B] != nil {
				continue // a pair of two queries
			} else if err != nil {
				return fmt.Errorf("truth of query %q: %w", p.A, err)
			}
			serials[p.B] = ref.Serial
		}
		truths[p.A][serials[p.B]] = p.Upper
		used++
	}
	if used == 0 && !e.symmetric {
		return badOption("Truth", "no pair of the truth leads from a query to a stored graph, and under these costs the order counts")
	} else if used == 0 {
		return badOption("Truth", "no pair of the truth joins a query to a stored graph")
	}
	return nil
}

// dataset lists the pairs query by query, and then in stored order.
func (e *evaluation) dataset() (encoder.Dataset, error) {
	set := newDataset(e.kind, slices.Clone(e.queries)...)
	for q, truth := range e.truths {
		for _, serial := range slices.Sorted(maps.Keys(truth)) {
			b, err := set.place(e.Collection, serial)
			if err != nil {
				return encoder.Dataset{}, err
			}
			set.Examples = append(set.Examples, encoder.Example{A: q, B: b, Lower: truth[serial], Upper: truth[serial]})
		}
	}
	return set.Dataset, nil
}

func (e *evaluation) score(ctx context.Context, model *encoder.Model) (*EvalReport, error) {
	set, err := e.dataset()
	if err != nil {
		return nil, err
	}
	teacher, err := model.TeacherScores(ctx, set)
	if err != nil {
		return nil, err
	}
	student, err := model.StudentScores(ctx, set)
	if err != nil {
		return nil, err
	}
	byWL := rankings(set, wlScores(set))
	return &EvalReport{
		Queries: len(byWL), Pairs: len(set.Examples), WL: similarity.Evaluate(byWL),
		Teacher: similarity.Evaluate(rankings(set, teacher)), Student: similarity.Evaluate(rankings(set, student)),
	}, nil
}

func wlScores(set encoder.Dataset) []float64 {
	histograms := make([]wl.Histogram, len(set.Graphs))
	for i, g := range set.Graphs {
		histograms[i] = wl.NewHistogram(g)
	}
	scores := make([]float64, len(set.Examples))
	for i, x := range set.Examples {
		a, b := set.Graphs[x.A].NumNodes(), set.Graphs[x.B].NumNodes()
		scores[i] = wl.Similarity(histograms[x.A].Distances(histograms[x.B]).Weighted(a-b), a+b)
	}
	return scores
}

// rankings groups the scores of the examples by query.
func rankings(set encoder.Dataset, scores []float64) []similarity.Ranking {
	var all []similarity.Ranking
	for i, x := range set.Examples {
		if i == 0 || x.A != set.Examples[i-1].A {
			all = append(all, similarity.Ranking{})
		}
		r, truth := &all[len(all)-1], x.Upper
		if set.Kind == graph.Distance {
			r.Distance = append(r.Distance, truth)
			truth = similarity.Score(truth, set.Graphs[x.A].NumNodes(), set.Graphs[x.B].NumNodes())
		}
		r.Predicted, r.True = append(r.Predicted, scores[i]), append(r.True, truth)
	}
	return all
}
