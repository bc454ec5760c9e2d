package picture

import (
	"example.com/simdb/graph"
	"example.com/simdb/similarity"
)

// A Part is some nodes and edges of a graph, to be highlighted. An edge's label
// counts only in a directed graph, where it tells parallel edges apart.
type Part struct {
	Nodes []int
	Edges []graph.Edge
}

// inPart stands among the edits of a figure for what is highlighted.
const inPart similarity.Op = 100

// highlight marks a part of a whole figure, by the numbers of its nodes, and cuts
// the figure down around it if need be.
func (f *figure) highlight(part Part) {
	named := make(map[int]bool)
	var path similarity.EditPath
	for _, v := range part.Nodes {
		named[v], path = true, append(path, similarity.Edit{Op: inPart, U: v, V: -1})
	}
	for _, e := range part.Edges {
		if !f.whole.Directed() {
			e.U, e.V = min(e.U, e.V), max(e.U, e.V)
		}
		named[e.U], path = true, append(path, similarity.Edit{Op: inPart, U: e.U, V: e.V, From: e.Label})
	}
	f.cut(named)
	f.mark(path, nil, func(e similarity.Edit) string { return e.From })
}

// onBand reports whether v is a bare atom at the end of a highlighted bond, which
// shows it well enough. A badge would hide the corner.
func (d *drawing) onBand(v int) bool {
	for w := range d.f.Neighbors(v) {
		if d.f.edgeEdit(v, w) == inPart {
			return d.bare(v)
		}
	}
	return false
}
