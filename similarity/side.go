package similarity

import (
	"slices"

	"example.com/simdb/graph"
)

// A side is one graph of a pair, in flat arrays and with numbers for labels.
type side struct {
	label     []int32 // of each node
	start     []int32 // the arcs of v are arcs[start[v]:start[v+1]]
	arcs      []arc   // each edge once from either end
	maxDegree int

	labelCount []int32 // the number of nodes with each label
	starCount  []star  // starCount[k][c] nodes have more than k edges of class c
	cursor     []int32 // scratch: the next arc of each node that lacks its back
}

type arc struct {
	to, label int32
	back      int32 // the same edge from its other end
}

// A star counts edges by class. Every edge is in the class anyEdge, and in one
// other that depends on its label.
type star [8]int32

const anyEdge = 7

// class returns the class of an edge label. If labels are many they share
// classes, which only loosens the bounds that count them.
func class(label int32) int32 {
	if label >= anyEdge {
		return 1 + label%(anyEdge-1)
	}
	return label
}

func (s *side) nodes() int           { return len(s.label) }
func (s *side) edges() int           { return len(s.arcs) / 2 }
func (s *side) degree(v int32) int32 { return s.start[v+1] - s.start[v] }
func (s *side) arcsOf(v int32) []arc { return s.arcs[s.start[v]:s.start[v+1]] }

// load makes s the graph g.
func (s *side) load(g *graph.Graph, nodeLabels, edgeLabels *alphabet) {
	n := g.NumNodes()
	s.label, s.start, s.arcs = resized(s.label, n), resized(s.start, n+1), resized(s.arcs, 2*g.NumEdges())
	s.labelCount = zeroed(s.labelCount, nodeLabels.size())
	s.cursor = resized(s.cursor, n)
	s.starCount = s.starCount[:0]
	i := int32(0)
	for v := range n {
		label := nodeLabels.number(g.Label(v))
		s.label[v], s.start[v] = label, i
		s.labelCount[label]++
		for len(s.starCount) < g.Degree(v) {
			s.starCount = append(s.starCount, star{})
		}
		var seen star
		next := i // the first arc to a later node
		for w, name := range g.Neighbors(v) {
			a := arc{to: int32(w), label: edgeLabels.number(name)}
			if w < v {
				a.back = s.cursor[w]
				s.arcs[a.back].back = i
				s.cursor[w]++
				next++
			}
			c := class(a.label) & 7
			s.starCount[seen[c]][c]++
			s.starCount[i-s.start[v]][anyEdge]++
			seen[c]++
			s.arcs[i] = a
			i++
		}
		s.cursor[v] = next
	}
	s.start[n], s.maxDegree = i, len(s.starCount)
}

// An alphabet numbers the labels of the solver's own graph from 1. All other
// labels are 0, since they can match nothing.
type alphabet struct {
	numbers map[string]int32
	recent  [64]letter
}

type letter struct {
	name   string
	number int32 // plus 1, so that the zero value is no letter
}

func (a *alphabet) size() int { return len(a.numbers) + 1 }

func (a *alphabet) learn(name string) {
	if e := a.lookUp(name); e.number == 1 {
		if a.numbers == nil {
			a.numbers = map[string]int32{}
		}
		next := int32(a.size())
		a.numbers[name], e.number = next, next+1
	}
}

func (a *alphabet) number(name string) int32 { return a.lookUp(name).number - 1 }

// lookUp keeps recent labels in a small table, which is much quicker than the map.
func (a *alphabet) lookUp(name string) *letter {
	hash := 0
	if name != "" {
		hash = int(name[0]) + 10*int(name[len(name)-1]) + len(name)
	}
	e := &a.recent[hash&63]
	if e.number == 0 || len(e.name) != len(name) || len(name) > 0 && (e.name[0] != name[0] || len(name) > 1 && e.name != name) {
		e.name, e.number = name, a.numbers[name]+1
	}
	return e
}

// resized returns a slice of n elements with any values, in s if they fit.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func zeroed[T any](s []T, n int) []T {
	s = resized(s, n)
	clear(s)
	return s
}

// unmapped returns a slice of n times -1, in s if they fit.
func unmapped(s []int32, n int) []int32 {
	s = resized(s, n)
	for i := range s {
		s[i] = -1
	}
	return s
}
