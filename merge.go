package simdb

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/simdb/graph/graphio"
)

// Merge returns a Searcher that reads several as one collection. It asks them
// side by side, and an error of any is an error of the whole.
//
// A search gives the nearest hits of all. A query's id, like that of a Get, names
// the record of the first part that has it, which is then searched for in every
// part. Records of different parts are different hits even if they have one id,
// and [Row.Parts] tells them apart. A filter may use any field that one part has.
// A cursor holds for the same parts in the same order.
//
// The parts must have read their graphs with the same options, or a search gets
// [ErrLabelOptions]. Estimates in Fast are comparable only if they share a model.
//
// Match, Scan and Pairs go through the parts in turn, unless a Scan is sorted, and Stats are sums.
// The model is that of the first part. Dedupe, Join, Cluster, Pick, Contrast, Eval, Recall, Check, Backup,
// a Sample and writes are [errors.ErrUnsupported]. A part that is itself a Merge counts as its own parts.
func Merge(parts ...Searcher) Searcher {
	var m merged
	for _, part := range parts {
		if inner, ok := part.(*merged); ok {
			m.parts = append(m.parts, inner.parts...)
		} else {
			m.parts = append(m.parts, part)
		}
	}
	return &m
}

type merged struct{ parts []Searcher }

func (m *merged) Do(ctx context.Context, r Request) iter.Seq2[Row, error] {
	return rows(r, func(send sender) error {
		switch {
		case len(m.parts) == 0 || slices.Contains(m.parts, nil):
			return badOption("parts", "a merge needs at least one Searcher, and none may be nil")
		case r.Search != nil:
			return m.search(ctx, r.Search, send)
		case r.Match != nil:
			return m.match(ctx, *r.Match, send)
		case r.Get != nil:
			return m.get(ctx, r.Get, send)
		case r.Scan != nil:
			return m.scan(ctx, *r.Scan, send)
		case r.Diff != nil, r.Common != nil:
			return compare(ctx, m, r, send)
		case r.IDs != nil:
			return m.ids(ctx, r, send)
		case r.Fields:
			return m.fields(ctx, send)
		case r.Pairs:
			return m.inTurn(ctx, r, send)
		case r.Embed != nil, r.ExportModel:
			return forEach(m.parts[0].Do(ctx, r), send)
		case r.Stats:
			return m.stats(ctx, send)
		case r.ReadOptions:
			options, err := m.readOptions(ctx)
			return send.unless(err, Row{ReadOptions: options})
		}
		return fmt.Errorf("%w: merged databases can be searched and listed as one; send this request to one of them", errors.ErrUnsupported)
	})
}

func (m *merged) inTurn(ctx context.Context, r Request, send sender) error {
	for _, part := range m.parts {
		if err := forEach(part.Do(ctx, r), send); err != nil {
			return err
		}
	}
	return nil
}

// toAll returns r once for each part.
func (m *merged) toAll(r Request) []Request { return slices.Repeat([]Request{r}, len(m.parts)) }

func (m *merged) get(ctx context.Context, ids []string, send sender) error {
	answers := scatter(ctx, m.parts, m.toAll(Request{Get: ids}))
	defer answers.close()
	for range ids {
		found, err := answers.nextOfEach(func(row Row) bool { return row.Record != nil || row.Skipped != nil })
		if err != nil {
			return err
		}
		row := found[0]
		if part := slices.IndexFunc(found, func(row Row) bool { return row.Record != nil }); part >= 0 {
			row = Row{Record: found[part].Record, Parts: []int{part}}
		}
		if err := send(row); err != nil {
			return err
		}
	}
	return nil
}

// ids merges the sorted ids of the parts, and sends each once.
func (m *merged) ids(ctx context.Context, r Request, send sender) error {
	answers := scatter(ctx, m.parts, m.toAll(r))
	defer answers.close()
	sent := "" // as no id is
	name := func(row Row) string { return row.Name }
	return forEach(interleave(answers, func(row Row) bool { return row.Name != "" }, name, strings.Compare), func(row Row) error {
		if row.Name == sent {
			return nil
		}
		sent = row.Name
		return send(Row{Name: sent})
	})
}

func (m *merged) partStats(ctx context.Context) ([]Row, error) {
	answers := scatter(ctx, m.parts, m.toAll(Request{Stats: true}))
	defer answers.close()
	return answers.nextOfEach(func(row Row) bool { return row.Stats != nil })
}

func (m *merged) stats(ctx context.Context, send sender) error {
	found, err := m.partStats(ctx)
	if err != nil {
		return err
	}
	sum := Stats{Model: found[0].Stats.Model}
	for _, row := range found {
		sum.Graphs += row.Stats.Graphs
		sum.Nodes += row.Stats.Nodes
		sum.Edges += row.Stats.Edges
		sum.Pairs += row.Stats.Pairs
		sum.DiskBytes += row.Stats.DiskBytes
	}
	return send(Row{Stats: &sum})
}

// readOptions returns the options on which all the parts that hold graphs agree.
func (m *merged) readOptions(ctx context.Context) (*graphio.Options, error) {
	answers := scatter(ctx, m.parts, m.toAll(Request{ReadOptions: true}))
	defer answers.close()
	found, err := answers.nextOfEach(func(row Row) bool { return row.ReadOptions != nil })
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(found, func(row Row) bool { return *row.ReadOptions != *found[0].ReadOptions }) {
		return found[0].ReadOptions, nil
	}
	sizes, err := m.partStats(ctx)
	if err != nil {
		return nil, err
	}
	first := max(0, slices.IndexFunc(sizes, func(row Row) bool { return row.Stats.Graphs > 0 }))
	for part, row := range found {
		if sizes[part].Stats.Graphs > 0 && *row.ReadOptions != *found[first].ReadOptions {
			return nil, optionConflict(found[first].ReadOptions.Directed != row.ReadOptions.Directed,
				"databases %d and %d were loaded with different options, so their graphs cannot be compared", first+1, part+1)
		}
	}
	return found[first].ReadOptions, nil
}

// fields sends the name of each field of any part, once.
func (m *merged) fields(ctx context.Context, send sender) error {
	sent := make(map[string]bool)
	return m.inTurn(ctx, Request{Fields: true}, func(row Row) error {
		if row.Name != "" && sent[row.Name] {
			return nil
		}
		sent[row.Name] = true
		return send(row)
	})
}

// paramsOfParts returns those with which each part takes a filter and some more fields, whichever of
// those that part has. One that no part has is an error.
func (m *merged) paramsOfParts(ctx context.Context, where string, p Params, also ...string) (Params, error) {
	expr, err := parseFilter(where, p)
	if err != nil {
		return p, err
	} else if expr != nil {
		also = slices.Concat(expr.Fields(), also)
	}
	return requireFields(m.Do(ctx, Request{Fields: true}), where, p, also...)
}
