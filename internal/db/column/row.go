// Package column is the stored form of the fields of records, a field at a time,
// so that a filter need not read the records. It may import the graph layer.
//
// Serial numbers are cut into pages of [PageRows]. Each page has a [Header], which
// says what rows it holds, and a [Chunk] for each field that any of them has. A
// chunk is dictionary-encoded, with codes in the order of the values, so that a
// comparison is a range of codes.
package column

import (
	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/fields"
)

// PageRows is the number of serial numbers in a page.
const PageRows = 4096

// A Row is what the columns hold of a record.
type Row struct {
	ID    string
	Cells []Cell
	hides bool // one of its properties has the name of a computed field
}

// A Cell is the value of one field.
type Cell struct{ Field, Value string }

// RowOf returns the properties of r and its cheap computed fields. The id is
// among them only if it is a number, which the index of ids cannot find by value.
func RowOf(r graph.Record) Row {
	cells := make([]Cell, 0, len(r.Props)+6)
	add := func(field, value string) {
		if _, hidden := r.Props[field]; !hidden {
			cells = append(cells, Cell{field, value})
		}
	}
	hides := false
	for field, value := range r.Props {
		cells, hides = append(cells, Cell{field, value}), hides || fields.IsComputed(field)
	}
	fields.EachCheap(r, add)
	if _, _, numeric := fields.Readings(r.ID); numeric {
		add(fields.ID, r.ID)
	}
	return Row{r.ID, cells, hides}
}

// Complete reports whether a record that has no cell for a field lacks that field.
func Complete(field string) bool { return !fields.IsComputed(field) || fields.IsCheap(field) }
