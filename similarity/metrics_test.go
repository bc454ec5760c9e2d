package similarity_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
)

func ExampleEvaluate() {
	m := similarity.Evaluate([]similarity.Ranking{{
		Predicted: []float64{0.9, 0.4, 0.5, 0.1},
		True:      []float64{0.8, 0.6, 0.4, 0.1},
	}})
	fmt.Printf("mse %.3f, ρ %.2f, τ %.2f\n", m.MSE, m.Spearman, m.Kendall)
	// Output: mse 0.015, ρ 0.80, τ 0.67
}

func TestCorrelationsAgreeWithGonum(t *testing.T) {
	r := graphtest.Rand(1)
	for n := 2; n < 70; n++ {
		var x, y []float64
		for _, rank := range r.Perm(n) {
			x, y = append(x, float64(len(x))), append(y, float64(rank))
		}
		r.Shuffle(n, func(i, j int) { x[i], x[j] = x[j], x[i] })
		m := similarity.Evaluate([]similarity.Ranking{{Predicted: x, True: y}})
		rho, tau := stat.Correlation(x, y, nil), stat.Kendall(x, y, nil)
		if math.Abs(m.Spearman-rho) > 1e-12 || math.Abs(m.Kendall-tau) > 1e-12 {
			t.Fatalf("%d candidates: ρ, τ = %v, %v, want %v, %v", n, m.Spearman, m.Kendall, rho, tau)
		}
	}
}

func TestPrecisionCountsTiedDistances(t *testing.T) {
	// The prediction prefers the last ten of thirty candidates.
	var r similarity.Ranking
	for i := range 30 {
		r.Predicted = append(r.Predicted, float64(i))
		r.True = append(r.True, float64(-i))
		r.Distance = append(r.Distance, float64(1+i/24))
	}
	if m := similarity.Evaluate([]similarity.Ranking{r}); m.PrecisionAt10 != 0.4 || m.PrecisionAt20 != 0.7 {
		t.Errorf("by distance: p@10, p@20 = %v, %v, want 0.4, 0.7", m.PrecisionAt10, m.PrecisionAt20)
	}
	r.Distance = nil
	if m := similarity.Evaluate([]similarity.Ranking{r}); m.PrecisionAt10 != 0 || m.PrecisionAt20 != 0.5 {
		t.Errorf("by similarity: p@10, p@20 = %v, %v, want 0, 0.5", m.PrecisionAt10, m.PrecisionAt20)
	}
}

func TestMetricsOfDegenerateRankings(t *testing.T) {
	for name, c := range map[string]struct {
		ranking similarity.Ranking
		want    similarity.Metrics
	}{
		"empty":        {},
		"no truth":     {ranking: similarity.Ranking{Predicted: []float64{1}}},
		"not a number": {similarity.Ranking{Predicted: []float64{math.NaN()}, True: []float64{0.5}}, similarity.Metrics{MSE: 0.25, PrecisionAt10: 1, PrecisionAt20: 1}},
		"all tied":     {similarity.Ranking{Predicted: []float64{1, 1}, True: []float64{1, 1}}, similarity.Metrics{Spearman: 1, Kendall: 1, PrecisionAt10: 1, PrecisionAt20: 1}},
	} {
		if got := similarity.Evaluate([]similarity.Ranking{c.ranking}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
