package network

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/shape"
)

// A Vocabulary numbers the labels that a network knows, from 1 and the most
// frequent first. Number 0 stands for every other label. Rare labels are left
// out, so that training also teaches the network what to make of a new one.
type Vocabulary struct {
	NodeLabels, EdgeLabels []string
	nodes, edges           map[string]uint8

	// Shape is that of the graphs. A network reads a vector less Centre, and divided
	// by Spread, which is the same for all its numbers so that distances keep their order.
	shape.Shape
	Centre []float64
	Spread float64
}

// MaxLabels is the most labels of nodes, or of edges, that a vocabulary holds.
const MaxLabels = 255

// NewVocabulary returns the vocabulary of at most MaxLabels labels of each kind.
func NewVocabulary(nodeLabels, edgeLabels []string) *Vocabulary {
	return &Vocabulary{NodeLabels: nodeLabels, EdgeLabels: edgeLabels, nodes: numbered(nodeLabels), edges: numbered(edgeLabels)}
}

// LearnVocabulary returns the vocabulary of the common labels of graphs, which
// have one shape.
func LearnVocabulary(graphs []*graph.Graph) *Vocabulary {
	nodes, edges := map[string]int{}, map[string]int{}
	for _, g := range graphs {
		for v := range g.NumNodes() {
			nodes[g.Label(v)]++
		}
		for e := range g.Edges() {
			edges[e.Label]++
		}
	}
	v := NewVocabulary(frequent(nodes), frequent(edges))
	if v.Shape = shape.Among(graphs); v.Dim > 0 {
		v.learnScale(graphs)
	}
	return v
}

// Knows reports whether at least half of the nodes of g have labels that it holds.
func (v *Vocabulary) Knows(g *graph.Graph) bool {
	known := 0
	for node := range g.NumNodes() {
		if v.nodes[g.Label(node)] > 0 {
			known++
		}
	}
	return 2*known >= g.NumNodes()
}

// learnScale sets the mean of the vectors, and the mean deviation of their numbers from it.
func (v *Vocabulary) learnScale(graphs []*graph.Graph) {
	var vectors [][]float64
	for _, g := range graphs {
		for node := range g.NumNodes() {
			vectors = append(vectors, g.Vector(node))
		}
	}
	v.Centre = make([]float64, v.Dim)
	for _, vector := range vectors {
		floats.AddScaled(v.Centre, 1/float64(len(vectors)), vector)
	}
	for _, vector := range vectors {
		v.Spread += floats.Distance(vector, v.Centre, 1) / float64(len(vectors)*v.Dim)
	}
	v.Spread = cmp.Or(min(v.Spread, math.MaxFloat64), 1)
}

// appendVector appends what a network reads for the vector of a node. One of the
// wrong length reads as the centre.
func (v *Vocabulary) appendVector(numbers []float32, vector []float64) []float32 {
	const farthest = 16 // so that an outlier cannot overflow the layers
	if len(vector) != v.Dim {
		vector = v.Centre
	}
	for i, x := range vector {
		numbers = append(numbers, float32(min(max((x-v.Centre[i])/v.Spread, -farthest), farthest)))
	}
	return numbers
}

func frequent(counts map[string]int) []string {
	const rare = 4
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n <= rare })
	labels := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	return labels[:min(len(labels), MaxLabels)]
}

func numbered(labels []string) map[string]uint8 {
	numbers := make(map[string]uint8, len(labels))
	for i, label := range labels {
		numbers[label] = uint8(i + 1)
	}
	return numbers
}
