package jsonl

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"unicode/utf8"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/source"
)

// Append appends the line of a record to b. The names of its vectors' numbers may be nil.
func Append(b []byte, r graph.Record, vector []string) ([]byte, error) {
	var m *molecule.Molecule
	var n source.Network
	var err error
	if source.IsMolecule(r.Source) {
		m, err = source.DecodeMolecule(r.Source)
	} else {
		n, err = source.DecodeNetwork(r.Source, r.Graph.NumNodes())
	}
	if err != nil {
		return nil, err
	}
	start := len(b)
	b = appendString(append(b, `{"id":`...), r.ID)
	b = appendList(append(b, `,"nodes":`...), n.LabelsOf(r.Graph), appendString)
	b = appendList(append(b, `,"edges":`...), n.EdgesOf(r.Graph), appendEdge)
	if r.Graph.Dim() > 0 {
		b = appendVectors(b, r.Graph, vector)
	}
	if len(r.Props) > 0 {
		b = append(b, `,"props":{`...)
		for _, name := range slices.Sorted(maps.Keys(r.Props)) {
			b = append(appendString(append(appendString(b, name), ':'), r.Props[name]), ',')
		}
		b[len(b)-1] = '}'
	}
	if n.IDs != nil {
		b = appendList(append(b, `,"node_ids":`...), n.IDs, appendString)
	}
	if m != nil {
		b = appendList(append(b, `,"atoms":`...), m.Atoms, appendAtom)
		b = appendList(append(b, `,"bonds":`...), m.Bonds, appendBond)
		if m.Known {
			b = appendStereo(append(b, `,"stereo":`...), m)
		}
	}
	return endLine(b, start)
}

// AppendPair appends the line of a valid pair to b.
func AppendPair(b []byte, p graph.Pair) ([]byte, error) {
	start, value := len(b), `,"ged":`
	if p.Kind == graph.Similarity {
		value = `,"similarity":`
	}
	b = appendString(append(appendString(append(b, `{"a":`...), p.A), `,"b":`...), p.B)
	b = appendFloat(append(b, value...), p.Upper)
	if p.Lower != p.Upper {
		b = appendFloat(append(b, `,"lower":`...), p.Lower)
	}
	if p.Computed {
		b = append(b, `,"computed":true`...)
	}
	if p.Costs != "" {
		b = appendString(append(b, `,"costs":`...), p.Costs)
	}
	return endLine(b, start)
}

func endLine(b []byte, start int) ([]byte, error) {
	if !utf8.Valid(b[start:]) {
		return nil, errors.New("JSON cannot hold text that is not UTF-8")
	}
	return append(b, "}\n"...), nil
}

func appendList[T any](b []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	b = append(b, '[')
	for i, item := range items {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendItem(b, item)
	}
	return append(b, ']')
}

func appendEdge(b []byte, e source.Edge) []byte {
	b = strconv.AppendInt(append(b, '['), int64(e.U), 10)
	b = strconv.AppendInt(append(b, ','), int64(e.V), 10)
	if e.Label != "" || e.Directed {
		b = appendString(append(b, ','), e.Label)
	}
	if e.Directed {
		b = append(b, `,"directed"`...)
	}
	return append(b, ']')
}

func appendBond(b []byte, bond molecule.Bond) []byte {
	e := source.Edge{U: int(bond.U), V: int(bond.V)}
	if bond.Order != molecule.Single {
		e.Label = bond.Order.String()
	}
	return appendEdge(b, e)
}

func appendAtom(b []byte, a molecule.Atom) []byte {
	if a == (molecule.Atom{Element: a.Element}) {
		return appendString(b, a.Element.String())
	}
	b = appendString(append(b, `{"element":`...), a.Element.String())
	put := func(present bool, key string, n int64) {
		if present {
			b = strconv.AppendInt(append(b, key...), n, 10)
		}
	}
	if a.Symbol != "" {
		b = appendString(append(b, `,"symbol":`...), a.Symbol)
	}
	put(a.Charge != 0, `,"charge":`, int64(a.Charge))
	put(a.Counted, `,"hydrogens":`, int64(a.Hydrogens))
	put(a.Isotope != 0, `,"isotope":`, int64(a.Isotope))
	put(a.Radical != 0, `,"radical":`, int64(a.Radical))
	if a.Position != [3]int64{} {
		b = appendList(append(b, `,"xyz":`...), a.Position[:], func(b []byte, x int64) []byte {
			return appendFloat(b, float64(x)/molecule.Unit)
		})
	}
	return append(b, '}')
}

func appendFloat(b []byte, x float64) []byte { return strconv.AppendFloat(b, x, 'f', -1, 64) }

func appendString(b []byte, s string) []byte {
	b = append(b, '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			b = append(b, '\\', c)
		case c == '\n':
			b = append(b, `\n`...)
		case c < ' ' || c == 0x7f:
			b = fmt.Appendf(b, `\u%04x`, c)
		default:
			b = append(b, c)
		}
	}
	return append(b, '"')
}
