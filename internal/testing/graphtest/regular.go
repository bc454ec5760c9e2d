package graphtest

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"example.com/simdb/graph"
)

// unlabelled returns the graph of n nodes in which u < v are joined if joined says so.
func unlabelled(n int, joined func(u, v int) bool) *graph.Graph {
	var edges []graph.Edge
	for v := range n {
		for u := range v {
			if joined(u, v) {
				edges = append(edges, graph.Edge{U: u, V: v})
			}
		}
	}
	return Must(make([]string, n), edges)
}

func adjacent(g *graph.Graph, u, v int) bool {
	_, ok := g.EdgeLabel(u, v)
	return ok
}

// Rewired returns g after some exchanges of the ends of two edges, which keep
// every degree.
func Rewired(r *rand.Rand, g *graph.Graph, exchanges int) *graph.Graph {
	edges := slices.Collect(g.Edges())
	key := func(u, v int) [2]int { return [2]int{min(u, v), max(u, v)} }
	used := make(map[[2]int]bool)
	for _, e := range edges {
		used[key(e.U, e.V)] = true
	}
	for tries := 1000 * exchanges; exchanges > 0 && tries > 0 && len(edges) > 0; tries-- { // a small graph may allow none
		a, b := &edges[r.IntN(len(edges))], &edges[r.IntN(len(edges))]
		a.U, a.V = a.V, a.U
		if a.U == b.V || b.U == a.V || used[key(a.U, b.V)] || used[key(b.U, a.V)] {
			continue
		}
		used[key(a.U, a.V)], used[key(b.U, b.V)] = false, false
		a.V, b.V = b.V, a.V
		used[key(a.U, a.V)], used[key(b.U, b.V)] = true, true
		exchanges--
	}
	return Must(g.Labels(), edges)
}

// Regular returns a random graph of an even number of nodes, all of one degree.
func Regular(r *rand.Rand, n, degree int) *graph.Graph {
	var edges []graph.Edge
	for v := range n {
		for step := 1; step <= degree/2; step++ {
			edges = append(edges, graph.Edge{U: v, V: (v + step) % n})
		}
		if degree%2 == 1 {
			edges = append(edges, graph.Edge{U: v, V: (v + n/2) % n})
		}
	}
	return Rewired(r, Must(make([]string, n), edges), 2*n*degree)
}

// paley joins the residues modulo a prime 4k+1 that differ by a square.
func paley(p int) *graph.Graph {
	square := make([]bool, p)
	for x := range p {
		square[x*x%p] = true
	}
	return unlabelled(p, func(u, v int) bool { return square[v-u] })
}

// meeting joins the blocks of a design that share a point.
func meeting(blocks [][]int) *graph.Graph {
	return unlabelled(len(blocks), func(u, v int) bool {
		return slices.ContainsFunc(blocks[u], func(point int) bool { return slices.Contains(blocks[v], point) })
	})
}

func duads(n int) (blocks [][]int) {
	for b := range n {
		for a := range b {
			blocks = append(blocks, []int{a, b})
		}
	}
	return blocks
}

// triangular is the line graph of a clique of n nodes.
func triangular(n int) *graph.Graph { return meeting(duads(n)) }

// chang returns the graph that Seidel switching makes of triangular(8), with
// respect to the edges of a graph of 8 nodes.
func chang(edges string) *graph.Graph {
	set, t, blocks := Parse("a a a a a a a a", edges), triangular(8), duads(8)
	in := func(v int) bool { return adjacent(set, blocks[v][0], blocks[v][1]) }
	return unlabelled(len(blocks), func(u, v int) bool { return adjacent(t, u, v) != (in(u) != in(v)) })
}

// lattice joins the cells of a square that share a row or a column.
func lattice(n int) *graph.Graph {
	return unlabelled(n*n, func(u, v int) bool { return u/n == v/n || u%n == v%n })
}

// shrikhande has the parameters of lattice(4).
func shrikhande() *graph.Graph { return complement(latin(cyclicSquare(4))) }

// latin joins the cells of a Latin square that share a row, a column or a symbol.
func latin(square [][]int) *graph.Graph {
	var blocks [][]int
	for row, symbols := range square {
		for column, symbol := range symbols {
			blocks = append(blocks, []int{3 * row, 3*column + 1, 3*symbol + 2})
		}
	}
	return meeting(blocks)
}

func cyclicSquare(n int) [][]int {
	square := make([][]int, n)
	for i := range n * n {
		square[i/n] = append(square[i/n], (i/n+i)%n)
	}
	return square
}

// randomSquare fills each row with a random perfect matching of the columns to
// the symbols that they lack.
func randomSquare(r *rand.Rand, n int) (square [][]int) {
	for range n {
		row, seen := slices.Repeat([]int{-1}, n), make([]bool, n)
		var place func(symbol int) bool
		place = func(symbol int) bool {
			for _, column := range r.Perm(n) {
				if seen[column] || slices.ContainsFunc(square, func(above []int) bool { return above[column] == symbol }) {
					continue
				}
				if seen[column] = true; row[column] < 0 || place(row[column]) {
					row[column] = symbol
					return true
				}
			}
			return false
		}
		for symbol := range n {
			clear(seen)
			place(symbol)
		}
		square = append(square, row)
	}
	return square
}

// randomTriples returns a Steiner triple system on 6k+1 or 6k+3 points, by
// Stinson's hill climbing.
func randomTriples(r *rand.Rand, n int) (blocks [][]int) {
	third := slices.Repeat([]int{-1}, n*n) // of the triple on each pair
	set := func(a, b, c int) { third[a*n+b], third[b*n+a] = c, c }
	for missing := n * (n - 1) / 6; missing > 0; {
		a := r.IntN(n)
		free := slices.DeleteFunc(r.Perm(n), func(b int) bool { return b == a || third[a*n+b] >= 0 })
		if len(free) == 0 {
			continue
		}
		b, c := free[0], free[1]
		if d := third[b*n+c]; d >= 0 {
			set(b, d, -1)
			set(c, d, -1)
		} else {
			missing--
		}
		set(a, b, c)
		set(a, c, b)
		set(b, c, a)
	}
	for at, c := range third {
		if a, b := at/n, at%n; a < b && b < c {
			blocks = append(blocks, []int{a, b, c})
		}
	}
	return blocks
}

// boseTriples returns Bose's Steiner triple system on 6k+3 points.
func boseTriples(n int) (blocks [][]int) {
	m := n / 3
	for x := range m {
		blocks = append(blocks, []int{3 * x, 3*x + 1, 3*x + 2})
		for y := range x {
			mean := (x + y) * (m + 1) / 2 % m
			for i := range 3 {
				blocks = append(blocks, []int{3*x + i, 3*y + i, 3*mean + (i+1)%3})
			}
		}
	}
	return blocks
}

// plane joins the points of the projective plane of a prime order to their lines.
func plane(p int) *graph.Graph {
	points := [][3]int{{0, 0, 1}}
	for x := range p {
		points = append(points, [3]int{0, 1, x})
		for y := range p {
			points = append(points, [3]int{1, x, y})
		}
	}
	n := len(points)
	return unlabelled(2*n, func(u, v int) bool {
		a, b := points[u%n], points[v%n]
		return u < n && v >= n && (a[0]*b[0]+a[1]*b[1]+a[2]*b[2])%p == 0
	})
}

func hypercube(dimensions int) *graph.Graph {
	return unlabelled(1<<dimensions, func(u, v int) bool { return bits.OnesCount(uint(u^v)) == 1 })
}
