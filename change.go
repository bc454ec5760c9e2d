package simdb

import (
	"errors"
	"slices"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/source"
	"example.com/simdb/similarity"
)

// Change describes how A becomes B, in a pair that has its records and was found under these
// costs. For molecules it is the SMILES of one fragment becoming another, such as Cl*>>C*, with
// whole rings and without stereo. For other graphs it lists the edits. It is empty if nothing changes.
func (p NearPair) Change(costs similarity.Costs) (string, error) {
	if p.A.Graph == nil || p.B.Graph == nil {
		return "", errors.New("the pair has no graphs: ask the join for its Records")
	}
	path, _, err := costs.EditPath(p.A.Graph, p.B.Graph, p.Mapping)
	if err != nil {
		return "", err
	}
	if a, b := comparedMolecule(p.A), comparedMolecule(p.B); a != nil && b != nil {
		if text, err := molecule.Change(a, b, p.Mapping, edited(path, p.Mapping)); err == nil {
			return text, nil
		}
	}
	edits := make([]string, len(path))
	for i, edit := range path {
		edits[i] = edit.String()
	}
	return strings.Join(edits, "; "), nil
}

// comparedMolecule returns the molecule whose heavy atoms are the nodes of r, or nil. If the graph
// is only a part of the source, as a parent may be, that is the one which its labels spell.
func comparedMolecule(r graph.Record) *molecule.Molecule {
	if !source.IsMolecule(r.Source) {
		return nil
	}
	m, err := source.MoleculeOf(r)
	if err != nil || !slices.Equal(m.HeavyAtoms(), r.Graph.Labels()) {
		m, _ = source.MoleculeOf(graph.Record{Graph: r.Graph})
	}
	return m
}

// edited returns the nodes that a path relabels, and the ends of the edges that it edits between nodes that stay.
func edited(path similarity.EditPath, mapping []int) (nodes []int) {
	stays := func(v int) bool { return v >= 0 && v < len(mapping) && mapping[v] >= 0 }
	for _, e := range path {
		if e.Op == similarity.RelabelNode {
			nodes = append(nodes, e.U)
		} else if stays(e.U) && stays(e.V) {
			nodes = append(nodes, e.U, e.V)
		}
	}
	return nodes
}
