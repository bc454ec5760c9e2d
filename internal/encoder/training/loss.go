package training

import (
	"math"
	"slices"

	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/encoder/nn"
)

// loss returns the squared error of the similarity (equation 5) and its
// derivative by the exponent. An error counts for less while it stays within
// the bounds, but not for nothing: that would leave the model undetermined.
func loss(e *example, exponent float64) (loss, slope float64) {
	s, weight := math.Exp(-exponent), 1.0
	if exponent > float64(e.lower) && exponent < float64(e.upper) {
		weight = 0.5
	}
	residual := s - math.Exp(-float64(e.target))
	return weight * residual * residual, -2 * weight * residual * s
}

// decompose returns the pseudo-individual embeddings a = J(A,B) − J(A,A) and
// b = J(A,B) − J(B,B). The rows of joint are the examples, and then each graph
// with itself.
func decompose(t *nn.Tape, joint *nn.Tensor, examples []example) (a, b *nn.Tensor) {
	n := len(examples)
	toA, toB := t.Sparse(n, 2*n), t.Sparse(n, 2*n)
	for i := range int32(n) {
		toA.Add(i, i, 0, 1)
		toA.Add(i, int32(n)+examples[i].A, 0, -1)
		toB.Add(i, i, 0, 1)
		toB.Add(i, int32(n)+examples[i].B, 0, -1)
	}
	return t.Sum(toA, joint, nil), t.Sum(toB, joint, nil)
}

// regress adds the gradient of the loss of the first rows of outputs, one for each example: so much
// of the squared errors, and so much of the ranking. It returns those errors unweighted, and that loss.
func (h *shard) regress(outputs *nn.Tensor, weight, ranking float64, exponentOf func(*network.Pair, float32) (float64, float64)) (errors, total float64) {
	n := len(h.examples)
	h.scratch = slices.Grow(h.scratch[:0], 3*n)[:3*n]
	exponents, byOutput, byExponent := h.scratch[:n], h.scratch[n:2*n], h.scratch[2*n:]
	for i := range h.examples {
		exponents[i], byOutput[i] = exponentOf(&h.examples[i].Pair, outputs.Data[i])
		value, slope := loss(&h.examples[i], exponents[i])
		errors, byExponent[i] = errors+value, weight*slope
	}
	if total = weight * errors; ranking > 0 {
		total += h.ranking.add(&h.sample, exponents, byExponent, weight*ranking)
	}
	grad := h.tape.Grad(outputs).Data
	for i := range n {
		grad[i] += flushed(byExponent[i] * byOutput[i])
	}
	return errors, total
}

// flushed drops a gradient so small that it would breed subnormal numbers.
func flushed(grad float64) float32 {
	if math.Abs(grad) > 1e-12 {
		return float32(grad)
	}
	return 0
}

func sigmoidExponent(_ *network.Pair, output float32) (exponent, slope float64) {
	return network.SigmoidExponent(float64(output))
}

func gapExponent(p *network.Pair, gap float32) (exponent, slope float64) {
	return float64(gap) / p.MeanNodes(), 1 / p.MeanNodes()
}

// huber returns the Huber loss of a residual, with δ = 1, and its derivative.
func huber(residual float32) (loss, slope float32) {
	if slope = residual; slope > 1 {
		slope = 1
	} else if slope < -1 {
		slope = -1
	}
	return slope * (residual - slope/2), slope
}

// match adds the gradient of weight times the sum, over the first rows, of the
// mean Huber loss between student and teacher, and returns that loss. On a and b
// it is the first-order term of equation 7, smoothed at zero.
func match(t *nn.Tape, student, teacher *nn.Tensor, rows int, weight float32) (sum float64) {
	weight /= float32(student.Cols)
	grad := t.Grad(student).Data
	for i, value := range student.Data[:rows*student.Cols] {
		loss, slope := huber(value - teacher.Data[i])
		grad[i] += weight * slope
		sum += float64(loss)
	}
	return float64(weight) * sum
}

// relate is like match for the second-order term of equation 7: the Huber loss
// between the student's ‖a − b‖₁ and the teacher's, each over its width.
func relate(t *nn.Tape, student, teacher *nn.Tensor, examples []example, weight float32) float64 {
	n := int32(len(examples))
	a, b := t.Indexes(len(examples)), t.Indexes(len(examples))
	for i := range examples {
		a[i], b[i] = n+examples[i].A, n+examples[i].B
	}
	// J(A,B) cancels in a − b, which leaves the rows of the graphs with themselves.
	potential := func(joint *nn.Tensor) *nn.Tensor {
		return t.Affine(t.AbsDiff(joint, a, b), t.Filled(joint.Cols, 1, 1/float32(joint.Cols)), nil)
	}
	return match(t, potential(student), potential(teacher), len(examples), weight)
}
