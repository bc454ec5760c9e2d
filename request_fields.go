package simdb

import (
	"context"
	"iter"
	"slices"

	"example.com/simdb/internal/graph/fields"
	"example.com/simdb/internal/index/filter"
)

// fields yields the answer to [Request.Fields].
func (s *state) fields(ctx context.Context) iter.Seq2[Row, error] {
	return streamed(func(send func(Row) error) error {
		if s.Meta().Graphs == 0 {
			return nil
		}
		if err := send(Row{Name: fields.ID}); err != nil {
			return err
		}
		return forEach(filter.Properties(ctx, s.Snapshot), func(name string) error {
			if name == fields.ID {
				return nil
			}
			return send(Row{Name: name})
		})
	})
}

// requireFields returns p with some names optional, or a [FilterError] for one that is neither
// computed, optional already, nor in an answer to [Request.Fields]. The empty name is none.
func requireFields(stored iter.Seq2[Row, error], where string, p Params, names ...string) (Params, error) {
	unseen := slices.DeleteFunc(names, func(name string) bool {
		return name == "" || fields.IsComputed(name) || slices.Contains(p.Optional, name)
	})
	if p.Optional = slices.Concat(p.Optional, unseen); len(unseen) == 0 {
		return p, nil
	}
	var known []string
	for row, err := range stored {
		if err != nil {
			return p, err
		} else if row.Name != "" {
			known = append(known, row.Name)
		}
		if unseen = slices.DeleteFunc(unseen, func(name string) bool { return name == row.Name }); len(unseen) == 0 {
			return p, nil
		}
	}
	if known == nil { // as in a database with no records
		return p, nil
	}
	return p, &FilterError{Where: where, Field: unseen[0], Reason: fields.Unknown(unseen[0], known)}
}
