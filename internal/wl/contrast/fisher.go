package contrast

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// slack is the error of rounding within which two log probabilities are one.
const slack = 1e-7

// logFactorials has log n! at n.
type logFactorials []float64

func newLogFactorials(most int) logFactorials {
	table := make(logFactorials, most+1)
	for n := range table {
		table[n], _ = math.Lgamma(float64(n + 1))
	}
	return table
}

func (f logFactorials) choose(n, k int) float64 { return f[n] - f[k] - f[n-k] }

// A hypergeometric distribution is that of how many of the graphs with a pattern are in a
// class, if the pattern has nothing to do with it.
type hypergeometric struct {
	log                 logFactorials
	all, class, support int
}

func (h hypergeometric) bounds() (least, most int) {
	return max(0, h.support+h.class-h.all), min(h.support, h.class)
}

func (h hypergeometric) logChance(k int) float64 {
	return h.log.choose(h.class, k) + h.log.choose(h.all-h.class, h.support-k) - h.log.choose(h.all, h.support)
}

// logP is Fisher's exact test, two-sided: the chance of an outcome that is no likelier than k.
func (h hypergeometric) logP(k int) float64 {
	least, most := h.bounds()
	mode := int(int64(h.class+1) * int64(h.support+1) / int64(h.all+2))
	observed, sum := h.logChance(k), 0.0
	tail := func(start, step, length int) {
		first := sort.Search(length, func(i int) bool { return h.logChance(start+i*step) <= observed+slack })
		for i := first; i < length; i++ {
			term := math.Exp(h.logChance(start+i*step) - observed)
			if sum += term; term < 1e-17 {
				break
			}
		}
	}
	tail(mode, -1, mode-least+1)
	tail(mode+1, 1, most-mode)
	return min(0, observed+math.Log(sum))
}

// A family is the tests that have been made, each of one class against the rest.
type family struct {
	log      logFactorials
	all      int
	classes  []int       // the sizes of those that are tested: of two, only the first
	supports map[int]int // how many hypotheses have each
}

func newFamily(sizes []int) *family {
	f := &family{classes: sizes, supports: make(map[int]int)}
	for _, size := range sizes {
		f.all += size
	}
	if f.log = newLogFactorials(f.all); len(sizes) == 2 {
		f.classes = sizes[:1]
	}
	return f
}

// add tests a hypothesis with so many graphs in each class and in all. It returns the class with the
// least p-value, and the log of that; or, if that is above bound, anything above bound.
func (f *family) add(support []int, graphs int, bound float64) (best int, logP float64) {
	f.supports[graphs]++
	logP = math.Inf(1)
	for class, size := range f.classes {
		if h := (hypergeometric{f.log, f.all, size, graphs}); h.logChance(support[class]) <= bound+slack {
			if p := h.logP(support[class]); p < logP {
				best, logP = class, p
			}
		}
	}
	return best, logP
}

func (f *family) size() (tests int) {
	for _, n := range f.supports {
		tests += n * len(f.classes)
	}
	return tests
}

// correction returns the function from a log p-value to one that holds for the family.
//
// It is Bonferroni's with the insight of Tarone (Biometrics, 1990): a pattern in too few graphs,
// or too many, cannot reach a small p-value however they fall, so it cannot be a false finding
// at that threshold. A p-value is multiplied only by the number of tests that could reach it.
// That holds at every level, and however the tests depend on each other.
func (f *family) correction() func(logP float64) float64 {
	type step struct {
		logP  float64 // the least that can be reached
		tests int     // by so many; and then, by so many at most that
	}
	var steps []step
	for support, n := range f.supports {
		for _, size := range f.classes {
			h := hypergeometric{f.log, f.all, size, support}
			least, most := h.bounds()
			steps = append(steps, step{min(h.logP(least), h.logP(most)), n})
		}
	}
	slices.SortFunc(steps, func(a, b step) int { return cmp.Compare(a.logP, b.logP) })
	for i := 1; i < len(steps); i++ {
		steps[i].tests += steps[i-1].tests
	}
	return func(logP float64) float64 {
		testable := sort.Search(len(steps), func(i int) bool { return steps[i].logP > logP+slack })
		return min(1, math.Exp(logP)*float64(steps[testable-1].tests)) // among which is the test itself
	}
}
