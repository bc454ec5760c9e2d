package similarity

import (
	"slices"

	"example.com/simdb/graph"
)

type arc struct{ to, label int32 }

type side struct {
	label []int32
	arcs  [][]arc
	edges int
}

func intern(ids map[string]int32, name string) int32 {
	id, ok := ids[name]
	if !ok {
		id = int32(len(ids))
		ids[name] = id
	}
	return id
}

func (s *Solver) load(d *side, g *graph.Graph) {
	*d = side{edges: g.NumEdges()}
	for v := range g.NumNodes() {
		var arcs []arc
		for w, label := range g.Neighbors(v) {
			arcs = append(arcs, arc{int32(w), intern(s.edgeIDs, label)})
		}
		d.label, d.arcs = append(d.label, intern(s.nodeIDs, g.Label(v))), append(d.arcs, arcs)
	}
}

func (s *Solver) pair(b *graph.Graph) {
	s.load(&s.b, b)
	if s.q, s.g = &s.a, &s.b; len(s.q.label) > len(s.g.label) {
		s.q, s.g = s.g, s.q
	}
}

func (s *Solver) result(lower int, p *partial) Result {
	r := Result{Lower: lower, Upper: p.bound()}
	from := p.image
	if s.q != &s.a {
		from = p.source
	}
	for _, v := range from {
		r.Mapping = append(r.Mapping, int(v))
	}
	return r
}

type star [4]int32

func (s *star) add(label, d int32) { s[3] += d; s[label%3] += d }
func (s *star) common(t *star) int32 {
	return min(s[0], t[0]) + min(s[1], t[1]) + min(s[2], t[2]) + min(s[3], t[3])
}

type partial struct {
	q, g           *side
	image, source  []int32
	freeQ, freeG   []star
	innerQ, innerG star
	countQ, countG []int32
	hope           int32
}

func (p *partial) clone() *partial {
	c := *p
	c.image, c.source, c.freeQ, c.freeG = slices.Clone(p.image), slices.Clone(p.source), slices.Clone(p.freeQ), slices.Clone(p.freeG)
	c.countQ, c.countG = slices.Clone(p.countQ), slices.Clone(p.countG)
	return &c
}

func (s *Solver) root() *partial {
	p := &partial{q: s.q, g: s.g}
	start := func(d *side, inner *star) (none []int32, free []star, count []int32) {
		free, count = make([]star, len(d.label)), make([]int32, len(s.nodeIDs))
		for v, arcs := range d.arcs {
			count[d.label[v]]++
			for _, a := range arcs {
				if free[v].add(a.label, 1); int(a.to) > v {
					inner.add(a.label, 1)
				}
			}
		}
		return slices.Repeat([]int32{-1}, len(d.label)), free, count
	}
	p.image, p.freeQ, p.countQ = start(s.q, &p.innerQ)
	p.source, p.freeG, p.countG = start(s.g, &p.innerG)
	for l := range p.countQ {
		p.hope += min(p.countQ[l], p.countG[l])
	}
	return p
}

func (p *partial) bound() int {
	return len(p.source) + p.q.edges + p.g.edges - int(p.hope+p.innerQ.common(&p.innerG))
}

func (p *partial) assign(u, v int32) {
	p.shift(u, v, -1)
	p.image[u], p.source[v] = v, u
	p.hope += p.freeQ[u].common(&p.freeG[v])
}

func (p *partial) unassign(u, v int32) {
	p.hope -= p.freeQ[u].common(&p.freeG[v])
	p.image[u], p.source[v] = -1, -1
	p.shift(u, v, 1)
}

func (p *partial) shift(u, v, d int32) {
	lu, lv := p.q.label[u], p.g.label[v]
	if lu == lv {
		p.countQ[lu] += d
		p.countG[lu] += d
	} else {
		p.hope -= min(p.countQ[lu], p.countG[lu]) + min(p.countQ[lv], p.countG[lv])
		p.countQ[lu] += d
		p.countG[lv] += d
		p.hope += min(p.countQ[lu], p.countG[lu]) + min(p.countQ[lv], p.countG[lv])
	}
	for _, a := range p.q.arcs[u] {
		if w := p.image[a.to]; w >= 0 {
			p.hope -= p.freeQ[a.to].common(&p.freeG[w])
			p.freeQ[a.to].add(a.label, d)
			p.hope += p.freeQ[a.to].common(&p.freeG[w])
			for _, b := range p.g.arcs[v] {
				if b.to == w {
					if p.hope -= d; a.label == b.label {
						p.hope -= d
					}
				}
			}
		} else {
			p.freeQ[a.to].add(a.label, d)
			p.innerQ.add(a.label, d)
		}
	}
	for _, b := range p.g.arcs[v] {
		if x := p.source[b.to]; x >= 0 {
			p.hope -= p.freeQ[x].common(&p.freeG[b.to])
			p.freeG[b.to].add(b.label, d)
			p.hope += p.freeQ[x].common(&p.freeG[b.to])
		} else {
			p.freeG[b.to].add(b.label, d)
			p.innerG.add(b.label, d)
		}
	}
}

func (s *Solver) order() []int32 {
	count := s.root().countG
	var order []int32
	pull := make([]int32, len(s.q.label))
	for range pull {
		best, score := 0, int32(-1<<30)
		for u, links := range pull {
			if x := links<<16 + int32(len(s.q.arcs[u])) - count[s.q.label[u]]; links >= 0 && x > score {
				best, score = u, x
			}
		}
		order, pull[best] = append(order, int32(best)), -1<<20
		for _, a := range s.q.arcs[best] {
			pull[a.to]++
		}
	}
	return order
}

func (s *Solver) beam(width int) *partial {
	type child struct {
		from     *partial
		v, bound int32
	}
	level := []*partial{s.root()}
	var children []child
	for _, u := range s.order() {
		children = children[:0]
		for _, p := range level {
			for v, x := range p.source {
				if x < 0 {
					p.assign(u, int32(v))
					children = append(children, child{p, int32(v), int32(p.bound())})
					p.unassign(u, int32(v))
				}
			}
		}
		slices.SortStableFunc(children, func(x, y child) int { return int(x.bound - y.bound) })
		level = level[:0]
		for _, c := range children[:min(width, len(children))] {
			p := c.from.clone()
			p.assign(u, c.v)
			level = append(level, p)
		}
	}
	return level[0]
}
