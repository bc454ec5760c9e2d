package measure

import (
	"fmt"

	"example.com/simdb/graph"
)

// PeerText returns graphs as the "t # / v / e" text that AStar-BMao reads.
func PeerText(graphs []*graph.Graph) []byte {
	var text []byte
	for i, g := range graphs {
		text = fmt.Appendf(text, "t # %d\n", i)
		for v, label := range g.Labels() {
			text = fmt.Appendf(text, "v %d %s\n", v, label)
		}
		for e := range g.Edges() {
			text = fmt.Appendf(text, "e %d %d %s\n", e.U, e.V, e.Label)
		}
	}
	return text
}
