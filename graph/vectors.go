package graph

import (
	"fmt"
	"math"
	"slices"
)

// WithVectors returns a graph like g in which node v has the vector vectors[v],
// such as its coordinates. The vectors must be finite, and of one length. With no
// vectors, it returns g without any.
func (g *Graph) WithVectors(vectors [][]float64) (*Graph, error) {
	if len(vectors) == 0 {
		return g.withNumbers(nil), nil
	}
	if len(vectors) != len(g.nodes) {
		return nil, fmt.Errorf("a graph of %d nodes cannot have %d vectors", len(g.nodes), len(vectors))
	}
	var numbers []float64
	for v, vector := range vectors {
		if len(vector) != len(vectors[0]) {
			return nil, fmt.Errorf("the vector of node %d has %d numbers, but that of node 0 has %d", v, len(vector), len(vectors[0]))
		}
		for _, x := range vector {
			if !finite(x) {
				return nil, fmt.Errorf("the vector of node %d has %v, which is not a finite number", v, x)
			}
			if x == 0 {
				x = 0 // and not -0, so that equal graphs have equal bytes
			}
			numbers = append(numbers, x)
		}
	}
	return g.withNumbers(numbers), nil
}

// withNumbers returns g with the given vectors, laid end to end.
func (g *Graph) withNumbers(numbers []float64) *Graph {
	h, x := *g, g.extras()
	x.vectors, h.extra = numbers, nil
	if x.directed || len(numbers) > 0 {
		h.extra = &x
	}
	return &h
}

// Dim returns the length of each node's vector. It is 0 if there are no vectors,
// and so in a graph without nodes.
func (g *Graph) Dim() int {
	if g.extra == nil || len(g.nodes) == 0 {
		return 0
	}
	return len(g.extra.vectors) / len(g.nodes)
}

// Vector returns a copy of the vector of node v, or nil if there are no vectors.
func (g *Graph) Vector(v int) []float64 { return slices.Clone(g.vector(v)) }

func (g *Graph) vector(v int) []float64 {
	dim := g.Dim()
	return g.extras().vectors[v*dim:][:dim]
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
