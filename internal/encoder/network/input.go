package network

import (
	"math"
	"slices"

	"example.com/simdb/graph"
)

// An Input is a graph as a network reads it.
type Input struct {
	Labels     []uint8 // of the nodes, by their numbers in the vocabulary
	start      []int32 // the arcs of v are those from start[v] to start[v+1]
	neighbours []int32
	arcLabels  []uint8
	edges      int32

	// For a directed network, the edges themselves. The arcs then serve only the survey.
	directed []directedEdge

	Vectors []float32 // of each node in turn

	// Surroundings holds SurroundingsWidth bytes for each node.
	Surroundings []byte
}

type directedEdge struct {
	from, to int32
	label    uint8
}

// Size is the number of nodes and of edges of a graph.
type Size struct{ Nodes, Edges int32 }

// Size returns the size of the graph.
func (in *Input) Size() Size { return Size{int32(len(in.Labels)), in.edges} }

func (in *Input) degree(v int32) int32 { return in.start[v+1] - in.start[v] }

// A Reader turns graphs into inputs. The zero value is ready for use.
type Reader struct {
	visits []visit
	queue  []int32
}

// Read sets in to g without its surroundings, reusing its memory. It reads
// direction and vectors only if the vocabulary has them.
func (r *Reader) Read(in *Input, g *graph.Graph, vocabulary *Vocabulary) {
	n, arcs := g.NumNodes(), 2*g.NumEdges()
	in.Labels, in.start = slices.Grow(in.Labels[:0], n), append(slices.Grow(in.start[:0], n+1), 0)
	in.neighbours, in.arcLabels = slices.Grow(in.neighbours[:0], arcs), slices.Grow(in.arcLabels[:0], arcs)
	for v := range n {
		in.Labels = append(in.Labels, vocabulary.nodes[g.Label(v)])
		for u, label := range g.Neighbors(v) {
			in.neighbours = append(in.neighbours, int32(u))
			in.arcLabels = append(in.arcLabels, vocabulary.edges[label])
		}
		in.start = append(in.start, int32(len(in.neighbours)))
	}
	in.edges, in.directed, in.Vectors, in.Surroundings = int32(g.NumEdges()), in.directed[:0], in.Vectors[:0], in.Surroundings[:0]
	if vocabulary.Directed {
		for e := range g.Edges() {
			in.directed = append(in.directed, directedEdge{int32(e.U), int32(e.V), vocabulary.edges[e.Label]})
		}
	}
	for v := 0; vocabulary.Dim > 0 && v < n; v++ {
		in.Vectors = vocabulary.appendVector(in.Vectors, g.Vector(v))
	}
}

// Survey adds the surroundings to in, which a residual network needs.
func (r *Reader) Survey(in *Input) {
	n := len(in.Labels)
	in.Surroundings = slices.Grow(in.Surroundings[:0], n*SurroundingsWidth)[:n*SurroundingsWidth]
	r.visits = slices.Grow(r.visits[:0], n)[:n]
	clear(r.visits)
	for v := range n {
		for i, count := range r.search(in, int32(v)) {
			in.Surroundings[v*SurroundingsWidth+i] = uint8(min(surroundingsUnit*math.Sqrt(float64(count))+0.5, math.MaxInt8))
		}
	}
}

// The surroundings of a node show what passing messages cannot: the rings that
// it lies on and its place in the whole graph. They are the square roots of how
// many nodes lie at each distance, and of how many rings of each length a
// breadth-first search from it closes.
const (
	SurroundingsWidth = shells + longestRing - 2
	surroundingsUnit  = 8 // the byte that stands for a count of 1

	shells      = 10 // the last counts all farther nodes too
	longestRing = 8

	// A search stops before a shell that would take it past this many arcs,
	// which keeps the work on a graph linear in its size.
	maxSurveyArcs = 512
)

// A visit is what the search from one node knows of another.
type visit struct {
	search   int32 // the root plus one
	depth    int32
	branches uint64 // the neighbours of the root at which a shortest path starts
}

// search returns the counts for root. They do not depend on the order of nodes.
func (r *Reader) search(in *Input, root int32) (counts [SurroundingsWidth]int32) {
	counts[0] = in.degree(root)
	if in.degree(root) > 64 {
		return counts
	}
	visits, queue, search := r.visits, r.queue[:0], root+1
	visits[root] = visit{search: search}
	arcs := in.degree(root) // of the nodes in the queue
	for i, v := range in.neighbours[in.start[root]:in.start[root+1]] {
		visits[v] = visit{search, 1, 1 << i}
		queue = append(queue, v)
		arcs += in.degree(v)
	}
	for depth, done := int32(1), 0; done < len(queue) && arcs <= maxSurveyArcs; depth++ {
		shell := queue[done:]
		done = len(queue)
		// Two branches that meet close a ring through the root: an even one if
		// they meet in a node, an odd one if an edge of the shell joins them.
		var evenRings, oddRingArcs int32
		for _, v := range shell {
			branches, merged := visits[v].branches, false
			for _, u := range in.neighbours[in.start[v]:in.start[v+1]] {
				switch seen := &visits[u]; {
				case seen.search != search:
					*seen = visit{search, depth + 1, branches}
					queue = append(queue, u)
					arcs += in.degree(u)
				case seen.depth > depth:
					seen.branches |= branches
				case seen.branches == branches:
				case seen.depth == depth:
					oddRingArcs++
				case depth > 1:
					merged = true
				}
			}
			if merged {
				evenRings++
			}
		}
		counts[min(depth, shells-1)] += int32(len(queue) - done)
		if length := 2 * depth; length > 2 && length <= longestRing {
			counts[shells+length-3] = evenRings
		}
		if length := 2*depth + 1; length <= longestRing {
			counts[shells+length-3] = oddRingArcs / 2
		}
	}
	r.queue = queue
	return counts
}
