package smiles

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/table"
)

// A batch is the rows of one job.
type batch struct {
	cells []string
	rows  []row
	bytes int

	warnings []string
}

type row struct {
	end, line int // the row's cells end at batch.cells[end]
	err       error
}

const batchRows, batchBytes = 256, 256 << 10

// ReadTable is the format.Reader of files that may turn out to hold no SMILES.
func ReadTable(in *bufio.Reader, o format.Options) iter.Seq[format.Job] { return read(in, o, false) }

// ReadList is the format.Reader of files that are meant to hold SMILES, so that a
// line with none is a bad record.
func ReadList(in *bufio.Reader, o format.Options) iter.Seq[format.Job] { return read(in, o, true) }

func read(in *bufio.Reader, o format.Options, meant bool) iter.Seq[format.Job] {
	return func(yield func(format.Job) bool) {
		t := newTable(in)
		l, err := findLayout(t, meant, o)
		var ids *idWatch
		if err == nil && o.IDField == "" {
			ids = l.watchIDs(t.Sample(t.Separator))
		}
		for err == nil {
			b := batch{cells: make([]string, 0, 4*batchRows), rows: make([]row, 0, batchRows)}
			err = b.fill(t, l)
			b.warnings = slices.Concat(l.warnings, ids.see(b))
			if !yield(func() []format.Result { return l.parse(b, o) }) {
				return
			}
		}
		if err != io.EOF {
			yield(format.Fail(err))
		}
	}
}

func newTable(in io.Reader) *table.Reader {
	t := table.NewReader(in)
	t.Unbroken = extendedLength
	return t
}

// Sniff reports whether a file that begins with head looks like one of SMILES.
func Sniff(head []byte) bool {
	_, err := findLayout(newTable(bytes.NewReader(head)), false, format.Options{})
	return err == nil
}

func (b *batch) fill(t *table.Reader, l *layout) error {
	for len(b.rows) < batchRows && b.bytes < batchBytes {
		cells, err := t.Next(b.cells)
		if err != nil && err != table.ErrQuote {
			return err
		}
		if err == nil && l.isFiller(cells[len(b.cells):]) {
			continue
		}
		for _, cell := range cells[len(b.cells):] {
			b.bytes += len(cell) + 1
		}
		b.cells, b.rows = cells, append(b.rows, row{len(cells), t.Line, err})
	}
	return nil
}

func (l *layout) parse(b batch, o format.Options) []format.Result {
	results := make([]format.Result, len(b.rows))
	start := 0
	for i, row := range b.rows {
		r := &results[i]
		if r.Line, r.Err = row.line, row.err; r.Err == nil {
			r.Err = l.record(r, b.cells[start:row.end], o)
		}
		start = row.end
	}
	warnings := slices.Clip(append(b.warnings, l.cutNames(results)...))
	for i := range results {
		if r := &results[i]; len(r.Notes.Warnings) == 0 {
			r.Notes.Warnings = warnings
		} else {
			r.Notes.Warnings = slices.Concat(r.Notes.Warnings, warnings)
		}
	}
	return results
}

func (l *layout) record(r *format.Result, cells []string, o format.Options) (err error) {
	if l.smiles >= len(cells) || cells[l.smiles] == "" {
		return fmt.Errorf("the SMILES, in column %d, is missing", l.smiles+1)
	}
	named := l.names != nil && l.separator != table.Blanks
	switch {
	case !named && l.smiles == 0:
		cells = Words(cells, o.WholeNames && l.names == nil)
	case !named || len(cells) > len(l.names):
		cells = joinExtension(cells, l.smiles)
	}
	if named {
		if err := table.CheckWidth(cells, len(l.names), l.separator); err != nil {
			return err
		}
	} else if more := len(cells) - len(l.names); o.WholeNames && l.names != nil && l.id > l.smiles && l.id < len(l.names) && more > 0 {
		cells = slices.Concat(cells[:l.id], []string{strings.Join(cells[l.id:l.id+more+1], " ")}, cells[l.id+more+1:])
	}
	if r.Record, r.Notes.Warnings, err = Parse(cells[l.smiles], o); err != nil {
		return err
	}
	for i, cell := range cells {
		if i == l.id {
			r.ID = cell
		}
		if i == l.smiles || cell == "" || i == l.id && l.names == nil {
			continue
		}
		if r.Props == nil {
			r.Props = make(map[string]string)
		}
		r.Props[l.name(i)] = cell
	}
	return nil
}
