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
	"example.com/simdb/internal/graph/parsing"
)

// A job has so many rows, or bytes. With a delegate all but the first few have more rows, which repays sending them.
const (
	batchRows, delegatedRows = 256, 4096
	batchBytes               = 256 << 10
)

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
			piece, size, own := &parsing.Piece{Separator: l.separator, Names: l.names, SMILES: l.smiles, ID: l.id}, batchRows, o
			if o.Delegate != nil && t.Line >= delegatedRows {
				size = delegatedRows
			} else {
				own.Delegate = nil
			}
			piece.Rows, err = l.readRows(t, size)
			piece.Rows.Warnings = slices.Concat(l.warnings, ids.see(&piece.Rows))
			if !yield(own.JobOf(piece, ParseRows)) {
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

// readRows returns up to n, also with an error.
func (l *layout) readRows(t *table.Reader, n int) (parsing.Rows, error) {
	rows := parsing.Rows{Cells: make([]string, 0, 4*n), Ends: make([]int, 0, n), Lines: make([]int, 0, n)}
	for size := 0; len(rows.Ends) < n && size < batchBytes; {
		cells, err := t.Next(rows.Cells)
		switch {
		case err == table.ErrQuote:
			rows.Unclosed = append(rows.Unclosed, len(rows.Ends))
		case err != nil:
			return rows, err
		case l.isFiller(cells[len(rows.Cells):]):
			continue
		}
		for _, cell := range cells[len(rows.Cells):] {
			size += len(cell) + 1
		}
		rows.Cells, rows.Ends, rows.Lines = cells, append(rows.Ends, len(cells)), append(rows.Lines, t.Line)
	}
	return rows, nil
}

// ParseRows is the format.Parser of both kinds of file.
func ParseRows(piece *parsing.Piece, o format.Options) []format.Result {
	l, rows := layout{separator: piece.Separator, names: piece.Names, smiles: piece.SMILES, id: piece.ID}, &piece.Rows
	results := make([]format.Result, len(rows.Ends))
	for _, i := range rows.Unclosed {
		results[i].Err = table.ErrQuote
	}
	for i := range results {
		r := &results[i]
		if r.Line = rows.Lines[i]; r.Err == nil {
			r.Err = l.record(r, rows.Row(i), o)
		}
	}
	warnings := slices.Clip(slices.Concat(rows.Warnings, l.cutNames(results)))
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
