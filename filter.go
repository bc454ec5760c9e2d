package simdb

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/graph/fields"
	"example.com/simdb/internal/index/filter"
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

	// Optional names properties that the filter may use though no record has
	// them, as in a database that holds only a part of a collection.
	Optional []string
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

// filter returns the serial numbers of the records that pass both the condition
// and the function of o, or nil if neither is given.
func (s *state) filter(ctx context.Context, o ScanOptions) (bitset.Set, error) {
	expr, err := parseFilter(o.Where, o.Params)
	if err != nil || expr == nil && o.Filter == nil {
		return nil, err
	}
	evaluate := func() (bitset.Set, error) {
		passed, err := filter.Select(ctx, s.Snapshot, expr, o.Filter, o.Params.Optional...)
		return passed, filterError(o.Where, err)
	}
	if o.Filter != nil {
		return evaluate()
	}
	return s.filters.Get(fmt.Sprintf("%q %#v", o.Where, o.Params), evaluate)
}

// parseFilter returns nil for the empty text.
func parseFilter(text string, p Params) (*where.Expr, error) {
	switch {
	case text != "":
		expr, err := where.Parse(text, where.Params{Text: p.Text, Numbers: p.Numbers})
		return expr, filterError(text, err)
	case len(p.Text)+len(p.Numbers) > 0:
		return nil, badOption("Params", "there are parameters, but no filter to use them")
	}
	return nil, nil
}

// filterError makes a FilterError of an error of package where.
func filterError(text string, err error) error {
	e, ok := errors.AsType[*where.Error](err)
	if !ok {
		return err
	}
	failure := &FilterError{Where: text, Column: e.Column, Field: e.Field, Reason: e.Reason}
	if r, ok := errors.AsType[*filter.RecordError](err); ok {
		failure.ID = r.ID
	}
	return failure
}

// accepting returns the result of a filter as a test, which is nil if all pass.
func accepting(passed bitset.Set) func(serial uint64) bool {
	if passed == nil {
		return nil
	}
	return passed.Has
}

// recordsIn yields the records that a filter has passed, and reads no others.
func (s *state) recordsIn(passed bitset.Set, parts store.Fields) iter.Seq2[store.Stored, error] {
	if passed == nil {
		return s.Records(0, parts)
	}
	return s.RecordsAmong(passed.All(), s.Meta().NextSerial, parts)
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
