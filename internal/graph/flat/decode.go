package flat

import (
	"slices"

	"example.com/simdb/graph"
)

// Decode makes f the graph that [graph.Graph.MarshalBinary] wrote, and reuses its memory.
func (f *Graph) Decode(data []byte) error {
	if f.decodeSmall(data) {
		return nil
	}
	g, err := graph.Decode(data)
	if err == nil {
		f.Set(g)
	}
	return err
}

// decodeSmall reads a sound graph without direction or vectors in which every number
// takes one byte, as in nearly all molecules. It reports whether data is such.
func (f *Graph) decodeSmall(data []byte) bool {
	const most = 0x80
	if len(data) == 0 || data[0] >= most || len(data) <= int(data[0]) {
		return false
	}
	var starts [most + 1]int32
	names, all := int(data[0]), byte(0)
	starts[0] = int32(1 + names)
	for i, length := range data[1 : 1+names] {
		starts[i+1], all = starts[i]+int32(length), all|length
	}
	if int(starts[names])+2 > len(data) {
		return false
	}
	rest := data[starts[names]:]
	nodes, edges := int(rest[0]), int(rest[1])
	if all|rest[0]|rest[1] >= most || len(rest) != 2+2*nodes+2*edges {
		return false
	}

	var numbers [2][256]uint8 // of each name among the node and edge labels, plus 1
	add := func(labels *[]string, name byte) uint8 {
		text := data[starts[name]:starts[name+1]]
		if i := commonPlace(text); i >= 0 {
			*labels = append(*labels, commonLabels[i])
		} else {
			*labels = append(*labels, string(text))
		}
		return uint8(len(*labels))
	}
	f.Nodes, f.Edges = slices.Grow(f.Nodes[:0], nodes)[:nodes], slices.Grow(f.Edges[:0], edges)[:edges]
	f.NodeLabels, f.EdgeLabels, f.Directed, f.Dim, f.Vectors = f.NodeLabels[:0], f.EdgeLabels[:0], false, 0, f.Vectors[:0]
	for v, name := range rest[2 : 2+nodes] {
		if numbers[0][name] == 0 {
			if int(name) >= names {
				return false
			}
			numbers[0][name] = add(&f.NodeLabels, name)
		}
		f.Nodes[v] = int32(numbers[0][name]) - 1
	}
	at, e := 2+nodes, 0
	for u := range nodes {
		end, v := e+int(rest[at]), u
		if at++; end > edges {
			return false
		}
		for ; e < end; e, at = e+1, at+2 {
			gap, name := int(rest[at]), rest[at+1]
			if v += gap; gap == 0 || v >= nodes || int(name) >= names {
				return false
			}
			if numbers[1][name] == 0 {
				numbers[1][name] = add(&f.EdgeLabels, name)
			}
			f.Edges[e] = Edge{int32(u), int32(v), int32(numbers[1][name]) - 1}
		}
	}
	return e == edges
}
