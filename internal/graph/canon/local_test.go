package canon

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/simdb/internal/testing/graphtest"
)

// plainCliques is what cliques computes, by its definition.
func plainCliques(joined [][]bool) []uint64 {
	hashes := make([]uint64, len(joined))
	for u := range joined {
		for v := range u {
			for w := range v {
				if !joined[u][v] || !joined[u][w] || !joined[v][w] {
					continue
				}
				count := uint64(0)
				for x := range joined {
					if joined[u][x] && joined[v][x] && joined[w][x] {
						count++
					}
				}
				for _, corner := range []int{u, v, w} {
					hashes[corner] += mix(4, count)
				}
			}
		}
	}
	return hashes
}

func TestCliquesAreThoseOfThePlainMethod(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 0))
	for _, n := range []int{4, 30, 64, 66, 150} {
		// A random graph in which adding n/2 to every vertex is an automorphism.
		g, joined := Graph{Colors: make([]uint64, n)}, make([][]bool, n)
		for v := range joined {
			joined[v] = make([]bool, n)
		}
		for range n * n / 4 {
			u, v := r.IntN(n), r.IntN(n)
			for _, e := range [][2]int{{u, v}, {v, u}, {(u + n/2) % n, (v + n/2) % n}, {(v + n/2) % n, (u + n/2) % n}} {
				if u != v {
					g.Arcs, joined[e[0]][e[1]] = append(g.Arcs, Arc{From: int32(e[0]), To: int32(e[1])}), true
				}
			}
		}
		w := newWorkspace(t.Context(), Unlimited)
		s, want := w.load(g), plainCliques(joined)
		if !slices.Equal(s.cliques(), want) {
			t.Errorf("%d vertices: the hashes differ", n)
		}
		for v := range int32(n / 2) {
			s.orbits.join(v, v+int32(n/2))
		}
		if !slices.Equal(s.cliques(), want) {
			t.Errorf("%d vertices: the hashes differ once the orbits are known", n)
		}
		w.release()
	}
}

// Without their local distances, most of these take over ten times the budget.
func TestSquaresWithoutSubsquaresNeedNoSearchOfAllPairs(t *testing.T) {
	r, tried := graphtest.Rand(1), 0
	for name, pair := range graphtest.Lookalikes(441) {
		if strings.Contains(name, "twisted") {
			for _, g := range pair {
				checkIsomorphic(t, g, graphtest.Permute(r, g), 10_000_000)
			}
			tried++
		}
	}
	if tried != 3 {
		t.Errorf("tried %d families, want 3", tried)
	}
}
