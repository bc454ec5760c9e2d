package picture

import (
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/layout"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/source"
	"example.com/simdb/similarity"
)

// Of a larger graph a picture shows an excerpt, around the edits.
const (
	maxNodes = 250
	maxEdges = 1000
)

// A figure is one graph as it will be drawn.
type figure struct {
	*graph.Graph
	whole   *graph.Graph             // of which Graph may be an excerpt
	nodes   []int                    // what whole calls each node
	numbers []int                    // what the edit path calls each node
	at      []complex128             // in bond lengths
	edits   map[[2]int]similarity.Op // of nodes, and of undirected edges
	arcs    []arc                    // of a directed graph, for which Graph gives only the layout

	depiction *molecule.Depiction // of whole, or nil
}

// nodeEdit returns what happens to node v, or 0.
func (f *figure) nodeEdit(v int) similarity.Op { return f.edits[[2]int{f.numbers[v], -1}] }

// edgeEdit returns what happens to the edge between u and v, or 0.
func (f *figure) edgeEdit(u, v int) similarity.Op { return f.edits[pair(f.numbers[u], f.numbers[v])] }

// touched reports whether an edit names node v.
func (f *figure) touched(v int) bool {
	for w := range f.Neighbors(v) {
		if f.edgeEdit(v, w) != 0 {
			return true
		}
	}
	return f.nodeEdit(v) != 0 || slices.ContainsFunc(f.arcs, func(a arc) bool { return a.edit != 0 && (a.U == v || a.V == v) })
}

// whole returns the figure of all of r's graph, not yet laid out.
func whole(r graph.Record, s style) *figure {
	f := &figure{Graph: r.Graph, whole: r.Graph, nodes: make([]int, r.Graph.NumNodes())}
	for v := range f.nodes {
		f.nodes[v] = v
	}
	f.numbers = f.nodes
	if s.formula {
		f.depiction = source.Depict(r)
	}
	return f
}

// portrait returns the figure of r alone.
func portrait(r graph.Record, s style) *figure {
	f := whole(r, s)
	f.cut(nil)
	f.direct(nil, nil)
	f.at = s.layout(f, nil)
	return f
}

// compare returns the figures of a and b with the edits that mapping implies under
// the costs, and matched nodes in matching places. The first follows known, a portrait
// of a, if that is not nil.
func compare(a, b graph.Record, mapping []int, costs similarity.Costs, s style, known *figure) (before, after *figure, err error) {
	path, _, err := costs.EditPath(a.Graph, b.Graph, mapping)
	if err != nil {
		return nil, nil, err
	}
	before, after = numberAlike(a, b, mapping, s)

	// Both excerpts start from the same nodes, so that they show the same part.
	named := make(map[int]bool)
	for _, e := range path {
		named[e.U], named[e.V] = true, true
	}
	before.cut(named)
	after.cut(named)
	before.mark(path, inserted, func(e similarity.Edit) string { return e.From })
	after.mark(path, deleted, func(e similarity.Edit) string { return e.To })
	layOutAlike(before, after, s, known)
	return before, after, nil
}

// numberAlike returns the whole figures of a and b, in which mapped nodes have one number.
func numberAlike(a, b graph.Record, mapping []int, s style) (before, after *figure) {
	before, after = whole(a, s), whole(b, s)
	after.numbers = slices.Repeat([]int{-1}, after.NumNodes())
	for v, w := range mapping {
		if w >= 0 {
			after.numbers[w] = v
		}
	}
	next := before.NumNodes()
	for w, v := range after.numbers {
		if v < 0 {
			after.numbers[w] = next
			next++
		}
	}
	return before, after
}

// layOutAlike puts the nodes of one number in matching places.
func layOutAlike(before, after *figure, s style, known *figure) {
	if !s.atoms && !s.placed && overlay(before, after, known) {
		return
	}
	if known != nil && known.Graph == before.Graph {
		before.at = known.at
	} else {
		before.at = s.layout(before, nil)
	}
	after.at = s.layout(after, before.anchors(after.numbers))
}

// mark gives f the edits of a path but for those of one kind, which belong to the
// other figure. The function tells the label that an edit has on the side of f.
func (f *figure) mark(path similarity.EditPath, others *mark, labelOf func(similarity.Edit) string) {
	var ofArcs similarity.EditPath
	f.edits = make(map[[2]int]similarity.Op)
	for _, e := range path {
		switch {
		case marks[e.Op] == others || marks[e.Op] == nil:
		case e.Op == similarity.MoveNode && f.edits[[2]int{e.U, e.V}] != 0: // it is also relabelled
		case e.V >= 0 && f.whole.Directed():
			ofArcs = append(ofArcs, e)
		default:
			f.edits[[2]int{e.U, e.V}] = e.Op
		}
	}
	f.direct(ofArcs, labelOf)
}

// anchors returns where f, which may be nil, has the nodes with these numbers.
func (f *figure) anchors(numbers []int) layout.Anchors {
	if f == nil {
		return nil
	}
	anchors := layout.Anchors{}
	for w, number := range numbers {
		if v := slices.Index(f.numbers, number); v >= 0 {
			anchors[w] = f.at[v]
		}
	}
	return anchors
}

// overlay lays out the union of two figures, turned to face as known does. A
// network has no angles to keep, so matched nodes can share their exact place.
// It reports false if the two differ so much that the union would be a tangle.
func overlay(before, after, known *figure) bool {
	numbers := slices.Compact(slices.Sorted(slices.Values(slices.Concat(before.numbers, after.numbers))))
	var edges []graph.Edge
	for _, f := range []*figure{before, after} {
		for e := range f.Edges() {
			edges = append(edges, graph.Edge{U: slices.Index(numbers, f.numbers[e.U]), V: slices.Index(numbers, f.numbers[e.V])})
		}
	}
	union, _ := graph.New(make([]string, len(numbers)), edges) // every end is among the numbers
	if larger := max(before.NumEdges(), after.NumEdges()); union.NumEdges() > larger+larger/5+8 {
		return false
	}
	at := layout.Stress(union, known.anchors(numbers))
	for _, f := range []*figure{before, after} {
		for _, number := range f.numbers {
			f.at = append(f.at, at[slices.Index(numbers, number)])
		}
	}
	return true
}

// cut reduces a figure that is too large to the nodes nearest to the first few
// whose numbers are named.
func (f *figure) cut(named map[int]bool) {
	if f.NumNodes() <= maxNodes && f.NumEdges() <= maxEdges {
		return
	}
	const maxSeeds = 12
	byNumber := slices.Clone(f.nodes)
	slices.SortFunc(byNumber, func(v, w int) int { return f.numbers[v] - f.numbers[w] })
	var nodes []int
	kept, edges := make(map[int]bool), 0
	full := func() bool { return len(nodes) == maxNodes || edges >= maxEdges }
	keep := func(v int) {
		if kept[v] || full() {
			return
		}
		nodes, kept[v] = append(nodes, v), true
		for w := range f.Neighbors(v) {
			if kept[w] {
				edges++
			}
		}
	}
	for _, v := range byNumber {
		if named[f.numbers[v]] && len(nodes) < maxSeeds {
			keep(v)
		}
	}
	visited := 0
	for _, v := range byNumber {
		for ; visited < len(nodes); visited++ {
			for w := range f.Neighbors(nodes[visited]) {
				keep(w)
			}
		}
		keep(v)
	}
	numbers := make([]int, len(nodes))
	for i, v := range nodes {
		numbers[i] = f.numbers[v]
	}
	f.Graph, f.nodes, f.numbers = layout.Induced(f.Graph, nodes), nodes, numbers
}
