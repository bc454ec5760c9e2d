package present

import (
	"slices"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/picture"
	"example.com/simdb/internal/similarity/smarts"
)

// MatchedPart returns the nodes and edges on which a pattern has landed.
func MatchedPart(p simdb.Pattern, mapping []int) (part picture.Part) {
	part.Nodes = slices.DeleteFunc(slices.Clone(mapping), func(v int) bool { return v < 0 })
	if p.Graph != nil {
		for e := range p.Graph.Edges() {
			part.Edges = append(part.Edges, graph.Edge{U: mapping[e.U], V: mapping[e.V], Label: e.Label})
		}
	} else if parsed, err := smarts.Parse(p.SMARTS, false); err == nil {
		for _, b := range parsed.Bonds {
			part.Edges = append(part.Edges, graph.Edge{U: part.Nodes[b.U], V: part.Nodes[b.V]})
		}
	}
	return part
}
