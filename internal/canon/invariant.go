package canon

import (
	"math"
	"math/bits"
	"slices"
)

// Limits on the invariant, which works on the adjacency matrix, in bits.
const (
	maxMatrixVertices = 8192    // 8 MiB
	maxCliqueWords    = 1 << 29 // read to count the cliques of four
)

// invariantSplits reports whether the given vertices differ in the cliques that
// they are in, and leaves a hash of those for every vertex in s.invariant.
//
// In a strongly regular graph refinement tells nothing until two vertices are
// individualised, so without symmetry the search would try all pairs. But the
// cliques of four vary: in the graph of a Latin square they count its subsquares
// of order 2, and in that of a Steiner triple system its Pasch configurations.
// Triangles cost less and are enough for most other graphs, so they come first.
func (s *search) invariantSplits(vertices []int32) bool {
	n := len(s.order)
	if n > maxMatrixVertices {
		return false
	}
	m := bitMatrix{width: (n + 63) / 64}
	m.words = make([]uint64, n*m.width)
	for v := range int32(n) {
		for _, l := range s.linksOf(v) {
			m.row(v)[l.to/64] |= 1 << (l.to % 64)
		}
	}
	s.invariant = zeroed(s.invariant, n)
	differ := func() bool {
		return slices.ContainsFunc(vertices, func(v int32) bool { return s.invariantOf(v) != s.invariantOf(vertices[0]) })
	}
	triangles := s.hashTriangles(m)
	if !differ() && triangles*int64(m.width) <= maxCliqueWords {
		s.hashCliques(m)
	}
	return differ()
}

// invariantOf returns a positive number, which can serve as a count.
func (s *search) invariantOf(v int32) int32 { return int32(s.invariant[v]%math.MaxInt32) + 1 }

// splitByInvariant splits c after invariantSplits has said that it can be.
func (s *search) splitByInvariant(c int32) {
	for _, v := range s.members(c) {
		s.count[v] = s.invariantOf(v)
	}
	s.hits[c] = s.size[c]
	s.split(c)
}

// hashTriangles adds to both ends of each link a hash of the number of triangles
// on it. It returns the number of all triangles.
func (s *search) hashTriangles(m bitMatrix) int64 {
	sides := int64(0)
	for u := int32(0); int(u) < len(s.order) && !s.work.stopped; u++ {
		for _, l := range s.linksOf(u) {
			if l.to > u {
				count := countCommon(m.row(u), m.row(l.to))
				h := mix(3, uint64(count))
				s.invariant[u] += h
				s.invariant[l.to] += h
				sides += int64(count)
			}
		}
		s.work.spend(len(s.linksOf(u)) * (1 + m.width/wordsPerStep))
	}
	return sides / 3
}

// hashCliques adds to the corners of each triangle a hash of the number of
// cliques of four on it.
func (s *search) hashCliques(m bitMatrix) {
	common := make([]uint64, m.width)
	for u := range int32(len(s.order)) {
		for _, l := range s.linksOf(u) {
			v, triangles := l.to, 0
			if v < u || s.work.stopped {
				continue
			}
			for i, word := range m.row(v) {
				common[i] = word & m.row(u)[i]
			}
			for at := v / 64; int(at) < m.width; at++ {
				for word := common[at]; word != 0; word &= word - 1 {
					if w := 64*at + int32(bits.TrailingZeros64(word)); w > v {
						h := mix(4, uint64(countCommon(common, m.row(w))))
						s.invariant[u] += h
						s.invariant[v] += h
						s.invariant[w] += h
						triangles++
					}
				}
			}
			s.work.spend((1 + triangles) * (1 + m.width/wordsPerStep))
		}
	}
}

const wordsPerStep = 8

type bitMatrix struct {
	words []uint64
	width int
}

func (m bitMatrix) row(v int32) []uint64 { return m.words[int(v)*m.width:][:m.width] }

func countCommon(a, b []uint64) (count int) {
	b = b[:len(a)]
	for i, word := range a {
		count += bits.OnesCount64(word & b[i])
	}
	return count
}
