package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOptimiserFindsTheMinimum(t *testing.T) {
	for _, orthogonalise := range []bool{false, true} {
		var l Layout
		l.Linear(8, 24, 1)
		l.Linear(24, 8, 1)
		random := rand.New(rand.NewPCG(1, 2))
		weights, goal, grads := l.Init(random), l.Init(random), make([]float32, l.Size())
		o := NewOptimiser(&l, orthogonalise)
		const steps = 500
		for step := range steps {
			for i := range grads {
				grads[i] = weights[i] - goal[i]
			}
			if step == 10 {
				grads[3] = float32(math.NaN()) // which must leave no trace
			}
			if err := o.Step(t.Context(), weights, grads, 1, 0.03*(1-float64(step)/steps), 0); err != nil {
				t.Fatal(err)
			}
		}
		if gap := max(slices.Max(grads), -slices.Min(grads)); !(gap < 0.005) {
			t.Errorf("orthogonalise %t: a weight is still %v from its goal", orthogonalise, gap)
		}
	}
}

func TestOrthogonalEvensOutSingularValues(t *testing.T) {
	var tape Tape
	x := tape.Filled(3, 5, 0)
	for i, value := range []float32{100, -30, 5} {
		x.Row(i)[i+1] = value
	}
	y := tape.orthogonal(x)
	for i, value := range x.Data {
		if size := y.Data[i] * float32(math.Copysign(1, float64(value))); value == 0 && size != 0 || value != 0 && (size < 0.6 || size > 1.3) {
			t.Errorf("%v became %v", value, y.Data[i])
		}
	}
}
