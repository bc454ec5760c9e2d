package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// operands are the parameters that the operations under test draw on.
type operands struct {
	x, y, w, row, column, one Param
	first, second             Linear
	norm                      BatchNorm
}

var (
	some  = []int32{0, 2, 2, 4, 1}
	other = []int32{3, 0, 1, 1, 4}
	terms = Sparse{Rows: 5, To: some, From: other, Via: []int32{1, 1, 0, 4, 2}, Weights: []float32{1, -0.5, 2, 0.25, 1}}
)

var operations = map[string]func(t *Tape, p *operands) *Tensor{
	"Affine":          func(t *Tape, p *operands) *Tensor { return t.Affine(t.Param(p.x), t.Param(p.w), nil) },
	"Affine residual": func(t *Tape, p *operands) *Tensor { x := t.Sigmoid(t.Param(p.x)); return t.Affine(x, t.Param(p.w), x) },
	"RectifiedAffine": func(t *Tape, p *operands) *Tensor {
		return t.RectifiedAffine(t.Param(p.x), t.Param(p.w), t.Param(p.row))
	},
	"Linear": func(t *Tape, p *operands) *Tensor { return p.second.Apply(t, p.first.Rectified(t, t.Param(p.x))) },
	"Linear.Then": func(t *Tape, p *operands) *Tensor {
		weight, bias := p.first.Then(t, p.second)
		return t.Affine(t.Param(p.x), weight, bias)
	},
	"BatchNorm":   func(t *Tape, p *operands) *Tensor { return p.norm.Apply(t, t.Param(p.x)) },
	"Rectify":     func(t *Tape, p *operands) *Tensor { return t.Rectify(t.Param(p.x)) },
	"Sigmoid":     func(t *Tape, p *operands) *Tensor { return t.Sigmoid(t.Param(p.x)) },
	"Tanh":        func(t *Tape, p *operands) *Tensor { return t.Tanh(t.Param(p.x)) },
	"Scale":       func(t *Tape, p *operands) *Tensor { return t.Scale(t.Param(p.x), -3, t.Param(p.y)) },
	"Amplify":     func(t *Tape, p *operands) *Tensor { return t.Amplify(t.Param(p.x), t.Param(p.y)) },
	"AmplifyAll":  func(t *Tape, p *operands) *Tensor { return t.AmplifyAll(t.Param(p.x), t.Param(p.one)) },
	"Columns":     func(t *Tape, p *operands) *Tensor { return t.Columns(t.Param(p.x), 2, 3) },
	"Concat":      func(t *Tape, p *operands) *Tensor { return t.Concat(t.Param(p.x), t.Param(p.column), t.Param(p.x)) },
	"Sum":         func(t *Tape, p *operands) *Tensor { return t.Sum(terms, t.Param(p.x), t.Param(p.row)) },
	"SumWeighted": func(t *Tape, p *operands) *Tensor { return t.SumWeighted(terms, t.Param(p.x), t.Param(p.column)) },
	"SumProducts": func(t *Tape, p *operands) *Tensor {
		x := t.Sigmoid(t.Param(p.x))
		return t.SumProducts(terms, x, t.Param(p.y), x)
	},
	"Dots":       func(t *Tape, p *operands) *Tensor { return t.Dots(t.Param(p.x), some, t.Param(p.y), other) },
	"AbsDiff":    func(t *Tape, p *operands) *Tensor { return t.AbsDiff(t.Param(p.x), some, other) },
	"SideBySide": func(t *Tape, p *operands) *Tensor { return t.SideBySide(t.Param(p.x), some, other) },
}

func newOperands(width int, random *rand.Rand) (*operands, []float32) {
	var l Layout
	p := &operands{
		x: l.Random(5, width, 1), y: l.Random(5, width, 1), w: l.Map(width, width, 1),
		row: l.Random(1, width, 1), column: l.Random(5, 1, 1), one: l.Random(1, 1, 1),
		first: l.Linear(width, 3, 1), second: l.Linear(3, width, 1), norm: l.BatchNorm(width),
	}
	weights := l.Init(random)
	for i := range weights {
		weights[i] += 0.1 * random.Float32()
	}
	return p, weights
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for name, operation := range operations {
		for _, width := range []int{6, 8} { // some kernels have two paths
			p, weights := newOperands(width, rand.New(rand.NewPCG(1, 2)))
			var tape Tape
			// The loss is a fixed weighted sum of the result.
			loss := func(grads []float32) (sum float64) {
				tape.Reset(weights, grads)
				y := operation(&tape, p)
				for i, value := range y.Data {
					weight := math.Sin(float64(i + 1))
					sum += weight * float64(value)
					tape.Grad(y).Data[i] += float32(weight)
				}
				tape.Backward()
				return sum
			}
			grads, unused := make([]float32, len(weights)), make([]float32, len(weights))
			loss(grads)
			if slices.Max(grads) == 0 {
				t.Errorf("%s: no gradient", name)
			}
			for i, w := range weights {
				const h = 1.0 / 1024
				weights[i] = w + h
				above := loss(unused)
				weights[i] = w - h
				want := (above - loss(unused)) / (2 * h)
				weights[i] = w
				if math.Abs(float64(grads[i])-want) > 0.005 {
					t.Errorf("%s, width %d: gradient %d is %v, want %v", name, width, i, grads[i], want)
				}
			}
		}
	}
}

func TestCalibratedBatchNormRepeatsTraining(t *testing.T) {
	p, weights := newOperands(8, rand.New(rand.NewPCG(1, 2)))
	var tape Tape
	run := func(grads []float32, calibrate bool) []float32 {
		if tape.Reset(weights, grads); calibrate {
			tape.Calibrate()
		}
		return slices.Clone(operations["BatchNorm"](&tape, p).Data)
	}
	training := run(make([]float32, len(weights)), false)
	if slices.Equal(run(nil, false), training) {
		t.Error("inference measured its own rows")
	}
	run(nil, true)
	if got := run(nil, false); !slices.Equal(got, training) {
		t.Errorf("after calibration got %v, want %v", got, training)
	}
}
