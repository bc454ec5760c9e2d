package jsonl

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/network"
	"example.com/simdb/graph/graphio/internal/smiles"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/parsing"
	"example.com/simdb/internal/graph/source"
)

// Read is the format.Reader of JSON Lines. The options of labels and molecules apply only to a line that
// gives a molecule and leaves its nodes to be worked out, as Parent and Standardize
// take any molecule to do.
func Read(in *bufio.Reader, o format.Options) iter.Seq[format.Job] {
	head, _ := in.Peek(100)
	if first := bytes.TrimSpace((&format.Lines{Rest: bytes.TrimSpace(head)}).Next()); bytes.HasPrefix(first, []byte("[")) || string(first) == "{" {
		return slices.Values([]format.Job{format.Fail(errors.New("this is a JSON document, not JSON Lines: put each graph on one line, with no list around them"))})
	}
	wholeLines := func(data []byte) int { return bytes.LastIndexByte(data, '\n') + 1 }
	return format.Blocks(in, o, wholeLines, Parse)
}

// Parse is its format.Parser.
func Parse(piece *parsing.Piece, o format.Options) (results []format.Result) {
	for lines := format.LinesOf(piece); lines.More(); {
		if data := bytes.Trim(lines.Next(), " \t\x1a\uFEFF"); len(data) > 0 {
			r := parse(data, o)
			r.Line = lines.Number
			results = append(results, r)
		}
	}
	return results
}

// Sniff reports whether a file that begins with head looks like JSON Lines.
func Sniff(head []byte) bool {
	rest, ok := bytes.CutPrefix(bytes.TrimSpace(head), []byte("{"))
	return ok && bytes.HasPrefix(bytes.TrimLeft(rest, " "), []byte(`"`))
}

func parse(data []byte, o format.Options) (r format.Result) {
	if r.Err = checkSize(data); r.Err != nil {
		return r
	}
	var l line
	switch err := decodeStrictly(data, &l); {
	case !utf8.Valid(data):
		r.Err = errors.New("the line is not UTF-8, as JSON must be: save the file in that encoding")
	case err != nil:
		r.Err = explain(err, data)
	case l.A != "" || l.B != "":
		r.Pair, r.Err = l.pair()
	case l.Nodes != nil && (l.Atoms == nil || !o.Directed && !o.Parent && !o.Standardize):
		r = l.network(o)
		if r.Err == nil && l.Atoms != nil {
			var m *molecule.Molecule
			if m, r.Err = l.molecule(); r.Err == nil {
				r.Source = source.EncodeMolecule(m)
			}
		}
	case l.SMILES != "":
		r.Record, r.Notes.Warnings, r.Err = smiles.Parse(l.SMILES, o)
	case l.Atoms != nil:
		var m *molecule.Molecule
		if m, r.Err = l.molecule(); r.Err == nil {
			r.Record, r.Err = format.MoleculeRecord(m, o)
		}
	default:
		r.Err = errors.New(`expected a graph, with "nodes" or "smiles", or a pair, with "a" and "b"`)
	}
	r.ID = string(l.ID)
	if len(l.Props) > 0 {
		r.Props = make(map[string]string, len(l.Props))
		for name, value := range l.Props {
			r.Props[name] = string(value)
		}
	}
	return r
}

// checkSize refuses a graph that is above the limits before it is decoded, which
// takes many times the memory of its text.
func checkSize(data []byte) error {
	var fields map[string]json.RawMessage
	if len(data) < 2*format.MaxNodes || json.Unmarshal(data, &fields) != nil {
		return nil
	}
	var nodes, edges int
	for name, list := range fields {
		n := 0
		for range items(list) {
			n++
		}
		if strings.EqualFold(name, "edges") || strings.EqualFold(name, "bonds") {
			edges = max(edges, n)
		} else {
			nodes = max(nodes, n)
		}
	}
	return format.CheckSize(nodes, edges)
}

