package wl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/colour"
)

// A Pattern is a colour in readable form: what a node sees within Round steps.
//
// Text gives the node's label and then, in parentheses, its neighbours in the
// same way, leaving out the one just come from: C(-C, -O(-C), =O) is an ester's
// carbon. The marks - = # : stand for the edge labels single, double, triple
// and aromatic, and any other is in square brackets. A * is a node with an
// empty label, and "3×" a branch that occurs three times. Text of more than 120
// bytes is cut short, and ends in "…" and a hash that tells it from others.
//
// In a directed graph, → comes before an edge that leaves the node, ← before one
// that enters it, and ↻ before a loop, which has no node after it: if(←*, →[true]call, ↻).
type Pattern struct {
	Round int
	Text  string
	A, B  int // how many nodes of either graph have the pattern
}

// Patterns returns the subtree patterns that occur in a or b in rounds 0 to
// rounds, which it keeps between 0 and 100. They are ordered by round and text.
// The sum of A·B over them is the raw kernel of the two graphs.
func Patterns(a, b *graph.Graph, rounds int) []Pattern {
	patterns, _ := PatternsContext(context.Background(), a, b, rounds)
	return patterns
}

// PatternsContext is [Patterns] for large graphs: it fails only if ctx ends first.
func PatternsContext(ctx context.Context, a, b *graph.Graph, rounds int) ([]Pattern, error) {
	var patterns []Pattern
	sides := []*unfolding{unfold(a), unfold(b)}
	for round := range 1 + min(max(rounds, 0), maxRounds) {
		first, places := len(patterns), make(map[uint64]int)
		for side, u := range sides {
			if round > 0 {
				u.deepen()
			}
			for v, colour := range u.colours[round] {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				i, known := places[colour]
				if !known {
					i, places[colour] = len(patterns), len(patterns)
					patterns = append(patterns, Pattern{Round: round, Text: u.text(v, round)})
				}
				if side == 0 {
					patterns[i].A++
				} else {
					patterns[i].B++
				}
			}
		}
		slices.SortFunc(patterns[first:], func(p, q Pattern) int { return strings.Compare(p.Text, q.Text) })
	}
	return patterns, nil
}

const maxText = 120

// An unfolding writes out the trees that the colours of a graph stand for.
type unfolding struct {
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

// unfold returns round 0 of g.
func unfold(g *graph.Graph) *unfolding {
	u := &unfolding{g: g, ends: make([][]branch, g.NumNodes())}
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

// deepen adds a round.
func (u *unfolding) deepen() {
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

func (u *unfolding) text(v, round int) string {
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
func (u *unfolding) appendTree(text []byte, v, depth int, back branch) []byte {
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
