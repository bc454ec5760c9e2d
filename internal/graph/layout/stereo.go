package layout

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
)

// A CisTrans says that A and D lie on the same side of the double bond B=C, or
// on opposite sides. A is a neighbour of B, and D of C.
type CisTrans struct {
	A, B, C, D int
	Cis        bool
}

// What a drawing must keep to if its stereo is to be read without doubt.
const (
	minBond   = 0.3
	minSine   = 0.309 // of 18°, between a double bond's line and a bond at its end
	maxCosine = 0.97  // of 14°, between two bonds at one atom
	maxCentre = 4     // an atom with more bonds is no stereocentre
)

// require adds d to what drawings of p must show, unless its atoms are no path.
func (p *piece) require(d CisTrans) {
	path := []int{d.A, d.B, d.C, d.D}
	if slices.Min(path) < 0 || slices.Max(path) >= len(p.around) || d.A == d.C || d.B == d.D {
		return
	}
	for i, v := range path[1:] {
		if !slices.Contains(p.around[v], path[i]) {
			return
		}
	}
	p.doubles = append(p.doubles, d)
	p.doublesAt[d.B], p.doublesAt[d.C] = append(p.doublesAt[d.B], d), append(p.doublesAt[d.C], d)
}

// reversed returns d as read from its other end.
func (d CisTrans) reversed() CisTrans { return CisTrans{d.D, d.C, d.B, d.A, d.Cis} }

// restated returns d in terms of the other neighbour of B, if there is just one.
func (p *piece) restated(d CisTrans) CisTrans {
	if around := p.around[d.B]; len(around) == 3 {
		d.A, d.Cis = around[0]+around[1]+around[2]-d.A-d.C, !d.Cis
	}
	return d
}

// inverted reports whether a drawing shows the other isomer.
func (d CisTrans) inverted(at []complex128) bool {
	return side(at[d.B], at[d.C], at[d.A])*side(at[d.B], at[d.C], at[d.D]) > 0 != d.Cis
}

// pull calls draw for each atom of d, with its place in the ideal figure of d
// that fits the drawing best.
func (d CisTrans) pull(at []complex128, draw func(v int, to complex128)) {
	const rise = 0.8660254037844386i // sin 60°
	atoms, ideal := []int{d.A, d.B, d.C, d.D}, []complex128{-0.5 + rise, 0, 1, 1.5 - rise}
	if d.Cis {
		ideal[3] = cmplx.Conj(ideal[3])
	}
	m := procrustes(ideal, []complex128{at[d.A], at[d.B], at[d.C], at[d.D]})
	for i, v := range atoms {
		draw(v, m.of(ideal[i]))
	}
}

// misdrawn measures how far a drawing is from showing d clearly.
func (p *piece) misdrawn(at []complex128, d CisTrans) float64 {
	axis := unit(at[d.C] - at[d.B])
	var above, below float64 // if A is to lie above the axis, and if below
	end := func(v, partner, named int, sign float64) {
		for _, w := range p.around[v] {
			sine := sign * side(0, axis, unit(at[w]-at[v]))
			switch {
			case w == partner:
				continue
			case w != named && len(p.around[v]) > 3: // either side will do
				short := max(0, minSine-math.Abs(sine))
				above, below = above+short, below+short
				continue
			case w != named:
				sine = -sine
			}
			above, below = above+max(0, minSine-sine), below+max(0, minSine+sine)
		}
	}
	end(d.B, d.C, d.A, 1)
	if d.Cis {
		end(d.C, d.B, d.D, 1)
	} else {
		end(d.C, d.B, d.D, -1)
	}
	return min(above, below)
}

// ambiguity measures how far a drawing is from showing the stereo at v clearly.
// It depends on the places of v, of its neighbours and, across a double bond,
// of theirs.
func (p *piece) ambiguity(at []complex128, v int) float64 {
	sum := 0.0
	for _, d := range p.doublesAt[v] {
		sum += p.misdrawn(at, d)
	}
	if len(p.around[v]) > maxCentre {
		return sum
	}
	var bonds [maxCentre]complex128
	for i, w := range p.around[v] {
		bonds[i] = unit(at[w] - at[v])
		sum += 5 * max(0, minBond*minBond-norm(at[w]-at[v]))
		for _, other := range bonds[:i] {
			sum += 10 * max(0, real(bonds[i]*cmplx.Conj(other))-maxCosine)
		}
	}
	return sum
}

// ambiguous returns the atoms whose stereo a drawing leaves in doubt.
func (p *piece) ambiguous(at []complex128) (atoms []int) {
	for v := range at {
		if p.ambiguity(at, v) > 0 {
			atoms = append(atoms, v)
		}
	}
	return atoms
}

// clarify moves single atoms until none is ambiguous, by the min-conflicts
// heuristic: an atom at or next to a fault goes to the best of some random
// places. These are ever farther off, and some steps are taken though they do
// harm, so it gives up only on geometry that no drawing has. It then leaves the
// drawing that had the fewest faults.
func (p *piece) clarify(at []complex128) {
	const rounds, gentle = 5000, 40
	faulty := p.ambiguous(at)
	if len(faulty) == 0 {
		return
	}
	r := rand.New(rand.NewPCG(1, 2))
	best, fewest := slices.Clone(at), len(faulty)
	for round := 0; round < rounds && fewest > 0; round++ {
		for _, v := range faulty {
			if p.ambiguity(at, v) == 0 {
				continue
			}
			if i := r.IntN(len(p.around[v]) + 1); i < len(p.around[v]) {
				v = p.around[v][i]
			}
			p.relocate(at, v, r, min(0.1+float64(round)/gentle, 1.5), round > gentle && r.IntN(8) == 0)
		}
		if faulty = p.ambiguous(at); len(faulty) < fewest {
			fewest = len(faulty)
			copy(best, at)
		}
	}
	copy(at, best)
}

// relocate moves v to the least ambiguous of some places about radius away.
// Unless it is forced to go, it may also stay.
func (p *piece) relocate(at []complex128, v int, r *rand.Rand, radius float64, forced bool) {
	const tries, stretchCost = 16, 0.01
	cost := func() float64 {
		sum := p.ambiguity(at, v)
		for _, w := range p.around[v] {
			sum += p.ambiguity(at, w) + stretchCost*math.Abs(math.Log(norm(at[w]-at[v])+tiny))
		}
		return sum
	}
	from, best, least := at[v], at[v], cost()
	if forced {
		least = math.Inf(1)
	}
	for range tries {
		at[v] = from + scaled(complex(r.NormFloat64(), r.NormFloat64()), radius)
		if c := cost(); c < least {
			best, least = at[v], c
		}
	}
	at[v] = best
}
