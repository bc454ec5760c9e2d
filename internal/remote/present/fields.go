package present

import (
	"errors"
	"slices"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/fields"
	"example.com/simdb/internal/remote/wire"
)

// storedFields returns those to show that are not computed, and so may be mistyped. A write
// shows no records, and must not end in an error once it is made.
func (a *answer) storedFields() []string {
	if _, effect := a.Kind(); effect != "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a.Show.Fields), fields.IsComputed)
}

// lacking deletes from a list of properties those that a record of the row has.
func lacking(names []string, row *wire.Row) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(recordsOf(row), func(r *graph.Record) bool { _, has := r.Props[name]; return has })
	})
}

// requireFields returns an error if there are records, and none has one of these properties.
func (a *answer) requireFields(names []string) error {
	if len(names) == 0 {
		return nil
	}
	var known []string
	for row, err := range a.searcher.Do(a.ctx, simdb.Request{Fields: true}) {
		if err != nil {
			return err
		} else if row.Name == "" {
			continue
		}
		known = append(known, row.Name)
		if names = slices.DeleteFunc(names, func(name string) bool { return name == row.Name }); len(names) == 0 {
			return nil
		}
	}
	if known == nil {
		return nil
	}
	return errors.New(fields.Unknown(names[0], known))
}
