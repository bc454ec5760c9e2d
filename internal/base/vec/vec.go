// Package vec holds the vector kernels of simdb. Each has a portable twin, which
// runs where the processor lacks the instructions or the build tag purego is
// set, and against which it is tested. It imports no other package of simdb.
//
// A routine whose name ends in SIMD is declared once, and written in assembly twice:
// with AVX2 for amd64, and with the NEON of ARMv8.0 for arm64.
//
// A kernel computes each row of a result in the same way wherever that row
// lies, so what else is in a batch never changes a bit of it. Kernels panic, as
// a slice does, on operands that do not fit.
package vec

// A kernelSet is one implementation of the floating-point kernels.
type kernelSet struct {
	name string

	multiply       func(dst Matrix, p Product)
	transpose      func(dst, src Matrix)
	scatter        func(dst, src Rows, weights []float32)
	scatterProduct func(dst, a, b Rows, weights []float32)
	dots           func(dst []float32, a, b Rows)
	absDiff        func(dst Matrix, a, b Rows)

	addScaled   func(dst, x []float32, scale float32)
	addProduct  func(dst, a, b []float32)
	keepWhere   func(dst, y []float32)
	sigmoid     func(dst, x []float32)
	absDiffGrad func(da, db, a, b, grad []float32)
	widen       func(dst []float32, src []byte, scale float32)
	adam        func(weights, mean, square, grad []float32, step AdamStep)
}

var portable = kernelSet{
	name:           "portable",
	multiply:       multiplyPortable,
	transpose:      transposePortable,
	scatter:        scatterPortable,
	scatterProduct: scatterProductPortable,
	dots:           dotsPortable,
	addScaled:      addScaledPortable,
	addProduct:     addProductPortable,
	keepWhere:      keepWherePortable,
	sigmoid:        sigmoidPortable,
	absDiff:        absDiffPortable,
	absDiffGrad:    absDiffGradPortable,
	widen:          widenPortable,
	adam:           adamPortable,
}

// kernels is the fastest set that this processor runs.
var kernels = append(tuned(), portable)[0]
