package smiles

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"iter"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/table"
)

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

// ReadTable is the format.Reader of files that may turn out to hold no SMILES.
func ReadTable(in *bufio.Reader, o format.Options) iter.Seq[format.Job] { return read(in, o, false) }

// ReadList is the format.Reader of files that are meant to hold SMILES, so that a
// line with none is a bad record.
func ReadList(in *bufio.Reader, o format.Options) iter.Seq[format.Job] { return read(in, o, true) }

func read(in *bufio.Reader, o format.Options, meant bool) iter.Seq[format.Job] {
	return func(yield func(format.Job) bool) {
		t := newTable(in)
		l, err := findLayout(t, meant)
		for err == nil {
			b := batch{cells: make([]string, 0, 4*batchRows), rows: make([]row, 0, batchRows)}
			err = b.fill(t, l)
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
	_, err := findLayout(newTable(bytes.NewReader(head)), false)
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
	return results
}

func (l *layout) record(r *format.Result, cells []string, o format.Options) (err error) {
	if l.smiles >= len(cells) || cells[l.smiles] == "" {
		return fmt.Errorf("the SMILES, in column %d, is missing", l.smiles+1)
	}
	named := l.names != nil && l.separator != table.Blanks
	switch {
	case !named && l.smiles == 0:
		cells = Words(cells)
	case !named || len(cells) > len(l.names):
		cells = joinExtension(cells, l.smiles)
	}
	if named {
		if err := table.CheckWidth(cells, len(l.names), l.separator); err != nil {
			return err
		}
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
