package layout

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// sparse lays out a large block in linear time. Its outline comes from the
// distances to a few nodes, and its detail from springs between near atoms.
func sparse(p *piece) []complex128 {
	const rounds = 100
	at, total := p.pivotScaling(), tiny
	for _, e := range p.edges {
		total += math.Sqrt(norm(at[e.U] - at[e.V]))
	}
	r := rand.New(rand.NewPCG(1, 2))
	for v, z := range at { // the jitter parts nodes that the scaling cannot tell apart
		at[v] = scaled(z, 0.8*float64(len(p.edges))/total) + complex(r.NormFloat64(), r.NormFloat64())/10
	}
	spring := func(u, v int, length, stiffness float64) {
		step := scaled(scaled(unit(at[u]-at[v]), length)-(at[u]-at[v]), stiffness/2)
		at[u], at[v] = at[u]+step, at[v]-step
	}
	for range rounds {
		for _, around := range p.around {
			for i := 0; i < len(around) && len(around) <= maxCentre; i++ {
				for _, w := range around[:i] {
					spring(around[i], w, math.Sqrt(3), 0.3)
				}
			}
		}
		for _, e := range p.edges {
			spring(e.U, e.V, 1, 0.8)
		}
		p.shapeDoubles(at)
	}
	return at
}

// pivotScaling approximates the classical scaling of the distances along edges
// (Pivot MDS: Brandes and Pich, Graph Drawing 2006).
func (p *piece) pivotScaling() []complex128 {
	const pivots = 24
	n := len(p.around)
	squares, nearest := mat.NewDense(n, pivots, nil), slices.Repeat([]int{n}, n)
	for k := range pivots {
		hops := slices.Repeat([]int{-1}, n)
		order := p.reach(slices.Index(nearest, slices.Max(nearest)), hops)
		mean := 0.0
		for _, h := range hops {
			mean += float64(h) * float64(h) / float64(n)
		}
		for _, v := range order {
			squares.Set(v, k, float64(hops[v])*float64(hops[v])-mean)
			nearest[v] = min(nearest[v], hops[v])
		}
	}
	for v := range n {
		mean := mat.Sum(squares.RowView(v)) / pivots
		for k := range pivots {
			squares.Set(v, k, squares.At(v, k)-mean)
		}
	}
	at := make([]complex128, n)
	var svd mat.SVD
	if svd.Factorize(squares, mat.SVDThinU) {
		var axes mat.Dense
		svd.UTo(&axes)
		values := svd.Values(nil)
		for v := range at {
			at[v] = complex(axes.At(v, 0)*math.Sqrt(values[0]), axes.At(v, 1)*math.Sqrt(values[1]))
		}
	}
	return at
}
