package nn

import "example.com/simdb/internal/base/vec"

// A Linear is the layer x·W + b.
type Linear struct{ weight, bias Param }

// Linear places a linear layer that starts by scaling its input by gain.
func (l *Layout) Linear(in, out int, gain float32) Linear {
	return Linear{l.Map(in, out, gain), l.Filled(1, out, 0)}
}

// Apply returns x·W + b.
func (l Linear) Apply(t *Tape, x *Tensor) *Tensor {
	return t.Affine(x, t.Param(l.weight), t.Param(l.bias))
}

// Rectified returns ReLU(x·W + b).
func (l Linear) Rectified(t *Tape, x *Tensor) *Tensor {
	return t.RectifiedAffine(x, t.Param(l.weight), t.Param(l.bias))
}

// Then returns the weight and bias of the one layer that equals l and then next.
func (l Linear) Then(t *Tape, next Linear) (weight, bias *Tensor) {
	return t.Affine(t.Param(l.weight), t.Param(next.weight), nil), next.Apply(t, t.Param(l.bias))
}

// Affine returns x·w + plus. The addend may be nil, or one row for all rows.
func (t *Tape) Affine(x, w, plus *Tensor) *Tensor { return t.affine(x, w, plus, false) }

// RectifiedAffine returns ReLU(x·w + plus).
func (t *Tape) RectifiedAffine(x, w, plus *Tensor) *Tensor { return t.affine(x, w, plus, true) }

func (t *Tape) affine(x, w, plus *Tensor, rectify bool) *Tensor {
	var y *Tensor
	if w.Cols == 1 && !rectify {
		// One column would leave most of a product's lanes idle.
		y = t.startFrom(plus, x.Rows, 1)
		vec.Dots(y.Data, x.At(t.counting(x.Rows)), vec.Dense(1, w.Rows, w.Data).Repeat(x.Rows).At(t.counting(x.Rows)))
	} else {
		y = t.blank(x.Rows, w.Cols)
		vec.Multiply(y.Matrix, vec.Product{A: x.Matrix, B: w.Matrix, Plus: addend(plus, y.Rows), Rectify: rectify})
	}
	if t.recording() {
		t.record(y, func(dy vec.Matrix) {
			if rectify {
				vec.KeepWhere(dy.Data, y.Data)
			}
			if !w.constant {
				t.addProduct(w, vec.Product{A: x.Matrix, TransposeA: true, B: dy})
			}
			if !x.constant {
				t.addProduct(x, vec.Product{A: dy, B: t.transposed(w).Matrix})
			}
			t.passToAddend(plus, dy)
		})
	}
	return y
}

// transposed returns xᵀ as a constant.
func (t *Tape) transposed(x *Tensor) *Tensor {
	y := t.Constant(x.Cols, x.Rows)
	vec.Transpose(y.Matrix, x.Matrix)
	return y
}

// addProduct adds p to the gradient of x.
func (t *Tape) addProduct(x *Tensor, p vec.Product) {
	if x.grad == nil {
		x.grad = t.floats.take(len(x.Data))
	} else {
		p.Plus = t.Grad(x)
	}
	vec.Multiply(t.Grad(x), p)
}

// addend returns plus as a matrix of the given number of rows.
func addend(plus *Tensor, rows int) vec.Matrix {
	switch {
	case plus == nil:
		return vec.Matrix{}
	case plus.Rows == rows:
		return plus.Matrix
	}
	return plus.Repeat(rows)
}

// passToAddend adds dy to the gradient of plus. It may hand over the memory of
// dy, so it comes last in a backward step.
func (t *Tape) passToAddend(plus *Tensor, dy vec.Matrix) {
	switch {
	case plus == nil || plus.constant:
	case plus.Rows != dy.Rows:
		t.addProduct(plus, vec.Product{A: t.Filled(1, dy.Rows, 1).Matrix, B: dy})
	case plus.grad == nil:
		plus.grad = dy.Data
	default:
		vec.AddScaled(plus.grad, dy.Data, 1)
	}
}

// Filled returns a constant whose values are all the same.
func (t *Tape) Filled(rows, cols int, value float32) *Tensor {
	x := t.Constant(rows, cols)
	for i := range x.Data {
		x.Data[i] = value
	}
	return x
}
