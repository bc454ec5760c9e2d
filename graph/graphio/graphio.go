// Package graphio reads graphs from the files that people have, and writes them
// back: SDF and MOL, SMILES, GEXF, GraphML, GXL, DOT, "t # v e" text, TU data sets and
// JSON Lines, plain, zipped, or compressed by gzip, bzip2 or Zstandard. It also
// reads tables of labelled pairs and lists of ids. Of simdb's public packages it
// imports only graph.
//
// A molecule becomes a graph of its heavy atoms, with the element on each node
// and "single", "double", "triple" or "aromatic" on each edge. All the usual
// spellings of one molecule give the same graph; docs/molecules.md has the rule.
//
// The same input and options always give the same records, byte for byte.
package graphio

import (
	"fmt"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/internal/graph/shape"
)

// NormalForm is the version of the rule that turns a molecule into a graph.
// Graphs made under different versions may differ for one molecule.
const NormalForm = 1

// Options says how to read. The zero value, or nil, suits most files.
type Options struct {
	// Format is "sdf", "smiles", "csv", "gexf", "graphml", "gxl", "dot", "tve" or
	// "jsonl", or another ending of these such as "mol". If it is empty, a file's ending
	// decides, and failing that its content.
	Format string

	// IDField names the property that holds a record's id. Without it the id is
	// the record's own name, or else that of its file, with "#" and the record's
	// number added after the first record. A file is refused if none of its first
	// records has the property.
	IDField string

	// NodeLabel and EdgeLabel name the attributes of GEXF, GraphML, GXL and DOT
	// that serve as labels; empty picks a usual one. "none" drops the labels of any format
	// but JSON Lines.
	NodeLabel, EdgeLabel string

	// AsDrawn keeps the bonds of a molecule as its file has them.
	AsDrawn bool

	// Parent makes a molecule's graph that of its parent, without counter-ions
	// and solvent. The record's Source still holds the whole.
	Parent bool

	// Standardize gives one graph to resonance forms, to the covalent and the
	// ionic drawing of a salt, and to a metal complex however it is drawn.
	Standardize bool

	// SelfLoops makes the loops of a network's node a part of its label, so that
	// they count in scoring. A [Writer] gives back the labels and loops as read.
	SelfLoops bool

	// Directed makes directed graphs, with all their self-loops and parallel edges.
	// An edge leads from its first node to its second, unless the file says that it
	// is undirected: then it becomes two, one each way. A molecule is a bad record.
	Directed bool

	// NodeVector lists the numeric attributes that are each node's vector, as in
	// "x,y". A record in which a node lacks a finite number for one is bad.
	NodeVector string

	// SMILESField names the column of a table that holds the molecules. A table
	// without it is refused. Empty picks a usual one.
	SMILESField string

	// WholeNames lets a name that follows a SMILES hold blanks: it runs to a tab
	// or the end of the line. Otherwise each further word is a property.
	WholeNames bool
}

func (o *Options) orDefault() Options {
	if o == nil {
		return Options{}
	}
	return *o
}

// validate returns an error if no file could be read with o.
func (o Options) validate() error {
	vector, err := shape.VectorNames(o.NodeVector)
	if slices.Contains(vector, o.NodeLabel) {
		return fmt.Errorf("the attribute %q cannot be both the label of the nodes and part of their vector", o.NodeLabel)
	}
	return err
}

func (o Options) forReader() format.Options {
	vector, _ := shape.VectorNames(o.NodeVector) // see validate
	return format.Options{
		Directed: o.Directed, NodeVector: vector,
		NodeLabel: o.NodeLabel, EdgeLabel: o.EdgeLabel,
		AsDrawn: o.AsDrawn, Parent: o.Parent, Standardize: o.Standardize, SelfLoops: o.SelfLoops,
		IDField: o.IDField, SMILESField: o.SMILESField, WholeNames: o.WholeNames,
	}
}

// An Entry is one record of a file.
type Entry struct {
	graph.Record
	File  string
	Index int         // the record's number in its file, from 0
	Pair  *graph.Pair // in JSON Lines only: a stored pair, in place of a graph
	Notes Notes
}

// Notes says what the graph of an Entry leaves out of its record.
type Notes struct {
	// The numbers of edges that lost their direction, were merged into another,
	// or were left out.
	Directed, Parallel, SelfLoops int

	NodeLabel, EdgeLabel string   // the attributes that served as labels, or ""
	NodeAttrs, EdgeAttrs []string // the others, sorted

	// Warnings say where the file may have been read otherwise than it was meant,
	// and what to do about it. Records that share a cause share its text.
	Warnings []string
}

// A RecordError is the fault of one record or row. A stream goes on after it,
// and later records keep their numbers. Any other error ends the stream.
type RecordError struct {
	File   string
	Record int // from 0
	Line   int // from 1, or 0 if no one line is at fault
	Err    error
}

func (e *RecordError) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: record %d: %v", e.File, e.Record, e.Err)
	}
	return fmt.Sprintf("%s: record %d, line %d: %v", e.File, e.Record, e.Line, e.Err)
}

// Unwrap returns the cause.
func (e *RecordError) Unwrap() error { return e.Err }
