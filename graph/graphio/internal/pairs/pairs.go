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
	for _, named := range []bool{true, false} {
		for row := range r.table.Head() {
			if r.isHeader(row, named) {
				r.table.StartAfter(row)
				r.header = row.Cells
				return r, r.checkHeader()
			}
		}
	}
	if err := r.table.Err(); err != nil {
		return nil, err
	}
	return nil, errors.New(`found no header that says whether the values are distances or similarities: start the file with "a,b,ged", "a,b,ged,lower" or "a,b,similarity"`)
}

// isHeader reports whether a row names the columns, and if so notes them. Unless
// they must be named, the ids are in the only two columns that are left over.
func (r *Reader) isHeader(row table.Row, named bool) bool {
	cells := row.Cells
	r.kind, r.value, r.lower = graph.Distance, table.Column(cells, distanceKeys...), table.Column(cells, "lower", "lowerbound")
	if r.value < 0 {
		r.kind, r.value, r.lower = graph.Similarity, table.Column(cells, similarityKeys...), -1
	}
	if r.value < 0 {
		return false
	}
	if named {
		return slices.ContainsFunc(idKeys, func(keys [2]string) bool {
			r.a, r.b = table.Column(cells, keys[0]), table.Column(cells, keys[1])
			return r.a >= 0 && r.b >= 0
		})
	}
	var others []int
	for i, name := range cells {
		if i != r.value && i != r.lower && name != "" {
			others = append(others, i)
		}
	}
	if len(others) != 2 || len(row.Below) <= r.value || !strings.ContainsAny(row.Below[r.value], "0123456789") {
		return false
	}
	r.a, r.b = others[0], others[1]
	return true
}

// checkHeader refuses a header that leaves a choice of columns.
func (r *Reader) checkHeader() error {
	if other := table.Column(r.header, similarityKeys...); other >= 0 && other != r.value {
		return fmt.Errorf("line %d: the header has both %q and %q: keep the one to learn from", r.Line(), r.header[r.value], r.header[other])
	}
	for _, i := range []int{r.a, r.b, r.value, r.lower} {
		if i >= 0 && table.Column(r.header[i+1:], table.Key(r.header[i])) >= 0 {
			return fmt.Errorf("line %d: the header has %q twice", r.Line(), r.header[i])
		}
	}
	return nil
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
		if !slices.Equal(r.cells, r.header) && !table.IsComment(r.cells) {
			return p, RowError{err}
		}
	}
}

func (r *Reader) pair() (p graph.Pair, err error) {
	cells := r.cells
	if err := table.CheckWidth(cells, len(r.header), r.table.Separator); err != nil {
		return p, err
	}
	if len(cells) <= max(r.a, r.b, r.value) {
		return p, fmt.Errorf("the row has only %d of the header's %d cells", len(cells), len(r.header))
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
	// Semicolons separate cells where the comma marks decimals.
	if r.kind == graph.Distance && len(text) > 4 && (r.table.Separator == ';') != strings.Contains(text, ",") && grouped.MatchString(text) {
		return 0, fmt.Errorf("the %s %s may have decimals or thousands: save the file with no thousands separator, or not with three decimals", name, cell)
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
