package nn

import (
	"math"
	"math/rand/v2"

	"example.com/simdb/internal/base/vec"
)

// A Param is the place of a learned matrix in a network's flat weights.
type Param struct {
	offset, rows, cols int
	mean, spread       float32 // of its first values
	isMap              bool
}

func (p Param) in(weights []float32) vec.Matrix { return vec.Dense(p.rows, p.cols, weights[p.offset:]) }

// A Layout places parameters one after another.
type Layout struct {
	params []Param
	size   int
}

// Size returns the number of weights placed so far.
func (l *Layout) Size() int { return l.size }

// Random places a matrix whose values start with the given standard deviation.
func (l *Layout) Random(rows, cols int, spread float32) Param {
	return l.place(Param{rows: rows, cols: cols, spread: spread})
}

// Filled places a matrix whose values all start the same.
func (l *Layout) Filled(rows, cols int, value float32) Param {
	return l.place(Param{rows: rows, cols: cols, mean: value})
}

// Map places the matrix of a linear map that starts by scaling its input by gain.
func (l *Layout) Map(in, out int, gain float32) Param {
	return l.place(Param{rows: in, cols: out, spread: gain / float32(math.Sqrt(float64(in))), isMap: true})
}

func (l *Layout) place(p Param) Param {
	p.offset = l.size
	l.size += p.rows * p.cols
	l.params = append(l.params, p)
	return p
}

// Init returns the weights from which training starts.
func (l *Layout) Init(random *rand.Rand) []float32 {
	weights := make([]float32, l.size)
	for _, p := range l.params {
		values := p.in(weights).Data
		for i := range values {
			values[i] = p.mean + p.spread*float32(random.NormFloat64())
		}
	}
	return weights
}
