package fingerprint

import (
	"encoding/binary"
	"slices"
)

// A Query says which features a graph must have if it is to contain a pattern.
// The zero value asks for none.
type Query struct {
	all    []Feature
	some   [][]Feature // one of each list
	either [][]*Query  // likewise
}

// An Edge of a pattern has one of some labels, or any if they are nil.
type Edge struct {
	U, V   int
	Labels []string
}

const (
	maxChoices = 8    // a tree that can be labelled in more ways says too little
	maxTrees   = 4096 // of a pattern that are looked at
)

// NewQuery returns that of a pattern whose nodes each have one of some labels, or
// any if those are nil. No two edges may be able to land on the same one.
func NewQuery(nodes [][]string, edges []Edge, directed bool) *Query {
	w := walker{query: new(Query), nodes: make([]choice, len(nodes)), out: make([][]int, len(nodes))}
	counts := make(map[uint64]int)
	for v, labels := range nodes {
		var features []Feature
		for _, label := range labels {
			h := hashNode(label)
			w.nodes[v].hashes, features = append(w.nodes[v].hashes, [2]uint64{h}), append(features, occurrence(h, 1))
		}
		if len(labels) == 1 {
			h := w.nodes[v].hashes[0][0]
			counts[h]++
			features[0] = occurrence(h, min(counts[h], maxCount))
		}
		w.query.require(features)
	}
	for _, e := range edges {
		if e.U == e.V || len(e.Labels) == 0 || len(nodes[e.U]) == 0 || len(nodes[e.V]) == 0 {
			continue
		}
		var c choice
		for _, label := range e.Labels {
			c.hashes = append(c.hashes, hashEdge(label, directed))
		}
		w.out[e.U], w.out[e.V] = append(w.out[e.U], len(w.ends)), append(w.out[e.V], len(w.ends)+1)
		w.edges, w.ends = append(w.edges, c), append(w.ends, e.U, e.V)
	}
	w.walk()
	slices.Reverse(w.query.all) // the largest trees are the rarest
	slices.SortStableFunc(w.query.some, func(a, b []Feature) int { return len(a) - len(b) })
	return w.query
}

// Require makes q ask for all that one of some others does, too.
func (q *Query) Require(others ...*Query) { q.either = append(q.either, others) }

func (q *Query) require(some []Feature) {
	slices.Sort(some)
	switch some = slices.Compact(some); {
	case len(some) == 0 || slices.ContainsFunc(some, func(f Feature) bool { return slices.Contains(q.all, f) }):
	case len(some) == 1:
		q.all = append(q.all, some[0])
	case !slices.ContainsFunc(q.some, func(other []Feature) bool { return slices.Equal(some, other) }):
		q.some = append(q.some, slices.Clone(some))
	}
}

// Admits reports whether some graph of a summary may contain the pattern.
func (q *Query) Admits(s Summary) bool {
	for _, f := range q.all {
		if !s.has(f) {
			return false
		}
	}
	for _, some := range q.some {
		if !slices.ContainsFunc(some, s.has) {
			return false
		}
	}
	for _, either := range q.either {
		if !slices.ContainsFunc(either, func(q *Query) bool { return q.Admits(s) }) {
			return false
		}
	}
	return true
}

// Screen returns those of some rows that may contain the pattern.
func (q *Query) Screen(s Slices, rows Rows) Rows {
	stride := (len(s) - MaxRows/8) / Width
	load := func(f Feature) (a, b, c, d uint64) {
		slice, word := (*[MaxRows / 8]byte)(s[f.slice()*stride:]), binary.LittleEndian
		return word.Uint64(slice[:]), word.Uint64(slice[8:]), word.Uint64(slice[16:]), word.Uint64(slice[24:])
	}
	keep := func(a, b, c, d uint64) (left bool) {
		rows = Rows{rows[0] & a, rows[1] & b, rows[2] & c, rows[3] & d}
		return rows[0]|rows[1]|rows[2]|rows[3] != 0
	}
	for _, f := range q.all {
		if !keep(load(f)) {
			return rows
		}
	}
	for _, some := range q.some {
		var a, b, c, d uint64
		for _, f := range some {
			w, x, y, z := load(f)
			a, b, c, d = a|w, b|x, c|y, d|z
		}
		if !keep(a, b, c, d) {
			return rows
		}
	}
	for _, either := range q.either {
		var a, b, c, d uint64
		for _, q := range either {
			r := q.Screen(s, rows)
			a, b, c, d = a|r[0], b|r[1], c|r[2], d|r[3]
		}
		keep(a, b, c, d)
	}
	return rows
}

// A choice is the hashes of the labels that a node or an edge may have, and the one that is being tried.
type choice struct {
	hashes [][2]uint64
	taken  int
}

// A walker finds the trees of a pattern. Edge i has the arcs 2i and 2i+1.
type walker struct {
	query        *Query
	nodes, edges []choice
	ends         []int   // where each arc starts
	out          [][]int // the arcs of each node
	trees        int
}

// walk adds the trees to the query, from the smallest kind to the largest.
func (w *walker) walk() {
	for a := 0; a < len(w.ends); a += 2 {
		w.add(kindEdge, a, a^1)
	}
	pairs := func(use func(a, b int, later []int)) {
		for _, arcs := range w.out {
			for i, a := range arcs {
				for j := i + 1; j < len(arcs) && w.trees < maxTrees; j++ {
					use(a, arcs[j], arcs[j+1:])
				}
			}
		}
	}
	pairs(func(a, b int, later []int) {
		w.add(kindPath2, a, b)
		for _, c := range later {
			w.add(kindStar, a, b, c)
		}
	})
	extend := func(kind Feature, a, b int) {
		for _, x := range w.out[w.ends[a^1]] {
			for _, y := range w.out[w.ends[b^1]] {
				if x != a^1 && y != b^1 {
					w.add(kind, a, x, b, y)
				}
			}
		}
	}
	for a := 0; a < len(w.ends) && w.trees < maxTrees; a += 2 {
		extend(kindPath3, a, a^1)
	}
	pairs(func(a, b int, _ []int) { extend(kindPath4, a, b) })
}

// add requires one of the labellings of a tree. Four arcs are two branches of two each.
func (w *walker) add(kind Feature, arcs ...int) {
	if w.trees++; w.trees > maxTrees {
		return
	}
	open, ways := make([]*choice, 0, 12), 1
	for _, a := range arcs {
		for _, c := range [...]*choice{&w.nodes[w.ends[a]], &w.nodes[w.ends[a^1]], &w.edges[a/2]} {
			if len(c.hashes) > 1 && !slices.Contains(open, c) {
				open, ways = append(open, c), min(ways*len(c.hashes), maxChoices+1)
			}
		}
	}
	if ways > maxChoices {
		return
	}
	features := make([]Feature, 0, maxChoices)
	for way := range ways {
		for _, c := range open {
			c.taken, way = way%len(c.hashes), way/len(c.hashes)
		}
		sum := kind
		if len(arcs) == 4 {
			sum += (w.step(arcs[0]).inner ^ w.step(arcs[1]).outer) + (w.step(arcs[2]).inner ^ w.step(arcs[3]).outer)
		} else {
			for _, a := range arcs {
				sum += w.step(a).outer
			}
		}
		features = append(features, sum&featureMask)
	}
	w.query.require(features)
}

func (w *walker) step(a int) step {
	from, to, edge := &w.nodes[w.ends[a]], &w.nodes[w.ends[a^1]], &w.edges[a/2]
	return hashStep(from.hashes[from.taken][0], edge.hashes[edge.taken][a%2], to.hashes[to.taken][0])
}
