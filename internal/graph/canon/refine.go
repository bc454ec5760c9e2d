package canon

import "slices"

// A refiner is the memory of refinement. Its tables are all zero between uses.
type refiner struct {
	singles, larger queue   // the cells to split others by
	queued          []bool  // by cell
	count           []int32 // by vertex: its links to the splitter
	hits            []int32 // by cell: its vertices with a count, which are its last
	touched         []int32 // the cells with hits
	kinds           []int32 // of the splitter's links
	words           []uint64
}

type queue struct {
	cells []int32
	head  int
}

func (q *queue) pop() (c int32, ok bool) {
	if q.head == len(q.cells) {
		q.cells, q.head = q.cells[:0], 0
		return 0, false
	}
	q.head++
	return q.cells[q.head-1], true
}

func (s *search) enqueue(c int32) {
	q := &s.larger
	if s.size[c] == 1 {
		q = &s.singles
	}
	s.queued[c], q.cells = true, append(q.cells, c)
}

// dequeue prefers single vertices, which split the most for the least work.
func (s *search) dequeue() (c int32, ok bool) {
	if c, ok = s.singles.pop(); !ok {
		c, ok = s.larger.pop()
	}
	if ok {
		s.queued[c] = false
	}
	return c, ok
}

// colour splits a partition of one cell by the ranks of the vertices' colours,
// and queues every cell.
func (s *search) colour(ranks []uint64) {
	if len(ranks) == 0 {
		return
	}
	for v, rank := range ranks {
		s.count[v] = int32(rank) + 1
	}
	s.enqueue(0)
	s.hits[0] = s.size[0]
	s.split(0)
}

// refine splits cells until the partition is equitable: all the vertices of one
// cell have equally many links of each kind into each cell. It gives up, and
// returns false, as soon as the trace falls behind the best one.
func (s *search) refine() bool {
	alive := true
	for c, ok := s.dequeue(); ok; c, ok = s.dequeue() {
		if alive && !s.discrete() {
			alive = s.trace.record(s.splitBy(c)) && !s.work.stopped
		}
	}
	return alive
}

// splitBy splits every cell by its vertices' links to c, one kind at a time. It
// returns a hash of what it saw.
func (s *search) splitBy(c int32) uint64 {
	buckets, kinds := s.work.buckets, s.kinds[:0]
	for _, v := range s.members(c) {
		links := s.linksOf(v)
		if len(buckets) == 1 && len(links) > 0 {
			kinds, buckets[0] = append(kinds[:0], 0), append(buckets[0], links...)
			continue
		}
		for _, l := range links {
			if len(buckets[l.kind]) == 0 {
				kinds = append(kinds, l.kind)
			}
			buckets[l.kind] = append(buckets[l.kind], l)
		}
	}
	s.kinds = kinds
	slices.Sort(kinds)
	h := uint64(c)
	for _, kind := range kinds {
		s.work.spend(4 + len(buckets[kind]))
		h = mix(h, uint64(kind)+s.tally(buckets[kind]))
		buckets[kind] = buckets[kind][:0]
		slices.Sort(s.touched)
		for _, c := range s.touched {
			h = mix(h, s.split(c))
		}
	}
	return h
}

// tally counts the links to each vertex, and moves those that have any to
// the end of their cells. For cells of one vertex it only returns a hash.
func (s *search) tally(links []link) (h uint64) {
	s.touched = s.touched[:0]
	count, cell, size := s.count, s.cell, s.size
	for _, l := range links {
		v := l.to
		if count[v] > 0 {
			count[v]++
			continue
		}
		c := cell[v]
		if size[c] == 1 {
			h += mix(0, uint64(c))
			continue
		}
		if s.hits[c] == 0 {
			s.touched = append(s.touched, c)
		}
		count[v] = 1
		s.hits[c]++
		s.move(v, c+size[c]-s.hits[c])
	}
	return h
}

// split divides c by rising count, in time that depends on its hits alone, and
// returns a hash of the parts. Unless c is still queued, its largest part need
// not be (Hopcroft, 1971).
func (s *search) split(c int32) uint64 {
	end := c + s.size[c]
	from := end - s.hits[c]
	s.hits[c] = 0
	s.sortByCount(from, end)
	h, largest, cuts := uint64(c), c, len(s.trail)
	for i := end - 1; i >= from; i-- {
		count := s.count[s.order[i]]
		s.count[s.order[i]] = 0
		if i > from && s.count[s.order[i-1]] == count {
			continue
		}
		if h = mix(h, pack(i, count)); i > c {
			s.cut(c, i)
		}
	}
	parts := s.trail[cuts:]
	if !s.queued[c] {
		for _, p := range parts {
			if s.size[p.part] > s.size[largest] {
				largest = p.part
			}
		}
	}
	if largest != c {
		s.enqueue(c)
	}
	for _, p := range parts {
		if p.part != largest {
			s.enqueue(p.part)
		}
	}
	return h
}

func (s *search) sortByCount(from, to int32) {
	vertices := s.order[from:to]
	first := s.count[vertices[0]]
	if !slices.ContainsFunc(vertices[1:], func(v int32) bool { return s.count[v] != first }) {
		return
	}
	s.words = s.words[:0]
	for _, v := range vertices {
		s.words = append(s.words, pack(s.count[v], v))
	}
	slices.Sort(s.words)
	s.work.spend(4 * len(vertices))
	for i, word := range s.words {
		vertices[i], s.place[int32(word)] = int32(word), from+int32(i)
	}
}

// A trace is the sequence of hashes that refinement yields on the way from the
// root of the search tree to a leaf. The canonical leaf has the greatest, so a
// path can be left at the first hash that is less than the best path's.
type trace struct {
	best  []uint64
	at    int  // the length of the present path's trace
	ahead bool // the present path beats all before it, and is writing best
	limit int  // if positive, the length at which to give up
}

func (t *trace) reset() { *t = trace{best: t.best[:0], ahead: true} }

// record adds h to the present path, and reports whether that can still win.
func (t *trace) record(h uint64) bool {
	if !t.ahead && t.at < len(t.best) && h <= t.best[t.at] {
		t.at++
		return h == t.best[t.at-1]
	}
	t.best, t.at, t.ahead = append(t.best[:t.at], h), t.at+1, true
	return t.at != t.limit
}
