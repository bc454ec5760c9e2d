package canon

import "slices"

// A decomposition is the memory for taking an equitable partition apart.
//
// Between two cells, only the pairs of vertices that depart from the rule tell
// anything. If most pairs have a link of one kind, that kind and the absence of
// a link change roles. What is left is the reduced graph. It has no link to a
// cell of one vertex, and none within a clique, and with the partition it
// determines the graph. So its components can be labelled each on its own.
type decomposition struct {
	components   []component
	vertices     []int32  // of all components, one after another
	certificates []uint64 // likewise
	local        []int32  // by vertex: 1 + its index in its component, or 0
	orbit        []int32  // by vertex: another of its orbit within its component
	votes        []vote   // by cell; all zero between uses
	reached      []int32  // by cell: its vertices in the components found so far
	whole        []int32  // cells that lie in one component
	row          []link
	inner        *search // for components
}

type component struct {
	vertices    []int32  // in canonical order, once it is labelled
	certificate []uint64 // equal for components that an automorphism exchanges
}

// A vote finds the kind that most of a vertex's links into one cell have, if any.
type vote struct{ kind, lead, count int32 }

// decompose labels the components of the reduced graph, and individualises their
// vertices, which leaves the partition equitable. It reports whether the trace
// can still win.
//
// Below the root, a component with most of the open vertices is left to this
// search, whose automorphisms would be lost on another.
func (s *search) decompose() bool {
	if s.discrete() {
		return true
	}
	s.findComponents()
	open, root := len(s.vertices), len(s.path) == 0
	if root && len(s.components) == 1 && open == len(s.order) && s.isReduced() {
		return true
	}
	if !root {
		s.components = slices.DeleteFunc(s.components, func(c component) bool { return 2*len(c.vertices) > open })
	}
	s.certificates, s.orbit = s.certificates[:0], resized(s.orbit, len(s.order))
	for i := range s.components {
		if s.labelComponent(&s.components[i]); s.work.stopped {
			return false
		}
	}
	slices.SortFunc(s.components, func(a, b component) int { return slices.Compare(a.certificate, b.certificate) })

	h := uint64(0)
	for i, c := range s.components {
		for _, word := range c.certificate {
			h = mix(h, word)
		}
		twin := i+1 < len(s.components) && slices.Equal(c.certificate, s.components[i+1].certificate)
		for j, v := range c.vertices {
			s.individualise(v)
			if twin {
				s.relate(v, s.components[i+1].vertices[j])
			} else {
				s.relate(v, s.orbit[v])
			}
		}
		if !twin {
			s.endGenerator(s.trace.ahead && !root)
		}
	}
	return s.trace.record(h)
}

// findComponents lists those of the reduced graph, bar the cells of one vertex.
func (s *search) findComponents() {
	n, open := len(s.order), 0
	s.local, s.votes, s.reached = zeroed(s.local, n), resized(s.votes, n), zeroed(s.reached, n)
	for c := int32(0); int(c) < n; c += s.size[c] {
		if s.size[c] > 1 {
			open += int(s.size[c])
		}
	}
	s.work.spend(n)
	s.components, s.vertices = s.components[:0], resized(s.vertices, open)[:0]
	for _, v := range s.order {
		if from := len(s.vertices); s.local[v] == 0 && s.size[s.cell[v]] > 1 {
			s.spreadFrom(v, open)
			s.components = append(s.components, component{vertices: s.vertices[from:]})
		}
	}
}

// spreadFrom adds the component of v to s.vertices, which can hold no more than open.
func (s *search) spreadFrom(v int32, open int) {
	next, alone := len(s.vertices), s.reached[s.cell[v]] == 0
	for s.reach(v); next < len(s.vertices) && len(s.vertices) < open; next++ {
		for _, l := range s.reducedLinks(s.vertices[next]) {
			if s.local[l.to] != 0 {
				continue
			}
			s.reach(l.to)
			if c := s.cell[l.to]; alone && s.reached[c] == s.size[c] {
				s.spreadByCells(c, open)
				return
			}
		}
	}
}

// spreadByCells completes a component that holds all of c. As the partition is
// equitable, it holds all of each cell that a vertex of c has a link to, and so on.
func (s *search) spreadByCells(c int32, open int) {
	const queued = -1
	s.whole, s.reached[c] = append(s.whole[:0], c), queued
	for next := 0; next < len(s.whole) && len(s.vertices) < open; next++ {
		for _, l := range s.reducedLinks(s.order[s.whole[next]]) {
			if c := s.cell[l.to]; s.reached[c] != queued {
				for _, v := range s.members(c) {
					if s.local[v] == 0 {
						s.reach(v)
					}
				}
				s.whole, s.reached[c] = append(s.whole, c), queued
			}
		}
	}
}

