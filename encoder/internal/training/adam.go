package training

import (
	"math"

	"example.com/simdb/internal/vec"
)

// adam is the state of the optimiser.
type adam struct {
	mean, square []float32
	steps        float64
	usualNorm    float64 // a running mean of the gradient's norm
}

// step moves weights against scale·grad. A gradient far larger than the recent
// ones is cut down, and one that is not finite is skipped.
func (a *adam) step(weights, grad []float32, scale, rate, decay float64) {
	const beta1, beta2, epsilon, outlier = 0.9, 0.99, 1e-9, 2
	norm := scale * length(grad)
	if !(norm > 0 && norm < math.Inf(1)) {
		return
	}
	if a.steps == 0 {
		a.mean, a.square, a.usualNorm = make([]float32, len(weights)), make([]float32, len(weights)), norm
	}
	kept := min(norm, outlier*a.usualNorm)
	a.usualNorm += (kept - a.usualNorm) / 32
	a.steps++
	correction := math.Sqrt(1 - math.Pow(beta2, a.steps))
	vec.Adam(weights, a.mean, a.square, grad, vec.AdamStep{
		MeanGain:   1 - beta1,
		SquareGain: 1 - beta2,
		Rate:       float32(rate * correction / (1 - math.Pow(beta1, a.steps))),
		Epsilon:    float32(epsilon * correction),
		Keep:       float32(1 - rate*decay),
		Scale:      float32(scale * kept / norm),
	})
}

// length returns the Euclidean norm of x.
func length(x []float32) float64 {
	var squares [256]float32
	for ; len(x) > 0; x = x[min(len(x), len(squares)):] {
		vec.AddProduct(squares[:min(len(x), len(squares))], x, x)
	}
	var sum float64
	for _, square := range squares {
		sum += float64(square)
	}
	return math.Sqrt(sum)
}
