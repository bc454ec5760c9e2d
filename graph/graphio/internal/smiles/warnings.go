package smiles

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/table"
	"example.com/simdb/internal/graph/parsing"
)

// otherSMILES warns of the columns that hold molecules too, by the first rows.
func (l *layout) otherSMILES(sample [][]string) (warnings []string) {
	for i, name := range l.names {
		values := filled(sample, i)
		all := len(values)
		values = slices.DeleteFunc(values, func(cell string) bool { return !valid(cell) })
		// Short codes, such as "N" for no, are SMILES by chance.
		likely := namesSMILES(name) || slices.ContainsFunc(values, func(cell string) bool { return len(cell) > 4 })
		if i != l.smiles && 2*len(values) > all && likely {
			warnings = append(warnings, fmt.Sprintf("the molecules are from the column %q, but %q holds SMILES too: to load those, use --smiles-field %s",
				l.names[l.smiles], name, argument(name)))
		}
	}
	return warnings
}

// filled returns the cells of a column that are not empty.
func filled(rows [][]string, column int) (cells []string) {
	for _, row := range rows {
		if column < len(row) && row[column] != "" {
			cells = append(cells, row[column])
		}
	}
	return cells
}

// argument spells a name for a command line.
func argument(name string) string {
	if strings.ContainsAny(name, " \t\n'\"()<>&|;#*?$") {
		return strconv.Quote(name)
	}
	return name
}

// cutNames warns if blanks separate cells, and records have more words than the
// header has. Without a header, a number after each of some distinct names is
// taken to be meant as a column.
func (l *layout) cutNames(results []format.Result) []string {
	if l.separator != table.Blanks || l.id < l.smiles {
		return nil
	}
	surplus := l.name(max(len(l.names), l.id+1))
	var names []string
	records, words := 0, false
	for i := range results {
		r := &results[i]
		if r.Err == nil {
			records++
		}
		if word, ok := r.Props[surplus]; ok {
			names, words = append(names, r.ID), words || !isNumber(word)
		}
	}
	cut := len(names)
	slices.Sort(names)
	if cut == 0 || l.names == nil && !words && len(slices.Compact(names)) == records {
		return nil
	}
	return []string{"names seem to have been cut at a blank, and their other words made properties: to keep them whole, use --whole-names"}
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return err == nil
}

// An idWatch looks for a column that would give better ids than the one that does.
// A nil one watches nothing.
type idWatch struct {
	layout  *layout
	columns []idColumn // those with a value of their own in every row so far, best first
	rows    int
	seed    maphash.Seed
}

type idColumn struct {
	index int
	seen  map[uint64]struct{} // the hashes of its values
}

// A watch costs time and memory, so it covers only so much of a table.
const watchedColumns, watchedRows = 4, 1 << 18

// watchIDs picks the columns that are named like ids, and then those whose first
// rows look like codes.
func (l *layout) watchIDs(sample [][]string) *idWatch {
	if l.id < 0 || l.id >= len(l.names) {
		return nil
	}
	isCode := func(cell string) bool {
		return strings.ContainsAny(cell, "0123456789") && !strings.ContainsAny(cell, " .,") && !isNumber(cell)
	}
	var named, coded []int
	for i, name := range l.names {
		switch values := filled(sample, i); {
		case i == l.id || i == l.smiles || namesSMILES(name):
		case table.NamesIDs(name):
			named = append(named, i)
		case len(values) > 0 && len(slices.DeleteFunc(values, isCode)) == 0:
			coded = append(coded, i)
		}
	}
	w := &idWatch{layout: l, seed: maphash.MakeSeed()}
	all := slices.Concat([]int{l.id}, named, coded)
	for _, i := range all[:min(len(all), watchedColumns)] {
		w.columns = append(w.columns, idColumn{i, make(map[uint64]struct{})})
	}
	return w
}

// see warns, once, when the ids have failed in a batch and another column has not.
func (w *idWatch) see(rows *parsing.Rows) []string {
	if w == nil || len(w.columns) < 2 || w.rows >= watchedRows {
		return nil
	}
	for i := range rows.Ends {
		if cells := rows.Row(i); w.layout.smiles < len(cells) {
			w.columns = slices.DeleteFunc(w.columns, func(c idColumn) bool { return !w.add(c, cells) })
		}
	}
	w.rows += len(rows.Ends)
	if len(w.columns) == 0 || w.columns[0].index == w.layout.id {
		return nil
	}
	names, better := w.layout.names, w.columns[0].index
	w.columns = nil
	return []string{fmt.Sprintf("the ids are from the column %q, which is empty or repeated in some rows, while %q is filled and unique that far: use --id-field %s",
		names[w.layout.id], names[better], argument(names[better]))}
}

// add reports whether a row has a new value in a column.
func (w *idWatch) add(c idColumn, cells []string) bool {
	if c.index >= len(cells) || cells[c.index] == "" {
		return false
	}
	before := len(c.seen)
	c.seen[maphash.String(w.seed, cells[c.index])] = struct{}{}
	return len(c.seen) > before
}
