package nn

import "example.com/simdb/internal/base/vec"

// A Sparse lists the terms of a sum over rows: term i takes row From[i] of an
// operand, times Weights[i], to row To[i] of a result that has Rows rows. Where
// there is a second operand, the term is also multiplied by its row Via[i].
type Sparse struct {
	Rows          int
	To, From, Via []int32
	Weights       []float32
}

// Sparse returns a list with room for n terms, which lives as long as a tensor.
func (t *Tape) Sparse(rows, n int) Sparse {
	return Sparse{rows, t.Indexes(n)[:0], t.Indexes(n)[:0], t.Indexes(n)[:0], t.floats.take(n)[:0]}
}

// Add appends a term.
func (s *Sparse) Add(to, from, via int32, weight float32) {
	s.To, s.From, s.Via = append(s.To, to), append(s.From, from), append(s.Via, via)
	s.Weights = append(s.Weights, weight)
}

// Lookup returns the terms that give row i weight times row from[i].
func (t *Tape) Lookup(from []int32, weight float32) Sparse {
	return Sparse{Rows: len(from), To: t.counting(len(from)), From: from, Weights: t.Filled(1, len(from), weight).Data}
}

// Sum returns plus and the terms of s over the rows of x. The addend may be
// nil, or one row for all rows.
func (t *Tape) Sum(s Sparse, x, plus *Tensor) *Tensor {
	y := t.startFrom(plus, s.Rows, x.Cols)
	vec.Scatter(y.At(s.To), x.At(s.From), s.Weights)
	if t.recording() {
		t.record(y, func(dy vec.Matrix) {
			vec.Scatter(t.Grad(x).At(s.From), dy.At(s.To), s.Weights)
			t.passToAddend(plus, dy)
		})
	}
	return y
}

// SumProducts is Sum with each term multiplied, value by value, by a row of via.
func (t *Tape) SumProducts(s Sparse, x, via, plus *Tensor) *Tensor {
	y := t.startFrom(plus, s.Rows, x.Cols)
	vec.ScatterProduct(y.At(s.To), x.At(s.From), via.At(s.Via), s.Weights)
	if t.recording() {
		t.record(y, func(dy vec.Matrix) {
			vec.ScatterProduct(t.Grad(x).At(s.From), dy.At(s.To), via.At(s.Via), s.Weights)
			vec.ScatterProduct(t.Grad(via).At(s.Via), dy.At(s.To), x.At(s.From), s.Weights)
			t.passToAddend(plus, dy)
		})
	}
	return y
}

// SumWeighted is Sum with the weights of the terms taken from a column.
func (t *Tape) SumWeighted(s Sparse, x, weights *Tensor) *Tensor {
	y := t.startFrom(nil, s.Rows, x.Cols)
	vec.Scatter(y.At(s.To), x.At(s.From), weights.Data)
	if t.recording() {
		t.record(y, func(dy vec.Matrix) {
			vec.Scatter(t.Grad(x).At(s.From), dy.At(s.To), weights.Data)
			vec.Dots(t.Grad(weights).Data, dy.At(s.To), x.At(s.From))
		})
	}
	return y
}

// Dots returns the column of dot products of row i[k] of a and row j[k] of b.
func (t *Tape) Dots(a *Tensor, i []int32, b *Tensor, j []int32) *Tensor {
	y := t.startFrom(nil, len(i), 1)
	vec.Dots(y.Data, a.At(i), b.At(j))
	if t.recording() {
		t.record(y, func(dy vec.Matrix) {
			vec.Scatter(t.Grad(a).At(i), b.At(j), dy.Data)
			vec.Scatter(t.Grad(b).At(j), a.At(i), dy.Data)
		})
	}
	return y
}

// AbsDiff returns |u − v| for row u = i[k] and row v = j[k] of x.
func (t *Tape) AbsDiff(x *Tensor, i, j []int32) *Tensor {
	y := t.blank(len(i), x.Cols)
	vec.AbsDiff(y.Matrix, x.At(i), x.At(j))
	if t.recording() {
		t.record(y, func(dy vec.Matrix) {
			dx := t.Grad(x)
			for k := range i {
				u, v := int(i[k]), int(j[k])
				vec.AbsDiffGrad(dx.Row(u), dx.Row(v), x.Row(u), x.Row(v), dy.Row(k))
			}
		})
	}
	return y
}

// SideBySide returns [u; v] for row u = i[k] and row v = j[k] of x.
func (t *Tape) SideBySide(x *Tensor, i, j []int32) *Tensor {
	y := t.blank(len(i), 2*x.Cols)
	for k := range i {
		copy(y.Row(k), x.Row(int(i[k])))
		copy(y.Row(k)[x.Cols:], x.Row(int(j[k])))
	}
	if t.recording() {
		t.record(y, func(dy vec.Matrix) {
			s := t.Lookup(i, 1)
			vec.Scatter(t.Grad(x).At(i), dy.Columns(0, x.Cols).At(s.To), s.Weights)
			vec.Scatter(t.Grad(x).At(j), dy.Columns(x.Cols, x.Cols).At(s.To), s.Weights)
		})
	}
	return y
}

func (t *Tape) startFrom(plus *Tensor, rows, cols int) *Tensor {
	y := t.blank(rows, cols)
	switch {
	case plus == nil:
		clear(y.Data)
	case plus.Rows == rows:
		copy(y.Data, plus.Data)
	default:
		for done := copy(y.Data, plus.Data); done < len(y.Data); {
			done += copy(y.Data[done:], y.Data[:done])
		}
	}
	return y
}
