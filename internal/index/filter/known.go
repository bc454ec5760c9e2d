package filter

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"example.com/simdb/internal/db/column"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/graph/fields"
	"example.com/simdb/internal/index/where"
)

// knowsFields fails if the condition names a property that no record has, unless
// it is optional or there are no records.
func (f *selection) knowsFields(optional []string) error {
	if f.expr == nil || f.Meta().Graphs == 0 {
		return nil
	}
	named := slices.DeleteFunc(f.expr.Fields(), func(name string) bool { return fields.IsComputed(name) || slices.Contains(optional, name) })
	known, err := f.properties(named)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(named, func(name string) bool { return !known[name] })
	if i < 0 {
		return nil
	}
	var all []string
	for name, err := range Properties(f.ctx, f.Snapshot) {
		if err != nil {
			return err
		}
		all = append(all, name)
	}
	return &where.Error{Field: named[i], Reason: fields.Unknown(named[i], all)}
}

// properties returns those of the names that some record has, and perhaps others.
func (f *selection) properties(names []string) (map[string]bool, error) {
	known, missing := make(map[string]bool), slices.Clone(names)
	columns := f.Columns()
	defer columns.Close()
	for page := uint64(0); page < f.Meta().Pages() && len(missing) > 0; page++ {
		if err := f.noteProperties(columns, page, missing, known); err != nil {
			return nil, err
		}
		missing = slices.DeleteFunc(missing, func(name string) bool { return known[name] })
	}
	return known, nil
}

// Properties yields the name of every property once, as the pages come to it.
func Properties(ctx context.Context, s *store.Snapshot) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		f := &selection{Snapshot: s, ctx: ctx}
		known, yielded := make(map[string]bool), make(map[string]bool)
		for page := range f.Meta().Pages() {
			columns := f.Columns() // anew, since it keeps a cursor for each field
			names, err := columns.Fields(page)
			err = cmp.Or(err, f.noteProperties(columns, page, names, known))
			if columns.Close(); err != nil {
				yield("", err)
				return
			}
			if len(known) == len(yielded) {
				continue
			}
			for _, name := range slices.Sorted(maps.Keys(known)) {
				if !yielded[name] && !yield(name, nil) {
					return
				}
				yielded[name] = true
			}
		}
	}
}

// noteProperties adds to known those of the names that a covered row of a page
// has as properties, and the properties of its other rows.
func (f *selection) noteProperties(columns *store.Columns, page uint64, names []string, known map[string]bool) error {
	var h column.Header
	if err := cmp.Or(f.ctx.Err(), columns.Header(page, &h)); err != nil {
		return err
	}
	from := h.Covered
	for _, name := range names {
		if known[name] {
			continue
		}
		chunk, err := columns.Chunk(name, page)
		if err != nil {
			return err
		}
		rows := chunk.Present()
		if rows.And(&h.Live); rows.Empty() {
			continue
		}
		if !fields.IsComputed(name) {
			known[name] = true
		} else if h.Hidden {
			from = 0 // only the records tell a property from the field that it hides
		}
	}
	first, rows := page*column.PageRows, f.Meta().RowsIn(page)
	if from >= rows {
		return nil
	}
	for r, err := range f.RecordsBetween(first+uint64(from), first+uint64(rows), store.PropsField) {
		if err != nil {
			return err
		}
		for name := range r.Props {
			known[name] = true
		}
	}
	return nil
}
