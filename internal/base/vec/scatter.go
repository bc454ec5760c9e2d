package vec

import "math"

// Rows is a sequence of rows of a matrix, in any order and with repeats.
//
// Scatter, ScatterProduct and Dots are all that a graph network needs beside dense
// products: looking up, passing messages and pooling differ only in their
// indexes, and the gradient of each kernel is one of them with roles exchanged.
type Rows struct {
	Matrix
	Index []int32
}

// At returns the rows of m that index lists.
func (m Matrix) At(index []int32) Rows { return Rows{m, index} }

func (r Rows) at(i int) []float32 { return r.Row(int(r.Index[i])) }

func (r Rows) mustList(n, cols int) {
	r.mustBe(r.Rows, cols)
	if len(r.Index) != n {
		panic("vec: indexes differ in length")
	}
}

// Scatter does dstᵢ += weightsᵢ·srcᵢ for each i in turn.
func Scatter(dst, src Rows, weights []float32) {
	dst.mustList(len(weights), dst.Cols)
	src.mustList(len(weights), dst.Cols)
	kernels.scatter(dst, src, weights)
}

func scatterPortable(dst, src Rows, weights []float32) {
	for i, w := range weights {
		addScaledPortable(dst.at(i), src.at(i), w)
	}
}

// ScatterProduct does dstᵢ += weightsᵢ·aᵢ ⊙ bᵢ for each i in turn.
func ScatterProduct(dst, a, b Rows, weights []float32) {
	dst.mustList(len(weights), dst.Cols)
	a.mustList(len(weights), dst.Cols)
	b.mustList(len(weights), dst.Cols)
	kernels.scatterProduct(dst, a, b, weights)
}

func scatterProductPortable(dst, a, b Rows, weights []float32) {
	for i, w := range weights {
		sum, x, y := dst.at(i), a.at(i), b.at(i)
		for j := range sum {
			sum[j] += w * x[j] * y[j]
		}
	}
}

// Dots adds the dot product of aᵢ and bᵢ to dst[i].
func Dots(dst []float32, a, b Rows) {
	a.mustList(len(dst), a.Cols)
	b.mustList(len(dst), a.Cols)
	kernels.dots(dst, a, b)
}

func dotsPortable(dst []float32, a, b Rows) {
	for i := range dst {
		var sum float32
		y := b.at(i)
		for j, x := range a.at(i) {
			sum += x * y[j]
		}
		dst[i] += sum
	}
}

// AbsDiff sets row i of dst to |aᵢ − bᵢ|.
func AbsDiff(dst Matrix, a, b Rows) {
	dst.mustBe(dst.Rows, dst.Cols)
	a.mustList(dst.Rows, dst.Cols)
	b.mustList(dst.Rows, dst.Cols)
	kernels.absDiff(dst, a, b)
}

func absDiffPortable(dst Matrix, a, b Rows) {
	for i := range dst.Rows {
		row, x, y := dst.Row(i), a.at(i), b.at(i)
		for j := range row {
			row[j] = math.Float32frombits(math.Float32bits(x[j]-y[j]) &^ (1 << 31))
		}
	}
}
