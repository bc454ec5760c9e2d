package format

import (
	"errors"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/source"
)

// ErrDirectedMolecule is the fault of any molecule that is read as directed.
var ErrDirectedMolecule = errors.New("a molecule has no direction: it needs a database without --directed")

// MoleculeRecord returns a record with the graph and the source of m.
func MoleculeRecord(m *molecule.Molecule, o Options) (graph.Record, error) {
	switch {
	case o.Directed:
		return graph.Record{}, ErrDirectedMolecule
	case o.NodeVector != nil:
		return graph.Record{}, errors.New("a molecule has no attributes for --node-vector: it needs a database without that option")
	}
	g, err := m.Graph(molecule.GraphOptions{
		AsDrawn: o.AsDrawn, Parent: o.Parent, Standardize: o.Standardize, BareNodes: o.NodeLabel == None, BareEdges: o.EdgeLabel == None,
	})
	if err != nil {
		return graph.Record{}, err
	}
	return graph.Record{Graph: g, Source: source.EncodeMolecule(m)}, nil
}
