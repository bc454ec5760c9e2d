package contrast

import (
	"math"
	"math/big"
	"testing"
)

func near(x, y float64) bool { return math.Abs(x-y) <= 1e-8*max(math.Abs(x), math.Abs(y)) }

// exactP is Fisher's test in whole numbers.
func exactP(all, class, support, k int) float64 {
	binomial := func(n, k int) *big.Int { return new(big.Int).Binomial(int64(n), int64(k)) }
	ways := func(k int) *big.Int { return new(big.Int).Mul(binomial(class, k), binomial(all-class, support-k)) }
	sum, observed := new(big.Int), ways(k)
	for i := range support + 1 {
		if w := ways(i); w.Cmp(observed) <= 0 {
			sum.Add(sum, w)
		}
	}
	p, _ := new(big.Rat).SetFrac(sum, binomial(all, support)).Float64()
	return p
}

func TestFisher(t *testing.T) {
	log := newLogFactorials(4000)
	check := func(all, class, support, k int, want float64) {
		if got := math.Exp(hypergeometric{log, all, class, support}.logP(k)); !near(got, want) {
			t.Errorf("%d of %d in a class of %d of %d: p is %g, want %g", k, support, class, all, got, want)
		}
	}
	check(8, 4, 4, 3, 34.0/70) // the lady tasting tea
	check(8, 4, 4, 4, 2.0/70)
	check(16, 10, 9, 8, 5.0/143)
	check(1000, 300, 200, 95, exactP(1000, 300, 200, 95))
	for _, all := range []int{1, 2, 13, 14} {
		for class := range all + 1 {
			for support := range all + 1 {
				for k := max(0, support+class-all); k <= min(support, class); k++ {
					check(all, class, support, k, exactP(all, class, support, k))
				}
			}
		}
	}
	if got, want := (hypergeometric{log, 4000, 2000, 2000}).logP(2000), math.Ln2-log.choose(4000, 2000); !near(got, want) {
		t.Errorf("far below the least float64, log p is %g, want %g", got, want)
	}
}

func TestTaroneCountsOnlyWhatCouldReachAValue(t *testing.T) {
	f := newFamily([]int{10, 10})
	for range 1000 {
		f.add([]int{1, 1}, 2, 0) // at best 0.47
	}
	f.add([]int{2, 3}, 5, 0) // at best 0.033
	f.add([]int{5, 5}, 10, 0)
	_, strong := f.add([]int{9, 0}, 9, 0)
	correct := f.correction()
	for p, want := range map[float64]float64{math.Exp(strong): 2 * exactP(20, 10, 9, 9), 0.04: 0.12, 0.5: 1} {
		if got := correct(math.Log(p)); !near(got, want) {
			t.Errorf("%g is corrected to %g, want %g", p, got, want)
		}
	}
	if f.size() != 1003 {
		t.Errorf("%d tests", f.size())
	}
}
