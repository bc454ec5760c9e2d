// Package wire is the JSON of simdb's requests and rows, and the OpenAPI schemas that describe
// it. Both are derived from the Go types, so a new field travels without a change here.
// docs/server.md has the protocol.
//
// Package json will not do, because the types that programs already pass to it cannot take
// tags, and because it alters text that is not UTF-8.
package wire

import (
	"reflect"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
)

// A Request is that of the library, with what a client without chemistry needs beside it.
type Request struct {
	simdb.Request
	// Read is one more kind. It has each of these in a Record row, and stores nothing.
	Read []graph.Record

	Show Show
	// Limit, if not 0, ends the answer after so many rows that have or name records.
	Limit int
	// Interim asks a search for rougher results before each that counts.
	Interim bool
	// Export, if not empty, is the format of a file of the records, which takes the place of the rows.
	Export string
	// Detach asks for the Job at once, and lets it run on without its client.
	Detach bool
}

// Kind returns the name of what r asks for, or "" if it is nothing, and its effect: "" if it
// only reads, "write", or "job" for a write that may take long.
func (r *Request) Kind() (name, effect string) {
	switch {
	case r.Read != nil:
		return "read", ""
	case r.Check != nil && r.Check.Rebuild:
		return "check", "job"
	}
	v := reflect.ValueOf(&r.Request).Elem()
	for _, m := range layoutOf(v.Type()).members {
		if !v.FieldByIndex(m.index).IsZero() {
			return m.name, m.effect
		}
	}
	return "", ""
}

// Show says what each record of an answer has beside its id.
type Show struct {
	Props  []string // those to keep; all if it is nil
	Fields []string // stored or computed, for Shown.Fields

	Graph  bool // its graph and its source
	Packed bool // those, with the graph in its binary form

	Embedding, Layout, Point bool
	// SVG is "plain"; or "marked", with the edits of a hit or the place of a match; or
	// "pair", which also has the graph that it is compared with.
	SVG string
	// Grid asks for one more row, with a picture of all the records.
	Grid bool
}

// Shown is what a record gains from a [Show].
type Shown struct {
	Fields    map[string]string
	Embedding []float32
	Layout    *Layout
	Point     []float32
	SVG       string `json:",omitzero"`
}

// Input is the other ways in which a request can give a record. Text and Bytes are a file,
// and in a list they stand for all its records.
type Input struct {
	SMILES string
	Layout *Layout
	Text   string
	Bytes  []byte

	// These are of the file, as in [graphio.Options].
	Name, Format, IDField, SMILESField string
	WholeNames                         bool
}

// Options returns the database's options with those of the file.
func (in *Input) Options(o graphio.Options) *graphio.Options {
	o.Format, o.IDField, o.SMILESField, o.WholeNames = in.Format, in.IDField, in.SMILESField, in.WholeNames
	return &o
}

// A Layout is a graph in the plane, with y up and a bond as the unit. That of a molecule has
// one Kekulé form, and its stereo in wedges and in the geometry of double bonds.
type Layout struct {
	Molecule, Directed bool
	Nodes              []Node
	Edges              []Link
}

// A Node is an atom, or any other node.
type Node struct {
	Label  string
	X, Y   float64
	Vector []float64

	Charge, Isotope, Radical int `json:",omitzero"`
	Hydrogens                int `json:",omitzero"` // in a request they follow from the rest
}

// A Link is a bond, or any other edge.
type Link struct {
	U, V   int
	Label  string
	Stereo string `json:",omitzero"` // "up", "down" or "either", with its narrow end at U
}

// A Row is one line of an answer. The last has End or Error, and no other does.
type Row struct {
	simdb.Row
	// Records are those that a Group, a ClusterMember or a Picked names, if there is a Show.
	Records []graph.Record
	// Interim marks a Result that a later one replaces.
	Interim bool `json:",omitzero"`
	// SVG is the picture of a pair, or the grid.
	SVG string `json:",omitzero"`
	// Projected says what the points are made of: "embeddings" or "sketches".
	Projected string `json:",omitzero"`
	Job       *Job

	End   bool `json:",omitzero"`
	Error *Error

	// Shown has what the records of this row gain.
	Shown map[*graph.Record]*Shown `json:"-"`
}

// An Error ends an answer.
type Error struct {
	simdb.Failure
	Status int // of HTTP, had it come before any row
}

// A Job is a write that may take long.
type Job struct {
	ID, Kind string
	State    string // "running", "done", "failed" or "canceled"
	Started  string // as in RFC 3339
	Seconds  float64
	Progress *simdb.Progress // the latest
	Error    *Error
}
