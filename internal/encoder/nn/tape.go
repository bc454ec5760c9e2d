// Package nn is reverse-mode differentiation over matrices: the operations from
// which the networks are built, each with its gradient beside it. It knows
// nothing of graphs and imports only the vector kernels.
package nn

import (
	"slices"

	"example.com/simdb/internal/base/vec"
)

// A Tensor is a dense matrix on a [Tape]. It lives until the tape is reset.
type Tensor struct {
	vec.Matrix
	grad     []float32 // nil until a gradient reaches it
	constant bool      // it needs no gradient
}

// A Tape evaluates operations and, when it has somewhere to put gradients,
// records them for [Tape.Backward]. It reuses its memory after a reset, so a
// step of training makes next to no garbage. The zero value is ready for Reset.
type Tape struct {
	weights, grads []float32
	calibrating    bool
	backward       []func()

	tensors []*Tensor
	live    int // of tensors
	floats  arena[float32]
	indexes arena[int32]
	numbers []int32 // 0, 1, 2 and so on
}

// Reset drops all tensors, and binds the parameters to weights. Backward adds
// to grads, which has the same layout; with nil the tape only evaluates.
func (t *Tape) Reset(weights, grads []float32) {
	t.weights, t.grads, t.calibrating = weights, grads, false
	t.backward, t.live = t.backward[:0], 0
	t.floats.reset()
	t.indexes.reset()
}

// Bytes returns the size of the memory that t keeps.
func (t *Tape) Bytes() int { return 4 * (len(t.floats.block) + len(t.indexes.block)) }

// Backward carries the gradients that were added through [Tape.Grad] back to
// the parameters.
func (t *Tape) Backward() {
	for _, step := range slices.Backward(t.backward) {
		step()
	}
}

func (t *Tape) recording() bool { return t.grads != nil }

// record notes how to pass on the gradient of y, should it receive one.
func (t *Tape) record(y *Tensor, pass func(dy vec.Matrix)) {
	t.backward = append(t.backward, func() {
		if y.grad != nil {
			pass(t.Grad(y))
		}
	})
}

// Grad returns the gradient of x, to be added to. It starts at zero.
func (t *Tape) Grad(x *Tensor) vec.Matrix {
	if x.grad == nil {
		x.grad = t.floats.take(len(x.Data))
		clear(x.grad)
	}
	return vec.Dense(x.Rows, x.Cols, x.grad)
}

// Constant returns a tensor that needs no gradient, for the caller to fill.
func (t *Tape) Constant(rows, cols int) *Tensor {
	x := t.blank(rows, cols)
	x.constant = true
	return x
}

// Wrap returns a constant that shares the memory of m, which is dense.
func (t *Tape) Wrap(m vec.Matrix) *Tensor { return t.tensor(Tensor{Matrix: m, constant: true}) }

// Param returns the tensor of p.
func (t *Tape) Param(p Param) *Tensor {
	x := t.tensor(Tensor{Matrix: p.in(t.weights)})
	if t.recording() {
		x.grad = p.in(t.grads).Data
	}
	return x
}

// Indexes returns room for n indexes, which lives as long as a tensor.
func (t *Tape) Indexes(n int) []int32 { return t.indexes.take(n) }

// counting returns the indexes from 0 to n−1, which must not be changed.
func (t *Tape) counting(n int) []int32 {
	for len(t.numbers) < n {
		t.numbers = append(t.numbers, int32(len(t.numbers)))
	}
	return t.numbers[:n]
}

// blank returns a tensor whose values are yet to be set.
func (t *Tape) blank(rows, cols int) *Tensor {
	return t.tensor(Tensor{Matrix: vec.Dense(rows, cols, t.floats.take(rows*cols))})
}

func (t *Tape) tensor(value Tensor) *Tensor {
	if t.live == len(t.tensors) {
		t.tensors = append(t.tensors, new(Tensor))
	}
	x := t.tensors[t.live]
	t.live++
	*x = value
	return x
}

// An arena hands out pieces of one block. What does not fit comes from the
// heap, and the next reset grows the block to hold it.
type arena[T float32 | int32] struct {
	block []T
	used  int
}

func (a *arena[T]) take(n int) []T {
	const cacheLine = 16
	start := a.used
	a.used += (n + cacheLine - 1) &^ (cacheLine - 1)
	if a.used > len(a.block) {
		return make([]T, n)
	}
	return a.block[start : start+n : start+n]
}

func (a *arena[T]) reset() {
	if a.used > len(a.block) {
		a.block = make([]T, a.used+a.used/4)
	}
	a.used = 0
}
