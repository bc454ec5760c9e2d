package contrast

import (
	"context"
	"math"
	"slices"

	"example.com/simdb/internal/base/bitset"
)

const maxExamples = 3

// choose returns the first n of some candidates, passing over those that an earlier one explains.
// A pass lists the graphs of as many candidates as fit in memory.
func (s *Study) choose(ctx context.Context, candidates []Finding, n int) (chosen []Finding, _ error) {
	if s.All {
		candidates = candidates[:min(n, len(candidates))]
	}
	var sets []bitset.Set // the graphs of each that is chosen
	for len(candidates) > 0 {
		lists, err := s.gather(ctx, candidates)
		if err != nil {
			return nil, err
		}
		for i, list := range lists {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			f, explained := candidates[i], false
			for j := 0; j < len(chosen) && !explained && !s.All; j++ {
				explained = s.explains(chosen[j], sets[j], f, list)
			}
			if explained {
				continue
			}
			set := bitset.New(uint64(len(s.Rows)))
			for _, place := range list {
				set.Add(uint64(place))
			}
			f.Examples, f.Difference = s.examples(f, list), s.difference(set, f.graphs)
			if chosen, sets = append(chosen, f), append(sets, set); len(chosen) == n {
				return chosen, nil
			}
		}
		candidates = candidates[len(lists):]
	}
	return chosen, nil
}

// gather returns the graphs of each of the first candidates, of at least one.
func (s *Study) gather(ctx context.Context, candidates []Finding) (lists [][]int32, _ error) {
	index, room := make(map[Pattern]int), s.Memory
	for i, f := range candidates {
		if room -= 4 * f.graphs; room < 0 && i > 0 {
			break
		}
		index[f.Pattern], lists = i, append(lists, make([]int32, 0, f.graphs))
	}
	err := s.pass(ctx, func(p Pattern) bool { _, ok := index[p]; return ok }, func(o occurrence) {
		if i := index[o.Pattern]; int(o.times) >= candidates[i].Times {
			lists[i] = append(lists[i], o.place)
		}
	})
	return lists, err
}

// explains reports whether a says the same of a class as b does, and holding a fixed takes away
// half of b's correlation with it. All of it goes if they have the same graphs, or if b extends a
// by something that does not matter, or is a piece of a that does not matter alone.
func (s *Study) explains(a Finding, inA bitset.Set, b Finding, inB []int32) bool {
	if a.Class != b.Class || (a.Odds > 1) != (b.Odds > 1) {
		return false
	}
	both := 0
	for _, place := range inB {
		if inA.Has(uint64(place)) {
			both++
		}
	}
	size := s.Sizes[a.Class]
	ab, ay, by := s.phi(a.graphs, b.graphs, both), s.phi(a.graphs, size, a.Support[a.Class]), s.phi(b.graphs, size, b.Support[a.Class])
	left := (1 - ab*ab) * (1 - ay*ay)
	if left < 1e-12 {
		return true
	}
	partial := (by - ab*ay) / math.Sqrt(left)
	return partial/by < 0.5
}

// phi returns the correlation of two sets of graphs, from their sizes and that of their intersection.
func (s *Study) phi(first, second, both int) float64 {
	n, a, b := float64(len(s.Rows)), float64(first), float64(second)
	return (n*float64(both) - a*b) / math.Sqrt(a*(n-a)*b*(n-b))
}

// examples returns the smallest graphs that bear a finding out, since they are the easiest to read.
func (s *Study) examples(f Finding, list []int32) (places []int) {
	for _, place := range list {
		if inClass := int(s.Class[place]) == f.Class; inClass == (f.Odds > 1) {
			places = append(places, int(place))
			slices.SortStableFunc(places, func(a, b int) int { return int(s.nodes[a] - s.nodes[b]) })
			places = places[:min(len(places), maxExamples)]
		}
	}
	if places == nil { // the odds are a matter of Haldane's halves
		return []int{int(list[0])}
	}
	return places
}

// difference returns the mean value of a set of n graphs, less that of the others.
func (s *Study) difference(set bitset.Set, n int) (d float64) {
	for place, x := range s.Values {
		if set.Has(uint64(place)) {
			d += x / float64(n)
		} else {
			d -= x / float64(len(s.Values)-n)
		}
	}
	return max(-math.MaxFloat64, min(d, math.MaxFloat64))
}
