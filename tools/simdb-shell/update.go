package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/simdb"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/graph/fields"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

type updateCommand struct {
	ID      string   `arg:"" optional:"" complete:"id" help:"The id of a stored graph."`
	Set     []string `arg:"" optional:"" sep:"none" name:"field=value" help:"The properties to set."`
	File    string   `placeholder:"TABLE" complete:"path" help:"A table of ids, with a column for each property to set. An empty cell changes nothing."`
	IDField string   `placeholder:"FIELD" help:"The column of --file that has the ids."`
	Remove  []string `placeholder:"FIELD" sep:"none" help:"Remove this property, from the graph or from all those of --file. May be repeated."`
}

func (c updateCommand) Run(j *job) error {
	rows, err := c.rows()
	if err != nil {
		return err
	}
	db, err := j.connect(writing)
	if err != nil {
		return err
	}
	changes := make([]simdb.Change, 0, len(rows))
	for _, row := range rows {
		if c.File != "" {
			if err := dropComputed(db, row); err != nil {
				return c.locate(err, rows)
			}
		}
		changes = append(changes, simdb.Change{ID: row.ID, Set: row.Props, Remove: c.Remove})
	}
	if err := db.write(simdb.Request{Update: changes}); err != nil {
		return c.locate(err, rows)
	}
	return j.report("Updated "+count(len(changes), "graph")+".", table.Int("updated", len(changes)))
}

// rows returns the properties to set, of the command line or of the table.
func (c updateCommand) rows() ([]graphio.PropertyRow, error) {
	switch {
	case (c.ID == "") == (c.File == ""):
		return nil, usagef("give either an id and FIELD=VALUE, or --file (see: help update)")
	case c.File != "":
		return c.rowsOfFile()
	case c.IDField != "":
		return nil, usagef("--id-field goes with --file")
	case len(c.Set)+len(c.Remove) == 0:
		return nil, usagef("say what to change in %q: FIELD=VALUE, or --remove FIELD", c.ID)
	}
	props := make(map[string]string)
	for _, word := range c.Set {
		name, value, ok := strings.Cut(word, "=")
		if !ok || name == "" {
			return nil, usagef("expected FIELD=VALUE but found %q: put no blanks around =, and quotes around a value that has some", word)
		}
		if _, twice := props[name]; twice || slices.Contains(c.Remove, name) {
			return nil, usagef("the property %q is given twice", name)
		}
		props[name] = value
	}
	return []graphio.PropertyRow{{ID: c.ID, Props: props}}, nil
}

func (c updateCommand) rowsOfFile() ([]graphio.PropertyRow, error) {
	rows, err := graphio.ReadProperties(c.File, c.IDField)
	hasValue := func(row graphio.PropertyRow) bool { return len(row.Props) > 0 }
	if len(rows) > 0 && len(c.Remove) == 0 && !slices.ContainsFunc(rows, hasValue) {
		return nil, fmt.Errorf("%s has ids but no values: add a column for each property, or use --remove", c.File)
	}
	return rows, err
}

// dropComputed leaves out of a row the cells that repeat a computed field, so
// that the output of list can be edited and given back.
func dropComputed(db *client, row graphio.PropertyRow) error {
	if fields.Needs(slices.Collect(maps.Keys(row.Props))...) == 0 {
		return nil
	}
	r, err := db.get(row.ID)
	maps.DeleteFunc(row.Props, func(name, value string) bool {
		present, ok := simdb.Field(r, name)
		return ok && value == present
	})
	return err
}

// locate adds to the error of an unknown id the line of the table that has it.
func (c updateCommand) locate(err error, rows []graphio.PropertyRow) error {
	unknown, ok := errors.AsType[*simdb.NotFoundError](err)
	if !ok || c.File == "" {
		return err
	}
	row := rows[slices.IndexFunc(rows, func(row graphio.PropertyRow) bool { return row.ID == unknown.ID })]
	return fmt.Errorf("%s: line %d: %w; nothing was changed (if the ids are in another column, name it with --id-field)", c.File, row.Line, err)
}
