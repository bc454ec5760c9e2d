package simdb

import (
	"cmp"
	"context"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/query"
)

// A mergedQuery is a query with its graph, unless it is an id that no part has.
type mergedQuery struct {
	graph.Record
	part int // that stores it, and so must leave it out of its hits; or -1
}

func (m *merged) search(ctx context.Context, r *SearchRequest, send sender) error {
	o := r.Options
	place, err := openCursor(o, len(m.parts))
	if err != nil {
		return err
	}
	if _, err := m.readOptions(ctx); err != nil {
		return err
	}
	shared := o
	if shared.Params, err = m.paramsOfParts(ctx, o.Where, o.Params); err != nil {
		return err
	}
	queries, err := m.resolve(ctx, r.Queries)
	if err != nil {
		return err
	}
	requests := make([]Request, len(m.parts))
	for part := range requests {
		requests[part].Search = &SearchRequest{queriesFor(part, queries), place.options(shared, part)}
	}
	answers := scatter(ctx, m.parts, requests)
	defer answers.close()
	for _, q := range queries {
		row := Row{}
		if q.Graph == nil {
			row = skipped(q.ID, &NotFoundError{q.ID})
		} else if row, err = gather(answers, q.Record, o.limit()); err == nil && row.Result != nil {
			err = place.turn(row.Result, o, row.Parts)
		}
		if err := send.unless(err, row); err != nil {
			return err
		}
	}
	return answers.finish()
}

// resolve looks up the queries that are ids.
func (m *merged) resolve(ctx context.Context, records []graph.Record) ([]mergedQuery, error) {
	queries := make([]mergedQuery, len(records))
	var ids []string
	var places []int
	for i, r := range records {
		if queries[i] = (mergedQuery{r, -1}); r.Graph == nil {
			ids, places = append(ids, r.ID), append(places, i)
		}
	}
	if ids == nil {
		return queries, nil
	}
	return queries, m.get(ctx, ids, func(row Row) error {
		if row.Record != nil {
			queries[places[0]] = mergedQuery{*row.Record, row.Parts[0]}
		}
		places = places[1:]
		return nil
	})
}

// queriesFor names by id the queries that a part stores, and gives the graphs of the others.
func queriesFor(part int, queries []mergedQuery) (records []graph.Record) {
	for _, q := range queries {
		if q.part == part {
			records = append(records, graph.Record{ID: q.ID})
		} else if q.Graph != nil {
			records = append(records, graph.Record{Graph: q.Graph})
		}
	}
	return records
}

// gather merges the next result of every part into one of at most k hits.
func gather(a answers, q graph.Record, k int) (Row, error) {
	found, err := a.nextOfEach(func(row Row) bool { return row.Result != nil || row.Skipped != nil })
	if err != nil {
		return Row{}, err
	}
	if i := slices.IndexFunc(found, func(row Row) bool { return row.Skipped != nil }); i >= 0 {
		return found[i], nil // the query was deleted after it was looked up
	}
	results := make([]*Result, len(found))
	for part, row := range found {
		results[part] = row.Result
	}
	return combine(results, q, k)
}

// combine merges the results of some parts into one of at most k hits.
func combine(results []*Result, q graph.Record, k int) (Row, error) {
	type partHit struct {
		*Hit
		part int
	}
	var hits []partHit
	first := results[0]
	result := &Result{Query: q, Mode: first.Mode, HasDistance: first.HasDistance, HasBounds: first.HasBounds}
	if len(results) == 1 {
		result.MissChance = first.MissChance
	}
	for part, r := range results {
		if r.Mode != first.Mode || r.HasDistance != first.HasDistance {
			return Row{}, badOption("Mode", "the models of databases 1 and %d score graphs differently: ask for the mode wl, refined or exact", part+1)
		}
		result.Incomplete = result.Incomplete || r.Incomplete
		result.UnusedModel = cmp.Or(result.UnusedModel, r.UnusedModel)
		result.Stages = addStages(result.Stages, r.Stages)
		for i := range r.Hits {
			hits = append(hits, partHit{&r.Hits[i], part})
		}
	}
	slices.SortStableFunc(hits, func(a, b partHit) int {
		if result.HasDistance {
			return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.ID, b.ID))
		}
		return cmp.Or(cmp.Compare(b.Similarity, a.Similarity), cmp.Compare(a.ID, b.ID))
	})
	hits = hits[:min(k, len(hits))]
	row := Row{Result: result, Parts: make([]int, len(hits))}
	result.Hits = make([]Hit, len(hits))
	for i, hit := range hits {
		result.Hits[i], row.Parts[i] = *hit.Hit, hit.part
	}
	return row, nil
}

// addStages sums the candidates of stages that ran side by side, and keeps the longest time.
func addStages(sum, stages []query.Stage) []query.Stage {
	for _, s := range stages {
		if i := slices.IndexFunc(sum, func(t query.Stage) bool { return t.Name == s.Name }); i < 0 {
			sum = append(sum, s)
		} else {
			sum[i].In, sum[i].Out, sum[i].Time = sum[i].In+s.In, sum[i].Out+s.Out, max(sum[i].Time, s.Time)
		}
	}
	return sum
}
