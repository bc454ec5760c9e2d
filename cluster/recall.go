package cluster

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/internal/learn"
	"example.com/simdb/internal/learn/recall"
	"example.com/simdb/similarity"
)

// recall measures the cluster's own searches, one at a time and by the clock.
func (n *Node) recall(ctx context.Context, asked simdb.RecallOptions, send sender) error {
	model, err := n.modelFile(ctx)
	if err != nil && !errors.Is(err, simdb.ErrNoModel) {
		return err
	}
	o, err := engine.Coordinator.RecallOptions(asked, model)
	if err != nil {
		return err
	}
	queries, err := n.recallQueries(ctx, &o)
	if err != nil {
		return err
	}
	report := &simdb.RecallReport{Queries: len(queries), K: o.K}
	for _, s := range o.Settings {
		report.Rows = append(report.Rows, simdb.RecallRow{Mode: simdb.Mode(s.Mode), Effort: s.Effort})
	}
	for i, q := range queries {
		if err := n.addTrials(ctx, q, &o, asked.Costs, report.Rows); err != nil {
			return err
		} else if err := send(simdb.Row{Progress: &simdb.Progress{Stage: "recall", Done: i + 1, Total: len(queries)}}); err != nil {
			return err
		}
	}
	for i := range report.Rows {
		report.Rows[i].Recall /= float64(len(queries))
		report.Rows[i].Time /= time.Duration(len(queries))
	}
	return send(simdb.Row{Recall: report})
}

var errTooFewGraphs = errors.New("there are too few graphs to measure recall on")

// recallQueries returns those that are named, or else some of a larger sample, since that has no seed.
func (n *Node) recallQueries(ctx context.Context, o *learn.RecallOptions) (queries []graph.Record, err error) {
	const pool = 50 // times the queries
	if len(o.IDs) > 0 {
		err = n.get(ctx, o.IDs, func(row simdb.Row) error {
			if row.Skipped != nil {
				return row.Skipped
			}
			return collect(&queries)(row)
		})
		return queries, err
	}
	err = relay(ctx, n, simdb.Request{Scan: &simdb.ScanOptions{Sample: min(o.Queries, mostCopied) * pool}}, collect(&queries))
	if err == nil && len(queries) == 0 {
		err = errTooFewGraphs
	}
	rand.New(rand.NewPCG(o.Seed, 1)).Shuffle(len(queries), func(i, j int) { queries[i], queries[j] = queries[j], queries[i] })
	return queries[:min(o.Queries, len(queries))], err
}

// addTrials searches for a stored graph under each setting, and adds its recall and time to that row.
func (n *Node) addTrials(ctx context.Context, q graph.Record, o *learn.RecallOptions, costs similarity.Costs, rows []simdb.RecallRow) error {
	const budget = 5000 // for a hit that comes with no bounds
	settings, solver := append(slices.Clip(o.Settings), o.Reference()), similarity.NewSolver(q.Graph)
	distances, found := make(map[string]float64), make([][]string, len(settings))
	for i, s := range slices.Backward(settings) {
		options := simdb.SearchOptions{Mode: simdb.Mode(s.Mode), K: o.K, Effort: s.Effort, Costs: costs, Exclude: []string{q.ID}}
		start, result := time.Now(), new(simdb.Result)
		if err := relay(ctx, n, simdb.Request{Search: &simdb.SearchRequest{Queries: []graph.Record{q}, Options: options}}, func(row simdb.Row) error {
			if row.Result != nil {
				result = row.Result
			}
			return nil
		}); err != nil {
			return err
		} else if i < len(rows) {
			rows[i].Time += time.Since(start)
		}
		for _, hit := range result.Hits {
			least, known := distances[hit.ID]
			if found[i] = append(found[i], hit.ID); result.HasBounds && (!known || hit.Distance < least) {
				distances[hit.ID] = hit.Distance
			} else if !known {
				distances[hit.ID] = solver.Distance(ctx, hit.Graph, &similarity.Options{Costs: &costs, Budget: budget}).UpperCost
			}
		}
	}
	if len(distances) == 0 {
		return errTooFewGraphs
	}
	for i := range rows {
		rows[i].Recall += recall.At(o.K, found[i], distances)
	}
	return ctx.Err()
}