// explain rewords the errors of package json that speak of Go.
func explain(err error, line []byte) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && syntax.Offset > 0 && syntax.Offset <= int64(len(line)) {
		return fmt.Errorf("the line is not JSON from %s on: %w", format.Excerpt(line[syntax.Offset-1:]), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %s", cmp.Or(mismatch.Field, "a line"), mismatch.Value)
	}
	if err == io.ErrUnexpectedEOF {
		return errors.New("the JSON ends early: each object must stand on one line")
	}
	if name, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return fmt.Errorf(`unknown field %s: your own fields go in "props"`, name)
	}
	return err
}

func (l *line) pair() (*graph.Pair, error) {
	if (l.GED == nil) == (l.Similarity == nil) || l.Nodes != nil {
		return nil, errors.New(`a pair needs either "ged" or "similarity", and has no "nodes"`)
	}
	value := cmp.Or(l.GED, l.Similarity)
	p := &graph.Pair{A: string(l.A), B: string(l.B), Lower: *cmp.Or(l.Lower, value), Upper: *value, Computed: l.Computed, Costs: string(l.Costs)}
	if l.Similarity != nil {
		p.Kind = graph.Similarity
	}
	return p, p.Validate()
}

func (l *line) network(o format.Options) format.Result {
	if l.NodeIDs != nil && len(l.NodeIDs) != len(l.Nodes) {
		return format.Result{Err: fmt.Errorf("there are %d node ids for %d nodes", len(l.NodeIDs), len(l.Nodes))}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(l.NodeIDs)))) < len(l.NodeIDs) {
		return format.Result{Err: errors.New("two nodes have the same id")}
	}
	vectors, err := l.vectors(o.NodeVector)
	if err != nil {
		return format.Result{Err: err}
	}
	// Beside edges that are marked as directed, the others are not.
	directed := o.Directed && !slices.ContainsFunc(l.Edges, func(e edge) bool { return e.directed })
	if l.Directed != nil {
		directed = *l.Directed
	}
	edges := make([]source.Edge, len(l.Edges))
	for i, e := range l.Edges {
		edges[i] = source.Edge{U: e.u, V: e.v, Label: string(e.label), Directed: e.directed || directed}
	}
	r := network.Parts{IDs: plain(l.NodeIDs), Labels: plain(l.Nodes), Vectors: vectors, Edges: edges}.Assemble("", o)
	if o.NodeVector == nil {
		r.Notes.Warnings = append(r.Notes.Warnings, l.unusedVectors()...)
	}
	return r
}

func (l *line) molecule() (*molecule.Molecule, error) {
	m := &molecule.Molecule{Atoms: make([]molecule.Atom, len(l.Atoms)), Bonds: make([]molecule.Bond, len(l.Bonds))}
	for i, given := range l.Atoms {
		a := &m.Atoms[i]
		*a = molecule.Atom{Element: molecule.Lookup(given.Element), Symbol: given.Symbol, Charge: given.Charge, Isotope: given.Isotope, Radical: given.Radical}
		if given.Hydrogens != nil {
			a.Counted, a.Hydrogens = true, *given.Hydrogens
		}
		ok := a.Element.String() == given.Element && a.Radical <= 3
		for axis, x := range given.XYZ {
			a.Position[axis] = int64(math.Round(x * molecule.Unit))
			ok = ok && math.Abs(x*molecule.Unit) <= molecule.MaxPosition
		}
		if !ok {
			return nil, fmt.Errorf("atom %d has an unknown element or radical, or is too far out", i)
		}
	}
	for i, given := range l.Bonds {
		order, ok := molecule.ParseOrder(cmp.Or(string(given.label), "single"))
		if !ok || min(given.u, given.v) < 0 || max(given.u, given.v) >= len(m.Atoms) {
			return nil, fmt.Errorf("bond %d has an unknown order, or joins atoms that are not among the %d", i, len(m.Atoms))
		}
		m.Bonds[i] = molecule.Bond{U: int32(given.u), V: int32(given.v), Order: order}
	}
	if l.Stereo != nil {
		return m, l.Stereo.applyTo(m)
	}
	return m, nil
}

func plain(texts []text) []string {
	list := make([]string, len(texts))
	for i, t := range texts {
		list[i] = string(t)
	}
	return list
}
