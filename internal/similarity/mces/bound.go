package mces

// A reach is the scratch of [search.bound].
type reach struct {
	a, b        flood
	free, spare []int // by kind of arc; all zero between uses
}

func newReach(p *problem) reach {
	flood := func(nodes int) flood { return flood{seen: make([]bool, nodes), edges: make([]int, len(p.classes))} }
	return reach{flood(len(p.a.Nodes)), flood(len(p.b.Nodes)), make([]int, 2*len(p.classes)), make([]int, 2*len(p.classes))}
}

// A flood counts the edges among unmapped nodes that some of them can reach.
type flood struct {
	seen  []bool
	queue []int32
	edges []int // by class
}

func (f *flood) reset() {
	clear(f.seen)
	clear(f.edges)
	f.queue = f.queue[:0]
}

func (f *flood) add(v int32) {
	if !f.seen[v] {
		f.seen[v], f.queue = true, append(f.queue, v)
	}
}

func (f *flood) run(at [][]arc, partner []int, usable func(arc) bool) {
	for k := 0; k < len(f.queue); k++ {
		v := f.queue[k]
		for _, e := range at[v] {
			if partner[e.to] < 0 && usable(e) {
				if f.add(e.to); e.to >= v {
					f.edges[e.kind/2]++
				}
			}
		}
	}
}

// bound limits the edges of any completion. An open edge at a mapped node needs an arc
// of its kind at that node's image. Any other needs an edge of its class, and in a
// connected subgraph both must be within reach of such arcs.
func (s *search) bound() int {
	r, most := &s.reach, s.kept
	r.a.reset()
	r.b.reset()
	for _, u := range s.order {
		arcs := s.atB[s.image[u]]
		for _, f := range arcs {
			if s.source[f.to] < 0 || !s.grows(f) {
				r.free[f.kind]++
				r.spare[f.kind]++
			}
		}
		for _, e := range s.atA[u] {
			if s.state[e.edge] != open || r.free[e.kind] == 0 || s.image[e.to] >= 0 && e.to < u {
				continue
			}
			if r.spare[e.kind]--; r.spare[e.kind] >= 0 {
				most++
			}
			if s.image[e.to] < 0 {
				r.a.add(e.to)
			}
		}
		for _, f := range arcs {
			if s.source[f.to] < 0 && r.spare[f.kind] < r.free[f.kind] {
				r.b.add(f.to)
			}
		}
		for _, f := range arcs {
			r.free[f.kind], r.spare[f.kind] = 0, 0
		}
	}
	if !s.Connected {
		r.a.addUnmapped(s.image)
		r.b.addUnmapped(s.source)
	}
	r.b.run(s.atB, s.source, func(arc) bool { return true })
	r.a.run(s.atA, s.image, func(e arc) bool { return s.state[e.edge] == open && r.b.edges[e.kind/2] > 0 })
	for class, edges := range r.a.edges {
		most += min(edges, r.b.edges[class])
	}
	return most
}

func (f *flood) addUnmapped(partner []int) {
	for v, other := range partner {
		if other < 0 {
			f.add(int32(v))
		}
	}
}
