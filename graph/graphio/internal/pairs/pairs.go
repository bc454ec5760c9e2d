// Package pairs reads tables of labelled pairs.
package pairs

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/table"
)

// A Reader yields the pairs of a table.
type Reader struct {
	table              *table.Reader
	header, cells      []string
	kind               graph.PairKind
	a, b, value, lower int // columns; lower may be -1
}

// A RowError is the fault of one row. Reading may go on after it.
type RowError struct{ error }

func (e RowError) Unwrap() error { return e.error }

var (
	distanceKeys   = []string{"ged", "distance", "editdistance", "grapheditdistance", "dist", "upper"}
	similarityKeys = []string{"similarity", "sim"}
	idKeys         = [][2]string{{"a", "b"}, {"id1", "id2"}, {"ida", "idb"}, {"graph1", "graph2"}, {"grapha", "graphb"}, {"g1", "g2"}, {"query", "id"}, {"source", "target"}}
)

// NewReader reads up to the header.
func NewReader(in io.Reader) (*Reader, error) {
	r := &Reader{table: table.NewReader(in)}
	if !r.table.Find(r.isHeader) {
		if err := r.table.Err(); err != nil {
			return nil, err
		}
		return nil, errors.New(`found no header that says whether the values are distances or similarities: start the file with "a,b,ged", "a,b,ged,lower" or "a,b,similarity"`)
	}
	var err error
	if r.header, err = r.table.Next(nil); err != nil {
		return nil, err
	}
	return r, nil
}

// isHeader reports whether cells name the columns, and if so notes them.
func (r *Reader) isHeader(cells []string) bool {
	r.kind, r.value, r.lower = graph.Distance, table.Column(cells, distanceKeys...), table.Column(cells, "lower", "lowerbound")
	if r.value < 0 {
		r.kind, r.value, r.lower = graph.Similarity, table.Column(cells, similarityKeys...), -1
	}
	if r.value < 0 {
		return false
	}
	for _, keys := range idKeys {
		if r.a, r.b = table.Column(cells, keys[0]), table.Column(cells, keys[1]); r.a >= 0 && r.b >= 0 {
			return true
		}
	}
	var others []int
	for i, name := range cells {
		if i != r.value && i != r.lower && name != "" {
			others = append(others, i)
		}
	}
	if len(others) != 2 || r.table.Separator == table.Blanks {
		return false
	}
	r.a, r.b = others[0], others[1]
	return true
}

// Line returns the line of the last row.
func (r *Reader) Line() int { return r.table.Line }

// Next returns the next pair, or io.EOF after the last.
func (r *Reader) Next() (p graph.Pair, err error) {
	for {
		r.cells, err = r.table.Next(r.cells[:0])
		if err == table.ErrQuote {
			return p, RowError{err}
		}
		if err != nil {
			return p, err
		}
		if p, err = r.pair(); err == nil {
			return p, nil
		}
		if !slices.Equal(r.cells, r.header) && !strings.HasPrefix(r.cells[0], "#") {
			return p, RowError{err}
		}
	}
}

func (r *Reader) pair() (p graph.Pair, err error) {
	cells := r.cells
	for len(cells) > len(r.header) && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) > len(r.header) {
		return p, fmt.Errorf("the row has %d cells and the header %d: put quotes around a value that holds %q", len(cells), len(r.header), r.table.Separator)
	}
	if len(cells) <= max(r.a, r.b, r.value) {
		return p, fmt.Errorf("the row has %d cells and the header %d", len(cells), len(r.header))
	}
	p = graph.Pair{A: cells[r.a], B: cells[r.b], Kind: r.kind}
	if p.Upper, err = r.number(r.value); err != nil {
		return p, err
	}
	p.Lower = p.Upper
	if r.lower >= 0 && r.lower < len(cells) && cells[r.lower] != "" {
		if p.Lower, err = r.number(r.lower); err != nil {
			return p, err
		}
	}
	return p, p.Validate()
}

// grouped matches what may be thousands or may be decimals.
var grouped = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)

func (r *Reader) number(column int) (float64, error) {
	cell, name := r.cells[column], r.header[column]
	if cell == "" {
		return 0, fmt.Errorf("the %s is missing", name)
	}
	text, percent := strings.CutSuffix(cell, "%")
	if r.kind == graph.Distance && len(text) > 4 && grouped.MatchString(text) && (r.table.Separator == ';' || strings.Contains(text, ",")) {
		return 0, fmt.Errorf("the %s %s may have decimals or thousands: write it with no thousands separator, and not with three decimals", name, cell)
	}
	x, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
	if err != nil || percent && r.kind == graph.Distance {
		return 0, fmt.Errorf("the %s %s is not a number", name, format.Excerpt(cell))
	}
	if percent {
		x /= 100
	}
	return x, nil
}
