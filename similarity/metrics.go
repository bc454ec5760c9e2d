package similarity

import (
	"cmp"
	"math"
	"slices"
)

// A Ranking is one query against its candidates, with one entry for each
// candidate in every slice. Entries beyond the end of the shorter of Predicted
// and True are ignored.
type Ranking struct {
	Predicted []float64 // the predicted similarity
	True      []float64 // the true similarity
	Distance  []float64 // the true edit distance; nil for a user's own similarity
}

// Metrics say how well predicted similarities agree with true ones, under the
// protocol of SimGNN (Bai et al., WSDM 2019) and the papers that follow it.
type Metrics struct {
	// MSE is the mean squared error of the similarity, over all pairs.
	MSE float64

	// Spearman and Kendall are the rank correlations ρ and τ, with ties broken
	// by position, averaged over the queries that have two candidates or more.
	Spearman, Kendall float64

	// PrecisionAt10 and PrecisionAt20 are the share of hits among a query's k
	// best predictions, averaged over the queries. A hit is a candidate whose
	// distance is at most the k-th smallest or, without distances, whose true
	// similarity is at least the k-th largest. With fewer than k candidates, k
	// is their number.
	PrecisionAt10, PrecisionAt20 float64
}

// Evaluate returns the metrics of rankings. A metric that has no data is 0, and
// a similarity that is not a finite number counts as 0.
func Evaluate(rankings []Ranking) Metrics {
	var sum Metrics
	var pairs, queries, correlated float64
	for _, r := range rankings {
		n := min(len(r.Predicted), len(r.True))
		if n == 0 {
			continue
		}
		predicted, truth := finite(r.Predicted[:n]), finite(r.True[:n])
		cost := make([]float64, n)
		for i, s := range truth {
			sum.MSE += (predicted[i] - s) * (predicted[i] - s)
			cost[i] = -s
		}
		if len(r.Distance) >= n {
			copy(cost, r.Distance)
		}
		order := rising(predicted)
		sum.PrecisionAt10 += precision(order, cost, 10)
		sum.PrecisionAt20 += precision(order, cost, 20)
		pairs += float64(n)
		queries++
		if n > 1 {
			ranks := ranksInOrder(truth, order)
			sum.Spearman += spearman(ranks)
			sum.Kendall += kendall(ranks)
			correlated++
		}
	}
	return Metrics{
		MSE:           sum.MSE / max(pairs, 1),
		Spearman:      sum.Spearman / max(correlated, 1),
		Kendall:       sum.Kendall / max(correlated, 1),
		PrecisionAt10: sum.PrecisionAt10 / max(queries, 1),
		PrecisionAt20: sum.PrecisionAt20 / max(queries, 1),
	}
}

func finite(values []float64) []float64 {
	values = slices.Clone(values)
	for i, v := range values {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			values[i] = 0
		}
	}
	return values
}

// rising returns the positions of values from the least to the greatest.
func rising(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(values[i], values[j]), i-j) })
	return order
}

// ranksInOrder returns the rank among values of each position in order.
func ranksInOrder(values []float64, order []int) []int {
	rankOf := make([]int, len(values))
	for rank, i := range rising(values) {
		rankOf[i] = rank
	}
	ranks := make([]int, len(order))
	for place, i := range order {
		ranks[place] = rankOf[i]
	}
	return ranks
}

// spearman returns ρ between a permutation and the identity.
func spearman(ranks []int) float64 {
	var squares float64
	for i, rank := range ranks {
		squares += float64(rank-i) * float64(rank-i)
	}
	n := float64(len(ranks))
	return 1 - 6*squares/(n*(n*n-1))
}

// kendall returns τ between a permutation and the identity. It counts the
// concordant pairs with a Fenwick tree of the ranks seen so far.
func kendall(ranks []int) float64 {
	seen := make([]int, len(ranks)+1)
	var concordant float64
	for _, rank := range ranks {
		for i := rank; i > 0; i -= i & -i {
			concordant += float64(seen[i])
		}
		for i := rank + 1; i < len(seen); i += i & -i {
			seen[i]++
		}
	}
	n := float64(len(ranks))
	return 4*concordant/(n*(n-1)) - 1
}

// precision returns the share of the last k of order whose cost is at most the
// k-th smallest.
func precision(order []int, cost []float64, k int) float64 {
	k = min(k, len(order))
	limit := slices.Sorted(slices.Values(cost))[k-1]
	hits := 0
	for _, i := range order[len(order)-k:] {
		if cost[i] <= limit {
			hits++
		}
	}
	return float64(hits) / float64(k)
}
