package canon

import (
	"math"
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
	minLocalDegree       = 6       // on average
	shortTrace           = 64      // hashes
)

// invariants lists those that the graph is small enough for, the cheapest first.
// Only where degrees are high do cliques and local graphs tell more than traces.
func (s *search) invariants() []invariant {
	n, links := int64(len(s.order)), int64(len(s.links))
	if n > maxInvariantVertices {
		return nil
	}
	all := append(make([]invariant, 0, 5), invariant{(*search).triangles, 0})
	if links > minLocalDegree*n {
		var wedges, localWords int64 // a wedge is two links of one vertex, in order
		for v := range int32(n) {
			degree := int64(len(s.linksOf(v)))
			wedges, localWords = wedges+degree*degree, localWords+degree*degree*(1+degree/64)
		}
		if localWords/12 <= maxInvariantWork { // about half of all wedges close, six to a triangle
			all = append(all, invariant{(*search).cliques, wedges / 48})
		}
		if localWords <= maxInvariantWork/8 {
			all = append(all, invariant{(*search).localDistances, wedges / 4})
		}
	}
	if n*links <= maxInvariantWork {
		all = append(all, invariant{(*search).shortTraces, n * (n + links/8)}, invariant{(*search).wholeTraces, n * (n + links)})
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
