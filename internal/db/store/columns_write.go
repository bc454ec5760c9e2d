package store

import (
	"maps"
	"slices"

	"example.com/simdb/internal/db/column"
)

// The columns change in the same commit as the records, but two kinds of work
// are put off, so that a small write stays small. New rows join their page once
// there are maxUncovered of them, and until then a filter reads their records. A
// deletion changes only the header, until half of the page's rows are dead.
const maxUncovered = 16

// behind reports whether a page with so many rows is due to cover the rest.
func behind(h *column.Header, rows int) bool {
	return rows-h.Covered >= maxUncovered || rows == column.PageRows && h.Covered < rows
}

// A rowChange is what a batch has done under a serial number.
type rowChange struct {
	id      string
	deleted bool
	row     *column.Row // if it is known already
}

func (b *Batch) change(serial uint64, c rowChange) {
	if b.changed == nil {
		b.changed = make(map[uint64]rowChange)
	}
	b.changed[serial] = c
}

// SetRow spares Commit the work of deriving the row of a record that was just
// put. It is ignored if the row was made under another id.
func (b *Batch) SetRow(serial uint64, row *column.Row) {
	if c := b.changed[serial]; c.id == row.ID && !c.deleted {
		b.change(serial, rowChange{id: c.id, row: row})
	}
}

// updateColumns brings the pages into step with the records.
func (b *Batch) updateColumns() {
	pages := make(map[uint64][]uint64) // the changed serial numbers of each
	for serial := range b.changed {
		pages[serial/column.PageRows] = append(pages[serial/column.PageRows], serial)
	}
	if last := b.store.meta.NextSerial / column.PageRows; b.meta.Pages() > last+1 && pages[last] == nil {
		pages[last] = nil // a salvage may leave a page without adding to it
	}
	for _, page := range slices.Sorted(maps.Keys(pages)) {
		slices.Sort(pages[page])
		b.updatePage(page, pages[page])
	}
}

func (b *Batch) updatePage(page uint64, changed []uint64) {
	var h column.Header
	stored, _ := b.lookUp(headerKey(page))
	b.keep(malformedPage(page, h.Decode(stored)))
	before, edits := h, make(column.Edits)
	for _, serial := range changed {
		switch row := int(serial % column.PageRows); {
		case row >= h.Covered:
		case b.changed[serial].deleted:
			h.Live.Remove(row)
			h.Dead++
		default:
			old, _ := b.committedRow(serial)
			now, _ := b.row(serial)
			h.Admit(row, now)
			edits.Replace(row, old, now)
		}
	}
	if rows := b.meta.RowsIn(page); behind(&h, rows) || h.Live.Empty() { // a page with records keeps its header
		for ; h.Covered < rows; h.Covered++ {
			if r, ok := b.row(page*column.PageRows + uint64(h.Covered)); ok {
				h.Admit(h.Covered, r)
				edits.Set(h.Covered, r)
			}
		}
	}
	if h.Dead > 0 && h.Dead >= h.Live.Count() {
		fields, err := fieldsOf(b.store.pebble, page)
		b.keep(err)
		for _, field := range fields {
			edits.Touch(field)
		}
		h.Dead = 0
	}
	for _, field := range slices.Sorted(maps.Keys(edits)) {
		var old []byte
		if before.Covered > 0 {
			old, _ = b.lookUp(chunkKey(field, page))
		}
		chunk, err := column.Open(old)
		b.keep(malformedPage(page, err))
		b.setChunk(field, page, chunk.Patch(&h.Live, *edits[field]), old != nil)
	}
	if h != before {
		b.setHeader(page, &h)
	}
}

// setChunk writes a chunk, or removes it if data is nil.
func (b *Batch) setChunk(field string, page uint64, data []byte, existed bool) {
	switch {
	case data != nil:
		if b.set(chunkKey(field, page), data); !existed {
			b.set(fieldKey(page, field), nil)
		}
	case existed:
		b.delete(chunkKey(field, page))
		b.delete(fieldKey(page, field))
	}
}

// setHeader writes a header, or removes that of a page without records.
func (b *Batch) setHeader(page uint64, h *column.Header) {
	if h.Live.Empty() {
		b.delete(headerKey(page))
	} else {
		b.set(headerKey(page), h.Encode())
	}
}

// row returns the row of a record as the batch leaves it, if there is one.
func (b *Batch) row(serial uint64) (column.Row, bool) {
	switch c, changed := b.changed[serial]; {
	case !changed:
		return b.committedRow(serial)
	case c.deleted:
		return column.Row{}, false
	case c.row != nil:
		return *c.row, true
	default:
		r, ok := b.Record(c.id, AllFields)
		return column.RowOf(r), ok
	}
}

func (b *Batch) committedRow(serial uint64) (column.Row, bool) {
	if serial >= b.store.meta.NextSerial {
		return column.Row{}, false
	}
	value, found := b.lookUp(key(recordFamily, serial))
	if !found {
		return column.Row{}, false
	}
	r, err := decodeRecord(value, AllFields)
	b.keep(err)
	r.Source, _ = b.lookUp(key(sourceFamily, serial))
	return column.RowOf(r), true
}
