package nn

import (
	"math"
	"math/rand/v2"
	"testing"
)

// These join the operations whose gradients are checked.
func init() {
	// square returns logits that are small enough for finite differences.
	square := func(t *Tape, p *operands) *Tensor { return t.Columns(t.Param(p.x), 0, 5) }
	operations["Transpose"] = func(t *Tape, p *operands) *Tensor { return t.Affine(t.Param(p.x), t.Transpose(t.Param(p.y)), nil) }
	operations["Times"] = func(t *Tape, p *operands) *Tensor { return t.Times(t.Param(p.one), t.Param(p.x), t.Param(p.y)) }
	operations["Inner"] = func(t *Tape, p *operands) *Tensor { return t.Inner(t.Param(p.x), t.Sigmoid(t.Param(p.x))) }
	operations["Sinkhorn"] = func(t *Tape, p *operands) *Tensor { return t.Concat(t.Sinkhorn(square(t, p), 3)) }
	operations["Sinkhorn resumed"] = func(t *Tape, p *operands) *Tensor {
		s, logits := t.Sinkhorn(square(t, p), 1)
		s, _ = t.Sinkhorn(t.Scale(s, 2, logits), 1)
		return s
	}
}

func TestSinkhornResumesTowardADoublyStochasticMatrix(t *testing.T) {
	const n = 11
	var tape Tape
	tape.Reset(nil, nil)
	z, random := tape.Constant(n, n), rand.New(rand.NewPCG(1, 2))
	for i := range z.Data {
		z.Data[i] = 500 + 2*float32(random.NormFloat64()) // whose exponential overflows
	}
	atOnce, _ := tape.Sinkhorn(z, 60)
	var resumed *Tensor
	for range 20 {
		resumed, z = tape.Sinkhorn(z, 3)
	}
	for i := range n {
		var row, column float64
		for j := range n {
			row, column = row+float64(atOnce.Row(i)[j]), column+float64(atOnce.Row(j)[i])
			if got, want := resumed.Row(i)[j], atOnce.Row(i)[j]; !(math.Abs(float64(got-want)) < 1e-3) {
				t.Errorf("resumed, (%d, %d) is %v, want %v", i, j, got, want)
			}
		}
		if !(math.Abs(row-1) < 1e-5 && math.Abs(column-1) < 1e-3) {
			t.Errorf("row %d sums to %v, and the column to %v", i, row, column)
		}
	}
}
