package format

import (
	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/source"
)

// MoleculeRecord returns a record with the graph and the source of m.
func MoleculeRecord(m *molecule.Molecule, o Options) (graph.Record, error) {
	g, err := m.Graph(molecule.GraphOptions{
		AsDrawn: o.AsDrawn, Parent: o.Parent, Standardize: o.Standardize, BareNodes: o.NodeLabel == None, BareEdges: o.EdgeLabel == None,
	})
	if err != nil {
		return graph.Record{}, err
	}
	return graph.Record{Graph: g, Source: source.EncodeMolecule(m)}, nil
}
