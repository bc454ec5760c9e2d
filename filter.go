package simdb

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/simdb/db"
	"example.com/simdb/internal/where"
)

// filter returns a test of whether a record passes both a condition and a
// function, or nil if neither is given. It reads every record's properties
// once, so that each later test is a look at one bit.
func (s *state) filter(ctx context.Context, condition string, keep func(string, map[string]string) bool) (func(serial uint64) bool, error) {
	if condition == "" && keep == nil {
		return nil, nil
	}
	var expr *where.Expr
	var unseen []string // the fields of expr that no record has had so far
	if condition != "" {
		var err error
		if expr, err = where.Parse(condition); err != nil {
			return nil, err
		}
		unseen = slices.Clone(expr.Fields())
	}
	var passed serialSet
	var r db.Stored
	var err error
	lookup := func(field string) (string, bool) {
		value, ok := r.Props[field]
		if !ok && field == "id" {
			return r.ID, true
		}
		return value, ok
	}
	known := map[string]bool{"id": true}
	for r, err = range s.Records(0, db.PropsField) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if len(unseen) > 0 {
			for field := range r.Props {
				known[field] = true
			}
			unseen = slices.DeleteFunc(unseen, func(field string) bool { return known[field] })
		}
		if (expr == nil || expr.Match(lookup)) && (keep == nil || keep(r.ID, r.Props)) {
			passed.add(r.Serial)
		}
	}
	if len(unseen) > 0 && s.Meta().Graphs > 0 {
		return nil, fmt.Errorf("no graph has the field %q; the fields are %q", unseen[0], slices.Sorted(maps.Keys(known)))
	}
	return passed.has, nil
}
