// Package subtree spells out what a Weisfeiler-Lehman colour stands for: as a tree,
// as the part of a graph that a node sees, and as SMARTS. It may import the graph layer.
package subtree

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/colour"
)

const maxText = 120

// An Unfolding writes out the trees that the colours of a graph stand for.
type Unfolding struct {
	g        *graph.Graph
	ends     [][]branch // by node: one for each edge
	last     colour.Colouring
	colours  [][]uint64   // by round and node
	branches [][][]branch // by round and node: its neighbours, grouped by their colour in that round
}

// A branch is a group of a node's neighbours that look alike from it.
type branch struct {
	way, edge   string // the way is empty in an undirected graph
	node, count int    // one of the neighbours, and their number
}

// The ways of a directed edge.
const leaving, entering, loop = "→", "←", "↻"

var opposite = map[string]string{leaving: entering, entering: leaving}

// Unfold returns round 0 of g.
func Unfold(g *graph.Graph) *Unfolding {
	u := &Unfolding{g: g, ends: make([][]branch, g.NumNodes())}
	var out, in string
	if g.Directed() {
		out, in = leaving, entering
	}
	for e := range g.Edges() {
		if e.U == e.V {
			u.ends[e.U] = append(u.ends[e.U], branch{way: loop, edge: e.Label, node: e.U})
			continue
		}
		u.ends[e.U] = append(u.ends[e.U], branch{way: out, edge: e.Label, node: e.V})
		u.ends[e.V] = append(u.ends[e.V], branch{way: in, edge: e.Label, node: e.U})
	}
	u.last.Set(g)
	u.colours = append(u.colours, slices.Clone(u.last.Colours))
	return u
}

// Deepen adds a round.
func (u *Unfolding) Deepen() {
	branches := make([][]branch, u.g.NumNodes())
	for v := range branches {
		branches[v] = groupNeighbours(u.g, u.ends[v], u.last.Colours)
	}
	u.last.Refine()
	u.colours, u.branches = append(u.colours, slices.Clone(u.last.Colours)), append(u.branches, branches)
}

// groupNeighbours returns the branches of a node with these ends, in an order that does not depend
// on the numbering of nodes.
func groupNeighbours(g *graph.Graph, all []branch, colours []uint64) []branch {
	order := func(x, y branch) int {
		return cmp.Or(
			strings.Compare(x.way, y.way),
			strings.Compare(g.Label(x.node), g.Label(y.node)),
			strings.Compare(y.edge, x.edge), // single before double
			cmp.Compare(colours[x.node], colours[y.node]))
	}
	var groups []branch
	slices.SortFunc(all, order)
	for i, b := range all {
		if i == 0 || order(all[i-1], b) != 0 {
			groups = append(groups, b)
		}
		groups[len(groups)-1].count++
	}
	return groups
}

// Colours returns those of the nodes in the last round.
func (u *Unfolding) Colours() []uint64 { return u.last.Colours }

// Text returns the tree of v in the last round, in the notation that package wl describes.
func (u *Unfolding) Text(v int) string {
	round := len(u.branches)
	text := u.appendTree(nil, v, round, branch{node: -1})
	if len(text) <= maxText {
		return string(text)
	}
	tail := fmt.Sprintf("… %08x", u.colours[round][v]>>32)
	cut := maxText - len(tail)
	for !utf8.RuneStart(text[cut]) {
		cut--
	}
	return string(text[:cut]) + tail
}

// appendTree appends the tree of the given depth below v, without the branch
// back to its parent. It gives up once the text is too long.
func (u *Unfolding) appendTree(text []byte, v, depth int, back branch) []byte {
	text = append(text, cmp.Or(legible(u.g.Label(v)), "*")...)
	if depth == 0 {
		return text
	}
	colours, separator := u.colours[depth-1], "("
	for _, b := range u.branches[depth-1][v] {
		if len(text) > maxText {
			break
		}
		if back.node >= 0 && b.way == back.way && b.edge == back.edge && colours[b.node] == colours[back.node] {
			b.count--
		}
		if b.count == 0 {
			continue
		}
		text, separator = append(text, separator...), ", "
		if b.count > 1 {
			text = fmt.Appendf(text, "%d×", b.count)
		}
		mark, known := edgeMarks[b.edge]
		if !known {
			mark = "[" + legible(b.edge) + "]"
		}
		if text = append(append(text, b.way...), mark...); b.way != loop {
			text = u.appendTree(text, b.node, depth-1, branch{way: opposite[b.way], edge: b.edge, node: v})
		}
	}
	if separator != "(" {
		text = append(text, ')')
	}
	return text
}

var edgeMarks = map[string]string{"": "", "single": "-", "double": "=", "triple": "#", "aromatic": ":"}

// legible quotes a label that could be taken for part of the notation, or that
// holds control codes.
func legible(label string) string {
	if strings.ContainsFunc(label, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit) && r != '_' && r != '.' }) {
		return strconv.Quote(label)
	}
	return label
}
