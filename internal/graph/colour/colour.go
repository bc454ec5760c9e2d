// Package colour is Weisfeiler-Lehman colour refinement, and the features that it
// gives a graph. Package wl says what the colours stand for.
//
// Colours are 64-bit hashes that depend on nothing but the graph, so each graph
// is refined once and alone. They are part of the disk format: a golden test of
// package wl holds them still. They see direction, loops and parallel edges, but
// not vectors.
package colour

import (
	"slices"

	"github.com/zeebo/xxh3"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
)

// A Colouring is the state of the refinement of one graph.
type Colouring struct {
	Colours []uint64 // of each node, in the current round

	directed bool
	next     []uint64
	edges    []edge
	labels   []uint64
	hashes   []uint32
}

type edge struct {
	u, v  int32
	label uint64
}

// ends returns what a directed edge is to its source and to its target. A loop is
// unlike any edge between two nodes, for which no mapping can make it stand.
func (e edge) ends() (out, in uint64) {
	if e.u == e.v {
		return Mix(e.label + 1), Mix(e.label + 2)
	}
	return e.label, Mix(e.label)
}

// Set makes c round 0 of g, and reuses its memory.
func (c *Colouring) Set(g *graph.Graph) {
	c.Colours, c.edges, c.directed = c.Colours[:0], c.edges[:0], g.Directed()
	for v := range g.NumNodes() {
		c.Colours = append(c.Colours, nodeColour(g.Label(v)))
	}
	for e := range g.Edges() {
		c.edges = append(c.edges, edge{int32(e.U), int32(e.V), edgeColour(e.Label)})
	}
}

// SetFlat is Set for a flat graph, whose labels need hashing only once each.
func (c *Colouring) SetFlat(g *flat.Graph) {
	c.labels, c.directed = c.labels[:0], g.Directed
	for _, label := range g.NodeLabels {
		c.labels = append(c.labels, nodeColour(label))
	}
	for _, label := range g.EdgeLabels {
		c.labels = append(c.labels, edgeColour(label))
	}
	c.Colours, c.edges = resize(c.Colours, len(g.Nodes)), resize(c.edges, len(g.Edges))
	for v, label := range g.Nodes {
		c.Colours[v] = c.labels[label]
	}
	edgeLabels := c.labels[len(g.NodeLabels):]
	for i, e := range g.Edges {
		c.edges[i] = edge{e.U, e.V, edgeLabels[e.Label]}
	}
}

func nodeColour(label string) uint64 { return xxh3.HashString(label) }
func edgeColour(label string) uint64 { return Mix(xxh3.HashString(label)) }

func resize[E edge | uint32 | uint64](s []E, n int) []E { return slices.Grow(s[:0], n)[:n] }

// Refine advances c by one round. A sum of well-mixed words hashes a multiset,
// which spares the sorting step of the textbook algorithm.
func (c *Colouring) Refine() {
	colours := c.Colours
	c.next = resize(c.next, len(colours))
	next := c.next[:len(colours)]
	for v, colour := range colours {
		next[v] = Mix(^colour)
	}
	if c.directed {
		for _, e := range c.edges {
			out, in := e.ends()
			next[e.u] += Mix(colours[e.v] + out)
			next[e.v] += Mix(colours[e.u] + in)
		}
	} else {
		for _, e := range c.edges {
			next[e.u] += Mix(colours[e.v] + e.label)
			next[e.v] += Mix(colours[e.u] + e.label)
		}
	}
	for v, sum := range next {
		colours[v] = Mix(sum)
	}
}

// Mix is a bijection in which every bit of x affects every bit of the result:
// the output function of SplitMix64.
func Mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
