// Package calibration turns what a search knows of a candidate, from the student and from
// the solver, into the chance that it is a better hit than the k-th so far. It has a
// logistic regression for each step of a search, and imports nothing of simdb.
package calibration

import (
	"math"
	"slices"
)

// A Step is how far a search has taken a candidate.
type Step int

const (
	Scanned  Step = iota // its embedding has been compared with the query's
	Screened             // it has a lower bound, and the head's estimate
	Solved               // it has an upper bound too
	steps
)

// Evidence is what a search knows of a candidate. Distances are in typical edits.
type Evidence struct {
	Step   Step
	Nodes  int     // of the query
	Goal   float64 // the upper bound of the k-th hit
	KthGap float64 // the k-th least Gap

	Gap  float64 // the distance of the embeddings
	Rank float64 // by that, over k

	Estimate, Lower float64 // from Screened on

	Upper  float64 // once Solved
	Budget float64 // its last, over that of a screening
}

const width = 11

// features are differences from the goal, in units that grow with it as the student's errors do.
func (e *Evidence) features() (x [width]float64) {
	unit := 1 / math.Sqrt(e.Goal+1)
	x[0], x[1], x[2] = 1, math.Log(e.Goal+1)-2, math.Log(float64(e.Nodes+1))-3
	x[3], x[4], x[5] = (e.Gap-e.Goal)*unit, (e.Gap-e.KthGap)*unit, math.Log(e.Rank+0.5)
	if e.Step >= Screened {
		x[6], x[7] = (e.Estimate-e.Goal)*unit, math.Log(max(e.Goal-e.Lower, 0)+0.25)
	}
	if e.Step == Solved {
		excess := max(e.Upper-e.Goal, 0)
		x[8], x[9], x[10] = excess*unit, math.Log(e.Budget), math.Log(excess+1)*math.Log(e.Budget)/4
	}
	return x
}

// A Calibration suits one student. The zero value gives every candidate an even chance.
type Calibration struct {
	Weights [steps][width]float64

	// Platt scales the logarithm of a sum of chances, since misses come in clusters.
	Platt [2]float64

	// Tolerance is the greatest [Misfit] at which the student is to be trusted with a query.
	Tolerance float64
}

// Valid reports whether all the numbers of c are of a size that a fit can give.
func (c *Calibration) Valid() bool {
	numbers := append([]float64{c.Tolerance}, c.Platt[:]...)
	for _, weights := range c.Weights {
		numbers = append(numbers, weights[:]...)
	}
	return !slices.ContainsFunc(numbers, func(x float64) bool { return !(math.Abs(x) < 1e6) })
}

// Chance returns the chance that a candidate is one of the true hits, and nearer than the goal.
func (c *Calibration) Chance(e *Evidence) float64 {
	x := e.features()
	return logistic(c.Weights[e.Step][:], x[:])
}

// AnyLeft returns the chance that a search has missed a hit, from the sum of the chances that it left.
func (c *Calibration) AnyLeft(sum float64) float64 {
	if sum == 0 {
		return 0
	}
	return logistic(c.Platt[:], plattFeatures(sum))
}

func plattFeatures(sum float64) []float64 { return []float64{1, math.Log(sum + 1e-6)} }

// Misfit says how far the mean gap of a query's first candidates is from what their mean bounds make likely.
// The upper bounds of large graphs are still loose by then, so all but the lowest quarter of the range fits.
func Misfit(gap, lower, upper float64) float64 {
	likely := min(max(gap, lower+(upper-lower)/4), upper)
	return math.Abs(math.Log((likely + 2) / (gap + 2)))
}

func logistic(weights, x []float64) float64 {
	var z float64
	for i, w := range weights {
		z += w * x[i]
	}
	return 1 / (1 + math.Exp(-z))
}
