package picture

import (
	"fmt"
	"io"

	"example.com/simdb/graph"
	"example.com/simdb/similarity"
)

// Common writes one SVG picture of a and b above a caption, with a subgraph of
// both highlighted and in matching places.
func Common(w io.Writer, a, b graph.Record, shared similarity.Subgraph, caption string) error {
	part := Part{Edges: shared.Edges}
	for u, v := range shared.Mapping {
		if v >= 0 {
			part.Nodes = append(part.Nodes, u)
		}
	}
	s := styleOf(a.Graph, b.Graph)
	first, second := numberAlike(a, b, shared.Mapping, s)
	first.highlight(part)
	second.highlight(part)
	layOutAlike(first, second, s, nil)

	const footer = 32
	p := newPlate(s, panel{first, a.ID}, panel{second, b.ID})
	width := max(p.width(), textWidth(caption, 13))
	var c canvas
	c.begin(width, p.height()+footer, fmt.Sprintf("%s and %s: %s", a.ID, b.ID, caption))
	p.draw(&c, complex((width-p.width())/2, 0), false)
	c.text(complex(width/2, p.height()+10), 13, ink, "", caption)
	c.end()
	_, err := c.WriteTo(w)
	return err
}
