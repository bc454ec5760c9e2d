// Package wl is the Weisfeiler-Lehman subtree relabelling and what is built on
// it: the [Histogram] that simdb indexes, and the subtree kernel of
// Shervashidze and Borgwardt (NIPS 2009). Of the public packages it imports only graph.
//
// In round 0 a node's colour stands for its label. In each later round it
// stands for its former colour together with the multiset of its neighbours'
// former colours, each with the label of the edge that leads there. Graphs with
// equal colours need not be isomorphic: decalin and bicyclopentyl have the same.
package wl

import (
	"github.com/zeebo/xxh3"

	"example.com/simdb/graph"
)

// A colouring is the state of the relabelling of one graph.
//
// Colours are 64-bit hashes that depend on nothing but the graph, so each graph
// is relabelled once and alone. They are part of the disk format: a golden test
// holds them still.
type colouring struct {
	colours []uint64 // of each node, in the current round
	next    []uint64
	edges   []hashedEdge
}

type hashedEdge struct {
	u, v  int32
	label uint64
}

// reset sets c to round 0 of g, reusing its memory.
func (c *colouring) reset(g *graph.Graph) {
	c.colours, c.next, c.edges = c.colours[:0], c.next[:0], c.edges[:0]
	for v := range g.NumNodes() {
		c.colours = append(c.colours, xxh3.HashString(g.Label(v)))
	}
	c.next = append(c.next, c.colours...)
	for e := range g.Edges() {
		c.edges = append(c.edges, hashedEdge{int32(e.U), int32(e.V), mix(xxh3.HashString(e.Label))})
	}
}

// refine advances c by one round. A sum of well-mixed words hashes a multiset,
// which spares the sorting step of the textbook algorithm.
func (c *colouring) refine() {
	for v, colour := range c.colours {
		c.next[v] = mix(^colour)
	}
	for _, e := range c.edges {
		c.next[e.u] += mix(c.colours[e.v] + e.label)
		c.next[e.v] += mix(c.colours[e.u] + e.label)
	}
	for v, sum := range c.next {
		c.colours[v] = mix(sum)
	}
}

// mix is a bijection in which every bit of x affects every bit of the result:
// the output function of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
