package graphio

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio/internal/gexf"
	"example.com/simdb/graph/graphio/internal/jsonl"
	"example.com/simdb/graph/graphio/internal/sdf"
	"example.com/simdb/graph/graphio/internal/smiles"
	"example.com/simdb/internal/graph/shape"
	"example.com/simdb/internal/graph/source"
)

// A Writer writes records in one format. A record that the format cannot hold
// is an error that writes nothing, and the Writer can go on. It is not safe for
// concurrent use.
type Writer struct {
	// NodeVector names the numbers of each node's vector, as [Options.NodeVector]
	// does. Without it they have no names in JSON Lines, and are v0, v1 and so on in GEXF.
	NodeVector string

	out     *bufio.Writer
	format  string
	encode  encoder
	written int
}

// An encoder appends a record, given the names of its vectors' numbers or nil.
type encoder func(b []byte, r graph.Record, vector []string) ([]byte, error)

var encoders = map[string]encoder{
	"jsonl":  jsonl.Append,
	"sdf":    ofMolecules("SDF", sdf.Append),
	"smiles": ofMolecules("SMILES", smiles.Append),
	"gexf":   gexf.Append,
}

// ofMolecules returns an encoder that refuses to drop direction or vectors.
func ofMolecules(format string, encode func([]byte, graph.Record) ([]byte, error)) encoder {
	return func(b []byte, r graph.Record, _ []string) ([]byte, error) {
		if r.Graph.Directed() {
			return nil, fmt.Errorf("%s cannot hold a directed graph: write JSON Lines or GEXF instead", format)
		} else if r.Graph.Dim() > 0 {
			return nil, fmt.Errorf("%s cannot hold node vectors: write JSON Lines or GEXF instead", format)
		}
		return encode(b, r)
	}
}

// NewWriter returns a Writer of one of these formats:
//
//   - "jsonl" holds records and pairs, and loses nothing.
//   - "sdf" holds molecules and their properties.
//   - "smiles" holds molecules as canonical SMILES, each with its id.
//   - "gexf" holds one record.
func NewWriter(w io.Writer, format string) (*Writer, error) {
	if encoders[format] == nil {
		return nil, fmt.Errorf("cannot write the format %q: use jsonl, sdf, smiles or gexf", format)
	}
	return &Writer{out: bufio.NewWriterSize(w, 64<<10), format: format, encode: encoders[format]}, nil
}

// Write writes a record. If its Graph was changed, so that its Source describes
// another, the graph is what counts.
func (w *Writer) Write(r graph.Record) error {
	switch {
	case r.Graph == nil:
		return fmt.Errorf("record %q has no graph", r.ID)
	case w.format == "gexf" && w.written > 0:
		return errors.New("a GEXF file holds one graph: give each a file of its own, or write JSON Lines")
	}
	// JSON Lines gives a molecule's graph beside its atoms, and so holds both.
	if (w.format != "jsonl" || r.Graph.Directed() || !source.IsMolecule(r.Source)) && source.Stale(r.Source, r.Graph) {
		r.Source = nil
	}
	vector, err := shape.VectorNames(w.NodeVector)
	if err != nil {
		return err
	}
	if vector != nil && r.Graph.NumNodes() > 0 && len(vector) != r.Graph.Dim() {
		return fmt.Errorf("record %q has vectors of length %d, but their names are %q", r.ID, r.Graph.Dim(), vector)
	}
	data, err := w.encode(w.out.AvailableBuffer(), r, vector)
	if err != nil {
		return fmt.Errorf("record %q: %w", r.ID, err)
	}
	w.written++
	_, err = w.out.Write(data)
	return err
}

// WritePair writes a labelled pair, which only JSON Lines can hold.
func (w *Writer) WritePair(p graph.Pair) error {
	if w.format != "jsonl" {
		return fmt.Errorf("the format %s cannot hold pairs: write JSON Lines", w.format)
	}
	if err := p.Validate(); err != nil {
		return err
	}
	data, err := jsonl.AppendPair(w.out.AvailableBuffer(), p)
	if err == nil {
		_, err = w.out.Write(data)
	}
	return err
}

// Close writes out what is buffered. It does not close the underlying writer.
func (w *Writer) Close() error { return w.out.Flush() }
