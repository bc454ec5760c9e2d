package nn

import "example.com/simdb/internal/base/vec"

// Transpose returns xᵀ.
func (t *Tape) Transpose(x *Tensor) *Tensor {
	y := t.transposed(x)
	y.constant = x.constant
	if t.recording() {
		t.record(y, func(dy vec.Matrix) { t.passToAddend(x, t.transposed(t.Wrap(dy)).Matrix) })
	}
	return y
}

// Times returns factor·x + plus, where factor is a single value. The addend may be nil.
func (t *Tape) Times(factor, x, plus *Tensor) *Tensor {
	y := t.startFrom(plus, x.Rows, x.Cols)
	vec.AddScaled(y.Data, x.Data, factor.Data[0])
	if t.recording() {
		t.record(y, func(dy vec.Matrix) {
			t.Grad(factor).Data[0] += dot(dy.Data, x.Data)
			vec.AddScaled(t.Grad(x).Data, dy.Data, factor.Data[0])
			t.passToAddend(plus, dy)
		})
	}
	return y
}

// Inner returns the single value Σ a ⊙ b.
func (t *Tape) Inner(a, b *Tensor) *Tensor {
	y := t.blank(1, 1)
	y.Data[0] = dot(a.Data, b.Data)
	if t.recording() {
		t.record(y, func(dy vec.Matrix) {
			vec.AddScaled(t.Grad(a).Data, b.Data, dy.Data[0])
			vec.AddScaled(t.Grad(b).Data, a.Data, dy.Data[0])
		})
	}
	return y
}

// dot returns the dot product of two slices of any one length.
func dot(a, b []float32) float32 {
	whole := len(a) &^ 7 // as many as suit the kernel
	sum := []float32{0}
	vec.Dots(sum, vec.Dense(1, whole, a).At(firstRow), vec.Dense(1, whole, b).At(firstRow))
	for i := whole; i < len(a); i++ {
		sum[0] += a[i] * b[i]
	}
	return sum[0]
}
