package filter

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/db/column"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/graph/fields"
)

// All returns the serial numbers of all the records, and reads only those that the
// columns do not cover.
func All(ctx context.Context, s *store.Snapshot) (bitset.Set, error) {
	f, columns := newSelection(ctx, s, nil), s.Columns()
	defer columns.Close()
	var h column.Header
	for page := range s.Meta().Pages() {
		if err := cmp.Or(ctx.Err(), columns.Header(page, &h)); err != nil {
			return nil, err
		}
		*rowsOf(f.met, page) = h.Live
		rowsOf(f.open, page).AddRange(h.Covered, s.Meta().RowsIn(page))
	}
	return f.met, f.onRecords(nil)
}

// Sample returns n of a set, or all if it has no more, by selection sampling (Knuth's
// Algorithm S). The same set gives the same sample.
func Sample(set bitset.Set, n int) (sample bitset.Set) {
	random, left := rand.New(rand.NewPCG(1, 1)), set.Count()
	for serial := range set.All() {
		if random.IntN(left) < n {
			sample.Add(serial)
			n--
		}
		left--
	}
	return sample
}

// Sorted returns the first n of some records in an order. A tie goes to the one stored first.
func Sorted(ctx context.Context, s *store.Snapshot, among bitset.Set, order fields.Order, n int) ([]uint64, error) {
	best := ranking{Order: order, n: min(n, among.Count())}
	f, columns := newSelection(ctx, s, nil), s.Columns()
	defer columns.Close()
	copy(f.open, among)
	var h column.Header
	for page := uint64(0); page < s.Meta().Pages() && column.Complete(order.Field); page++ {
		chunk, err := columns.Chunk(order.Field, page)
		if err := cmp.Or(err, ctx.Err(), columns.Header(page, &h)); err != nil {
			return nil, err
		}
		known, opaque := h.Live, chunk.Opaque()
		known.And(rowsOf(f.open, page))
		known.AndNot(&opaque)
		rowsOf(f.open, page).AndNot(&known)
		for row := range known.All() {
			best.add(ranked{keyOf(&chunk, row), page*column.PageRows + uint64(row)})
		}
	}
	for read := range parallel.Map(f.pieces(false), func(p piece) keys { return f.keys(p, order) }) {
		if read.err != nil {
			return nil, read.err
		}
		for _, r := range read.list {
			best.add(r)
		}
	}
	best.trim()
	serials := make([]uint64, len(best.list))
	for i, r := range best.list {
		serials[i] = r.serial
	}
	return serials, nil
}

func keyOf(c *column.Chunk, row int) fields.Key {
	switch code := c.Code(row); {
	case code < column.FirstValue || code >= c.Codes():
		return fields.Key{}
	case code < c.Numbers().To:
		return fields.Key{Present: true, IsNumber: true, Number: c.Number(code)}
	default:
		return fields.Key{Present: true, Text: c.Value(code)}
	}
}

type ranked struct {
	fields.Key
	serial uint64
}

// keys are those of the records of a piece.
type keys struct {
	list []ranked
	err  error
}

func (f *selection) keys(p piece, order fields.Order) (k keys) {
	to := p.first + uint64(64*len(p.read))
	for r, err := range f.RecordsBetween(p.first, to, store.PropsField|partsFor([]string{order.Field})) {
		if k.err = cmp.Or(err, f.ctx.Err()); k.err != nil {
			break
		}
		if p.read.Has(r.Serial - p.first) {
			k.list = append(k.list, ranked{order.KeyOf(r.Record), r.Serial})
		}
	}
	return k
}

// A ranking keeps the first n of what it is given, and at times up to as many more.
type ranking struct {
	fields.Order
	n    int
	list []ranked
	full bool // so the n-th of the list is the last that can be among them
}

func (r *ranking) compare(a, b ranked) int {
	return cmp.Or(r.Compare(a.Key, b.Key), cmp.Compare(a.serial, b.serial))
}

func (r *ranking) add(x ranked) {
	if r.full && r.compare(x, r.list[r.n-1]) > 0 {
		return
	}
	if r.list = append(r.list, x); len(r.list) == 2*r.n {
		r.trim()
		r.full = true
	}
}

func (r *ranking) trim() {
	slices.SortFunc(r.list, r.compare)
	r.list = r.list[:min(r.n, len(r.list))]
}
