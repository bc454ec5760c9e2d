package graphtest

import (
	"fmt"
	"iter"
	"math/big"
	"math/bits"

	"example.com/simdb/graph"
)

// Lookalikes yields, by the name of their family, pairs of graphs that are not
// isomorphic, though colour refinement cannot tell them apart. They are as large
// as the family allows within a number of nodes, which must be at least 100.
func Lookalikes(nodes int) iter.Seq2[string, [2]*graph.Graph] {
	// largest returns the greatest parameter that suits a family.
	largest := func(suits func(k int) bool) int {
		k := nodes
		for !suits(k) {
			k--
		}
		return k
	}
	prime := func(k int) bool { return big.NewInt(int64(k)).ProbablyPrime(0) }
	side := largest(func(k int) bool { return k*k <= nodes })
	points := largest(func(k int) bool { return k%6 == 3 && k*(k-1)/6 <= nodes })

	return func(yield func(string, [2]*graph.Graph) bool) {
		r, more := Rand(1), true
		pair := func(name string, a, b *graph.Graph) { more = more && yield(name, [2]*graph.Graph{a, b}) }
		withRewired := func(name string, g *graph.Graph) { pair(name+", and it with two edges moved", g, Rewired(r, g, 1)) }

		pair("random 3-regular", Regular(r, nodes&^1, 3), Regular(r, nodes&^1, 3))
		pair("random 20-regular", Regular(r, nodes&^1, 20), Regular(r, nodes&^1, 20))
		withRewired("hypercube", hypercube(bits.Len(uint(nodes))-1))
		withRewired("projective plane", plane(largest(func(k int) bool { return 2*(k*k+k+1) <= nodes && prime(k) })))

		withRewired("Paley", paley(largest(func(k int) bool { return k%4 == 1 && prime(k) })))
		withRewired("triangular", triangular(largest(func(k int) bool { return k*(k-1)/2 <= nodes })))
		withRewired("lattice", lattice(side))
		pair("random Latin squares", latin(randomSquare(r, side)), latin(randomSquare(r, side)))
		pair("cyclic and random Latin square", latin(cyclicSquare(side)), latin(randomSquare(r, side)))
		for q := 3; q <= 7 && 3*q <= side; q += 2 {
			p := largest(func(k int) bool { return k%2 == 1 && k*q <= side })
			shifted := func() [][]int { return shiftedSquare(r, q) }
			shuffled := func() [][]int { return shuffledSquare(r, q) }
			pair(fmt.Sprint("Latin squares twisted in blocks of ", q), latin(twistedSquare(p, q, shifted)), latin(twistedSquare(p, q, shuffled)))
		}
		pair("random Steiner triple systems", meeting(randomTriples(r, points)), meeting(randomTriples(r, points)))
		pair("Bose's and a random triple system", meeting(boseTriples(points)), meeting(randomTriples(r, points)))
		p := largest(func(k int) bool { return k <= side && k%4 == 3 && prime(k) })
		half := net(r, p, (p+1)/2)
		pair("Peisert graph and a switched net", peisert(p), descendant(half))
		withRewired("net", half)
		withRewired("generalised quadrangle", quadrangle(largest(func(k int) bool { return (k*k+1)*(k+1) <= nodes && prime(k) })))
		pair("lattice and Shrikhande", lattice(4), shrikhande())
		changs := []*graph.Graph{chang("0-1 2-3 4-5 6-7"), chang("0-1 1-2 2-0 3-4 4-5 5-6 6-7 7-3"), chang("0-1 1-2 2-3 3-4 4-5 5-6 6-7 7-0")}
		pair("triangular and Chang", triangular(8), changs[0])
		pair("two Chang graphs", changs[1], changs[2])

		six, threes, hub := cycle(6), union(cycle(3), cycle(3)), Must([]string{""}, nil)
		sixes, mixed := copies((nodes-1)/6, six), copies((nodes-1)/6-1, six, threes)
		pair("cycles", union(sixes...), union(mixed...))
		pair("cycles, complemented", complement(union(sixes...)), complement(union(mixed...)))
		pair("cycles on a hub", hung(hub, sixes...), hung(hub, mixed...))
		n := nodes / 7
		pair("cycles on a ring", hung(cycle(n), copies(n, six)...), hung(cycle(n), copies(n-1, six, threes)...))
		frame := triangular(largest(func(k int) bool { return k*(k-1)/2*9 <= nodes }))
		n, eight, fours := frame.NumNodes(), cycle(8), union(cycle(4), cycle(4))
		pair("cycles on a triangular graph", hung(frame, copies(n-1, eight, fours)...), hung(frame, copies(n-2, eight, fours, fours)...))
		n = nodes / 16
		pair("lattices, with one or two Shrikhande graphs",
			union(copies(n-1, lattice(4), shrikhande())...), union(copies(n-2, lattice(4), shrikhande(), shrikhande())...))
		n = nodes / 29
		pair("Chang graphs on a ring", hung(cycle(n), copies(n-1, changs[0], changs[1])...), hung(cycle(n), copies(n-1, changs[0], changs[2])...))
		n = nodes / 10 &^ 1
		base := Regular(r, n, 3)
		pair("CFI on a random cubic graph", cfi(base, false), cfi(base, true))
		pair("CFI on a Möbius ladder", cfi(ladder(n), false), cfi(ladder(n), true))
		n, plain, twisted := nodes/41, cfi(ladder(4), false), cfi(ladder(4), true)
		pair("CFI graphs on a ring", hung(cycle(n), copies(n-1, plain, twisted)...), hung(cycle(n), copies(n-2, plain, twisted, twisted)...))
	}
}
