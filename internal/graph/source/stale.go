package source

import (
	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/molecule"
)

// Stale reports whether data is the source of some other graph than g, as it is
// when a record's graph was changed. Bytes that are no source are not stale.
func Stale(data []byte, g *graph.Graph) bool {
	if g.Dim() > 0 {
		g, _ = g.WithVectors(nil) // of which a source says nothing
	}
	if IsMolecule(data) {
		m, err := DecodeMolecule(data)
		return err == nil && !givesGraph(m, g)
	}
	if len(data) == 0 || data[0] != kindNetwork {
		return false
	}
	n, err := DecodeNetwork(data, g.NumNodes())
	if err != nil || n.Edges == nil {
		return err != nil || n.Folded && g.Directed()
	}
	edges := make([]graph.Edge, len(n.Edges))
	for i, e := range n.Edges {
		edges[i] = graph.Edge{U: e.U, V: e.V, Label: e.Label}
	}
	h, err := graph.New(g.Labels(), edges)
	return err != nil || !h.Equal(g)
}

// givesGraph reports whether some way of reading m makes g of it.
func givesGraph(m *molecule.Molecule, g *graph.Graph) bool {
	o := molecule.GraphOptions{BareNodes: g.NumNodes() > 0 && g.Label(0) == ""}
	for e := range g.Edges() {
		o.BareEdges = e.Label == ""
		break
	}
	for way := range 8 {
		o.AsDrawn, o.Parent, o.Standardize = way&1 != 0, way&2 != 0, way&4 != 0
		m.Changed()
		if h, err := m.Graph(o); err == nil && h.Equal(g) {
			return true
		}
	}
	return false
}
