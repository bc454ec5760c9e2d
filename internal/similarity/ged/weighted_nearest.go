package ged

import (
	"math"
	"slices"
)

// nearestPlaces maps each node of q in turn to the free node where it gains most, which
// finds its counterpart if vectors have moved little. It looks only at those that are near
// in the order of the vectors, as many as points in a plane need.
func nearestPlaces(p *weightedPair, image []int32) []int32 {
	vector := func(s *skeleton, v int32) []float64 { return s.vectors[int(v)*p.dim:][:p.dim] }
	order, taken := make([]int32, p.nowhere), make([]bool, p.g.nodes())
	for v := range order {
		order[v] = int32(v)
	}
	slices.SortFunc(order, func(v, w int32) int { return slices.Compare(vector(p.to, v), vector(p.to, w)) })
	p.spend(100 * len(order))

	reach := 32 + int(math.Sqrt(float64(len(order))))
	image = resized(image, p.q.nodes())
	for u := range int32(len(image)) {
		if image[u] = p.nowhere; p.spent() {
			continue
		}
		at, _ := slices.BinarySearchFunc(order, vector(p.from, u), func(v int32, x []float64) int { return slices.Compare(vector(p.to, v), x) })
		most := 0
		for _, v := range order[max(at-reach, 0):min(at+reach, len(order))] {
			if gain := p.nodeGain(u, v); gain > most && !taken[v] {
				image[u], most = v, gain
			}
		}
		taken[image[u]] = true
		p.spend(100 + 8*reach)
	}
	return image
}
