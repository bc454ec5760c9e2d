// Package format is what the readers of all file formats have in common: their
// options, limits and results, and the cutting of a stream into jobs.
package format

import (
	"bufio"
	"fmt"
	"iter"

	"example.com/simdb/internal/graph/parsing"
)

// The limits on input. They are far above real files, and keep a wrong or
// broken one from taking all memory.
const (
	MaxNodes    = 2_000_000
	MaxEdges    = 20_000_000
	MaxRecord   = 128 << 20 // bytes in a record of a line-based format
	MaxLine     = 8 << 20   // bytes in a row of a table, or in a tag or text of XML
	MaxDocument = 1 << 30   // bytes in an XML file
	MaxDepth    = 1000      // nested XML elements or SMILES branches
)

// CheckSize returns an error if a graph would be above the limits.
func CheckSize(nodes, edges int) error {
	switch {
	case nodes > MaxNodes:
		return fmt.Errorf("the graph is above the limit of %d nodes", MaxNodes)
	case edges > MaxEdges:
		return fmt.Errorf("the graph is above the limit of %d edges", MaxEdges)
	}
	return nil
}

// None, as the name of a label's attribute, asks for no labels.
const None = "none"

// Options says how a record becomes a graph.
type Options struct {
	NodeLabel, EdgeLabel         string
	AsDrawn, Parent, Standardize bool // of molecules
	SelfLoops, Directed          bool // of networks
	NodeVector                   []string

	IDField, SMILESField string // of tables
	WholeNames           bool

	Delegate parsing.Delegate // or nil
}

// IsDirected reports whether an edge of the type that a file gives is directed. One
// of no type is so only if direction was asked for.
func (o Options) IsDirected(edgeType string) bool {
	return edgeType == "directed" || edgeType == "" && o.Directed
}

// Notes and Result are what a reader makes of a record.
type (
	Notes  = parsing.Notes
	Result = parsing.Result
)

// A Job parses some consecutive records. Jobs may run at the same time.
type Job func() []Result

// A Reader cuts a stream into jobs, doing as little as it can itself.
type Reader func(in *bufio.Reader, o Options) iter.Seq[Job]

// A Parser makes the results of a piece of the format.
type Parser func(*parsing.Piece, Options) []Result

// JobOf returns that of the delegate, if there is one and it takes the piece, or else one that parses it.
func (o Options) JobOf(piece *parsing.Piece, parse Parser) Job {
	if o.Delegate != nil {
		if job := o.Delegate(piece); job != nil {
			return job
		}
	}
	return func() []Result { return parse(piece, o) }
}

// Done returns a job whose results are already known.
func Done(results ...Result) Job { return func() []Result { return results } }

// Fail returns a job that ends the file with err.
func Fail(err error) Job { return Done(Result{Err: err, Fatal: true}) }

// Excerpt quotes the start of some input for a message.
func Excerpt[T string | []byte](text T) string {
	if len(text) > 60 {
		return fmt.Sprintf("%q...", text[:60])
	}
	return fmt.Sprintf("%q", text)
}
