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

// One row may span so many lines, and so many of them may have quotes.
const rowLines, quotedLines = 1000, 50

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
		text, ok := r.peek(0)
		if !ok {
			return cells, r.failure()
		}
		r.Line = r.used + 1
		row, open := r.split(cells, text, r.Separator)
		lines := 1
		for quoted := 0; open; lines++ {
			more, ok := r.peek(lines)
			if !ok || lines == rowLines || quoted == quotedLines || len(text) > format.MaxLine {
				r.drop(1)
				return cells, ErrQuote
			}
			if text += "\n" + more; strings.Contains(more, `"`) {
				row, open = r.split(cells, text, r.Separator)
				quoted++
			}
		}
		if lines > 1 && slices.ContainsFunc(row[len(cells):], isRunaway) {
			r.drop(1)
			return cells, ErrQuote
		}
		if r.drop(lines); !isBlank(row[len(cells):]) {
			return row, nil
		}
	}
}

// isRunaway reports whether a quote that joined lines proved not to be closed.
func isRunaway(cell string) bool { return strings.HasPrefix(cell, `"`) && strings.Contains(cell, "\n") }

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

// split appends the cells of text, and reports whether it ends inside quotes.
// Quotes that do not enclose a whole cell are ordinary characters.
func (r *Reader) split(cells []string, text string, separator byte) (_ []string, open bool) {
	for {
		if separator == Blanks {
			if text = strings.TrimSpace(text); text == "" {
				return cells, false
			}
		}
		quoted, unbroken := 0, 0
		if start := strings.TrimLeft(text, " "); strings.HasPrefix(start, `"`) {
			if quoted = closingQuote(start); quoted < 0 {
				return cells, true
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
		}
		if cells = append(cells, cell); end < 0 {
			return cells, false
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
