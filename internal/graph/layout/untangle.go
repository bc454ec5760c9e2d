package layout

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
)

// The terms of a drawing's energy, from the strongest: stereo must be clear;
// atoms must not collide nor bonds cross; angles should be ideal; the shape
// should be that of the anchors; and other things being equal it should be
// stretched out.
const (
	ambiguityCost = 100
	collision     = 0.75 // the distance below which two atoms collide
	collisionCost = 6
	crossingCost  = 10
	bendCost      = 0.5 // for each 15°
	anchorCost    = 2
	repulsion     = 0.05
)

// A move changes a drawing without changing any block.
type move func(at []complex128)

// An untangler searches for the drawing of least energy.
type untangler struct {
	*piece
	skeleton
	apart  [][]float64 // the distance between the anchors of two nodes, or 0
	energy float64     // of at
	trial  []complex128
	work   int // the pairs of atoms that may still be looked at

	// While horizon is not 0, all that counts is the distance between atoms
	// whose anchors are within it. Copying angles first, and then each bond's
	// twist, leaves no limb held in a wrong place by a wrong one beyond it.
	horizon float64
}

// untangle flips and swaps limbs, which keeps all angles ideal, and then bends
// those that still collide.
func untangle(p *piece, s skeleton) []complex128 {
	const maxAtoms = 500 // with more, the work allowed would not try each move once
	if len(s.at) > maxAtoms {
		return s.at
	}
	u := untangler{piece: p, skeleton: s, apart: make([][]float64, len(s.at)), work: 30e6}
	for v := range u.apart {
		if a, ok := p.anchors[v]; ok {
			u.apart[v] = make([]float64, v)
			for w := range v {
				if b, ok := p.anchors[w]; ok {
					u.apart[v][w] = math.Sqrt(norm(a - b))
				}
			}
		}
	}
	moves := u.moves(u.limbs)
	horizons := []float64{2.1, 2.9, 4.1, 0}
	if len(p.anchors) == 0 {
		horizons = []float64{0}
	}
	for _, u.horizon = range horizons {
		u.energy = u.measure(u.at, math.Inf(1))
		u.descend(moves)
	}

	// Some knots open only if several limbs move at once.
	r := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		suspects := u.moves(u.knotted())
		if len(suspects) == 0 || u.work < 10e6 {
			break
		}
		before, energy := slices.Clone(u.at), u.energy
		for range 3 {
			suspects[r.IntN(len(suspects))](u.at)
		}
		u.rectify(u.at)
		u.energy = u.measure(u.at, math.Inf(1))
		if u.descend(suspects); u.energy < energy-tiny {
			u.descend(moves)
		} else {
			u.at, u.energy = before, energy
		}
	}
	for u.work = 15e6; u.bend(); {
	}
	return u.at
}

// measure returns the energy of a drawing, or some value of at least limit.
func (u *untangler) measure(at []complex128, limit float64) float64 {
	u.work -= len(at) * len(at) / 8
	energy := 0.0
	for v, z := range at {
		for w, apart := range u.apart[v] {
			if apart > 0 && (apart < u.horizon || u.horizon == 0) {
				strain := math.Sqrt(norm(z-at[w])) - apart
				energy += anchorCost * min(strain*strain, 2) / (apart * apart)
			}
		}
	}
	if u.horizon > 0 {
		return energy
	}
	u.work -= len(at)*len(at)/2 + len(u.edges)*len(u.edges)/2
	for v, z := range at {
		for _, w := range at[:v] {
			square := norm(z - w)
			near := 1 / (square + 0.1)
			if square >= 0.9 {
				energy += repulsion * near * (1 + 6*near*near)
				continue
			}
			energy += repulsion * near * (1 + 6*near)
			if square < collision*collision {
				energy += collisionCost * (1 + 3*(collision-math.Sqrt(square)))
			}
		}
		if energy >= limit {
			return energy
		}
	}
	return energy + crossingCost*float64(u.crossings(at)) + ambiguityCost*float64(len(u.ambiguous(at)))
}

