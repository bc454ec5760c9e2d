// Package parsing lets a file be read in one process and parsed in others. Package graphio cuts it
// into pieces, which are plain values, and numbers and names their results as if it had parsed them.
package parsing

import "example.com/simdb/graph"

// A Piece is some consecutive records of a file, with all that is needed to parse them.
type Piece struct {
	Syntax string // the name of the format

	// A format of lines has whole records of Text, which come after so many lines.
	Text  []byte
	Lines int

	// A table has rows, and its columns: their Names, if it has a header, and which two are of note.
	Rows       Rows
	Separator  byte
	Names      []string
	SMILES, ID int
}

// Rows are some of a table, cut into cells.
type Rows struct {
	Cells    []string
	Ends     []int    // of each row, among the cells
	Lines    []int    // on which each row begins
	Unclosed []int    // the rows that have a quote which is never closed
	Warnings []string // that hold for them all
}

// Row returns the cells of one, which are none if it is unclosed.
func (r *Rows) Row(i int) []string {
	if i == 0 {
		return r.Cells[:r.Ends[0]]
	}
	return r.Cells[r.Ends[i-1]:r.Ends[i]]
}

// A Delegate is offered a piece, on the goroutine that reads the entries. It returns nil, or a
// job that gives the results in place of the reader's own. The piece is valid until that returns.
type Delegate func(*Piece) func() []Result

// A Result is one record, one pair, or an error. A record's ID is its own name,
// and empty if it has none.
type Result struct {
	graph.Record
	Pair  *graph.Pair
	Notes Notes

	Err   error
	Line  int  // where Err is, from 1
	Fatal bool // Err ends the file, and is not that of a record
}

// Notes says what a graph leaves out of its record.
type Notes struct {
	Directed, Parallel, SelfLoops int
	NodeLabel, EdgeLabel          string
	NodeAttrs, EdgeAttrs          []string
	Warnings                      []string
}
