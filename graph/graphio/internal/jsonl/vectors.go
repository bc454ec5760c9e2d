package jsonl

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio/internal/network"
	"example.com/simdb/internal/graph/shape"
)

// vectors returns the numbers of each node that have the wanted names. Numbers
// without names are taken in their order.
func (l *line) vectors(wanted []string) ([][]float64, error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	if len(l.Vectors) > len(l.Nodes) {
		return nil, fmt.Errorf("there are %d vectors for %d nodes", len(l.Vectors), len(l.Nodes))
	}
	names := l.VectorNames
	if names == nil {
		names = wanted
	}
	vectors := make([][]float64, len(l.Nodes))
	for v := range vectors {
		id := strconv.Itoa(v)
		if l.NodeIDs != nil {
			id = string(l.NodeIDs[v])
		}
		var given []text
		if v < len(l.Vectors) {
			given = l.Vectors[v]
		}
		if len(given) > len(names) {
			return nil, fmt.Errorf("node %q has %d numbers for the attributes %q", id, len(given), names)
		}
		for _, name := range wanted {
			var value text
			if i := slices.Index(names, name); i >= 0 && i < len(given) {
				value = given[i]
			}
			x, err := network.Number(string(value), id, name)
			if err != nil {
				return nil, err
			}
			vectors[v] = append(vectors[v], x)
		}
	}
	return vectors, nil
}

// unusedVectors returns a warning if the line has vectors, which were not asked for.
func (l *line) unusedVectors() []string {
	if len(l.Vectors) == 0 || len(l.Vectors[0]) == 0 {
		return nil
	}
	names := l.VectorNames
	if names == nil {
		names = shape.DefaultNames(len(l.Vectors[0]))
	}
	return network.UnusedVectors(strings.Join(names, ","))
}

func appendVectors(b []byte, g *graph.Graph, names []string) []byte {
	b = append(b, `,"vectors":[`...)
	for v := range g.NumNodes() {
		b = append(appendList(b, g.Vector(v), network.AppendNumber), ',')
	}
	if b[len(b)-1] = ']'; names != nil {
		b = appendList(append(b, `,"vector_names":`...), names, appendString)
	}
	return b
}
