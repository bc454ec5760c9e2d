package network

import (
	"cmp"
	"maps"
	"slices"

	"example.com/simdb/graph"
)

// A Vocabulary numbers the labels that a network knows, from 1 and the most
// frequent first. Number 0 stands for every other label. Rare labels are left
// out, so that training also teaches the network what to make of a new one.
type Vocabulary struct {
	NodeLabels, EdgeLabels []string
	nodes, edges           map[string]uint8
}

// MaxLabels is the most labels of nodes, or of edges, that a vocabulary holds.
const MaxLabels = 255

// NewVocabulary returns the vocabulary of at most MaxLabels labels of each kind.
func NewVocabulary(nodeLabels, edgeLabels []string) *Vocabulary {
	return &Vocabulary{nodeLabels, edgeLabels, numbered(nodeLabels), numbered(edgeLabels)}
}

// LearnVocabulary returns the vocabulary of the common labels of graphs.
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
	return NewVocabulary(frequent(nodes), frequent(edges))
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
