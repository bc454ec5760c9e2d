package canon

import "slices"

// An adjacency is a graph in the form that the search needs. Two vertices with
// any arcs between them have one link each way. Its kind, a small number that
// does not depend on the numbering, stands for the labels of all those arcs in
// both directions. Loops have kinds of their own.
type adjacency struct {
	start []int32 // the links of v are links[start[v]:start[v+1]]
	links []link
}

type link struct{ to, kind int32 }

func (a *adjacency) linksOf(v int32) []link { return a.links[a.start[v]:a.start[v+1]] }

// complement returns the links that a lacks. It must have links of one kind, in
// order, and no loops.
func (a *adjacency) complement() adjacency {
	n := int32(len(a.start) - 1)
	c := adjacency{start: make([]int32, 1, n+1)}
	for v := range n {
		links := a.linksOf(v)
		for to := range n {
			if len(links) > 0 && links[0].to == to {
				links = links[1:]
			} else if to != v {
				c.links = append(c.links, link{to: to})
			}
		}
		c.start = append(c.start, int32(len(c.links)))
	}
	return c
}

// A builder is the memory for turning a Graph into an adjacency.
type builder struct {
	out, in        adjacency // here a kind is an index into keys
	keys, pairs    []uint64
	distinct       []uint64
	table, cursors []int32
}

// build makes a the adjacency of g, and returns the number of kinds.
func (b *builder) build(a *adjacency, g Graph) int {
	n := len(g.Colors)
	b.groupByTarget(g)
	b.transpose(&b.out, &b.in)
	b.bundle(g)
	bundles := uint64(b.rank(b.keys)) + 1 // with one for no arc
	b.transpose(&b.in, &b.out)

	a.start, a.links, b.pairs = resized(a.start, n+1), a.links[:0], b.pairs[:0]
	a.start[0] = 0
	for v := range int32(n) {
		for out, in := b.out.linksOf(v), b.in.linksOf(v); len(out)+len(in) > 0; {
			var to int32
			var forth, back uint64
			leaves := len(in) == 0 || len(out) > 0 && out[0].to <= in[0].to
			enters := len(out) == 0 || len(in) > 0 && in[0].to <= out[0].to
			if leaves {
				to, forth, out = out[0].to, b.keys[out[0].kind]+1, out[1:]
			}
			if enters {
				to, back, in = in[0].to, b.keys[in[0].kind]+1, in[1:]
			}
			if to == v {
				forth = bundles
			}
			a.links, b.pairs = append(a.links, link{to: to}), append(b.pairs, forth*bundles+back)
		}
		a.start[v+1] = int32(len(a.links))
	}
	kinds := b.rank(b.pairs)
	for i, kind := range b.pairs {
		a.links[i].kind = int32(kind)
	}
	return kinds
}

// groupByTarget lists in b.in the arcs into each vertex, with their indexes.
func (b *builder) groupByTarget(g Graph) {
	b.in.start = zeroed(b.in.start, len(g.Colors)+1)
	for _, arc := range g.Arcs {
		b.in.start[arc.To+1]++
	}
	next := b.allot(&b.in)
	for i, arc := range g.Arcs {
		b.in.links[next[arc.To]] = link{arc.From, int32(i)}
		next[arc.To]++
	}
}

// transpose makes dst the reverse of src, with each vertex's links in order.
func (b *builder) transpose(dst, src *adjacency) {
	dst.start = zeroed(dst.start, len(src.start))
	for _, l := range src.links {
		dst.start[l.to+1]++
	}
	next := b.allot(dst)
	for v := range int32(len(src.start) - 1) {
		for _, l := range src.linksOf(v) {
			dst.links[next[l.to]] = link{v, l.kind}
			next[l.to]++
		}
	}
}

// allot turns the degrees in a.start[1:] into offsets, and returns a copy.
func (b *builder) allot(a *adjacency) []int32 {
	for v := 1; v < len(a.start); v++ {
		a.start[v] += a.start[v-1]
	}
	a.links = resized(a.links, int(a.start[len(a.start)-1]))
	b.cursors = append(b.cursors[:0], a.start...)
	return b.cursors
}

// bundle merges the parallel arcs in b.out, and gives each link that is left a
// key for its multiset of labels.
func (b *builder) bundle(g Graph) {
	type bundle struct {
		at     int
		labels []uint32
	}
	var parallel []bundle
	b.keys = b.keys[:0]
	for v := range int32(len(g.Colors)) {
		row := b.out.linksOf(v)
		b.out.start[v] = int32(len(b.keys))
		for len(row) > 0 {
			first, at, run := row[0], len(b.keys), 1
			for run < len(row) && row[run].to == first.to {
				run++
			}
			if run > 1 {
				labels := make([]uint32, run)
				for i := range labels {
					labels[i] = g.Arcs[row[i].kind].Label
				}
				slices.Sort(labels)
				parallel = append(parallel, bundle{at, labels})
			}
			b.keys = append(b.keys, uint64(g.Arcs[first.kind].Label))
			b.out.links[at], row = link{first.to, int32(at)}, row[run:]
		}
	}
	b.out.start[len(g.Colors)], b.out.links = int32(len(b.keys)), b.out.links[:len(b.keys)]

	slices.SortFunc(parallel, func(x, y bundle) int { return slices.Compare(x.labels, y.labels) })
	key := uint64(1) << 32 // above every single label
	for i, p := range parallel {
		if i > 0 && !slices.Equal(p.labels, parallel[i-1].labels) {
			key++
		}
		b.keys[p.at] = key
	}
}

// colours returns the rank of each vertex's colour.
func (b *builder) colours(g Graph) []uint64 {
	b.keys = append(b.keys[:0], g.Colors...)
	b.rank(b.keys)
	return b.keys
}

// rank replaces each key by the number of distinct keys below it, and returns
// how many there are in all.
func (b *builder) rank(keys []uint64) int {
	if len(keys) == 0 {
		return 0
	}
	if most := slices.Max(keys); most < 2*uint64(len(keys))+64 {
		b.table = zeroed(b.table, int(most)+1)
		for _, key := range keys {
			b.table[key] = 1
		}
		total := int32(0)
		for key, present := range b.table {
			b.table[key], total = total, total+present
		}
		for i, key := range keys {
			keys[i] = uint64(b.table[key])
		}
		return int(total)
	}
	b.distinct = slices.Compact(append(b.distinct[:0], keys...))
	slices.Sort(b.distinct)
	b.distinct = slices.Compact(b.distinct)
	for i, key := range keys {
		at, _ := slices.BinarySearch(b.distinct, key)
		keys[i] = uint64(at)
	}
	return len(b.distinct)
}
