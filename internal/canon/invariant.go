package canon

import (
	"math"
	"math/bits"
)

// maxInvariantDegree bounds the bit matrix of a neighbourhood at 2 MiB.
const maxInvariantDegree = 4096

// splitByInvariant splits c by the cliques that its vertices are in, and reports
// whether they differ.
//
// In a strongly regular graph refinement tells nothing until two vertices are
// individualised, so without symmetry the search would try all pairs. But the
// cliques of four vary: in the graph of a Latin square they count its subsquares
// of order 2, and in that of a Steiner triple system its Pasch configurations.
func (s *search) splitByInvariant(c int32) bool {
	degree := len(s.linksOf(s.order[c]))
	if degree > maxInvariantDegree {
		return false
	}
	matrix := make([]uint64, degree*((degree+63)/64))
	clear(s.local)
	for _, v := range s.members(c) {
		first := s.orbits.find(v)
		if s.count[first] == 0 && !s.work.stopped {
			s.count[first] = int32(s.cliques(first, matrix)%math.MaxInt32) + 1
		}
		s.count[v] = s.count[first]
	}
	cells := s.cells
	s.hits[c] = s.size[c]
	s.split(c)
	return s.cells > cells
}

// cliques returns a hash of the number of cliques of three and of four on each
// link of v. It works on the adjacency matrix of v's neighbours.
func (s *search) cliques(v int32, matrix []uint64) (h uint64) {
	neighbours := s.linksOf(v)
	width := (len(neighbours) + 63) / 64
	for i, l := range neighbours {
		s.local[l.to] = int32(i) + 1
	}
	clear(matrix)
	for i, l := range neighbours {
		row := matrix[i*width:][:width]
		for _, m := range s.linksOf(l.to) {
			if j := s.local[m.to] - 1; j >= 0 {
				row[j>>6] |= 1 << (j & 63)
			}
		}
		s.work.spend(len(s.linksOf(l.to)))
	}
	for i, l := range neighbours {
		row := matrix[i*width:][:width]
		three, four := 0, 0
		for at, word := range row {
			for ; word != 0; word &= word - 1 {
				other := matrix[(at*64+bits.TrailingZeros64(word))*width:][:width]
				for k, w := range row {
					four += bits.OnesCount64(w & other[k])
				}
				three++
			}
		}
		s.work.spend(three * width)
		h += mix(mix(0, uint64(three)), uint64(four))
		s.local[l.to] = 0
	}
	return h
}
