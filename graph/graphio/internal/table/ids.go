package table

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

var idKeys = []string{"id", "ids", "query", "queries", "name"}

// IDs returns the lines of a list, or the first column of a table, unless its
// header puts the ids in another.
func IDs(in io.Reader) (ids []string, err error) {
	r := NewReader(in)
	column := 0
	if header, ok := r.idHeader(); ok {
		r.StartAfter(header)
		column = idColumn(header.Cells)
	} else {
		r.Separator = r.commonSeparator()
	}
	for {
		cells, err := r.Next(nil)
		switch {
		case err == io.EOF:
			return ids, nil
		case err == ErrQuote:
			return nil, fmt.Errorf("line %d: %w", r.Line, err)
		case err != nil:
			return nil, err
		case column < len(cells) && cells[column] != "" && cells[0] != "#" && !strings.HasPrefix(cells[0], "# "):
			ids = append(ids, cells[column])
		}
	}
}

// idHeader finds a header by the name of its ids, or else by a word that
// stands above a column of numbers.
func (r *Reader) idHeader() (Row, bool) {
	for row := range r.Head() {
		name := row.Cells[idColumn(row.Cells)]
		plain := slices.Contains(idKeys, Key(name))
		if row.Separator == Blanks && (!plain || name != row.Cells[0] || len(row.Below) != len(row.Cells)) || strings.ContainsAny(name, "\t,;|") {
			continue
		}
		if len(row.Cells) == 1 && !r.onlyTitleAbove(row) {
			continue
		}
		if plain || NamesIDs(name) && !strings.Contains(name, ":") && (row.First || len(row.Cells) > 1) && !r.isTitle(row) {
			return row, true
		}
	}
	separator := r.commonSeparator()
	for row := range r.Head() {
		if row.First && row.Separator == separator && separator != Whole && headsNumbers(r.Sample(separator)) {
			return row, true
		}
	}
	return Row{}, false
}

// onlyTitleAbove reports whether the lines above a row can be told from ids:
// each is a comment, has several words, or is the first and either has a gap below
// it or is the "sep=," of Excel.
func (r *Reader) onlyTitleAbove(row Row) bool {
	words := func(line int) []string { text, _ := r.peek(line); return strings.Fields(strings.Trim(text, `"`)) }
	for line := range row.line {
		w := words(line)
		if len(w) == 1 && w[0][0] != '#' && (line > 0 || len(words(1)) > 0 && !strings.HasPrefix(w[0], "sep=")) {
			return false
		}
	}
	return true
}

// isTitle reports whether the row below is a better header, as in "Query ids", "id".
func (r *Reader) isTitle(row Row) bool {
	if len(row.Below) == 0 {
		return false
	}
	words := strings.FieldsFunc(row.Below[0], func(c rune) bool { return strings.ContainsRune("\t,;|", c) })
	return len(words) > 0 && (NamesIDs(words[0]) || Key(words[0]) == "query")
}

// idColumn passes over the unnamed column of row numbers that R and pandas write.
func idColumn(header []string) int {
	first := max(slices.IndexFunc(header, func(name string) bool { return name != "" }), 0)
	if named := Column(header, idKeys...); named >= 0 && !NamesIDs(header[first]) && !slices.Contains(idKeys, Key(header[first])) {
		return named
	}
	return first
}

// commonSeparator returns the one that all the first rows have, or Whole. An id may
// hold commas, as "1,2-diol" does, and so they count only if every row has as many.
func (r *Reader) commonSeparator() byte {
	for _, separator := range []byte("\t;,") {
		rows := r.Sample(separator)
		split := func(row []string) bool { return len(row) > 1 }
		uneven := func(row []string) bool { return len(row) != len(rows[0]) }
		if slices.ContainsFunc(rows, split) && (separator == '\t' || len(rows) > 1 && !slices.ContainsFunc(rows, uneven)) {
			return separator
		}
	}
	return Whole
}

// headsNumbers reports whether some column has only numbers, but for its first row.
func headsNumbers(rows [][]string) bool {
	for column := 0; len(rows) > 1 && column < len(rows[0]); column++ {
		isText := func(row []string) bool {
			if column >= len(row) {
				return true
			}
			_, err := strconv.ParseFloat(row[column], 64)
			return err != nil
		}
		if rows[0][column] != "" && isText(rows[0]) && !slices.ContainsFunc(rows[1:], isText) {
			return true
		}
	}
	return false
}
