package vec

import "math"

// AddScaled does dst += scale·x.
func AddScaled(dst, x []float32, scale float32) { kernels.addScaled(dst, x[:len(dst)], scale) }

func addScaledPortable(dst, x []float32, scale float32) {
	for i, v := range x[:len(dst)] {
		dst[i] += scale * v
	}
}

// AddProduct does dst += a ⊙ b.
func AddProduct(dst, a, b []float32) { kernels.addProduct(dst, a[:len(dst)], b[:len(dst)]) }

func addProductPortable(dst, a, b []float32) {
	for i := range dst {
		dst[i] += a[i] * b[i]
	}
}

// KeepWhere sets dst to 0 wherever y is not positive. That is the gradient of a
// rectifier whose output is y, and with dst for y it is the rectifier.
func KeepWhere(dst, y []float32) { kernels.keepWhere(dst, y[:len(dst)]) }

func keepWherePortable(dst, y []float32) {
	for i, v := range y[:len(dst)] {
		bits := math.Float32bits(dst[i]) // a choice between integers needs no branch
		if !(v > 0) {
			bits = 0
		}
		dst[i] = math.Float32frombits(bits)
	}
}

// sigmoidLimit bounds the argument of Sigmoid, so that products of its results
// stay clear of subnormal numbers, on which processors are slow.
const sigmoidLimit = 30

// Sigmoid sets dst to 1 / (1 + exp(−x)).
func Sigmoid(dst, x []float32) { kernels.sigmoid(dst, x[:len(dst)]) }

func sigmoidPortable(dst, x []float32) {
	for i, v := range x[:len(dst)] {
		dst[i] = float32(1 / (1 + math.Exp(-float64(min(max(v, -sigmoidLimit), sigmoidLimit)))))
	}
}

// AbsDiffGrad adds to da and db the gradients of a and b, given that of |a − b|.
func AbsDiffGrad(da, db, a, b, grad []float32) {
	n := len(grad)
	kernels.absDiffGrad(da[:n], db[:n], a[:n], b[:n], grad)
}

func absDiffGradPortable(da, db, a, b, grad []float32) {
	for i, g := range grad {
		if d := a[i] - b[i]; d != 0 {
			g = math.Float32frombits(math.Float32bits(g) ^ math.Float32bits(d)&(1<<31))
			da[i] += g
			db[i] -= g
		}
	}
}

// Widen sets dst to scale times the bytes of src, which are signed.
func Widen(dst []float32, src []byte, scale float32) { kernels.widen(dst, src[:len(dst)], scale) }

func widenPortable(dst []float32, src []byte, scale float32) {
	for i, b := range src[:len(dst)] {
		dst[i] = scale * float32(int8(b))
	}
}

// An AdamStep holds the constants of one step of Adam (Kingma and Ba, 2015),
// with the weight decay of Loshchilov and Hutter (2019).
type AdamStep struct {
	MeanGain, SquareGain float32 // 1 − β₁ and 1 − β₂
	Rate, Epsilon        float32 // with the correction for bias folded in
	Keep                 float32 // the share of a weight that does not decay
	Scale                float32 // multiplies the gradient
}

// Adam updates weights, and the running means of grad and of its square.
func Adam(weights, mean, square, grad []float32, step AdamStep) {
	n := len(weights)
	kernels.adam(weights, mean[:n], square[:n], grad[:n], step)
}

// adamFloor is added to every gradient, so that the running means of an unused
// weight never decay into subnormal numbers.
const adamFloor = 1e-16

func adamPortable(weights, mean, square, grad []float32, step AdamStep) {
	for i := range weights {
		g := step.Scale*grad[i] + adamFloor
		mean[i] += step.MeanGain * (g - mean[i])
		square[i] += step.SquareGain * (g*g - square[i])
		weights[i] = step.Keep*weights[i] - step.Rate*mean[i]/(float32(math.Sqrt(float64(square[i])))+step.Epsilon)
	}
}
