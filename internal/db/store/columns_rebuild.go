package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"example.com/simdb/internal/db/column"
)

// derivePage works out the first rows of a page from the records.
func (s *Snapshot) derivePage(page uint64, rows int) (h column.Header, chunks map[string][]byte, err error) {
	first, edits := page*column.PageRows, make(column.Edits)
	for r, err := range s.RecordsBetween(first, first+uint64(rows), AllFields) {
		if err != nil {
			return h, nil, err
		}
		row := column.RowOf(r.Record)
		h.Admit(int(r.Serial-first), row)
		edits.Set(int(r.Serial-first), row)
	}
	h.Covered, chunks = rows, make(map[string][]byte, len(edits))
	for field, list := range edits {
		chunks[field] = new(column.Chunk).Patch(&h.Live, *list)
	}
	return h, chunks, nil
}

// RebuildPage writes a page of the columns anew. The batch must change no record,
// and from must be the state that it started from.
func (b *Batch) RebuildPage(from *Snapshot, page uint64) {
	h, chunks, err := from.derivePage(page, b.meta.RowsIn(page))
	b.keep(err)
	fields, err := fieldsOf(from.pebble, page)
	b.keep(err)
	for _, field := range fields {
		if chunks[field] == nil {
			b.setChunk(field, page, nil, true)
		}
	}
	b.setPage(page, &h, chunks)
}

func (b *Batch) setPage(page uint64, h *column.Header, chunks map[string][]byte) {
	for _, field := range slices.Sorted(maps.Keys(chunks)) {
		b.setChunk(field, page, chunks[field], false)
	}
	b.setHeader(page, h)
}

// DeleteStrayColumns removes the keys that [Batch.RebuildPage] would not find.
func (b *Batch) DeleteStrayColumns(from *Snapshot) { b.keep(from.strayColumns(b.delete)) }

// strayColumns calls use with each key of the columns that is beyond the last
// page, or is that of a chunk which its page does not list.
func (s *Snapshot) strayColumns(use func(key []byte)) error {
	return scanFamily(s.pebble, columnFamily, func(k, _ []byte) (err error) {
		page, belongs := lastNumber(k), false
		switch {
		case len(k) < len(headerKey(0)):
		case k[1] == pageHeaders:
			belongs = len(k) == len(headerKey(0))
		case k[1] == pageFields:
			page, belongs = lastNumber(k[:len(fieldKey(0, ""))]), true
		case k[1] == pageChunks:
			name := k[2 : len(k)-8]
			_, size := binary.Uvarint(name)
			if field := string(name[max(size, 0):]); bytes.Equal(k, chunkKey(field, page)) {
				belongs, err = get(s.pebble, fieldKey(page, field), func([]byte) error { return nil })
			}
		}
		if err == nil && (!belongs || page >= s.meta.Pages()) {
			use(k)
		}
		return err
	})
}

// addColumns is part of the step to formatNumbered. The format before ignores the
// columns, and so it starts by dropping those of an interrupted attempt. A page
// with a damaged record gets none, and the store opens all the same.
func (s *Store) addColumns() error {
	from := s.Snapshot()
	defer from.Close()
	var header []byte // as it is, to end each commit: see scavenge.Audit
	if _, err := get(from.pebble, key(metaFamily), func(value []byte) error { header = bytes.Clone(value); return nil }); err != nil {
		return err
	}
	b := s.NewBatch()
	defer b.Close()
	err := scanFamily(from.pebble, columnFamily, func(_, _ []byte) error {
		b.clear(key(columnFamily), key(columnFamily+1))
		return errStop
	})
	for page := uint64(0); page < s.meta.Pages() && err == nil; page++ {
		h, chunks, failure := from.derivePage(page, s.meta.RowsIn(page))
		if failure == nil {
			b.setPage(page, &h, chunks)
		} else if !errors.Is(failure, ErrCorrupt) {
			return failure
		}
		if b.pebble.Len() >= copyBatchBytes || page == s.meta.Pages()-1 {
			if b.set(key(metaFamily), header); b.err != nil {
				return b.err
			}
			err = s.apply(b.pebble, s.meta)
			b.pebble.Reset()
		}
	}
	return err
}

// columns compares each page with its records.
func (c *checker) columns() error {
	if c.format < formatNumbered {
		return nil
	}
	for page := range c.meta.Pages() {
		if err := cmp.Or(c.ctx.Err(), c.page(page)); err != nil {
			return err
		}
	}
	return c.strayColumns(func(k []byte) { c.report("the key %q belongs to no page of the columns", k) })
}

func (c *checker) page(page uint64) error {
	var h column.Header
	var malformed error
	if _, err := get(c.pebble, headerKey(page), func(value []byte) error { malformed = h.Decode(value); return nil }); err != nil {
		return err
	}
	rows := c.meta.RowsIn(page)
	covered := h.Covered
	if behind(&h, rows) {
		covered = rows
	}
	want, chunks, err := c.derivePage(page, covered)
	if err != nil {
		return err
	}
	if malformed != nil || h.Covered > rows || h.Live != want.Live || want.Hidden && !h.Hidden {
		c.report("page %d of the columns is missing, or has the wrong rows", page)
		return nil
	}
	fields, err := fieldsOf(c.pebble, page)
	if err != nil {
		return err
	}
	for _, field := range fields {
		same := false
		_, err := get(c.pebble, chunkKey(field, page), func(value []byte) error {
			chunk, malformed := column.Open(value)
			same = malformed == nil && chunk.Sound() && bytes.Equal(chunk.Patch(&h.Live, nil), chunks[field])
			return nil
		})
		if err != nil {
			return err
		}
		if delete(chunks, field); !same {
			c.report("page %d of the column %q is missing or wrong", page, field)
		}
	}
	for _, field := range slices.Sorted(maps.Keys(chunks)) {
		c.report("page %d of the column %q is missing or wrong", page, field)
	}
	return nil
}
