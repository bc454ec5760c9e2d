package vec

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

// A Matrix is a view of rows that start Stride values apart in Data.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// Dense returns the matrix whose rows lie end to end at the start of data.
func Dense(rows, cols int, data []float32) Matrix {
	return Matrix{data[:rows*cols], rows, cols, cols}
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Columns returns a view of n columns, starting at first.
func (m Matrix) Columns(first, n int) Matrix {
	return Matrix{m.Data[min(first, len(m.Data)):], m.Rows, n, m.Stride}
}

// Repeat returns a view of the first row of m, n times over.
func (m Matrix) Repeat(n int) Matrix { return Matrix{m.Data, n, m.Cols, 0} }

// mustBe panics unless m has the given shape and Data to back it.
func (m Matrix) mustBe(rows, cols int) {
	if m.Rows != rows || m.Cols != cols || m.Stride < 0 || rows > 0 && len(m.Data) < (rows-1)*m.Stride+cols {
		panic("vec: a matrix has the wrong shape")
	}
}

// A Product is the expression A·B + Plus, which is a whole dense layer.
type Product struct {
	A, B       Matrix
	TransposeA bool   // use Aᵀ for A
	Plus       Matrix // optional; it may be the destination
	Rectify    bool   // replace negative results by 0
}

// Multiply sets dst to the value of p.
func Multiply(dst Matrix, p Product) {
	if p.TransposeA {
		p.A.mustBe(p.B.Rows, dst.Rows)
	} else {
		p.A.mustBe(dst.Rows, p.B.Rows)
	}
	p.B.mustBe(p.B.Rows, dst.Cols)
	dst.mustBe(dst.Rows, dst.Cols)
	if p.Plus.Data != nil {
		p.Plus.mustBe(dst.Rows, dst.Cols)
	}
	if len(dst.Data) == 0 || p.B.Rows == 0 {
		multiplyPortable(dst, p)
		return
	}
	kernels.multiply(dst, p)
}

func multiplyPortable(dst Matrix, p Product) {
	for i := range dst.Rows {
		if p.Plus.Data == nil {
			clear(dst.Row(i))
		} else {
			copy(dst.Row(i), p.Plus.Row(i))
		}
	}
	if dst.Rows > 0 && dst.Cols > 0 && p.B.Rows > 0 {
		transposeA := blas.NoTrans
		if p.TransposeA {
			transposeA = blas.Trans
		}
		blas32.Gemm(transposeA, blas.NoTrans, 1, p.A.general(), p.B.general(), 1, dst.general())
	}
	if p.Rectify {
		for i := range dst.Rows {
			keepWherePortable(dst.Row(i), dst.Row(i))
		}
	}
}

func (m Matrix) general() blas32.General {
	return blas32.General{Rows: m.Rows, Cols: m.Cols, Stride: m.Stride, Data: m.Data}
}

// Transpose sets dst to srcᵀ.
func Transpose(dst, src Matrix) {
	src.mustBe(dst.Cols, dst.Rows)
	dst.mustBe(src.Cols, src.Rows)
	kernels.transpose(dst, src)
}

func transposePortable(dst, src Matrix) {
	for i := range src.Rows {
		for j, v := range src.Row(i) {
			dst.Data[j*dst.Stride+i] = v
		}
	}
}