// swing returns the move that turns l about its joint, mirrored or not.
func swing(l limb, by complex128, mirror bool) move {
	return func(at []complex128) { l.swing(at, by, mirror) }
}

// moves returns the flips of the limbs, and their swaps with those that share
// their joint.
func (u *untangler) moves(limbs []limb) []move {
	const maxSwapped = 6 // bonds at one atom; the pairs of more would take too long
	var moves []move
	for _, l := range slices.Backward(limbs) {
		if len(l.nodes) > 1 {
			moves = append(moves, swing(l, 1, true))
		}
		for _, other := range u.limbs {
			if other.joint != l.joint || other.flanks == l.flanks || !l.bond() || !other.bond() || len(u.around[l.joint]) > maxSwapped {
				continue
			}
			if len(l.nodes) < len(other.nodes) || len(l.nodes) == len(other.nodes) && l.flanks[0] > other.flanks[0] {
				continue // the same swap, seen from the other limb
			}
			moves = append(moves, func(at []complex128) {
				by := other.heading(at) * cmplx.Conj(l.heading(at))
				l.swing(at, by, false)
				other.swing(at, cmplx.Conj(by), false)
			})
		}
	}
	return moves
}

// after returns the energy that m would lead to, if that is under limit, and
// leaves its result in trial.
func (u *untangler) after(m move, limit float64) float64 {
	if u.work < 0 {
		return math.Inf(1)
	}
	u.trial = append(u.trial[:0], u.at...)
	m(u.trial)
	u.rectify(u.trial)
	return u.measure(u.trial, limit)
}

// descend makes moves for as long as one lowers the energy.
func (u *untangler) descend(moves []move) {
	for improved := true; improved; {
		improved = false
		for _, m := range moves {
			if energy := u.after(m, u.energy-tiny); energy < u.energy-tiny {
				u.at, u.trial, u.energy, improved = u.trial, u.at, energy, true
			}
		}
	}
}

// knotted returns the limbs that would part two atoms that collide or two bonds
// that cross.
func (u *untangler) knotted() []limb {
	var pairs [][2]int
	for v, z := range u.at {
		for w := range v {
			if norm(z-u.at[w]) < collision*collision {
				pairs = append(pairs, [2]int{v, w})
			}
		}
	}
	for e, f := range u.crossed(u.at) {
		pairs = append(pairs, [2]int{e.U, f.U}, [2]int{e.V, f.V})
	}
	inside := make([]bool, len(u.at))
	return slices.DeleteFunc(slices.Clone(u.limbs), func(l limb) bool {
		clear(inside)
		for _, v := range l.nodes {
			inside[v] = true
		}
		return !slices.ContainsFunc(pairs, func(pair [2]int) bool { return inside[pair[0]] != inside[pair[1]] })
	})
}

// bend makes the one distortion that helps most, and reports whether any is
// worth its cost.
func (u *untangler) bend() bool {
	var best move
	least := u.energy - 1
	consider := func(m move, cost float64) {
		if energy := u.after(m, least-cost) + cost; energy < least-tiny {
			best, least = m, energy
		}
	}
	for _, l := range u.knotted() {
		for _, steps := range []float64{1, -1, 2, -2, 3, -3, 4, -4} {
			for _, mirror := range []bool{false, true} {
				consider(swing(l, turn(steps*math.Pi/12), mirror), bendCost*steps*steps/2)
			}
		}
		for _, by := range []float64{-0.25, 0.4, 0.8} {
			if l.bond() && norm(u.at[l.flanks[0]]-u.at[l.joint]) < 1+tiny {
				consider(stretch(l, by), bendCost*(1+4*math.Abs(by)))
			}
		}
	}
	if best != nil {
		best(u.at)
		u.rectify(u.at)
		u.energy = u.measure(u.at, math.Inf(1))
	}
	return best != nil
}

// stretch returns the move that lengthens the bond with which l starts.
func stretch(l limb, by float64) move {
	return func(at []complex128) {
		step := scaled(l.heading(at), by)
		for _, v := range l.nodes {
			at[v] += step
		}
	}
}
