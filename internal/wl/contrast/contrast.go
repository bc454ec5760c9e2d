// Package contrast finds the Weisfeiler-Lehman subtree patterns that tell classes of
// graphs apart, which is significant pattern mining in the feature space of the subtree
// kernel. It may import the graph layer.
//
// A hypothesis is that having a pattern at least so many times goes with a class. Some
// passes over the graphs count them all (count.go). Each gets Fisher's exact test, with
// Tarone's correction (fisher.go). A last pass finds which graphs have the significant
// ones, to leave out those that a better one explains (choose.go).
package contrast

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"example.com/simdb/graph"
)

// A Study asks which patterns go with an outcome.
type Study struct {
	*Outcome
	// Graphs yields the graph of each of the outcome's rows, as often as it is asked.
	Graphs iter.Seq2[*graph.Graph, error]

	Rounds int
	Level  float64 // of the family-wise error
	Limit  int     // on the findings
	All    bool    // keeps those that a better one explains

	// Memory is about the most bytes that the counts take, and then the lists of graphs.
	// With less there are more passes, and the same result.
	Memory int
	// Progress is told how many graphs a pass has read. Passes count from 1.
	Progress func(pass, done int)

	passes int
	nodes  []int32 // the number in each graph
}

// A Finding is that graphs with a pattern at least Times times are common or rare in a class.
type Finding struct {
	Pattern
	Times   int
	Class   int     // of two, the one in which they are common
	Odds    float64 // the odds ratio of that class against the rest
	Support []int   // the number of those graphs in each class

	P, Corrected float64

	Difference float64 // the mean value of those graphs, less that of the others
	Examples   []int   // a few of those graphs, as places in the outcome

	logP   float64
	degree int // of the pattern's centre
	graphs int // the sum of Support
}

// A Result is the answer to a study.
type Result struct {
	Findings []Finding // the best first
	Tests    int
	More     bool // others may be significant too
}

// maxCandidates bounds the patterns that are kept for the choice.
const maxCandidates = 100_000

// minP stands for any p-value below it, which a float64 may not hold.
const minP = 1e-300

// Run answers the study.
func (s *Study) Run(ctx context.Context) (Result, error) {
	tests, logLevel := newFamily(s.Sizes), math.Log(s.Level)
	var candidates []Finding
	dropped := math.Inf(1) // the best log p of those for which there was no room
	prune := func() {
		if slices.SortFunc(candidates, better); len(candidates) > maxCandidates {
			dropped, candidates = min(dropped, candidates[maxCandidates].logP), candidates[:maxCandidates]
		}
	}
	err := s.count(ctx, func(tallies []tally) {
		if f, ok := s.bestThreshold(tallies, tests, logLevel); ok {
			if candidates = append(candidates, f); len(candidates) > 2*maxCandidates {
				prune()
			}
		}
	})
	if err != nil {
		return Result{}, err
	}
	prune()
	correct := tests.correction()
	for i := range candidates {
		f := &candidates[i]
		if f.P, f.Corrected = max(math.Exp(f.logP), minP), max(correct(f.logP), minP); f.Corrected > s.Level {
			candidates = candidates[:i]
			break
		}
	}
	chosen, err := s.choose(ctx, candidates, s.Limit+1)
	more := len(chosen) > s.Limit || dropped <= 0 && correct(dropped) <= s.Level
	return Result{chosen[:min(len(chosen), s.Limit)], tests.size(), more}, err
}

// bestThreshold tests each number of times that divides the graphs, given the tallies of one
// pattern by falling times. It returns the best, unless even its raw p-value is above the level.
func (s *Study) bestThreshold(tallies []tally, tests *family, logLevel float64) (best Finding, ok bool) {
	best = Finding{Pattern: tallies[0].Pattern, logP: logLevel}
	support, graphs := make([]int, len(s.Sizes)), 0
	for i, t := range tallies {
		for class, n := range t.graphs {
			support[class], graphs = support[class]+int(n), graphs+int(n)
		}
		if graphs == len(s.Rows) {
			break
		}
		if class, logP := tests.add(support, graphs, best.logP); logP <= best.logP {
			best.Times, best.Class, best.logP, best.graphs, ok = 1, class, logP, graphs, true
			best.Support, best.degree = append(best.Support[:0], support...), t.degree
			if i+1 < len(tallies) { // the least that chooses these graphs
				best.Times += int(tallies[i+1].times)
			}
		}
	}
	if ok {
		if len(s.Sizes) == 2 && s.odds(best) < 1 {
			best.Class = 1 - best.Class
		}
		best.Odds = s.odds(best)
	}
	return best, ok
}

// odds returns the odds ratio, with Haldane's half added to each cell if one is empty.
func (s *Study) odds(f Finding) float64 {
	a := float64(f.Support[f.Class])
	b, c := float64(f.graphs)-a, float64(s.Sizes[f.Class])-a
	d := float64(len(s.Rows)) - a - b - c
	if min(a, b, c, d) == 0 {
		a, b, c, d = a+0.5, b+0.5, c+0.5, d+0.5
	}
	return a * d / (b * c)
}

// better orders findings by p-value. Of equals, the shallowest comes first, and then the
// one that is seen from its middle: a nitro group from its nitrogen, not from an oxygen.
func better(f, g Finding) int {
	return cmp.Or(cmp.Compare(f.logP, g.logP), cmp.Compare(f.Round, g.Round), g.degree-f.degree, f.Times-g.Times, f.compare(g.Pattern))
}
