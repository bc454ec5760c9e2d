package subgraph

import (
	"errors"
	"fmt"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/detail"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/source"
)

// MaxNodes limits a graph that is a query.
const MaxNodes = 10_000

// OfRecord returns the pattern that asks for the labels and edges of a graph, and for
// the charges and isotopes that its source has. A molecule's pseudo-atom, such as *, stands
// for any atom. The options are those it was read with.
func OfRecord(r graph.Record, o molecule.GraphOptions, stereo bool) (*Pattern, error) {
	g := flat.Of(r.Graph)
	if len(g.Nodes) == 0 {
		return nil, errors.New("the query has no nodes")
	} else if len(g.Nodes) > MaxNodes {
		return nil, fmt.Errorf("the query has %d nodes, and the limit is %d", len(g.Nodes), MaxNodes)
	}
	var atoms detail.Reader
	if err := atoms.Set(g, (&detail.Writer{Options: o}).Details(g, r.Source)); err != nil {
		return nil, err
	}
	s := Spec{Atoms: make([]Atom, len(g.Nodes)), Bonds: make([]Bond, 0, len(g.Edges)), Nodes: make([]int, len(g.Nodes)), Directed: g.Directed}
	for v, a := range atoms.Atoms {
		all := []*Expr{{Op: Label, Text: g.NodeLabels[g.Nodes[v]]}}
		if all[0].Text == molecule.Pseudo.String() && source.IsMolecule(r.Source) {
			all, a.Isotope = nil, 0 // which only numbers it
		}
		if a.Charge != 0 {
			all = append(all, Is(Charge, int(a.Charge)))
		}
		if a.Isotope != 0 {
			all = append(all, Is(Isotope, int(a.Isotope)))
		}
		if a.Deuterium|a.Tritium != 0 {
			all = append(all, AtLeast(Deuterium, int(a.Deuterium)), AtLeast(Tritium, int(a.Tritium)))
		}
		s.Atoms[v].Expr, s.Nodes[v] = Combine(And, all...), v
	}
	for i, e := range g.Edges {
		if i > 0 && e == g.Edges[i-1] {
			s.Bonds[len(s.Bonds)-1].Count++
			continue
		}
		order := orderOf(g.EdgeLabels[e.Label])
		b := Bond{U: int(e.U), V: int(e.V), Chain: order, Ring: order, Count: 1}
		if order == OtherBond {
			b.Label = &g.EdgeLabels[e.Label]
		}
		s.Bonds = append(s.Bonds, b)
	}
	if stereo {
		s.addStereo(source.Depict(r))
	}
	return Compile(s), nil
}
