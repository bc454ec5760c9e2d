package align

import "math/bits"

// share returns twice the agreement that u, of the first graph, adds to a matching.
// An edge to a node that has another mate in the other matching counts half.
func (g *union) share(u int32, mate, other []int32) (twice int32) {
	v := mate[u]
	if v < 0 {
		return 0
	}
	if twice = 2 * g.conserved(g.loops[u], g.loops[v]); g.label[u] == g.label[v] {
		twice += 2
	}
	for _, l := range g.linksOf(u) {
		if w := mate[l.to]; w >= 0 {
			n := g.conserved(l.kind, g.between(v, w))
			if twice += n; other[l.to] == w {
				twice += n
			}
		}
	}
	return twice
}

// differs reports whether a node of the first graph and its mate are not the same in
// their labels and edges.
func (g *union) differs(u int32, mate []int32) bool {
	v := mate[u]
	if v < 0 || g.label[u] != g.label[v] || g.loops[u] != g.loops[v] || g.degree(u) != g.degree(v) {
		return true
	}
	for _, l := range g.linksOf(u) {
		if g.between(v, mate[l.to]) != l.kind {
			return true
		}
	}
	return false
}

// findFaults lists the nodes at which the current matching is not an isomorphism.
func (a *Aligner) findFaults() {
	a.faults = a.faults[:0]
	for v := range a.nodes() {
		if a.current[v] < 0 || v < a.split && a.differs(v, a.current) {
			a.faults = append(a.faults, v)
		}
	}
	a.spend(3*len(a.current) + 3*len(a.links))
}

// ruin makes mate the current matching without the pairs around some of its faults.
func (a *Aligner) ruin() {
	a.mate, a.seen = append(a.mate[:0], a.current...), filled(a.seen, a.nodes(), false)
	list := a.list[:0]
	release := func(v int32) {
		if !a.seen[v] {
			a.seen[v], a.mate[v], list = true, -1, append(list, v)
			if w := a.current[v]; w >= 0 {
				a.seen[w], a.mate[w], list = true, -1, append(list, w)
			}
		}
	}
	const manyFaults = 32
	centres := min(len(a.faults), manyFaults)
	if a.random.IntN(2) == 0 {
		centres = 1 + a.random.IntN(centres)
	}
	for i := range centres {
		j := i + a.random.IntN(len(a.faults)-i)
		a.faults[i], a.faults[j] = a.faults[j], a.faults[i]
		release(a.faults[i])
	}
	size := len(list) << (1 + a.random.IntN(max(bits.Len(uint(len(a.mate)/len(list)))-1, 1)))
	for i := 0; i < len(list) && len(list) < size; i++ {
		if links := a.linksOf(list[i]); len(links) <= size {
			for _, l := range links {
				release(l.to)
			}
		}
	}

	a.list = list
	small := min(len(list), int(a.split)/4) >> a.random.IntN(4)
	if a.random.IntN(4) == 0 {
		small = int(a.split) / 2 // such as one that grew from a seed of its own, as a mirror image
	}
	a.releaseParts(small)
}

// releaseParts frees the small parts of the first graph that hang from its free
// nodes. They would only pull the old pairs back.
func (a *Aligner) releaseParts(small int) {
	list := a.list
	for root := range a.split {
		if a.seen[root] {
			continue
		}
		list, a.seen[root] = append(list[:0], root), true
		hangs := false
		for i := 0; i < len(list); i++ {
			for _, l := range a.linksOf(list[i]) {
				if hangs = hangs || a.mate[l.to] < 0; !a.seen[l.to] {
					list, a.seen[l.to] = append(list, l.to), true
				}
			}
		}
		if hangs && len(list) <= small {
			for _, u := range list {
				if v := a.mate[u]; v >= 0 {
					a.mate[u], a.mate[v] = -1, -1
				}
			}
		}
	}
	a.list = list
	a.spend(5*len(a.mate) + 2*len(a.links))
}

// recombine is partition crossover. The nodes at which two matchings differ fall into
// parts that share no edge and no mate. It gives kept each part in which other is no
// worse, and returns twice the agreement that this adds.
func (a *Aligner) recombine(kept, other []int32) (gain int32) {
	a.seen = filled(a.seen, a.split, false)
	a.spend(2 * int(a.split))
	part := a.list
	add := func(u int32) {
		if u >= 0 && kept[u] != other[u] && !a.seen[u] {
			a.seen[u], part = true, append(part, u)
		}
	}
	for root := range a.split {
		part = part[:0]
		add(root)
		change := int32(0)
		for i := 0; i < len(part); i++ {
			u := part[i]
			change += a.share(u, other, kept) - a.share(u, kept, other)
			for _, l := range a.linksOf(u) {
				add(l.to)
			}
			if v := kept[u]; v >= 0 {
				add(other[v])
			}
			if v := other[u]; v >= 0 {
				add(kept[v])
			}
			a.spend(20 + 20*int(a.degree(u)))
		}
		if change < 0 {
			continue
		}
		gain += change
		for _, u := range part {
			if v := kept[u]; v >= 0 {
				kept[v] = -1
			}
		}
		for _, u := range part {
			if kept[u] = other[u]; kept[u] >= 0 {
				kept[kept[u]] = u
			}
		}
	}
	a.list = part
	return gain
}
