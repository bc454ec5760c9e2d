//go:build (amd64 || arm64) && !purego

package vec

import "math"

// A tile is a block of a product that is summed wholly in registers. Each step
// loads one row of B and multiplies it by one broadcast value of A for each row
// of the tile. As A is only ever read value by value, its transpose costs
// nothing, and the matrices of a layer are too small to repay packing.
//
// Strides are in bytes.
type tile struct {
	dst, a, b, plus *float32

	dstStride, bStride, plusStride int
	aRowStride, aStepStride        int

	rows, cols, steps int
	floor             float32 // the least value of a result
}

// maxSteps is the length of the runs into which a long sum is cut, so that the
// rows of A and B that a run reads stay in the first-level cache.
const maxSteps = 128

var zeros [32]float32

func multiplyTiles(dst Matrix, p Product, height, width int) {
	aRow, aStep := p.A.Stride, 1
	if p.TransposeA {
		aRow, aStep = aStep, aRow
	}
	t := tile{dstStride: 4 * dst.Stride, bStride: 4 * p.B.Stride, aRowStride: 4 * aRow, aStepStride: 4 * aStep}
	for step := 0; step < p.B.Rows; step += t.steps {
		t.steps, t.floor = maxSteps, float32(math.Inf(-1))
		if left := p.B.Rows - step; left < 2*maxSteps {
			t.steps = left
			if p.Rectify {
				t.floor = 0
			}
		}
		t.plus, t.plusStride = &zeros[0], 4*p.Plus.Stride
		for i := 0; i < dst.Rows; i += height {
			t.a, t.rows = &p.A.Data[i*aRow+step*aStep], min(height, dst.Rows-i)
			for j := 0; j < dst.Cols; j += width {
				t.dst, t.b, t.cols = &dst.Data[i*dst.Stride+j], &p.B.Data[step*p.B.Stride+j], min(width, dst.Cols-j)
				if p.Plus.Data != nil {
					t.plus = &p.Plus.Data[i*p.Plus.Stride+j]
				}
				t.sum(width)
			}
		}
		p.Plus = dst
	}
}

//go:noescape
func tile5x16(t *tile)
