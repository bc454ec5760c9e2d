package simdb

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/graph/fields"
	"example.com/simdb/internal/index/where"
)

// Params give values to the placeholders of a filter, such as :name and :limit in
// "name = :name and bp < :limit". A value is never read as part of the filter,
// so it needs no quoting. Text counts as it would in quotes.
//
// If there are any, every placeholder must have a value and every value must be used.
type Params struct {
	Text    map[string]string
	Numbers map[string]float64
}

// Field returns a field of r as a filter sees it, and whether r has it: the
// property of that name, or else one of these.
//
//	id
//	nodes, edges   their numbers
//	components     the number of connected parts
//	rings          edges − nodes + components
//	smiles         of a molecule: canonical, with charges, isotopes and stereo
//	formula        in Hill's order, with any net charge
//	weight         in daltons, unless it has a pseudo-atom
//
// The first five speak of the graph that is compared, and the others of the whole
// molecule as it was loaded.
func Field(r graph.Record, name string) (value string, ok bool) { return fields.Get(r, name) }

// filter returns a test of whether a record passes both the condition and the
// function of o, or nil if neither is given. It reads every record once, so that
// each later test is a look at one bit. The condition runs on all cores, and the
// function on the caller's goroutine, in the order of the records.
func (s *state) filter(ctx context.Context, o ScanOptions) (func(serial uint64) bool, error) {
	c, err := compile(o.Where, o.Params)
	if err != nil || c.expr == nil && o.Filter == nil {
		return nil, err
	}
	var passed serialSet
	known := make(map[string]bool)
	for m := range parallel.Map(s.serialRanges(), func(r serialRange) matches { return s.match(ctx, c, r) }) {
		if m.err != nil {
			return nil, m.err
		}
		maps.Copy(known, m.known)
		for _, r := range m.records {
			if o.Filter == nil || o.Filter(r.ID, r.Props) {
				passed.add(r.Serial)
			}
		}
	}
	for _, name := range c.properties {
		if !known[name] && s.Meta().Graphs > 0 {
			return nil, c.unknownField(name, known)
		}
	}
	return passed.has, nil
}

// A condition is a parsed filter, with what it needs of each record.
type condition struct {
	text       string
	expr       *where.Expr // nil passes every record
	parts      store.Fields
	properties []string // its fields that cannot be computed
}

func compile(text string, params Params) (c condition, err error) {
	c = condition{text: text, parts: store.PropsField}
	if text == "" {
		if len(params.Text)+len(params.Numbers) > 0 {
			err = badOption("Params", "there are parameters, but no filter to use them")
		}
		return c, err
	}
	if c.expr, err = where.Parse(text, where.Params(params)); err != nil {
		return c, c.failure(err, "")
	}
	needs := fields.Needs(c.expr.Fields()...)
	if needs&fields.Graph != 0 {
		c.parts |= store.GraphField
	}
	if needs&fields.Source != 0 {
		c.parts |= store.SourceField
	}
	c.properties = slices.DeleteFunc(c.expr.Fields(), func(name string) bool { return slices.Contains(fields.Computed(), name) })
	return c, nil
}

// failure makes a FilterError of an error of package where.
func (c condition) failure(err error, id string) error {
	e, ok := errors.AsType[*where.Error](err)
	if !ok {
		return err
	}
	return &FilterError{Where: c.text, Column: e.Column, Field: e.Field, ID: id, Reason: e.Reason}
}

func (c condition) unknownField(name string, known map[string]bool) error {
	return &FilterError{Where: c.text, Field: name, Reason: fields.Unknown(name, slices.Collect(maps.Keys(known)))}
}

// A serialRange is the serial numbers that are at least from and below to.
type serialRange struct{ from, to uint64 }

// serialRanges cuts the records into pieces of work for one core.
func (s *state) serialRanges() iter.Seq[serialRange] {
	const size = 2048
	return func(yield func(serialRange) bool) {
		for from := uint64(0); from < s.Meta().NextSerial; from += size {
			if !yield(serialRange{from, from + size}) {
				return
			}
		}
	}
}

// matches are the records of a range that meet a condition, with only their ids
// and properties.
type matches struct {
	records []store.Stored
	known   map[string]bool // the names of properties, until those of the condition are among them
	err     error
}

func (s *state) match(ctx context.Context, c condition, within serialRange) matches {
	m := matches{known: make(map[string]bool)}
	unseen := slices.Clone(c.properties)
	var r store.Stored
	lookup := func(name string) (string, bool) { return fields.Get(r.Record, name) }
	for r, m.err = range s.Records(within.from, c.parts) {
		if m.err = cmp.Or(m.err, ctx.Err()); m.err != nil || r.Serial >= within.to {
			break
		}
		if len(unseen) > 0 {
			for name := range r.Props {
				m.known[name] = true
			}
			unseen = slices.DeleteFunc(unseen, func(name string) bool { return m.known[name] })
		}
		if c.expr != nil {
			if met, err := c.expr.Match(lookup); err != nil {
				return matches{err: c.failure(err, r.ID)}
			} else if !met {
				continue
			}
		}
		r.Graph, r.Source = nil, nil
		m.records = append(m.records, r)
	}
	return m
}
