package graphtest

import (
	"slices"

	"example.com/simdb/graph"
)

// union returns graphs side by side.
func union(parts ...*graph.Graph) *graph.Graph {
	var labels []string
	var edges []graph.Edge
	for _, part := range parts {
		for e := range part.Edges() {
			edges = append(edges, graph.Edge{U: len(labels) + e.U, V: len(labels) + e.V, Label: e.Label})
		}
		labels = append(labels, part.Labels()...)
	}
	return Must(labels, edges)
}

// copies returns n times a graph, and then some others.
func copies(n int, g *graph.Graph, others ...*graph.Graph) []*graph.Graph {
	return append(slices.Repeat([]*graph.Graph{g}, n), others...)
}

func cycle(n int) *graph.Graph {
	return unlabelled(n, func(u, v int) bool { return v-u == 1 || v-u == n-1 })
}

func complement(g *graph.Graph) *graph.Graph {
	return unlabelled(g.NumNodes(), func(u, v int) bool { return !adjacent(g, u, v) })
}

// hung returns a frame with the given parts, each of whose nodes is joined to one
// node of the frame. The frame's nodes take the parts in turn.
func hung(frame *graph.Graph, parts ...*graph.Graph) *graph.Graph {
	all := union(append([]*graph.Graph{frame}, parts...)...)
	edges, v := slices.Collect(all.Edges()), frame.NumNodes()
	for i, part := range parts {
		for range part.NumNodes() {
			edges, v = append(edges, graph.Edge{U: i % frame.NumNodes(), V: v}), v+1
		}
	}
	return Must(all.Labels(), edges)
}

// cfi puts the gadget of Cai, Fürer and Immerman, of ten nodes, in place of each
// node of a connected cubic graph. With one edge twisted the result is not
// isomorphic to that with none, though refinement cannot tell them apart.
func cfi(base *graph.Graph, twisted bool) *graph.Graph {
	var edges []graph.Edge
	end := func(v, port, bit int) int { return 10*v + 4 + 2*port + bit }
	for v := range base.NumNodes() {
		for middle, even := range []int{0b000, 0b011, 0b101, 0b110} {
			for port := range 3 {
				edges = append(edges, graph.Edge{U: 10*v + middle, V: end(v, port, even>>port&1)})
			}
		}
	}
	ports, twist := make([]int, base.NumNodes()), 0
	if twisted {
		twist = 1
	}
	for e := range base.Edges() {
		for bit := range 2 {
			edges = append(edges, graph.Edge{U: end(e.U, ports[e.U], bit), V: end(e.V, ports[e.V], bit^twist)})
		}
		ports[e.U], ports[e.V], twist = ports[e.U]+1, ports[e.V]+1, 0
	}
	return Must(make([]string, 10*base.NumNodes()), edges)
}

// ladder returns a cubic ring of an even number of nodes, joined across in pairs.
func ladder(n int) *graph.Graph {
	return unlabelled(n, func(u, v int) bool { return v-u == 1 || v-u == n-1 || v-u == n/2 })
}
