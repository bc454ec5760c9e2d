package table

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
)

const (
	separators = "\t,;| " // in order of preference
	headLines  = 50       // in which to look for the header
)

// A Row is a line near the top of a table, as one separator would split it.
type Row struct {
	Separator   byte
	Cells       []string
	Below       []string // the next row that is not empty, if there is one
	First       bool     // only empty rows are above it
	line, lines int      // its first, from 0, and how many it spans
}

// Head yields the rows that could be the header, from the top: each line once for
// each separator that splits it, and then whole. It uses none of them up.
func (r *Reader) Head() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		first := true
		for i := range headLines {
			line, ok := r.peek(i)
			if !ok {
				return
			}
			if strings.Trim(line, separators+`"`) == "" {
				continue
			}
			for _, separator := range []byte(separators + string(Whole)) {
				cells, lines := r.headRow(i, separator)
				if len(cells) > 1 || len(cells) == 1 && separator == Whole {
					if !yield(Row{separator, cells, r.below(i+lines, separator), first, i, lines}) {
						return
					}
				}
			}
			first = false
		}
	}
}

// headRow returns the row that starts on a line near the top, and its lines.
func (r *Reader) headRow(line int, separator byte) (cells []string, lines int) {
	cells, lines, ok := r.row(nil, line, headLines, separator)
	if !ok {
		lines = 1
	}
	return cells, lines
}

// below returns the first row that is not empty, from a line on.
func (r *Reader) below(line int, separator byte) []string {
	for i := line; i <= headLines; i++ {
		if cells, _ := r.headRow(i, separator); !isBlank(cells) {
			return cells
		}
	}
	return nil
}

// Sample returns the first rows as a separator would split them, less comments.
func (r *Reader) Sample(separator byte) (rows [][]string) {
	for i := 0; i < headLines; {
		cells, lines := r.headRow(i, separator)
		if i += lines; !isBlank(cells) && !IsComment(cells) {
			rows = append(rows, cells)
		}
	}
	return rows
}

// StartAfter takes a row of Head for the header, and all above it for a title.
func (r *Reader) StartAfter(header Row) {
	r.Separator, r.Line = header.Separator, header.line+1
	r.drop(header.line + header.lines)
}

// IsComment reports whether a row starts with "#", and not as an id like "#12" does.
func IsComment(cells []string) bool {
	rest, ok := strings.CutPrefix(cells[0], "#")
	return ok && (rest == "" || !unicode.IsDigit(rune(rest[0])))
}

// CheckWidth refuses a row that fills more cells than its header has, since its
// values may be under the wrong names.
func CheckWidth(cells []string, width int, separator byte) error {
	if len(cells) > width && !isBlank(cells[width:]) {
		return fmt.Errorf("the row has %d cells and the header %d: put quotes around a value that holds %q", len(cells), width, separator)
	}
	return nil
}

// Key reduces a column's name to its letters and digits, in lower case, without
// any unit in brackets.
func Key(name string) string {
	if i := strings.IndexAny(name, "(["); i > 0 {
		name = name[:i]
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Column returns the first column of a header that has the first of keys, or
// else the second, and so on; or -1.
func Column(header []string, keys ...string) int {
	for _, key := range keys {
		if i := slices.IndexFunc(header, func(name string) bool { return Key(name) == key }); i >= 0 {
			return i
		}
	}
	return -1
}

// NamesIDs reports whether a column's name is the likes of "id", "zinc_id",
// "Compound ID" or "drug name".
func NamesIDs(name string) bool {
	name = strings.ToLower(name)
	last := name[strings.LastIndexAny(name, " _-.")+1:]
	return slices.Contains([]string{"id", "ids", "name", "names"}, last) ||
		slices.Contains([]string{"identifier", "cid", "sid", "molid", "molname", "graphid", "queryid", "compoundid", "chemblid", "zincid"}, Key(name))
}
