package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/simdb/internal/similarity/cost"
)

// The fit starts from firstPrices, which trials on the training molecules suggested.
// Since those saw every target, a fit without some starts from flatPrices.
var (
	firstPrices = cost.Chem{cost.Atom: 1, cost.Leaf: 2, cost.Bond: 3, cost.LikeSwap: 2, cost.Swap: 4, cost.BondOrder: 3, cost.Branch: 2, cost.RingBranch: 5, cost.RingChange: 2}
	flatPrices  = cost.Chem{cost.Atom: 2, cost.Leaf: 2, cost.Bond: 2, cost.LikeSwap: 2, cost.Swap: 4, cost.BondOrder: 2, cost.Branch: 2, cost.RingBranch: 2, cost.RingChange: 2}
)

// allowed reports whether prices are such as the preset promises. A swap costs 1,
// which fixes the scale, and one of like elements at most half as much. No term is
// free or above 1.5. A bond that can be kept is never better deleted and inserted,
// as a pool assumes. Opening cyclopentane costs more than putting a methyl on it.
func allowed(c cost.Chem) bool {
	opening := c[cost.Bond] + 2*c[cost.Branch] + 4*c[cost.RingChange]
	methyl := c[cost.Atom] + c[cost.Leaf] + c[cost.Bond] + c[cost.RingBranch]
	return c[cost.Swap] == 4 && c[cost.LikeSwap] <= 2 && slices.Min(c[:]) >= 1 && slices.Max(c[:]) <= 6 &&
		c[cost.BondOrder]+c[cost.RingChange] <= 2*c[cost.Bond] && opening > methyl
}

// fit takes turns at finding mappings under the prices, and prices for the mappings.
// It uses no test molecule: each training molecule is predicted from the others.
func (b *bench) fit(ctx context.Context) error {
	const queries, rounds, folds = 450, 2, 5
	targets, err := b.readTargets()
	if err != nil {
		return err
	}
	var pools []*pool
	for _, t := range targets {
		pools = append(pools, newPool(t.train, queries))
	}
	prices := firstPrices
	for range rounds {
		for _, p := range pools {
			if err := p.extend(ctx, prices); err != nil {
				return err
			}
		}
		prices = descend(pools, prices)
	}

	fmt.Println("| Costs | Prices, in quarters | RMSE within the training molecules |\n|---|---|--:|")
	fmt.Printf("| fitted | %v | %.3f |\n", prices, meanErrors(pools, prices)[neighbours-1])
	fmt.Printf("| the preset | %v | %.3f |\n", cost.ChemPreset(), meanErrors(pools, cost.ChemPreset())[neighbours-1])
	fmt.Printf("| fitted without the target, in %d folds | | %.3f |\n", folds, heldOut(pools, folds))
	return nil
}

// heldOut returns the mean error of the targets, each under prices that were fitted to other folds.
func heldOut(pools []*pool, folds int) (mean float64) {
	for fold := range folds {
		var in, out []*pool
		for i, p := range pools {
			if i%folds == fold {
				out = append(out, p)
			} else {
				in = append(in, p)
			}
		}
		mean += meanErrors(out, descend(in, flatPrices))[neighbours-1] * float64(len(out)) / float64(len(pools))
	}
	return mean
}

// descend is steepest coordinate descent on whole prices. To follow less noise, it
// judges by the errors of three to eight neighbours, and takes no step that gains little.
func descend(pools []*pool, prices cost.Chem) cost.Chem {
	const leastGain = 2e-4
	loss := func(c cost.Chem) (mean float64) {
		rmse := meanErrors(pools, c)
		for _, e := range rmse[2:] {
			mean += e / float64(len(rmse[2:]))
		}
		return mean
	}
	for now := loss(prices); ; {
		best, least := prices, now-leastGain
		for term := range prices {
			for _, step := range [...]int{-2, -1, 1, 2} {
				c := prices
				if c[term] += step; !allowed(c) {
					continue
				}
				if l := loss(c); l < least {
					best, least = c, l
				}
			}
		}
		if best == prices {
			return prices
		}
		prices, now = best, least
	}
}

const mostNeighbours = 8

// meanErrors returns the mean RMSE of the targets, for one neighbour, two, and so on.
func meanErrors(pools []*pool, prices cost.Chem) (mean [mostNeighbours]float64) {
	for _, p := range pools {
		var squares [mostNeighbours]float64
		for _, q := range p.queries {
			sum := 0.0
			for k, molecule := range q.nearest(&prices) {
				sum += p.activities[molecule]
				miss := sum/float64(k+1) - p.activities[q.molecule]
				squares[k] += miss * miss
			}
		}
		for k, sum := range squares {
			mean[k] += math.Sqrt(sum/float64(len(p.queries))) / float64(len(pools))
		}
	}
	return mean
}

// nearest returns some molecules of the shortlist, in order. As in a search, a tie goes to the earlier.
func (q *query) nearest(prices *cost.Chem) (molecules [mostNeighbours]int) {
	var distances [mostNeighbours]int
	for k := range distances {
		distances[k] = math.MaxInt
	}
	for i := range q.shortlist {
		c := &q.shortlist[i]
		d, m := c.distance(prices), c.molecule
		beats := func(k int) bool { return d < distances[k] || d == distances[k] && m < molecules[k] }
		k := mostNeighbours - 1
		if !beats(k) {
			continue
		}
		for ; k > 0 && beats(k-1); k-- {
			distances[k], molecules[k] = distances[k-1], molecules[k-1]
		}
		distances[k], molecules[k] = d, m
	}
	return molecules
}
