package nn

import (
	"context"
	"math"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/base/vec"
)

// An Optimiser is Adam with decoupled weight decay. It can leave the matrices of
// linear maps to Muon (Jordan et al., 2024), which steps along the orthogonal
// factor of the mean gradient: its weak directions then move as fast as its
// strong ones, and training needs fewer steps.
type Optimiser struct {
	params        []Param
	orthogonalise bool

	mean, square []float32 // running means of the gradient and of its square
	steps        float64
	usualNorm    float64 // a running mean of the gradient's norm
	tapes        []Tape  // working memory, for each worker
}

// NewOptimiser returns an optimiser for the parameters of l.
func NewOptimiser(l *Layout, orthogonalise bool) *Optimiser {
	return &Optimiser{
		params: l.params, orthogonalise: orthogonalise,
		mean: make([]float32, l.size), square: make([]float32, l.size), tapes: make([]Tape, parallel.Workers()),
	}
}

// Step moves weights against scale·grads, on all cores. A gradient far larger
// than the recent ones is cut down, and one that is not finite is skipped.
func (o *Optimiser) Step(ctx context.Context, weights, grads []float32, scale, rate, decay float64) error {
	const beta1, beta2, epsilon, outlier = 0.9, 0.99, 1e-9, 2
	norm := scale * length(grads)
	if !(norm > 0 && norm < math.Inf(1)) {
		return nil
	}
	if o.steps++; o.steps == 1 {
		o.usualNorm = norm
	}
	kept := min(norm, outlier*o.usualNorm)
	o.usualNorm += (kept - o.usualNorm) / 32
	correction := math.Sqrt(1 - math.Pow(beta2, o.steps))
	step := vec.AdamStep{
		MeanGain:   1 - beta1,
		SquareGain: 1 - beta2,
		Rate:       float32(rate * correction / (1 - math.Pow(beta1, o.steps))),
		Epsilon:    float32(epsilon * correction),
		Keep:       float32(1 - rate*decay),
		Scale:      float32(scale * kept / norm),
	}
	if !o.orthogonalise {
		vec.Adam(weights, o.mean, o.square, grads, step)
		return nil
	}
	return parallel.ForWorkers(ctx, len(o.tapes), len(o.params), func(worker, i int) error {
		p, step := o.params[i], step
		w, mean, grad := p.in(weights).Data, p.in(o.mean), p.in(grads).Data
		muon := p.isMap && min(p.rows, p.cols) >= 8
		if muon {
			step.Rate = 0 // Adam only keeps the mean and decays the weights
		}
		vec.Adam(w, mean.Data, p.in(o.square).Data, grad, step)
		if muon {
			t := &o.tapes[worker]
			t.Reset(nil, nil)
			ahead := t.Scale(t.Wrap(mean), 1-step.MeanGain, nil) // Nesterov's momentum
			vec.AddScaled(ahead.Data, grad, step.MeanGain*step.Scale)
			// The factor gives the step about the size that Adam's would have.
			vec.AddScaled(w, t.orthogonal(ahead).Data, float32(-0.3*rate*math.Sqrt(float64(max(p.rows, p.cols)))))
		}
		return nil
	})
}

// orthogonal returns x with its singular values moved toward 1, by the
// Newton-Schulz iteration x ← x·(a + b·G + c·G²), where G = xᵀ·x.
func (t *Tape) orthogonal(x *Tensor) *Tensor {
	const a, b, c, rounds = 3.4445, -4.7750, 2.0315, 3
	if x.Rows < x.Cols {
		return t.transposed(t.orthogonal(t.transposed(x))) // which has the smaller G
	}
	x = t.Scale(x, float32(1/(length(x.Data)+1e-12)), nil)
	for range rounds {
		gram := t.blank(x.Cols, x.Cols)
		vec.Multiply(gram.Matrix, vec.Product{A: x.Matrix, TransposeA: true, B: x.Matrix})
		factor := t.Scale(gram, c, nil)
		for i := range factor.Rows {
			factor.Row(i)[i] += b
		}
		factor = t.Affine(gram, factor, nil)
		for i := range factor.Rows {
			factor.Row(i)[i] += a
		}
		x = t.Affine(x, factor, nil)
	}
	return x
}

// length returns the Euclidean norm of x.
func length(x []float32) float64 {
	whole := vec.Dense(1, len(x)&^7, x).At(firstRow) // as many as suit the kernel
	sum := []float32{0}
	vec.Dots(sum, whole, whole)
	for _, v := range x[whole.Cols:] {
		sum[0] += v * v
	}
	return math.Sqrt(float64(sum[0]))
}

var firstRow = []int32{0}
