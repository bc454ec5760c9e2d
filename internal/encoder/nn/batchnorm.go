package nn

import (
	"math"

	"example.com/simdb/internal/base/vec"
)

// A BatchNorm is the normalisation of Ioffe and Szegedy (2015). In training it
// uses the statistics of the rows at hand. Otherwise it uses those that were
// stored among the weights by [Tape.Calibrate], so rows do not affect each other.
type BatchNorm struct{ gain, bias, mean, variance Param }

// BatchNorm places the normalisation of rows of the given width.
func (l *Layout) BatchNorm(width int) BatchNorm {
	return BatchNorm{l.Filled(1, width, 1), l.Filled(1, width, 0), l.Filled(1, width, 0), l.Filled(1, width, 1)}
}

// Calibrate makes every BatchNorm, until the next reset, measure its statistics
// and write them to the weights.
func (t *Tape) Calibrate() { t.calibrating = true }

// Apply returns gain ⊙ (x − mean) / √variance + bias.
func (n BatchNorm) Apply(t *Tape, x *Tensor) *Tensor {
	first := t.Indexes(x.Rows)
	clear(first)
	subtract := t.Lookup(first, -1)
	each := subtract.To
	average := Sparse{1, first, each, each, t.Filled(1, x.Rows, 1/float32(x.Rows)).Data}
	measuring := t.recording() || t.calibrating

	mean, variance := t.Param(n.mean), t.Param(n.variance)
	if measuring {
		mean = t.Sum(average, x, nil)
	}
	centred := t.Sum(subtract, mean, x)
	if measuring {
		variance = t.SumProducts(average, centred, centred, nil)
	}
	if t.calibrating {
		copy(t.Param(n.mean).Data, mean.Data)
		copy(t.Param(n.variance).Data, variance.Data)
	}
	rescale := Sparse{x.Rows, each, each, first, t.Filled(1, x.Rows, 1).Data}
	return t.SumProducts(rescale, centred, t.overRoot(t.Param(n.gain), variance), t.Param(n.bias))
}

// overRoot returns x / √(variance + ε).
func (t *Tape) overRoot(x, variance *Tensor) *Tensor {
	const epsilon = 1e-5
	y, root := t.blank(x.Rows, x.Cols), t.floats.take(len(x.Data))
	for i, v := range variance.Data {
		root[i] = float32(math.Sqrt(float64(v + epsilon)))
		y.Data[i] = x.Data[i] / root[i]
	}
	if t.recording() {
		t.record(y, func(dy vec.Matrix) {
			dx, dv := t.Grad(x).Data, t.Grad(variance).Data
			for i, g := range dy.Data {
				dx[i] += g / root[i]
				dv[i] -= g * y.Data[i] / (2 * root[i] * root[i])
			}
		})
	}
	return y
}
