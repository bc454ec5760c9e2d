package canon

import (
	"encoding/binary"
	"slices"

	"example.com/simdb/graph"
)

// convertDirected returns g with the ranks of its labels, and the distinct labels
// of the nodes and of the edges, in order.
func convertDirected(g *graph.Graph, labelOf func(v int) string) (Graph, [2][]string) {
	var nodes, edges alphabet
	c := Graph{make([]uint64, g.NumNodes()), make([]Arc, 0, g.NumEdges())}
	for v := range c.Colors {
		c.Colors[v] = uint64(nodes.number(labelOf(v)))
	}
	for e := range g.Edges() {
		c.Arcs = append(c.Arcs, Arc{int32(e.U), int32(e.V), uint32(edges.number(e.Label))})
	}
	nodeNames, rank := nodes.sorted()
	for v, number := range c.Colors {
		c.Colors[v] = uint64(rank[number])
	}
	edgeNames, rank := edges.sorted()
	for i, a := range c.Arcs {
		c.Arcs[i].Label = uint32(rank[a.Label])
	}
	return c, [2][]string{nodeNames, edgeNames}
}

// appendArcs renumbers the ends of arcs by their places, and appends them in order.
func appendArcs(key []byte, arcs []Arc, place []int32) []byte {
	for i, a := range arcs {
		arcs[i].From, arcs[i].To = place[a.From], place[a.To]
	}
	slices.SortFunc(arcs, func(a, b Arc) int {
		return slices.Compare([]int32{a.From, a.To, int32(a.Label)}, []int32{b.From, b.To, int32(b.Label)})
	})
	for _, a := range arcs {
		key = binary.AppendUvarint(binary.AppendUvarint(binary.AppendUvarint(key, uint64(a.From)), uint64(a.To)), uint64(a.Label))
	}
	return key
}
