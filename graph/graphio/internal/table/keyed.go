package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Keyed reads a table that has a header and a column of ids: the one named
// idField, or if that is empty the one that [IDs] takes. It calls use with the id
// of each row, the other cells that are not empty by their names, and the line.
func Keyed(in io.Reader, idField string, use func(id string, cells map[string]string, line int) error) error {
	r := NewReader(in)
	header, column, err := r.keyedHeader(idField)
	if failure := r.Err(); failure != nil {
		return failure
	} else if err != nil {
		return err
	}
	for i, name := range header.Cells {
		if name != "" && slices.Index(header.Cells, name) < i {
			return fmt.Errorf("line %d: two columns are named %q: rename one", header.line+1, name)
		}
	}
	r.StartAfter(header)
	for {
		cells, err := r.Next(nil)
		switch {
		case err == io.EOF:
			return nil
		case err == ErrQuote:
		case err != nil:
			return err
		case cells[0] == "#" || strings.HasPrefix(cells[0], "# ") || slices.Equal(cells, header.Cells):
		default:
			var named map[string]string
			if named, err = header.name(cells, column); err == nil {
				err = use(cells[column], named, r.Line)
			}
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", r.Line, err)
		}
	}
}

// keyedHeader returns the header, and the column of the ids.
func (r *Reader) keyedHeader(idField string) (Row, int, error) {
	if idField == "" {
		header, ok := r.idHeader()
		if !ok {
			return header, 0, errors.New(`found no header: put one above the rows, with "id" over the ids`)
		}
		return header, idColumn(header.Cells), nil
	}
	for row := range r.Head() {
		if column := slices.IndexFunc(row.Cells, func(name string) bool { return strings.EqualFold(name, idField) }); column >= 0 &&
			(row.Separator != Blanks || len(row.Below) == len(row.Cells)) {
			return row, column, nil
		}
	}
	return Row{}, 0, fmt.Errorf("found no header with a column %q to take ids from", idField)
}

// name gives the cells of a row the names of the header. It passes over the ids,
// and the unnamed column of row numbers that R and pandas write.
func (header Row) name(cells []string, idColumn int) (map[string]string, error) {
	if err := CheckWidth(cells, len(header.Cells), header.Separator); err != nil {
		return nil, err
	}
	if idColumn >= len(cells) || cells[idColumn] == "" {
		return nil, fmt.Errorf("the id, in column %d, is missing", idColumn+1)
	}
	if header.Separator == Blanks && len(cells) < len(header.Cells) {
		return nil, errors.New("the row has fewer cells than the header, and blanks cannot show which is empty: use commas or tabs")
	}
	named := make(map[string]string)
	for i, cell := range cells {
		switch {
		case cell == "" || i == idColumn:
		case header.Cells[i] != "":
			named[header.Cells[i]] = cell
		case i > 0:
			return nil, fmt.Errorf("column %d has a value but no name: name it in the header", i+1)
		}
	}
	return named, nil
}
