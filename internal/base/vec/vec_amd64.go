//go:build !purego

package vec

import "golang.org/x/sys/cpu"

// lanes is the number of values in an AVX2 register.
const lanes = 8

// tuned returns the sets that this processor runs, the fastest first.
func tuned() []kernelSet {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	avx2 := kernelSet{
		name:           "AVX2",
		multiply:       multiplyAVX2,
		transpose:      transposeTuned,
		scatter:        scatterTuned,
		scatterProduct: scatterProductTuned,
		dots:           dotsTuned,
		addScaled:      addScaledAVX2,
		addProduct:     addProductAVX2,
		keepWhere:      keepWhereAVX2,
		sigmoid:        sigmoidAVX2,
		absDiff:        absDiffTuned,
		absDiffGrad:    absDiffGradAVX2,
		widen:          widenTuned,
		adam:           adamAVX2,
	}
	if !cpu.X86.HasAVX512F {
		return []kernelSet{avx2}
	}
	// Only the product is limited by arithmetic. It adds in the same order at
	// either width, so both sets give the same bits.
	avx512 := avx2
	avx512.name, avx512.multiply = "AVX-512", multiplyAVX512
	return []kernelSet{avx512, avx2}
}

func transposeTuned(dst, src Matrix) {
	if src.Rows%lanes != 0 || src.Cols%lanes != 0 || src.Cols == 0 {
		transposePortable(dst, src)
		return
	}
	for i := 0; i < src.Rows; i += lanes {
		transposeAVX2(&dst.Data[i], &src.Data[i*src.Stride], 4*dst.Stride, 4*src.Stride, src.Cols)
	}
}

func wholeRegisters(r Rows) bool { return r.Cols%lanes == 0 && r.Cols > 0 }

func mustBeInRange(ok bool) {
	if !ok {
		panic("vec: a row is out of range")
	}
}

func scatterTuned(dst, src Rows, weights []float32) {
	if wholeRegisters(dst) {
		mustBeInRange(scatterAVX2(&dst, &src, weights))
	} else {
		scatterPortable(dst, src, weights)
	}
}

func scatterProductTuned(dst, a, b Rows, weights []float32) {
	if wholeRegisters(dst) {
		mustBeInRange(scatterProductAVX2(&dst, &a, &b, weights))
	} else {
		scatterProductPortable(dst, a, b, weights)
	}
}

func dotsTuned(dst []float32, a, b Rows) {
	if wholeRegisters(a) {
		mustBeInRange(dotsAVX2(&a, &b, dst))
	} else {
		dotsPortable(dst, a, b)
	}
}

func absDiffTuned(dst Matrix, a, b Rows) {
	if wholeRegisters(a) {
		mustBeInRange(absDiffAVX2(&dst, &a, &b))
	} else {
		absDiffPortable(dst, a, b)
	}
}

func widenTuned(dst []float32, src []byte, scale float32) {
	whole := len(dst) &^ (lanes - 1)
	widenAVX2(dst[:whole], src, scale)
	widenPortable(dst[whole:], src[whole:], scale)
}

// transposeAVX2 transposes eight rows of src. Strides are in bytes.
//
//go:noescape
func transposeAVX2(dst, src *float32, dstStride, srcStride, cols int)

//go:noescape
func scatterAVX2(dst, src *Rows, weights []float32) (inRange bool)

//go:noescape
func scatterProductAVX2(dst, a, b *Rows, weights []float32) (inRange bool)

//go:noescape
func dotsAVX2(a, b *Rows, dst []float32) (inRange bool)

//go:noescape
func addScaledAVX2(dst, x []float32, scale float32)

//go:noescape
func addProductAVX2(dst, a, b []float32)

//go:noescape
func keepWhereAVX2(dst, y []float32)

//go:noescape
func sigmoidAVX2(dst, x []float32)

//go:noescape
func absDiffAVX2(dst *Matrix, a, b *Rows) (inRange bool)

//go:noescape
func absDiffGradAVX2(da, db, a, b, grad []float32)

//go:noescape
func widenAVX2(dst []float32, src []byte, scale float32)

//go:noescape
func adamAVX2(weights, mean, square, grad []float32, step AdamStep)
