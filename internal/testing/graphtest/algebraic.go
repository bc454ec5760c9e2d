package graphtest

import (
	"math/rand/v2"
	"slices"

	"example.com/simdb/graph"
)

// twistedSquare returns the cyclic Latin square of order p with a square of order
// q in place of each cell. If both are odd, it has no subsquare of order 2.
func twistedSquare(p, q int, block func() [][]int) [][]int {
	square := make([][]int, p*q)
	for i := range p * p {
		for x, symbols := range block() {
			for _, symbol := range symbols {
				square[i/p*q+x] = append(square[i/p*q+x], (i/p+i)%p*q+symbol)
			}
		}
	}
	return square
}

// shiftedSquare returns the cyclic square with a random number added to its symbols.
func shiftedSquare(r *rand.Rand, n int) [][]int {
	square, by := cyclicSquare(n), r.IntN(n)
	return slices.Concat(square[by:], square[:by])
}

// shuffledSquare returns the cyclic square with its rows, columns and symbols in
// random orders.
func shuffledSquare(r *rand.Rand, n int) [][]int {
	square, rows, columns, symbols := cyclicSquare(n), r.Perm(n), r.Perm(n), r.Perm(n)
	for i := range n * n {
		square[i/n][i%n] = symbols[(rows[i/n]+columns[i%n])%n]
	}
	return square
}

// net joins the points of the affine plane of a prime order whose line has one of
// some random slopes. With half of all slopes, it has a Paley graph's parameters.
func net(r *rand.Rand, p, slopes int) *graph.Graph {
	joined := make([]bool, p*p) // by the difference of two points
	for _, slope := range r.Perm(p)[:slopes] {
		for x := range p {
			joined[x*p+x*slope%p] = true
		}
	}
	return unlabelled(p*p, func(u, v int) bool { return joined[(v/p-u/p)*p+(v-u)%p] })
}

// quadrangle joins the collinear points of the symplectic generalised quadrangle
// of a prime order.
func quadrangle(p int) *graph.Graph {
	var points [][4]int // those whose first coordinate that is not 0 is 1
	for lead := 1; lead <= p*p*p; lead *= p {
		for x := lead; x < 2*lead; x++ {
			points = append(points, [4]int{x / (p * p * p), x / (p * p) % p, x / p % p, x % p})
		}
	}
	return unlabelled(len(points), func(u, v int) bool {
		a, b := points[u], points[v]
		return (a[0]*b[1]-a[1]*b[0]+a[2]*b[3]-a[3]*b[2])%p == 0
	})
}

// peisert joins the elements of the field of p² elements, for a prime 4k+3, that
// differ by a power 4j or 4j+1 of a generator. It has a Paley graph's parameters.
func peisert(p int) *graph.Graph {
	for a := 1; ; a++ { // until a+√-1 is a generator
		joined, x, y := make(map[[2]int]bool), 1, 0
		for power := range p*p - 1 {
			joined[[2]int{x, y}] = power%4 < 2
			x, y = (x*a+y*(p-1))%p, (x+y*a)%p
		}
		if len(joined) == p*p-1 {
			return unlabelled(p*p, func(u, v int) bool { return joined[[2]int{v/p - u/p, (v - u) % p}] })
		}
	}
}

// descendant returns the graph that Seidel switching makes of g and an isolated
// node, so as to isolate node 0 in its stead. If g has a Paley graph's parameters,
// so has the result, which may have far less symmetry.
func descendant(g *graph.Graph) *graph.Graph {
	return unlabelled(g.NumNodes(), func(u, v int) bool {
		if u == 0 {
			return adjacent(g, 0, v)
		}
		return adjacent(g, u, v) != (adjacent(g, 0, u) != adjacent(g, 0, v))
	})
}
