// Package table reads rows of cells as spreadsheets and people save them: with
// any usual separator, quotes, a title above the header, and empty rows.
package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
)

// Two separators have a meaning of their own.
const (
	Blanks = ' '  // any run of spaces and tabs
	Whole  = '\n' // none: a row is one cell
)

// rowLines is how many lines one row may span. It keeps two stray quotes that are
// far apart from swallowing all the rows between them.
const rowLines = 10_000

// A Reader yields the rows of a table.
type Reader struct {
	Separator byte
	Line      int // on which the last row began, from 1

	// Unbroken, if set, is given a row from the start of a cell, and returns how
	// much of it belongs to that cell whatever separators it holds.
	Unbroken func(text string) int

	in    *bufio.Scanner
	ahead []string // lines read and not yet used
	used  int      // lines
	stray int      // up to this line, a quote that opens is known not to close
}

// ErrQuote is the error of one row. Reading may go on after it.
var ErrQuote = errors.New("a cell opens with a quote that is never closed")

// NewReader returns a Reader of one column, until it is told of a separator.
func NewReader(in io.Reader) *Reader {
	r := &Reader{in: bufio.NewScanner(in), Separator: Whole}
	r.in.Buffer(make([]byte, 0, 64<<10), format.MaxLine)
	r.in.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		// A line that an error cut short must not pass for a whole one.
		return bufio.ScanLines(data, atEOF && r.in.Err() == nil)
	})
	return r
}

// peek returns the i-th line that is not yet used.
func (r *Reader) peek(i int) (string, bool) {
	for len(r.ahead) <= i {
		if !r.in.Scan() {
			return "", false
		}
		r.ahead = append(r.ahead, strings.TrimPrefix(format.Text(bytes.TrimRight(r.in.Bytes(), "\r\x1a")), "\uFEFF"))
	}
	return r.ahead[i], true
}

func (r *Reader) drop(lines int) {
	r.used += lines
	if lines == len(r.ahead) {
		r.ahead = r.ahead[:0]
	} else {
		r.ahead = r.ahead[lines:]
	}
}

// Next appends the cells of the next row that is not empty to cells. They have
// no blanks around them. After the last row, the error is io.EOF.
func (r *Reader) Next(cells []string) ([]string, error) {
	for {
		if _, ok := r.peek(0); !ok {
			return cells, r.failure()
		}
		r.Line = r.used + 1
		most := rowLines
		if r.Line < r.stray {
			most = 1
		}
		row, lines, ok := r.row(cells, 0, most, r.Separator)
		if !ok {
			r.stray = max(r.stray, r.used+lines)
			r.drop(1)
			return cells, ErrQuote
		}
		if r.drop(lines); !isBlank(row[len(cells):]) {
			return row, nil
		}
	}
}

// row appends the cells of the row that starts on an unused line, and says how many
// lines it looked at. It fails, with the cells of the first line, if a quote does
// not close within so many lines, and at the end of a cell (RFC 4180).
func (r *Reader) row(cells []string, first, most int, separator byte) (row []string, lines int, ok bool) {
	text, _ := r.peek(first)
	row, end := r.split(cells, text, separator)
	if end != openQuote {
		return row, 1, true
	}
	size := len(text)
	for lines = 1; end == openQuote && lines < most && size <= format.MaxLine; lines++ {
		if text, ok = r.peek(first + lines); !ok {
			break
		}
		if size += len(text) + 1; strings.Contains(text, `"`) {
			_, end = r.split(nil, "\"\n"+text, separator)
		}
	}
	if end != complete {
		return row, lines, false
	}
	row, _ = r.split(cells, strings.Join(r.ahead[first:first+lines], "\n"), separator)
	return row, lines, true
}

// Err returns the error that stopped reading, if one has.
func (r *Reader) Err() error {
	switch err := r.in.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("line %d is above the limit of %d MiB", r.used+len(r.ahead)+1, format.MaxLine>>20)
	case err != nil:
		return fmt.Errorf("line %d: %w", r.used+len(r.ahead)+1, err)
	}
	return nil
}

func (r *Reader) failure() error {
	if err := r.Err(); err != nil {
		return err
	}
	return io.EOF
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}

// An ending is how the splitting of a text ended.
type ending int

const (
	complete   ending = iota
	openQuote         // inside quotes
	strayQuote        // at quotes that join lines, but enclose no whole cell
)

// split appends the cells of text. Within a line, quotes that do not enclose a
// whole cell are ordinary characters.
func (r *Reader) split(cells []string, text string, separator byte) ([]string, ending) {
	for {
		if separator == Blanks {
			if text = strings.TrimSpace(text); text == "" {
				return cells, complete
			}
		}
		quoted, unbroken := 0, 0
		if start := strings.TrimLeft(text, " "); strings.HasPrefix(start, `"`) {
			if quoted = closingQuote(start); quoted < 0 {
				return cells, openQuote
			}
			text, unbroken = start, quoted
		} else if r.Unbroken != nil && separator != '\t' && separator != Blanks {
			unbroken = r.Unbroken(text)
		}
		end := strings.IndexByte(text[unbroken:], separator)
		if separator == Blanks {
			end = strings.IndexAny(text[unbroken:], " \t")
		} else if separator == Whole {
			end = -1
		}
		cell := text
		if end >= 0 {
			cell, text = text[:unbroken+end], text[unbroken+end+1:]
		}
		if cell = strings.TrimSpace(cell); quoted > 0 && len(cell) == quoted {
			cell = strings.TrimSpace(strings.ReplaceAll(cell[1:quoted-1], `""`, `"`))
		} else if quoted > 0 && strings.Contains(cell, "\n") {
			return cells, strayQuote
		}
		if cells = append(cells, cell); end < 0 {
			return cells, complete
		}
	}
}

// closingQuote returns the length of the quoted start of text, or -1.
func closingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			if i++; i == len(text) || text[i] != '"' {
				return i
			}
		}
	}
	return -1
}
