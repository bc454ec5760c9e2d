package nn

import (
	"math"

	"example.com/simdb/internal/base/vec"
)

// Sinkhorn returns s = diag(u)·exp(z)·diag(v), whose rows sum to 1 and whose columns
// nearly do: it normalises the rows of the square exp(z), and then the columns and
// the rows so many times more (Sinkhorn and Knopp, 1967).
//
// It also returns z + ln v, which is ln s but for a constant in each row. A later
// call on logits like those starts where this one stopped, so few sweeps are enough.
func (t *Tape) Sinkhorn(z *Tensor, sweeps int) (s, logits *Tensor) {
	n := z.Rows
	k := t.rowExponentials(z)
	kT := t.transposed(k)
	// Row i of u and of v is the scaling after i sweeps.
	u, v := t.blank(sweeps+1, n), t.Filled(sweeps+1, n, 1)
	for i := range sweeps + 1 {
		if i > 0 {
			setReciprocals(oneRow(v, i), oneRow(u, i-1), k)
		}
		setReciprocals(oneRow(u, i), oneRow(v, i), kT)
	}
	scaling := t.blank(n, n)
	vec.Multiply(scaling.Matrix, vec.Product{A: oneRow(u, sweeps), TransposeA: true, B: oneRow(v, sweeps)})
	s = t.startFrom(nil, n, n)
	vec.AddProduct(s.Data, k.Data, scaling.Data)

	prices := t.blank(1, n)
	for j, scale := range v.Row(sweeps) {
		prices.Data[j] = float32(math.Log(float64(scale)))
	}
	logits = t.startFrom(prices, n, n)
	vec.AddScaled(logits.Data, z.Data, 1)
	if !t.recording() {
		return s, logits
	}

	t.backward = append(t.backward, func() {
		// Row i of du and dv is the gradient of ln u and ln v after i sweeps.
		du, dv := t.startFrom(nil, sweeps+1, n), t.startFrom(nil, sweeps+1, n)
		ones, dz := t.Filled(1, n, 1).Matrix, t.startFrom(nil, n, n)
		vec.AddProduct(dz.Data, t.Grad(s).Data, s.Data)
		vec.Multiply(oneRow(du, sweeps), vec.Product{A: ones, B: t.transposed(dz).Matrix})
		vec.AddScaled(dz.Data, t.Grad(logits).Data, 1)
		vec.Multiply(oneRow(dv, sweeps), vec.Product{A: ones, B: dz.Matrix})

		// As ln u = −ln(k·v), the gradient of k·v is −u ⊙ du, which takes the place of du.
		back := t.blank(1, n)
		through := func(grad, scale []float32, k *Tensor, earlierGrad, earlier []float32) {
			for j := range grad {
				grad[j] *= -scale[j]
			}
			vec.Multiply(back.Matrix, vec.Product{A: vec.Dense(1, n, grad), B: k.Matrix})
			vec.AddProduct(earlierGrad, back.Data, earlier)
		}
		for i := sweeps; i >= 0; i-- {
			through(du.Row(i), u.Row(i), k, dv.Row(i), v.Row(i))
			if i > 0 {
				through(dv.Row(i), v.Row(i), kT, du.Row(i-1), u.Row(i-1))
			}
		}
		dk := t.blank(n, n).Matrix
		vec.Multiply(dk, vec.Product{A: du.Matrix, TransposeA: true, B: v.Matrix})
		vec.Multiply(dk, vec.Product{A: vec.Dense(sweeps, n, u.Data), TransposeA: true, B: vec.Dense(sweeps, n, dv.Data[n:]), Plus: dk})
		vec.AddProduct(dz.Data, dk.Data, k.Data)
		t.passToAddend(z, dz.Matrix)
	})
	return s, logits
}

func oneRow(x *Tensor, i int) vec.Matrix { return vec.Dense(1, x.Cols, x.Row(i)) }

// setReciprocals sets the row dst to 1 / (x·k).
func setReciprocals(dst, x vec.Matrix, k *Tensor) {
	vec.Multiply(dst, vec.Product{A: x, B: k.Matrix})
	for j, sum := range dst.Data {
		dst.Data[j] = 1 / sum
	}
}

// rowExponentials returns exp(z) as a constant, with each row scaled so that its
// greatest value is 1. None is below about 10⁻¹³, so no column is empty.
func (t *Tape) rowExponentials(z *Tensor) *Tensor {
	k := t.Constant(z.Rows, z.Cols)
	for i := range z.Rows {
		from, to := z.Row(i), k.Row(i)
		greatest := from[0]
		for _, x := range from {
			if x > greatest {
				greatest = x
			}
		}
		for j, x := range from {
			to[j] = x - greatest
		}
	}
	vec.Sigmoid(k.Data, k.Data)
	for i, sigmoid := range k.Data {
		k.Data[i] = sigmoid / (1 - sigmoid)
	}
	return k
}
