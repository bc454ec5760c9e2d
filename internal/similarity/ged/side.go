package ged

import (
	"slices"

	"example.com/simdb/internal/graph/flat"
)

// A side is one graph of a pair, in flat arrays and with numbers for labels.
type side struct {
	label     []int32 // of each node
	start     []int32 // the arcs of v are arcs[start[v]:start[v+1]]
	arcs      []arc   // each edge once from either end
	maxDegree int

	labelCount []int32 // the number of nodes with each label
	starCount  []star  // starCount[k][c] nodes have more than k edges of class c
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

// count returns the number of nodes with a label, which s need not know.
func (s *side) count(label int32) int32 {
	if int(label) >= len(s.labelCount) {
		return 0
	}
	return s.labelCount[label]
}

// load makes s the graph g.
func (s *side) load(g *flat.Graph, nodeLabels, edgeLabels *alphabet) {
	s.label, s.labelCount = resized(s.label, len(g.Nodes)), zeroed(s.labelCount, nodeLabels.size())
	numbers := nodeLabels.translate(g.NodeLabels)
	for v, label := range g.Nodes {
		s.label[v] = numbers[label]
		s.labelCount[numbers[label]]++
	}
	numbers = edgeLabels.translate(g.EdgeLabels)
	s.link(g.Edges, numbers, numbers)
}

// link gives the nodes of s their edges. The label of an edge picks that of its arc
// from U out of forward, and that of its arc from V out of backward.
func (s *side) link(edges []flat.Edge, forward, backward []int32) {
	n := s.nodes()
	s.start, s.arcs = zeroed(s.start, n+2), resized(s.arcs, 2*len(edges))

	// A counting sort of the arcs, in which next[v] moves from start[v] to start[v+1].
	next, degree := s.start[1:], s.start[2:]
	for _, e := range edges {
		degree[e.U]++
		degree[e.V]++
	}
	s.maxDegree = 0
	for v, d := range degree {
		s.maxDegree, next[v+1] = max(s.maxDegree, int(d)), next[v]+d
	}
	for _, e := range edges {
		i, j := next[e.U], next[e.V]
		s.arcs[i], s.arcs[j] = arc{e.V, forward[e.Label], j}, arc{e.U, backward[e.Label], i}
		next[e.U], next[e.V] = i+1, j+1
	}
	s.start = s.start[:n+1]
	s.countStars()
}

func (s *side) countStars() {
	s.starCount = zeroed(s.starCount, s.maxDegree)
	for v := range int32(s.nodes()) {
		var seen star
		for k, a := range s.arcsOf(v) {
			c := class(a.label) & 7
			s.starCount[seen[c]][c]++
			s.starCount[k][anyEdge]++
			seen[c]++
		}
	}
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
