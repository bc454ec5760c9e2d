package nn

import (
	"slices"

	"example.com/simdb/internal/base/vec"
)

// Rectify returns ReLU(x).
func (t *Tape) Rectify(x *Tensor) *Tensor {
	y := t.startFrom(x, x.Rows, x.Cols)
	vec.KeepWhere(y.Data, y.Data)
	if t.recording() {
		t.record(y, func(dy vec.Matrix) {
			vec.KeepWhere(dy.Data, y.Data)
			t.passToAddend(x, dy)
		})
	}
	return y
}

// Sigmoid returns σ(x).
func (t *Tape) Sigmoid(x *Tensor) *Tensor {
	y := t.blank(x.Rows, x.Cols)
	vec.Sigmoid(y.Data, x.Data)
	if t.recording() {
		t.record(y, func(dy vec.Matrix) {
			// σ′ = y − y·y.
			scaled := t.startFrom(nil, y.Rows, y.Cols).Data
			vec.AddProduct(scaled, dy.Data, y.Data)
			copy(dy.Data, scaled)
			vec.AddScaled(scaled, scaled, -2)
			vec.AddProduct(dy.Data, scaled, y.Data)
			t.passToAddend(x, dy)
		})
	}
	return y
}

// Tanh returns tanh(x), as 2σ(2x) − 1.
func (t *Tape) Tanh(x *Tensor) *Tensor {
	return t.Scale(t.Sigmoid(t.Scale(x, 2, nil)), 2, t.Filled(1, x.Cols, -1))
}

// Scale returns factor·x + plus. The addend may be nil, or one row for all rows.
func (t *Tape) Scale(x *Tensor, factor float32, plus *Tensor) *Tensor {
	y := t.startFrom(plus, x.Rows, x.Cols)
	vec.AddScaled(y.Data, x.Data, factor)
	if t.recording() {
		t.record(y, func(dy vec.Matrix) {
			vec.AddScaled(t.Grad(x).Data, dy.Data, factor)
			t.passToAddend(plus, dy)
		})
	}
	return y
}

// Amplify returns x ⊙ (1 + gain).
func (t *Tape) Amplify(x, gain *Tensor) *Tensor {
	y := t.startFrom(x, x.Rows, x.Cols)
	vec.AddProduct(y.Data, x.Data, gain.Data)
	if t.recording() {
		t.record(y, func(dy vec.Matrix) {
			vec.AddProduct(t.Grad(gain).Data, dy.Data, x.Data)
			vec.AddProduct(dy.Data, dy.Data, gain.Data)
			t.passToAddend(x, dy)
		})
	}
	return y
}

// Columns returns n columns of x, starting at first.
func (t *Tape) Columns(x *Tensor, first, n int) *Tensor {
	y := t.blank(x.Rows, n)
	copyRows(y.Matrix, x.Columns(first, n))
	if t.recording() {
		t.record(y, func(dy vec.Matrix) { addRows(t.Grad(x).Columns(first, n), dy) })
	}
	return y
}

// Concat returns the columns of all parts, which have the same number of rows.
func (t *Tape) Concat(parts ...*Tensor) *Tensor {
	cols := 0
	for _, x := range parts {
		cols += x.Cols
	}
	y, first := t.blank(parts[0].Rows, cols), 0
	for _, x := range parts {
		copyRows(y.Columns(first, x.Cols), x.Matrix)
		first += x.Cols
	}
	if t.recording() {
		parts := slices.Clone(parts)
		t.record(y, func(dy vec.Matrix) {
			first := 0
			for _, x := range parts {
				addRows(t.Grad(x), dy.Columns(first, x.Cols))
				first += x.Cols
			}
		})
	}
	return y
}

func copyRows(dst, src vec.Matrix) {
	for i := range dst.Rows {
		copy(dst.Row(i), src.Row(i))
	}
}

func addRows(dst, src vec.Matrix) {
	for i := range dst.Rows {
		vec.AddScaled(dst.Row(i), src.Row(i), 1)
	}
}

// AmplifyAll returns x·(1 + gain), where gain is a single value.
func (t *Tape) AmplifyAll(x, gain *Tensor) *Tensor {
	y := t.startFrom(x, x.Rows, x.Cols)
	vec.AddScaled(y.Data, x.Data, gain.Data[0])
	if t.recording() {
		t.record(y, func(dy vec.Matrix) {
			whole := func(values []float32) vec.Rows { return vec.Dense(1, len(values), values).At(firstRow) }
			vec.Dots(t.Grad(gain).Data, whole(dy.Data), whole(x.Data))
			vec.AddScaled(dy.Data, dy.Data, gain.Data[0])
			t.passToAddend(x, dy)
		})
	}
	return y
}
