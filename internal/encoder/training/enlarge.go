package training

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/simdb/graph"
)

// blockSize is the number of variants among which every pair is labelled, so
// that a sample has many pairs for each graph that it encodes.
const blockSize = 24

// variantPairs returns how many pairs of variants are worth labelling before a
// schedule of so many steps, within about a fifth of its time or of the budget.
// That is none for a set that is large already, and none for large or dense
// graphs, on which the solver is slow and loose.
func (s *Set) variantPairs(steps float64, budget time.Duration) int {
	nodes, edges := s.meanSize()
	if len(s.graphs) > 4000 || nodes > 40 || edges > 2*nodes || s.budget != sparseBudget {
		return 0
	}
	microseconds := 1000 * steps
	if budget > 0 {
		microseconds = min(microseconds, float64(budget.Microseconds())/5)
	}
	return int(microseconds / (4 * max(nodes, 8)))
}

// enlarge adds about the given number of pairs, on variants of the training
// graphs, with the solver's distances. A network learns a few hundred graphs by
// heart long before it has learned the distance; variants keep it from that.
func (s *Set) enlarge(ctx context.Context, pairs int, end deadline, random *rand.Rand) error {
	var variants []*graph.Graph
	anyGraph := func() int32 { return s.anchors[random.IntN(len(s.anchors))] }
	for range pairs / (blockSize * (blockSize - 1) / 2) {
		anchor := anyGraph()
		block := append(slices.Collect(s.somePartners(anchor, blockSize-1, random)), anchor)
		for i := range blockSize {
			variants = append(variants, vary(s.graphs[block[i%len(block)]], s.graphs[anyGraph()], random))
		}
	}
	numbers, err := s.addGraphs(ctx, variants)
	if err != nil {
		return err
	}
	return s.addGroups(ctx, end, len(numbers)/blockSize, func(_, i int) []int32 { return numbers[i*blockSize:][:blockSize] })
}

// vary returns g after a few random edits that keep its size and leave it
// connected: a node takes a label from donor, or an edge slides along another.
func vary(g, donor *graph.Graph, random *rand.Rand) *graph.Graph {
	if g.NumEdges() == 0 || donor.NumNodes() == 0 {
		return g
	}
	labels, edges := g.Labels(), slices.Collect(g.Edges())
	for range 1 + random.IntN(4) {
		if random.IntN(2) == 0 {
			labels[random.IntN(len(labels))] = donor.Label(random.IntN(donor.NumNodes()))
		} else {
			slide(edges, random)
		}
	}
	build, vectors := graph.New, make([][]float64, len(labels))
	if g.Directed() {
		build = graph.NewDirected
	}
	for v := range vectors {
		vectors[v] = g.Vector(v)
	}
	variant, _ := build(labels, edges) // the nodes and their vectors are those of g
	variant, _ = variant.WithVectors(vectors)
	return variant
}

// slide moves one end of a random edge to a neighbour of that end, if the edge
// is then a new one.
func slide(edges []graph.Edge, random *rand.Rand) {
	e := &edges[random.IntN(len(edges))]
	moved, fixed := &e.U, e.V
	if random.IntN(2) == 0 {
		moved, fixed = &e.V, e.U
	}
	neighbours := func(v int) (list []int) {
		for _, f := range edges {
			if f.U == v || f.V == v {
				list = append(list, f.U+f.V-v)
			}
		}
		return list
	}
	taken := append(neighbours(fixed), fixed)
	free := slices.DeleteFunc(neighbours(*moved), func(w int) bool { return slices.Contains(taken, w) })
	if len(free) > 0 {
		*moved = free[random.IntN(len(free))]
	}
}
