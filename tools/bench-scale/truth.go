package main

import (
	"context"
	"fmt"
	"slices"

	"example.com/simdb/internal/learn/recall"
	"example.com/simdb/tools/bench-scale/internal/job"
	"example.com/simdb/tools/internal/measure"
)

// exactAnswers returns the answers of exact search to a sample. They do not depend
// on the build, so each is found once, and kept.
func (b *bench) exactAnswers(ctx context.Context, c collection, s sample) ([]job.Answer, error) {
	name := fmt.Sprintf("truth-%s-%s-%v", c.name, s.queries[0].ID, b.patience)
	known, _ := measure.Known[[]job.Answer](&b.Runner, name)
	if len(known) >= len(s.queries) {
		return known[:len(s.queries)], nil
	}
	return measure.Take(&b.Runner, name, func() ([]job.Answer, error) {
		r, err := b.search(ctx, &b.now, c, sample{s.queries[len(known):], s.warmUp}, b.exactJob())
		return append(known, r.Answers...), err
	})
}

func proven(answers []job.Answer) int {
	return len(slices.DeleteFunc(slices.Clone(answers), func(a job.Answer) bool { return a.Incomplete }))
}

// recallOf is the recall@10 of hits that have bounds. Exact search lists only some
// of the graphs that tie with its tenth, so another hit counts at its upper bound.
// A tie whose bound is loose is thus a miss.
func recallOf(found, exact []job.Hit) float64 {
	distances := make(map[string]int)
	for _, hit := range slices.Concat(exact, found) {
		if known, ok := distances[hit.ID]; !ok || hit.Upper < known {
			distances[hit.ID] = hit.Upper
		}
	}
	if len(distances) == 0 {
		return 0
	}
	ids := make([]string, len(found))
	for i, hit := range found {
		ids[i] = hit.ID
	}
	return recall.At(10, ids, distances)
}

func meanRecall(r job.Report, truth []job.Answer) (sum float64) {
	for i, a := range r.Answers {
		sum += recallOf(a.Hits, truth[i].Hits)
	}
	return sum / float64(len(truth))
}

// recallRow prints and returns the mean recall of each version.
func (b *bench) recallRow(reports pair[job.Report], truth []job.Answer) pair[float64] {
	recall := each(reports, func(r job.Report) float64 { return meanRecall(r, truth) })
	b.figure(fmt.Sprintf("… recall@10, with %d of %d lists proven", proven(truth), len(truth)), recall)
	return recall
}
