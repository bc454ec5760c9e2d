package smiles

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/table"
)

// A layout says what the columns of a file hold.
type layout struct {
	names      []string // from the header; nil without one
	smiles, id int      // columns; id may be -1
	words      bool     // columns are separated by blanks
}

// A batch is the rows of one job.
type batch struct {
	cells []string
	rows  []row
	bytes int
}

type row struct {
	end, line int // the row's cells end at batch.cells[end]
	err       error
}

const batchRows, batchBytes = 256, 256 << 10

// Read is the format.Reader of SMILES files and of tables with a SMILES column.
func Read(in *bufio.Reader, o format.Options) iter.Seq[format.Job] {
	return func(yield func(format.Job) bool) {
		t := table.NewReader(in)
		l, err := findLayout(t)
		for err == nil {
			b := batch{cells: make([]string, 0, 4*batchRows), rows: make([]row, 0, batchRows)}
			err = b.fill(t)
			if !yield(func() []format.Result { return l.parse(b, o) }) {
				return
			}
		}
		if err != io.EOF {
			yield(format.Fail(err))
		}
	}
}

// Sniff reports whether a file that begins with head looks like one of SMILES.
func Sniff(head []byte) bool {
	_, err := findLayout(table.NewReader(bytes.NewReader(head)))
	return err == nil
}

func (b *batch) fill(t *table.Reader) error {
	for len(b.rows) < batchRows && b.bytes < batchBytes {
		cells, err := t.Next(b.cells)
		if err != nil && err != table.ErrQuote {
			return err
		}
		if err == nil && strings.HasPrefix(cells[len(b.cells)], "#") && t.Separator != ',' && t.Separator != ';' {
			continue
		}
		for _, cell := range cells[len(b.cells):] {
			b.bytes += len(cell) + 1
		}
		b.cells, b.rows = cells, append(b.rows, row{len(cells), t.Line, err})
	}
	return nil
}

func findLayout(t *table.Reader) (*layout, error) {
	l := new(layout)
	if t.Find(func(cells []string) bool { return smilesColumn(cells) >= 0 }) {
		header, err := t.Next(nil)
		if err != nil {
			return nil, err
		}
		l.names, l.smiles = header, smilesColumn(header)
		l.id = table.Column(header, "id", "name", "title")
		l.words = t.Separator == table.Blanks
		return l, nil
	}
	if t.Find(func(cells []string) bool { return valid(cells[0]) }) {
		l.id, l.words = 1, t.Separator == table.Blanks
		return l, nil
	}
	if err := t.Err(); err != nil {
		return nil, err
	}
	return nil, errors.New(`found no SMILES: name their column "smiles", or start each line with one`)
}

func smilesColumn(header []string) int {
	if i := table.Column(header, "smiles", "canonicalsmiles", "isomericsmiles"); i >= 0 {
		return i
	}
	return slices.IndexFunc(header, func(name string) bool {
		return strings.Contains(table.Key(name), "smiles") && !strings.ContainsAny(name, ",;| ")
	})
}

func valid(text string) bool {
	_, err := Parse(text, format.Options{AsDrawn: true})
	return err == nil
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
	return results
}

func (l *layout) record(r *format.Result, cells []string, o format.Options) (err error) {
	if l.smiles >= len(cells) || cells[l.smiles] == "" {
		return fmt.Errorf("the SMILES, in column %d, is missing", l.smiles+1)
	}
	if r.Record, err = Parse(cells[l.smiles], o); err != nil {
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

func (l *layout) name(column int) string {
	if column < len(l.names) && l.names[column] != "" {
		return l.names[column]
	}
	return "column" + strconv.Itoa(column+1)
}
