// Package filter finds the records of a snapshot that meet a condition. It
// decides all that it can from the columns, and reads the records for the rest.
// It may import package where, the store and the graph layer.
package filter

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/db/column"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/graph/fields"
	"example.com/simdb/internal/index/where"
)

// A RecordError says on which record a condition failed.
type RecordError struct {
	ID  string
	Err error
}

func (e *RecordError) Error() string { return e.Err.Error() }
func (e *RecordError) Unwrap() error { return e.Err }

// Select returns the serial numbers of the records that meet e, and for which keep
// is true. Either may be nil. The condition runs on all cores, and keep on the
// caller's goroutine, in the order of the records.
//
// Its errors are those of the first record that e fails on, as a [RecordError],
// and then a [where.Error] for a field that no record has, unless it is optional.
func Select(ctx context.Context, s *store.Snapshot, e *where.Expr, keep func(id string, props map[string]string) bool, optional ...string) (bitset.Set, error) {
	f := newSelection(ctx, s, e)
	if err := f.onColumns(); err != nil {
		return nil, err
	}
	if err := f.onRecords(keep); err != nil {
		return nil, err
	}
	if err := f.knowsFields(optional); err != nil {
		return nil, err
	}
	return f.met, nil
}

// A selection is one call of Select.
type selection struct {
	*store.Snapshot
	ctx  context.Context
	expr *where.Expr
	met  bitset.Set
	open bitset.Set // left to the records; some of these may have none
}

func newSelection(ctx context.Context, s *store.Snapshot, e *where.Expr) *selection {
	rows := s.Meta().Pages() * column.PageRows
	return &selection{s, ctx, e, bitset.New(rows), bitset.New(rows)}
}

// rowsOf returns the part of a set that is in a page.
func rowsOf(set bitset.Set, page uint64) *column.Rows {
	return (*column.Rows)(set[page*column.PageRows/64:])
}

// onColumns sets met and open.
func (f *selection) onColumns() error {
	if f.expr == nil {
		for page := range f.Meta().Pages() {
			rowsOf(f.open, page).AddRange(0, f.Meta().RowsIn(page))
		}
		return nil
	}
	serials, err := f.findIDs()
	if err != nil {
		return err
	}
	const span = 128 // pages: enough work to be worth a goroutine and its cursors
	pages := f.Meta().Pages()
	return parallel.For(f.ctx, int((pages+span-1)/span), func(_, i int) error {
		columns := f.Columns()
		defer columns.Close()
		selector := where.Selector{Expr: f.expr, Columns: columns, Serials: serials}
		var h column.Header
		for page := uint64(i) * span; page < min(uint64(i+1)*span, pages); page++ {
			if err := cmp.Or(f.ctx.Err(), columns.Header(page, &h)); err != nil {
				return err
			}
			out, err := selector.Select(page, &h.Live)
			if err != nil {
				return err
			}
			out.Open.AddRange(h.Covered, f.Meta().RowsIn(page))
			*rowsOf(f.met, page), *rowsOf(f.open, page) = out.Met, out.Open
		}
		return nil
	})
}

// findIDs looks up the ids that the condition names.
func (f *selection) findIDs() (map[string]uint64, error) {
	serials := make(map[string]uint64)
	for _, id := range f.expr.IDs() {
		ref, err := f.Find(id)
		if err == nil {
			serials[id] = ref.Serial
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		if err := f.ctx.Err(); err != nil {
			return nil, err
		}
	}
	return serials, nil
}

// A piece is some rows of a page, which are one core's work.
type piece struct {
	first uint64     // the serial number that the sets count from
	read  bitset.Set // the records to read
	open  bitset.Set // those to test
}

// pieces yields the open rows, and the met ones too if asked, in order.
func (f *selection) pieces(withMet bool) iter.Seq[piece] {
	const words = 16
	return func(yield func(piece) bool) {
		for at := 0; at < len(f.open); at += words {
			open := f.open[at : at+words]
			read := [words]uint64(open)
			for i := 0; withMet && i < words; i++ {
				read[i] |= f.met[at+i]
			}
			if read != [words]uint64{} && !yield(piece{uint64(64 * at), slices.Clone(read[:]), open}) {
				return
			}
		}
	}
}

// matches are the records of a piece that meet the condition, with only their
// ids and properties.
type matches struct {
	records []store.Stored
	err     error
}

// onRecords decides the open rows, and asks keep about all that are met.
func (f *selection) onRecords(keep func(id string, props map[string]string) bool) error {
	for m := range parallel.Map(f.pieces(keep != nil), f.match) {
		if m.err != nil {
			return m.err
		}
		for _, r := range m.records {
			if err := f.ctx.Err(); err != nil {
				return err
			}
			if keep == nil || keep(r.ID, r.Props) {
				f.met.Add(r.Serial)
			} else {
				f.met.Remove(r.Serial)
			}
		}
	}
	return nil
}

func (f *selection) match(p piece) (m matches) {
	parts := store.PropsField
	if f.expr != nil && p.open.Count() > 0 {
		parts |= partsFor(f.expr.Fields())
	}
	serials := func(yield func(uint64) bool) {
		for n := range p.read.All() {
			if !yield(p.first + n) {
				return
			}
		}
	}
	var r store.Stored
	lookup := func(name string) (string, bool) { return fields.Get(r.Record, name) }
	for r, m.err = range f.RecordsAmong(serials, p.first+uint64(64*len(p.read)), parts) {
		if m.err = cmp.Or(m.err, f.ctx.Err()); m.err != nil {
			break
		}
		if f.expr != nil && p.open.Has(r.Serial-p.first) {
			if met, err := f.expr.Match(lookup); err != nil {
				return matches{err: &RecordError{r.ID, err}}
			} else if !met {
				continue
			}
		}
		r.Graph, r.Source = nil, nil
		m.records = append(m.records, r)
	}
	return m
}

// partsFor returns the parts of a record that some fields are computed from.
func partsFor(names []string) (parts store.Fields) {
	needs := fields.Needs(names...)
	if needs&fields.Graph != 0 {
		parts |= store.GraphField
	}
	if needs&fields.Source != 0 {
		parts |= store.SourceField
	}
	return parts
}
