package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"unicode/utf8"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio/internal/molecule"
	"example.com/simdb/graph/graphio/internal/source"
)

// Append appends the line of a record to b.
func Append(b []byte, r graph.Record) ([]byte, error) {
	l := line{ID: text(r.ID), Nodes: convert[text](r.Graph.Labels()), Edges: []edge{}, Props: make(map[string]text, len(r.Props))}
	for name, value := range r.Props {
		if !utf8.ValidString(name) {
			return nil, errNotUTF8
		}
		l.Props[name] = text(value)
	}
	var n source.Network
	var err error
	if source.IsMolecule(r.Source) {
		err = l.setMolecule(r.Source)
	} else {
		n, err = source.DecodeNetwork(r.Source, r.Graph.NumNodes())
	}
	if err != nil {
		return nil, err
	}
	l.NodeIDs = convert[text](n.IDs)
	for _, e := range n.EdgesOf(r.Graph) {
		l.Edges = append(l.Edges, edge{e.U, e.V, text(e.Label), e.Directed})
	}
	return l.appendTo(b)
}

func (l *line) setMolecule(data []byte) error {
	m, err := source.DecodeMolecule(data)
	if err != nil {
		return err
	}
	l.Atoms, l.Bonds = make([]atom, len(m.Atoms)), make([]edge, len(m.Bonds))
	for i := range m.Atoms {
		a := &m.Atoms[i]
		l.Atoms[i] = atom{Element: a.Element.String(), Symbol: a.Symbol, Charge: a.Charge, Isotope: a.Isotope, Radical: a.Radical}
		if a.Counted {
			l.Atoms[i].Hydrogens = &a.Hydrogens
		}
		for axis, x := range a.Position {
			l.Atoms[i].XYZ[axis] = float64(x) / molecule.Unit
		}
	}
	for i, b := range m.Bonds {
		l.Bonds[i] = edge{u: int(b.U), v: int(b.V)}
		if b.Order != molecule.Single {
			l.Bonds[i].label = text(b.Order.String())
		}
	}
	return nil
}

// AppendPair appends the line of a pair to b.
func AppendPair(b []byte, p graph.Pair) ([]byte, error) {
	l := line{A: text(p.A), B: text(p.B), GED: &p.Upper, Computed: p.Computed}
	if p.Kind == graph.Similarity {
		l.GED, l.Similarity = nil, &p.Upper
	}
	if p.Lower != p.Upper {
		l.Lower = &p.Lower
	}
	return l.appendTo(b)
}

func (l *line) appendTo(b []byte) ([]byte, error) {
	out := bytes.NewBuffer(b)
	e := json.NewEncoder(out)
	e.SetEscapeHTML(false)
	err := e.Encode(l)
	if errors.Is(err, errNotUTF8) {
		err = errNotUTF8
	}
	return out.Bytes(), err
}