func (s *search) reach(v int32) {
	s.vertices, s.local[v] = append(s.vertices, v), 1
	s.reached[s.cell[v]]++
}

// isReduced reports whether the graph is its own reduced graph.
func (s *search) isReduced() bool {
	for c := int32(0); int(c) < len(s.order); c += s.size[c] {
		if v := s.order[c]; len(s.reducedLinks(v)) < len(s.linksOf(v)) {
			return false
		}
	}
	return true
}

// reducedLinks returns the links of v in the reduced graph, until the next call.
func (s *search) reducedLinks(v int32) []link {
	row, cells := s.row[:0], s.touched[:0]
	s.work.spend(4 + 2*len(s.linksOf(v)))
	for _, l := range s.linksOf(v) {
		c := s.cell[l.to]
		if s.size[c] == 1 || l.to == v {
			continue
		}
		row = append(row, l)
		// The majority vote of Boyer and Moore.
		t := &s.votes[c]
		if t.count++; t.count == 1 {
			cells = append(cells, c)
		}
		if t.lead == 0 || t.kind == l.kind {
			t.kind, t.lead = l.kind, t.lead+1
		} else {
			t.lead--
		}
	}
	most := func(c, count int32) bool {
		if c == s.cell[v] {
			return 2*count > s.size[c]-1
		}
		return 2*count > s.size[c]
	}
	if slices.ContainsFunc(cells, func(c int32) bool { return most(c, s.votes[c].count) }) {
		for _, c := range cells {
			s.votes[c].count = 0
		}
		for _, l := range row {
			if t := &s.votes[s.cell[l.to]]; t.kind == l.kind {
				t.count++
			}
			s.count[l.to] = 1
		}
		for _, c := range cells {
			if t := &s.votes[c]; !most(c, t.count) {
				t.kind = -1
				continue
			}
			for _, u := range s.members(c) {
				if s.count[u] == 0 && u != v {
					row = append(row, link{u, s.votes[c].kind})
				}
			}
		}
		row = slices.DeleteFunc(row, func(l link) bool {
			linked := s.count[l.to] == 1
			s.count[l.to] = 0
			return linked && l.kind == s.votes[s.cell[l.to]].kind
		})
	}
	for _, c := range cells {
		s.votes[c] = vote{}
	}
	s.row, s.touched = row, cells
	return row
}

// labelComponent puts the vertices of c in canonical order, and gives it a
// certificate: its size, the cell of each vertex, and then its links.
func (s *search) labelComponent(c *component) {
	for i, v := range c.vertices {
		c.vertices[i] = s.place[v]
	}
	slices.Sort(c.vertices)
	from, discrete := len(s.certificates), true
	s.certificates = append(s.certificates, uint64(len(c.vertices)))
	for i, place := range c.vertices {
		v := s.order[place]
		c.vertices[i], s.local[v], s.orbit[v] = v, int32(i)+1, v
		s.certificates = append(s.certificates, uint64(s.cell[v]))
		discrete = discrete && (i == 0 || s.cell[v] != s.cell[c.vertices[i-1]])
	}
	// With one vertex in each of its cells, a component's links follow from those.
	if !discrete {
		inner := s.searchOf(c.vertices)
		if inner.solve(); s.work.stopped {
			return
		}
		if 2*len(c.vertices) <= len(s.vertices) { // or else its size is enough
			s.certificates = inner.appendLinks(s.certificates)
		}
		for i, v := range c.vertices {
			s.orbit[v] = c.vertices[inner.orbits.find(int32(i))]
			inner.order[inner.place[i]] = v
		}
		copy(c.vertices, inner.order)
	}
	c.certificate = s.certificates[from:]
}

// searchOf returns a search of a component whose vertices are sorted by cell.
func (s *search) searchOf(vertices []int32) *search {
	if s.inner == nil {
		s.inner = &search{work: s.work}
	}
	inner := s.inner
	inner.reset(len(vertices))
	inner.start, inner.links = append(inner.start[:0], 0), inner.links[:0]
	for _, v := range vertices {
		for _, l := range s.reducedLinks(v) {
			inner.links = append(inner.links, link{s.local[l.to] - 1, l.kind})
		}
		inner.start = append(inner.start, int32(len(inner.links)))
	}
	for i := len(vertices) - 1; i > 0; i-- {
		if s.cell[vertices[i]] != s.cell[vertices[i-1]] {
			inner.cut(0, int32(i))
		}
	}
	return inner
}

// appendLinks spells out the graph in its present order.
func (s *search) appendLinks(words []uint64) []uint64 {
	s.work.spend(2 * len(s.links))
	for i, v := range s.order {
		words = append(words, 0) // less than any link
		from := len(words)
		for _, l := range s.linksOf(v) {
			if to := s.place[l.to]; int(to) > i {
				words = append(words, pack(to, l.kind))
			}
		}
		slices.Sort(words[from:])
	}
	return words
}
