// Package table writes rows as an aligned table, as CSV or as JSON Lines, and
// sees to it that users' text stays text in each.
package table

import (
	"bufio"
	"encoding/csv"
	"io"
	"slices"
	"time"
)

// A Format is a way to write rows.
type Format string

// The formats.
const (
	Aligned Format = "table"
	CSV     Format = "csv"
	JSON    Format = "json"
)

// A Style says where rows go.
type Style struct {
	Format Format
	Width  int // of the terminal, or 0 if the output is not one
	Colour bool
	RawCSV bool // leaves text that a spreadsheet would take for a formula as it is
}

// A Writer writes rows that all have the same names. It keeps the first error
// of the output, for Flush to return.
type Writer struct {
	Style
	out     *bufio.Writer
	csv     *csv.Writer
	started bool
	flushed time.Time
	held    [][]Cell // rows of a table that wait for the widths of its columns
	widths  []int
}

// NewWriter returns a Writer to w.
func NewWriter(w io.Writer, style Style) *Writer {
	out := bufio.NewWriterSize(w, 64<<10)
	return &Writer{Style: style, out: out, csv: csv.NewWriter(out), flushed: time.Now()}
}

// Row writes a row, perhaps not before the next Flush.
func (w *Writer) Row(cells ...Cell) {
	if w.Format == JSON {
		w.out.Write(append(appendObject(w.out.AvailableBuffer(), cells), '\n'))
		return
	}
	cells = slices.DeleteFunc(slices.Clone(cells), func(c Cell) bool { return !c.in(w.Format) })
	if w.Format == Aligned {
		if w.held = append(w.held, cells); len(w.held) == 1000 {
			w.align()
		}
		return
	}
	if !w.started {
		w.started = true
		w.csvLine(header(cells))
	}
	w.csvLine(cells)
}

func header(cells []Cell) []Cell {
	names := make([]Cell, len(cells))
	for i, c := range cells {
		names[i] = Cell{text: c.name, plain: c.name, numeric: c.numeric}
	}
	return names
}

func (w *Writer) csvLine(cells []Cell) {
	fields := make([]string, len(cells))
	for i, c := range cells {
		if fields[i] = c.plain; !w.RawCSV {
			fields[i] = inert(fields[i])
		}
		if w.Width > 0 {
			fields[i] = Printable(fields[i])
		}
	}
	w.csv.Write(fields)
}

// Record writes the only row of a result, and flushes. A table shows it a name
// to a line.
func (w *Writer) Record(cells ...Cell) error {
	if w.Format != Aligned {
		w.Row(cells...)
		return w.Flush()
	}
	w.started, w.Width = true, 0
	for _, c := range cells {
		if c.in(Aligned) && c.text != "" {
			w.held = append(w.held, []Cell{{text: c.name}, {text: c.text}})
		}
	}
	return w.Flush()
}

// Pace flushes between two groups of rows. Unless it is urgent, a table first
// gathers rows for a moment, so that its columns line up.
func (w *Writer) Pace(urgent bool) error {
	if w.Format == Aligned && !urgent && time.Since(w.flushed) < time.Second/2 {
		return nil
	}
	return w.Flush()
}

// Flush writes all the rows so far.
func (w *Writer) Flush() error {
	w.flushed = time.Now()
	w.align()
	w.csv.Flush()
	return w.out.Flush()
}
