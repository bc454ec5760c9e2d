package calibration

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A Case is some evidence, and whether the candidate proved a hit that is nearer than the goal was.
type Case struct {
	Evidence
	Better bool
}

// Fit returns the calibration of some cases, and of the misfits of their queries.
func Fit(cases []Case, misfits []float64) *Calibration {
	c := &Calibration{Weights: usualWeights, Platt: usualPlatt, Tolerance: usualTolerance}
	for step := range steps {
		var samples []sample
		for i := range cases {
			if cases[i].Step == step {
				samples = append(samples, sample{new(cases[i].features())[:], cases[i].Better})
			}
		}
		regress(c.Weights[step][:], samples)
	}
	if len(misfits) > 0 {
		c.Tolerance = max(c.Tolerance, 1.5*slices.Sorted(slices.Values(misfits))[len(misfits)*95/100])
	}
	return c
}

// FitPlatt sets the scaling, from the sums that some searches left and whether each missed a hit.
func (c *Calibration) FitPlatt(sums []float64, missed []bool) {
	samples := make([]sample, len(sums))
	for i, sum := range sums {
		samples[i] = sample{plattFeatures(sum), missed[i]}
	}
	regress(c.Platt[:], samples)
}

// The priors, which matter when cases are few. They are rounded from a fit to molecules.
var (
	usualWeights = [steps][width]float64{
		Scanned:  {-0.5, -0.3, 0.5, -0.1, -3.3, -0.8},
		Screened: {-0.6, -2.5, 0.4, 2, -2.5, -0.6, -2.4, 1.5},
		Solved:   {-0.4, -2.5, 1.5, 0.5, -1.2, 0, -0.8, 1.7, -0.8, 0, 0},
	}
	usualPlatt = [2]float64{-0.5, 1}
)

const usualTolerance = 0.5

type sample struct {
	x        []float64
	positive bool
}

// regress is logistic regression by Newton's method, under a Gaussian prior of
// unit variance around the weights that it is given.
func regress(weights []float64, samples []sample) {
	const iterations, longestStep = 30, 2
	n, prior := len(weights), slices.Clone(weights)
	for range iterations {
		gradient, hessian := floats.SubTo(make([]float64, n), prior, weights), make([]float64, n*n)
		for i := range n {
			hessian[i*n+i] = 1
		}
		for _, s := range samples {
			p := logistic(weights, s.x)
			for i, x := range s.x {
				floats.AddScaled(hessian[i*n:][:n], p*(1-p)*x, s.x)
			}
			if s.positive {
				p--
			}
			floats.AddScaled(gradient, -p, s.x)
		}
		var step mat.VecDense
		if step.SolveVec(mat.NewDense(n, n, hessian), mat.NewVecDense(n, gradient)) != nil {
			return
		}
		length := mat.Norm(&step, 2)
		if !(length > 1e-3 && length < math.Inf(1)) {
			return
		}
		floats.AddScaled(weights, min(longestStep/length, 1), step.RawVector().Data)
	}
}
