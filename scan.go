package simdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/graph/fields"
	"example.com/simdb/internal/index/filter"
)

// ScanOptions choose the records of a scan.
type ScanOptions struct {
	// Where, Filter and Params are as in [SearchOptions].
	Where  string
	Filter func(id string, props map[string]string) bool
	Params Params

	// Sample, if not 0, keeps only so many of those, drawn at random. The same records give
	// the same sample.
	Sample int
	// Sort, if not empty, is a field (see [Field]) that gives the order: numbers, then
	// other text, and last the records that lack it. Descending reverses the first two.
	// To sort by id, smiles or formula takes a read of every record.
	Sort       string
	Descending bool
	// Offset records are passed over, and then Limit, if not 0, are yielded at most.
	Offset, Limit int
}

func (o ScanOptions) validate() error {
	switch {
	case min(o.Sample, o.Offset, o.Limit) < 0:
		return badOption("Limit", "a sample, an offset and a limit cannot be negative")
	case o.Descending && o.Sort == "":
		return badOption("Descending", "a descending order needs a field to sort by")
	}
	return nil
}

// end returns the number of records up to the end of the page.
func (o ScanOptions) end() int {
	if o.Limit == 0 {
		return math.MaxInt
	}
	return o.Offset + min(o.Limit, math.MaxInt-o.Offset)
}

// paged reports whether o asks for anything but all that pass, as they were stored.
func (o ScanOptions) paged() bool { return o.Sort != "" || o.Sample > 0 || o.Offset > 0 || o.Limit > 0 }

// Scan yields the records, by default in the order in which they were stored, as they
// were when the loop began. An error ends the sequence.
func (d *DB) Scan(ctx context.Context, opts *ScanOptions) iter.Seq2[graph.Record, error] {
	return streamed(func(send func(graph.Record) error) error {
		return d.scan(ctx, orZero(opts), func(row Row) error {
			if row.Record == nil {
				return nil
			}
			return send(*row.Record)
		})
	})
}

func (d *DB) scan(ctx context.Context, o ScanOptions, send sender) error {
	return d.read(ctx, func(ctx context.Context, s *state) error {
		if err := o.validate(); err != nil {
			return err
		}
		passed, err := s.filter(ctx, o)
		if err != nil {
			return err
		} else if o.paged() {
			return s.scanPage(ctx, passed, o, send)
		}
		return forEach(s.recordsIn(passed, store.AllFields), func(r store.Stored) error {
			return send.unless(ctx.Err(), Row{Record: &r.Record})
		})
	})
}

// scanPage sends a page of the records that a filter has passed, or of all if that is nil.
func (s *state) scanPage(ctx context.Context, passed bitset.Set, o ScanOptions, send sender) (err error) {
	if passed == nil {
		if passed, err = filter.All(ctx, s.Snapshot); err != nil {
			return err
		}
	}
	if o.Sample > 0 {
		passed = filter.Sample(passed, o.Sample)
	}
	serials := passed.All()
	if o.Sort != "" {
		if _, err := requireFields(s.fields(ctx), "", o.Params, o.Sort); err != nil {
			return err
		}
		sorted, err := filter.Sorted(ctx, s.Snapshot, passed, fields.Order{Field: o.Sort, Descending: o.Descending}, o.end())
		if err != nil {
			return err
		}
		serials = slices.Values(sorted)
	}
	if o.Limit > 0 {
		if err := send(Row{Count: new(passed.Count())}); err != nil {
			return err
		}
	}
	place, end := 0, o.end()
	for serial := range serials {
		if place++; place > end {
			break
		} else if place > o.Offset {
			r, err := s.Record(serial, store.AllFields)
			if err := send.unless(cmp.Or(err, ctx.Err()), Row{Record: &r}); err != nil {
				return err
			}
		}
	}
	return nil
}

// scan asks each part for its records up to the end of the page, and merges them.
func (m *merged) scan(ctx context.Context, o ScanOptions, send sender) (err error) {
	if err := o.validate(); err != nil {
		return err
	} else if o.Sample > 0 {
		return fmt.Errorf("%w: merged databases give no sample; ask one of them", errors.ErrUnsupported)
	}
	each := o
	if each.Params, err = m.paramsOfParts(ctx, o.Where, o.Params, o.Sort); err != nil {
		return err
	}
	if each.Offset = 0; o.Limit > 0 {
		each.Limit = o.end()
	}
	answers := scatter(ctx, m.parts, m.toAll(Request{Scan: &each}))
	defer answers.close()
	if o.Limit > 0 {
		counts, err := answers.nextOfEach(func(row Row) bool { return row.Count != nil })
		total := 0
		for _, row := range counts {
			total += *row.Count
		}
		if err := send.unless(err, Row{Count: &total}); err != nil {
			return err
		}
	}
	order, place := fields.Order{Field: o.Sort, Descending: o.Descending}, 0
	isRecord := func(row Row) bool { return row.Record != nil }
	keyOf := func(row Row) fields.Key { return order.KeyOf(*row.Record) }
	for row, err := range interleave(answers, isRecord, keyOf, order.Compare) {
		if place++; err != nil || place > o.end() {
			return err
		} else if place > o.Offset {
			if err := send(row); err != nil {
				return err
			}
		}
	}
	return nil
}
