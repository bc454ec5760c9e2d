package canon

import "slices"

// These invariants look only among the neighbours of each vertex. They are for
// strongly regular graphs, in which refinement tells nothing until two vertices
// are individualised, so that without symmetry the search would try all pairs.

// triangles hashes the number of triangles on each link of a vertex.
func (s *search) triangles() []uint64 {
	m, hashes := s.matrix(), make([]uint64, len(s.order))
	for u := int32(0); int(u) < len(s.order) && !s.work.stopped; u++ {
		for _, l := range s.linksOf(u) {
			if l.to > u {
				h := mix(3, uint64(countCommon(m.row(u), m.row(l.to))))
				hashes[u] += h
				hashes[l.to] += h
			}
		}
		s.work.spend(len(s.linksOf(u)) * (1 + m.width/wordsPerStep))
	}
	return hashes
}

// cliques hashes the number of cliques of four on each triangle of a vertex. In
// the graph of a Latin square they count its subsquares of order 2, and in that of
// a Steiner triple system its Pasch configurations.
//
// Only the least vertex of each known orbit needs a hash, and a triangle is
// visited from the first such vertex in it.
func (s *search) cliques() []uint64 {
	m, hashes := s.matrix(), make([]uint64, len(s.order))
	var local bitMatrix
	var ahead, done []int32 // neighbours; the triangles of those done have been visited
	var sums []uint64
	for u := int32(0); int(u) < len(s.order) && !s.work.stopped; u++ {
		if s.orbits.find(u) != u {
			continue
		}
		ahead, done = ahead[:0], done[:0]
		for v := range elements(m.row(u)) {
			if v <= u && s.orbits.find(v) == v {
				done = append(done, v)
			} else {
				ahead = append(ahead, v)
			}
		}
		local.induce(m, ahead, append(ahead, done...))
		sums = zeroed(sums, len(ahead))
		total, triangles := local.hashLinks(sums)
		hashes[u] += total
		for i, v := range ahead {
			hashes[v] += sums[i]
		}
		s.work.spend(triangles*(1+local.width/wordsPerStep) + local.width*min(m.width, len(ahead))*stepsPerBlock)
	}
	for v := range hashes {
		hashes[v] = hashes[s.orbits.find(int32(v))]
	}
	return hashes
}

// localDistances hashes the distances in the local graph of each vertex, which is
// the graph on its neighbours, once that has lost its large cliques. For a cell of
// a Latin square, what is left is a set of cycles, whose lengths vary even if the
// square has no subsquares.
func (s *search) localDistances() []uint64 {
	m, hashes := s.matrix(), make([]uint64, len(s.order))
	var local, thin bitMatrix
	var around []int32
	for v := int32(0); int(v) < len(s.order) && !s.work.stopped; v++ {
		if first := s.orbits.find(v); first != v || s.size[s.cell[v]] == 1 {
			hashes[v] = hashes[first]
			continue
		}
		around = slices.AppendSeq(around[:0], elements(m.row(v)))
		local.induce(m, around, around)
		s.work.spend(len(around) * len(around) * (1 + local.width/4))
		thin.withoutCliques(local)
		hashes[v] = thin.hashDistances()
	}
	return hashes
}

// matrix returns the adjacency matrix, which is blind to the kinds of links.
func (s *search) matrix() (m bitMatrix) {
	m.reset(len(s.order), len(s.order))
	for v := range int32(len(s.order)) {
		for _, l := range s.linksOf(v) {
			m.set(v, l.to)
		}
	}
	return m
}
