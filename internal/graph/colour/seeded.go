package colour

import (
	"github.com/zeebo/xxh3"

	"example.com/simdb/internal/graph/flat"
)

// SetSeeded is SetFlat with the labels hashed under a seed. The rounds then divide the
// nodes as before, under colours whose collisions are independent of the usual ones.
func (c *Colouring) SetSeeded(g *flat.Graph, seed uint64) {
	c.SetFlat(g)
	for v, label := range g.Nodes {
		c.Colours[v] = xxh3.HashStringSeed(g.NodeLabels[label], seed)
	}
	for i, e := range g.Edges {
		c.edges[i].label = Mix(xxh3.HashStringSeed(g.EdgeLabels[e.Label], seed))
	}
}
