package simdb

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/fields"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/source"
	"example.com/simdb/similarity"
)

// difference returns a field of b less that of a, if both are numbers. It keeps 12 digits, so
// that 7.3 less 5.3 is 2.
func difference(a, b graph.Record, field string) *float64 {
	textA, _ := Field(a, field)
	textB, _ := Field(b, field)
	x, okA := fields.Number(textA)
	y, okB := fields.Number(textB)
	d, err := strconv.ParseFloat(strconv.FormatFloat(y-x, 'g', 12, 64), 64)
	if !okA || !okB || err != nil || math.IsInf(d, 0) || math.IsNaN(d) {
		return nil
	}
	return &d
}

// describeChange returns the [NearPair.Change] of a mapping that was found under some costs.
func describeChange(a, b graph.Record, mapping []int, costs similarity.Costs) (string, error) {
	path, _, err := costs.EditPath(a.Graph, b.Graph, mapping)
	if err != nil {
		return "", err
	}
	if from, to := comparedMolecule(a), comparedMolecule(b); from != nil && to != nil {
		nodes, edgesMove := edited(path, mapping)
		switch text, err := molecule.Change(from, to, mapping, nodes, edgesMove); {
		case err != nil:
		case text != "" && len(path) > 0:
			return text, nil
		default:
			return variation(a, b, text)
		}
	}
	edits := make([]string, len(path))
	for i, edit := range path {
		edits[i] = edit.Describe(a.Graph.Directed())
	}
	return strings.Join(edits, "; "), nil
}

// variation says how two molecules with the same skeleton differ, given the change of their charges, if any.
func variation(a, b graph.Record, change string) (string, error) {
	from, errA := source.DecodeMolecule(a.Source)
	to, errB := source.DecodeMolecule(b.Source)
	if err := cmp.Or(errA, errB); err != nil {
		return "", err
	}
	if text, ok := molecule.Variation(from, to); ok {
		return text, nil
	}
	return cmp.Or(change, "only hydrogens, charges or counter-ions differ"), nil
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

// edited returns the nodes that a path relabels, and the ends of the edges that it edits
// between nodes that stay. It reports whether it inserts or deletes one of those.
func edited(path similarity.EditPath, mapping []int) (nodes []int, edgesMove bool) {
	stays := func(v int) bool { return v >= 0 && v < len(mapping) && mapping[v] >= 0 }
	for _, e := range path {
		if e.Op == similarity.RelabelNode {
			nodes = append(nodes, e.U)
		} else if stays(e.U) && stays(e.V) {
			nodes, edgesMove = append(nodes, e.U, e.V), edgesMove || e.Op != similarity.RelabelEdge
		}
	}
	return nodes, edgesMove
}
