package smiles

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/table"
)

// A layout says what the columns of a file hold.
type layout struct {
	separator  byte
	header     []string // as the file has it; nil without one
	names      []string // the same, made distinct
	smiles, id int      // columns; id may be -1
	warnings   []string // that hold for every record
}

var smilesKeys = []string{"smiles", "canonicalsmiles", "isomericsmiles", "smi"}

// findLayout reads up to the first record.
func findLayout(t *table.Reader, meant bool, o format.Options) (*layout, error) {
	if o.SMILESField != "" {
		return chosenLayout(t, o.SMILESField)
	}
	l, err := usualLayout(t, meant)
	if err != nil {
		return nil, err
	}
	l.warnings = l.otherSMILES(t.Sample(t.Separator))
	if o.WholeNames && l.names == nil && l.smiles == 0 && l.separator == table.Blanks {
		t.Separator, l.separator = '\t', '\t'
	}
	return l, nil
}

// chosenLayout takes the first row that has a cell of that name for the header.
func chosenLayout(t *table.Reader, field string) (*layout, error) {
	for row := range t.Head() {
		column := slices.Index(row.Cells, field)
		if column < 0 {
			column = slices.IndexFunc(row.Cells, func(name string) bool { return strings.EqualFold(name, field) })
		}
		if column >= 0 && (row.Separator != table.Blanks || len(row.Cells) <= len(row.Below)) {
			t.StartAfter(row)
			return headed(t, row, column), nil
		}
	}
	missing := fmt.Errorf("the table has no column %q to take SMILES from", field)
	if l, err := usualLayout(t, false); err == nil && l.header != nil {
		missing = fmt.Errorf("%w; it has %q", missing, l.header)
	}
	return nil, cmp.Or(t.Err(), missing)
}

// usualLayout looks for a header, which is best known by a SMILES below it: that
// tells it from a title. The first record may be bad, though, and then the name of
// the column must do.
func usualLayout(t *table.Reader, meant bool) (*layout, error) {
	unconfirmedColumn := func(row table.Row) int {
		if valid(row.Cells[0]) && (row.Below == nil && meant || row.Below != nil && valid(row.Below[0])) {
			return -1 // a record whose name is "smiles"
		}
		return namedColumn(row)
	}
	for _, find := range []func(table.Row) int{confirmedColumn, unconfirmedColumn} {
		for row := range t.Head() {
			if column := find(row); column >= 0 {
				t.StartAfter(row)
				return headed(t, row, column), nil
			}
			if row.Below != nil && valid(row.Cells[0]) && valid(row.Below[0]) {
				break // these are records, which must not be taken for a title
			}
		}
	}
	l := &layout{separator: table.Blanks, id: 1}
	most, rows := 0, 0
	for _, separator := range []byte("\t,; |") { // "|" last, since extended SMILES have it
		sample := t.Sample(separator)
		for column := range 2 { // the id may come first
			good := 0
			for _, cells := range sample {
				if column < len(cells) && valid(cells[column]) {
					good++
				}
			}
			if good > most && (column == 0 || 2*good > len(sample)) {
				l.separator, l.smiles, l.id, most, rows = separator, column, 1-column, good, len(sample)
			}
		}
	}
	if t.Separator = l.separator; !meant && (most == 0 || 2*most < rows) {
		return nil, cmp.Or(t.Err(), errors.New(`found no SMILES in this table: name their column "smiles" or with --smiles-field, or start each line with one; labelled pairs are read by label`))
	}
	return l, nil
}

func confirmedColumn(row table.Row) int {
	confirmed := func(i int) bool { return i >= 0 && i < len(row.Below) && valid(row.Below[i]) }
	if i := namedColumn(row); confirmed(i) {
		return i
	}
	if valid(row.Cells[0]) || row.Separator == table.Blanks && len(row.Cells) != len(row.Below) {
		return -1
	}
	for i, name := range row.Cells {
		if namesSMILES(name) && !strings.ContainsAny(name, "\t,;|") && !table.IsComment(row.Cells) && confirmed(i) {
			return i
		}
	}
	return -1
}

func namesSMILES(name string) bool {
	key := table.Key(name)
	return strings.Contains(key, "smiles") && len(name) < 40 || slices.Contains([]string{"structure", "mol", "molecule"}, key)
}

func namedColumn(row table.Row) int {
	if row.Separator == table.Blanks && len(row.Cells) > len(row.Below) && row.Below != nil {
		return -1 // a sentence, or one name of several words
	}
	if row.Separator == table.Blanks && (row.Cells[0] == "#" || valid(row.Cells[0])) {
		return -1
	}
	return table.Column(row.Cells, smilesKeys...)
}

func headed(t *table.Reader, row table.Row, smiles int) *layout {
	l := &layout{separator: row.Separator, header: row.Cells, smiles: smiles}
	if row.Separator == table.Whole { // one column, so what follows a SMILES is its name
		t.Separator, l.separator, l.id = table.Blanks, table.Blanks, 1
		return l
	}
	taken := make(map[string]bool)
	for i, name := range row.Cells {
		if name == "" {
			name = l.name(i)
		} else if taken[name] {
			name += " (" + l.name(i) + ")"
		}
		l.names, taken[name] = append(l.names, name), true
	}
	if l.id = table.Column(row.Cells, "id", "name", "title"); l.id < 0 {
		l.id = slices.IndexFunc(row.Cells, table.NamesIDs)
	}
	if l.id < 0 && row.Separator == table.Blanks {
		l.id = smiles + 1
	}
	return l
}

// isFiller reports whether a row is a comment, or the header again.
func (l *layout) isFiller(cells []string) bool {
	if cells[0] != "" && cells[0][0] == '#' {
		return l.smiles == 0 || l.smiles >= len(cells) || table.IsComment(cells) && !valid(cells[l.smiles])
	}
	return slices.Equal(cells, l.header)
}

func valid(cell string) bool {
	smiles, _ := cutExtension(cell)
	_, _, err := Parse(smiles, format.Options{AsDrawn: true})
	return err == nil
}

var firstNames = [...]string{"column1", "column2", "column3", "column4"}

// name returns that of the property in a column.
func (l *layout) name(column int) string {
	switch {
	case column < len(l.names):
		return l.names[column]
	case column < len(firstNames):
		return firstNames[column]
	}
	return "column" + strconv.Itoa(column+1)
}
