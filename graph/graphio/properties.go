package graphio

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"example.com/simdb/graph/graphio/internal/table"
)

// A PropertyRow is what a table says of one record.
type PropertyRow struct {
	ID    string
	Props map[string]string
	Line  int // the first that has the id, from 1
}

// ReadProperties reads a table with a header, a column of ids and a column for
// each property, as a spreadsheet saves it, plain or gzipped. The ids are in the
// column named idField, or if that is empty in the one that [ReadIDs] takes.
//
// An empty cell gives no property. Rows with the same id become one, and it is an
// error if they disagree. Any bad row fails the whole table.
func ReadProperties(path, idField string) (rows []PropertyRow, err error) {
	places := make(map[string]int)
	add := func(id string, props map[string]string, line int) error {
		place, seen := places[id]
		if !seen {
			places[id], rows = len(rows), append(rows, PropertyRow{id, props, line})
			return nil
		}
		first := rows[place]
		for _, name := range slices.Sorted(maps.Keys(props)) {
			if earlier, ok := first.Props[name]; ok && earlier != props[name] {
				return fmt.Errorf("the %s of %q is %q here and %q above: keep one", name, id, props[name], earlier)
			}
			first.Props[name] = props[name]
		}
		return nil
	}
	if err := withText(path, func(in io.Reader) error { return table.Keyed(in, idField, add) }); err != nil {
		return nil, err
	}
	return rows, nil
}
