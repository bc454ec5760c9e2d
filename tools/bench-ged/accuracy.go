package main

import (
	"context"
	"fmt"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/internal/measure"
)

// A scorer returns the similarity of a query to training graphs, by their ids.
// Those that it leaves out rank last.
type scorer func(query *graph.Graph) (map[string]float64, error)

func (b *bench) accuracy(ctx context.Context) error {
	set, err := b.readSplit(ctx, aids700)
	if err != nil {
		return err
	}
	db, err := b.store(ctx, set.train)
	if err != nil {
		return err
	}
	defer db.Close()

	fmt.Println("| Method | mse ×10⁻³ | ρ | τ | p@10 | p@20 | CPU, ms a query |\n|---|--:|--:|--:|--:|--:|--:|")
	for _, m := range []method{hungarian, beam(10), beam(100)} {
		if err := b.Row("accuracy-"+m.name, func() (string, error) { return set.judge(m.name, set.scan(ctx, m), len(set.train)) }); err != nil {
			return err
		}
	}
	for _, k := range []int{len(set.train), 10} {
		name := fmt.Sprint("refined, k = ", k)
		if err := b.Row("accuracy-"+name, func() (string, error) { return set.judge(name, refined(ctx, db, k), k) }); err != nil {
			return err
		}
	}
	return nil
}

func (set split) scan(ctx context.Context, m method) scorer {
	return func(query *graph.Graph) (map[string]float64, error) {
		scores := make(map[string]float64, len(set.train))
		for _, r := range set.train {
			scores[r.ID] = similarity.Score(float64(m.solve(query, r.Graph).Upper), query.NumNodes(), r.Graph.NumNodes())
		}
		return scores, ctx.Err()
	}
}

func refined(ctx context.Context, db *simdb.DB, k int) scorer {
	return func(query *graph.Graph) (map[string]float64, error) {
		result, err := db.Search(ctx, query, &simdb.SearchOptions{Mode: simdb.Refined, K: k})
		if err != nil {
			return nil, err
		}
		scores := make(map[string]float64, k)
		for _, hit := range result.Hits {
			scores[hit.ID] = hit.Similarity
		}
		return scores, nil
	}
}

// judge returns the row of a scorer that ranks k graphs. If that is not all of
// them, only its precision at 10 has a meaning.
func (set split) judge(name string, score scorer, k int) (string, error) {
	rankings := make([]similarity.Ranking, len(set.test))
	cpu, err := measure.CPU(func() error {
		for i, query := range set.test {
			scores, err := score(query.Graph)
			if err != nil {
				return err
			}
			ranking := &rankings[i]
			for _, r := range set.train {
				distance := float64(set.truth[query.ID][r.ID])
				ranking.Predicted = append(ranking.Predicted, scores[r.ID])
				ranking.True = append(ranking.True, similarity.Score(distance, query.Graph.NumNodes(), r.Graph.NumNodes()))
				ranking.Distance = append(ranking.Distance, distance)
			}
		}
		return nil
	})
	m, each := similarity.Evaluate(rankings), cpu.Seconds()*1000/float64(len(set.test))
	if k < len(set.train) {
		return fmt.Sprintf("| %s | | | | %.3f | | %.1f |", name, m.PrecisionAt10, each), err
	}
	return fmt.Sprintf("| %s | %.3f | %.3f | %.3f | %.3f | %.3f | %.1f |", name,
		m.MSE*1000, m.Spearman, m.Kendall, m.PrecisionAt10, m.PrecisionAt20, each), err
}
