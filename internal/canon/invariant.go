package canon

import (
	"math"
	"math/bits"
	"slices"
)

// An invariant gives each vertex a hash that automorphisms preserve, and that may
// tell apart what refinement cannot.
type invariant struct {
	hash func(*search) []uint64
	cost int64 // the steps of search to prefer to it
}

// Limits on the invariants, whose cost is at least quadratic.
const (
	maxInvariantVertices = 8192    // for a bit matrix of 8 MiB
	maxInvariantWork     = 1 << 29 // words or links to read
	shortTrace           = 64      // hashes
)

// invariants lists those that the graph is small enough for, the cheapest first.
func (s *search) invariants() []invariant {
	n, links := int64(len(s.order)), int64(len(s.links))
	all := []invariant{{(*search).cliques, 0}, {(*search).shortTraces, n * (n + links/8)}, {(*search).wholeTraces, n * (n + links)}}
	switch {
	case n > maxInvariantVertices:
		return nil
	case n*links > maxInvariantWork:
		return all[:1]
	}
	return all
}

// splitByHash splits every cell by its vertices' hashes, and reports whether any differ.
func (s *search) splitByHash(hashes []uint64) bool {
	cells := s.cells
	for c := int32(0); int(c) < len(s.order); {
		size := s.size[c]
		for _, v := range s.members(c) {
			s.count[v] = int32(hashes[v]%math.MaxInt32) + 1
		}
		s.hits[c] = size
		s.split(c)
		c += size
	}
	return s.cells > cells
}

// shortTraces hashes how refinement begins once each vertex is individualised.
// That tells unlike parts apart all at once, however they are joined, where the
// search would try them in every order.
func (s *search) shortTraces() []uint64 { return s.traces(s.order, shortTrace) }

// wholeTraces goes on to label the components that come loose, which tells any
// unlike parts apart, but it does so only for the largest cell.
func (s *search) wholeTraces() []uint64 { return s.traces(s.members(s.largest()), 0) }

// traces hashes the trace of the child for each of the vertices, once for an
// orbit. With a positive limit, it is only that much of refinement's.
func (s *search) traces(vertices []int32, limit int) []uint64 {
	hashes := make([]uint64, len(s.order))
	cuts, generators, pairs := len(s.trail), len(s.generators), len(s.pairs)
	for _, v := range slices.Sorted(slices.Values(vertices)) {
		if first := s.orbits.find(v); first != v || s.size[s.cell[v]] == 1 || s.work.stopped {
			hashes[v] = hashes[first]
			continue
		}
		s.trace.reset()
		if s.trace.limit = limit; s.descend(v) && limit == 0 {
			s.decompose()
		}
		for _, h := range s.trace.best {
			hashes[v] = mix(hashes[v], h)
		}
		s.ascend(cuts)
		s.generators, s.pairs = s.generators[:generators], s.pairs[:pairs]
	}
	return hashes
}

// cliques hashes the triangles that each vertex is in, and if those split no
// cell, the cliques of four.
//
// In a strongly regular graph refinement tells nothing until two vertices are
// individualised, so without symmetry the search would try all pairs. But the
// cliques of four vary: in the graph of a Latin square they count its subsquares
// of order 2, and in that of a Steiner triple system its Pasch configurations.
func (s *search) cliques() []uint64 {
	n := len(s.order)
	m := bitMatrix{width: (n + 63) / 64}
	m.words = make([]uint64, n*m.width)
	for v := range int32(n) {
		for _, l := range s.linksOf(v) {
			m.row(v)[l.to/64] |= 1 << (l.to % 64)
		}
	}
	hashes := make([]uint64, n)
	triangles := s.hashTriangles(m, hashes)
	differ := slices.ContainsFunc(s.order, func(v int32) bool { return hashes[v] != hashes[s.order[s.cell[v]]] })
	if !differ && triangles*int64(m.width) <= maxInvariantWork {
		s.hashCliques(m, hashes)
	}
	return hashes
}

// hashTriangles adds to both ends of each link a hash of the number of triangles
// on it. It returns the number of all triangles.
func (s *search) hashTriangles(m bitMatrix, hashes []uint64) int64 {
	sides := int64(0)
	for u := int32(0); int(u) < len(s.order) && !s.work.stopped; u++ {
		for _, l := range s.linksOf(u) {
			if l.to > u {
				count := countCommon(m.row(u), m.row(l.to))
				h := mix(3, uint64(count))
				hashes[u] += h
				hashes[l.to] += h
				sides += int64(count)
			}
		}
		s.work.spend(len(s.linksOf(u)) * (1 + m.width/wordsPerStep))
	}
	return sides / 3
}

// hashCliques adds to the corners of each triangle a hash of the number of
// cliques of four on it.
func (s *search) hashCliques(m bitMatrix, hashes []uint64) {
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
						hashes[u] += h
						hashes[v] += h
						hashes[w] += h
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
