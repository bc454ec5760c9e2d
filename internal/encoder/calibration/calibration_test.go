package calibration

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The cases have errors unlike the prior's, and the fit must foresee fresh ones.
func TestChancesMatchFrequencies(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func() (cases []Case) {
		for range 6000 {
			e := Evidence{Nodes: 25, Goal: 8, KthGap: 8, Gap: 4 + 16*random.Float64(), Rank: 3}
			cases = append(cases, Case{e, e.Gap+3*random.NormFloat64() < 9})
		}
		return cases
	}
	worst := func(c *Calibration) (worst float64) {
		var bins [4]struct{ excess, cases float64 }
		for _, x := range draw() {
			bin := &bins[int(x.Gap-4)/4]
			if bin.excess, bin.cases = bin.excess+c.Chance(&x.Evidence), bin.cases+1; x.Better {
				bin.excess--
			}
		}
		for _, bin := range bins {
			worst = max(worst, math.Abs(bin.excess)/bin.cases)
		}
		return worst
	}
	if prior, fitted := worst(Fit(nil, nil)), worst(Fit(draw(), nil)); prior < 0.1 || fitted > 0.04 {
		t.Errorf("chances are off by %.3f before the fit and by %.3f after it", prior, fitted)
	}
}

func TestAFitToOneOutcomeStaysValid(t *testing.T) {
	c := Fit([]Case{{Evidence: Evidence{Step: Solved, Goal: 1e9, Upper: 1e12, Budget: 1}, Better: true}}, []float64{3})
	if c.FitPlatt([]float64{0, 5}, []bool{false, false}); !c.Valid() || c.Tolerance < 3 || c.AnyLeft(0) != 0 {
		t.Errorf("got %+v", c)
	}
}
