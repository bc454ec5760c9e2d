//go:build (amd64 || arm64) && !purego

package vec

// lanes is the number of values that the kernels on rows take at a time: one AVX2
// register, or two of NEON.
const lanes = 8

// simdSet returns the kernels that are in this processor's assembly, with a product
// in tiles of the given shape. AVX2 and NEON do the same arithmetic in the same order.
func simdSet(name string, height, width int) kernelSet {
	return kernelSet{
		name:           name,
		multiply:       func(dst Matrix, p Product) { multiplyTiles(dst, p, height, width) },
		transpose:      transposeTuned,
		scatter:        scatterTuned,
		scatterProduct: scatterProductTuned,
		dots:           dotsTuned,
		addScaled:      addScaledSIMD,
		addProduct:     addProductSIMD,
		keepWhere:      keepWhereSIMD,
		sigmoid:        sigmoidSIMD,
		absDiff:        absDiffTuned,
		absDiffGrad:    absDiffGradSIMD,
		widen:          widenTuned,
		adam:           adamSIMD,
	}
}

func transposeTuned(dst, src Matrix) {
	if src.Rows%lanes != 0 || src.Cols%lanes != 0 || src.Cols == 0 {
		transposePortable(dst, src)
		return
	}
	for i := 0; i < src.Rows; i += lanes {
		transposeSIMD(&dst.Data[i], &src.Data[i*src.Stride], 4*dst.Stride, 4*src.Stride, src.Cols)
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
		mustBeInRange(scatterSIMD(&dst, &src, weights))
	} else {
		scatterPortable(dst, src, weights)
	}
}

func scatterProductTuned(dst, a, b Rows, weights []float32) {
	if wholeRegisters(dst) {
		mustBeInRange(scatterProductSIMD(&dst, &a, &b, weights))
	} else {
		scatterProductPortable(dst, a, b, weights)
	}
}

func dotsTuned(dst []float32, a, b Rows) {
	if wholeRegisters(a) {
		mustBeInRange(dotsSIMD(&a, &b, dst))
	} else {
		dotsPortable(dst, a, b)
	}
}

func absDiffTuned(dst Matrix, a, b Rows) {
	if wholeRegisters(a) {
		mustBeInRange(absDiffSIMD(&dst, &a, &b))
	} else {
		absDiffPortable(dst, a, b)
	}
}

func widenTuned(dst []float32, src []byte, scale float32) {
	whole := len(dst) &^ (lanes - 1)
	widenSIMD(dst[:whole], src, scale)
	widenPortable(dst[whole:], src[whole:], scale)
}

// transposeSIMD transposes eight rows of src. Strides are in bytes.
//
//go:noescape
func transposeSIMD(dst, src *float32, dstStride, srcStride, cols int)

//go:noescape
func scatterSIMD(dst, src *Rows, weights []float32) (inRange bool)

//go:noescape
func scatterProductSIMD(dst, a, b *Rows, weights []float32) (inRange bool)

//go:noescape
func dotsSIMD(a, b *Rows, dst []float32) (inRange bool)

//go:noescape
func addScaledSIMD(dst, x []float32, scale float32)

//go:noescape
func addProductSIMD(dst, a, b []float32)

//go:noescape
func keepWhereSIMD(dst, y []float32)

//go:noescape
func sigmoidSIMD(dst, x []float32)

//go:noescape
func absDiffSIMD(dst *Matrix, a, b *Rows) (inRange bool)

//go:noescape
func absDiffGradSIMD(da, db, a, b, grad []float32)

//go:noescape
func widenSIMD(dst []float32, src []byte, scale float32)

//go:noescape
func adamSIMD(weights, mean, square, grad []float32, step AdamStep)
