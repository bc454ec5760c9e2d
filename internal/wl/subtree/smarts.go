package subtree

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/molecule"
)

// The most that a SMARTS can number, and that anyone would read.
const maxRingClosures, maxAtoms = 99, 200

// SMARTS writes what an atom of a molecule in normal form sees in a round, starting with
// that atom. Wherever this matches, the first atom has the same colour. The converse
// fails only where the same tree closes other rings, which a colour does not tell.
//
// The text is empty if the fragment is too large, or is not made of heavy atoms and bonds.
func SMARTS(g *graph.Graph, centre, round int) string {
	f := fragment{g: g, ball: ballAround(g, []int{centre}, round), children: map[int][]int{}, closures: map[int]string{}, order: map[int]int{}}
	if g.Directed() || len(f.nodes) > maxAtoms || slices.ContainsFunc(f.nodes, f.foreign) {
		return ""
	}
	if f.span(centre, -1); f.rings > maxRingClosures {
		return ""
	}
	return f.text(centre)
}

// A fragment is a ball with the depth-first tree along which it is written.
type fragment struct {
	g *graph.Graph
	ball
	order    map[int]int // in which the atoms were reached
	children map[int][]int
	closures map[int]string
	rings    int
}

func (f *fragment) foreign(v int) bool {
	for w, label := range f.g.Neighbors(v) {
		if f.sees(v, w) && edgeMarks[label] == "" {
			return true
		}
	}
	e := molecule.Lookup(f.g.Label(v))
	return e == molecule.Pseudo || e == molecule.H
}

func (f *fragment) span(v, parent int) {
	f.order[v] = len(f.order)
	for w := range f.g.Neighbors(v) {
		switch order, reached := f.order[w]; {
		case w == parent || !f.sees(v, w):
		case !reached:
			f.children[v] = append(f.children[v], w)
			f.span(w, v)
		case order < f.order[v]:
			f.rings++
			number := strconv.Itoa(f.rings)
			if f.rings > 9 {
				number = "%" + number
			}
			f.closures[w] += number
			f.closures[v] += f.bond(v, w) + number
		}
	}
}

func (f *fragment) text(v int) string {
	var branches []string
	for _, w := range f.children[v] {
		branches = append(branches, f.bond(v, w)+f.text(w))
	}
	slices.SortFunc(branches, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	text := f.atom(v) + f.closures[v]
	for i, branch := range branches {
		if i < len(branches)-1 {
			branch = "(" + branch + ")"
		}
		text += branch
	}
	return text
}

func (f *fragment) bond(v, w int) string {
	label, _ := f.g.EdgeLabel(v, w)
	return edgeMarks[label]
}

// atom says no more than the centre sees. Of an atom on the rim it does not see the
// degree, nor whether it is aromatic, unless the bond to it is.
func (f *fragment) atom(v int) string {
	aromatic := false
	for w, label := range f.g.Neighbors(v) {
		aromatic = aromatic || f.sees(v, w) && label == "aromatic"
	}
	symbol := f.g.Label(v)
	switch {
	case aromatic && slices.Contains([]string{"B", "C", "N", "O", "P", "S"}, symbol):
		symbol = strings.ToLower(symbol)
	case aromatic || !f.inside(v) && !slices.Contains([]string{"F", "Cl", "Br"}, symbol):
		symbol = fmt.Sprint("#", int(molecule.Lookup(symbol)))
	}
	switch {
	case f.inside(v):
		return fmt.Sprintf("[%sD%d]", symbol, f.g.Degree(v))
	case symbol[0] == '#':
		return "[" + symbol + "]"
	}
	return symbol
}
