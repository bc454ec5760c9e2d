package canon

// A partition is a sequence of cells of vertices. A cell is named by its first
// place. The order of the cells does not depend on the numbering of the graph;
// the order within one means nothing.
type partition struct {
	order []int32 // the vertex in each place
	place []int32 // of each vertex
	cell  []int32 // of each vertex
	size  []int32 // of each cell
	cells int
	trail []cut // for undoing
}

// A cut records that the cell named part was the end of the cell named whole.
type cut struct{ whole, part int32 }

// unite makes p one cell of n vertices.
func (p *partition) unite(n int) {
	p.order, p.place, p.cell, p.size = resized(p.order, n), resized(p.place, n), zeroed(p.cell, n), resized(p.size, n)
	for v := range int32(n) {
		p.order[v], p.place[v], p.size[v] = v, v, int32(n)
	}
	p.cells, p.trail = min(n, 1), p.trail[:0]
}

func (p *partition) discrete() bool          { return p.cells == len(p.order) }
func (p *partition) members(c int32) []int32 { return p.order[c : c+p.size[c]] }

// move exchanges v with the vertex in a place of the same cell.
func (p *partition) move(v, place int32) {
	other, old := p.order[place], p.place[v]
	p.order[old], p.place[other] = other, old
	p.order[place], p.place[v] = v, place
}

// cut makes a new cell of the places of c from part on.
func (p *partition) cut(c, part int32) {
	p.size[part], p.size[c] = c+p.size[c]-part, part-c
	for _, v := range p.members(part) {
		p.cell[v] = part
	}
	p.cells++
	p.trail = append(p.trail, cut{c, part})
}

// individualise gives v a cell of its own, after the rest of its present one.
func (p *partition) individualise(v int32) {
	if c := p.cell[v]; p.size[c] > 1 {
		last := c + p.size[c] - 1
		p.move(v, last)
		p.cut(c, last)
	}
}

// undo takes back all but the first n cuts.
func (p *partition) undo(n int) {
	for i := len(p.trail) - 1; i >= n; i-- {
		c := p.trail[i]
		for _, v := range p.members(c.part) {
			p.cell[v] = c.whole
		}
		p.size[c.whole] += p.size[c.part]
		p.cells--
	}
	p.trail = p.trail[:n]
}

// largest returns the first of the largest cells.
func (p *partition) largest() (best int32) {
	for c := int32(0); int(c) < len(p.order); c += p.size[c] {
		if p.size[c] > p.size[best] {
			best = c
		}
	}
	return best
}

// orbits is a union-find forest of vertices, in which a root is the least of its tree.
type orbits []int32

// apart returns n orbits of one vertex each, in the memory of o.
func (o orbits) apart(n int) orbits {
	o = resized(o, n)
	for v := range o {
		o[v] = int32(v)
	}
	return o
}

func (o orbits) find(v int32) int32 {
	for o[v] != v {
		o[v] = o[o[v]]
		v = o[v]
	}
	return v
}

func (o orbits) join(u, v int32) {
	u, v = o.find(u), o.find(v)
	o[max(u, v)] = min(u, v)
}
