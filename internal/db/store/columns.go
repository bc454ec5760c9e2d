package store

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/cockroachdb/pebble/v2"

	"example.com/simdb/internal/db/column"
)

// The kinds of keys in the family of columns.
const (
	pageHeaders = iota
	pageFields
	pageChunks
)

func kindKey(kind byte) []byte { return append(key(columnFamily), kind) }

func headerKey(page uint64) []byte { return binary.BigEndian.AppendUint64(kindKey(pageHeaders), page) }

func fieldKey(page uint64, field string) []byte {
	return append(binary.BigEndian.AppendUint64(kindKey(pageFields), page), field...)
}

// chunkKey has the length of the name, so that no field's keys lie among another's.
func chunkKey(field string, page uint64) []byte {
	k := append(binary.AppendUvarint(kindKey(pageChunks), uint64(len(field))), field...)
	return binary.BigEndian.AppendUint64(k, page)
}

// Pages returns the number of pages that the serial numbers reach into.
func (m Meta) Pages() uint64 { return (m.NextSerial + column.PageRows - 1) / column.PageRows }

// RowsIn returns the number of a page's serial numbers that have been given out.
func (m Meta) RowsIn(page uint64) int {
	first := page * column.PageRows
	return int(min(max(m.NextSerial, first)-first, column.PageRows))
}

func malformedPage(page uint64, err error) error {
	if err == nil {
		return nil
	}
	return corrupt("page %d: %w; check with rebuild mends that", page, err)
}

// fieldsOf returns the fields that have a chunk in a page.
func fieldsOf(r pebble.Reader, page uint64) (fields []string, err error) {
	from := fieldKey(page, "")
	err = scan(r, from, fieldKey(page+1, ""), func(k, _ []byte) error {
		fields = append(fields, string(k[len(from):]))
		return nil
	})
	return fields, err
}

// Columns reads the pages of a snapshot, for one goroutine. The pages that it is
// asked for must not fall from call to call, and it must be closed.
type Columns struct {
	snapshot *Snapshot
	headers  *cursor
	chunks   map[string]*cursor // by field
}

// Columns returns a reader of the snapshot's pages.
func (s *Snapshot) Columns() *Columns { return &Columns{snapshot: s, chunks: make(map[string]*cursor)} }

// stored reports whether there are columns to trust. Those that an interrupted
// upgrade left may be out of date.
func (c *Columns) stored() bool { return c.snapshot.format >= formatNumbered }

// Header reads the header of a page into h.
func (c *Columns) Header(page uint64, h *column.Header) (err error) {
	if !c.stored() {
		return h.Decode(nil)
	}
	if c.headers == nil {
		if c.headers, err = newCursor(c.snapshot.pebble, headerKey(0), headerKey(math.MaxUint64)); err != nil {
			c.headers = nil
			return err
		}
	}
	data, err := c.headers.at(page)
	return cmp.Or(err, malformedPage(page, h.Decode(data)))
}

// Chunk returns a field of a page. It lasts until that field of another is read.
func (c *Columns) Chunk(field string, page uint64) (chunk column.Chunk, err error) {
	if !c.stored() {
		return chunk, nil
	}
	cursor := c.chunks[field]
	if cursor == nil {
		if cursor, err = newCursor(c.snapshot.pebble, chunkKey(field, 0), chunkKey(field, math.MaxUint64)); err != nil {
			return chunk, err
		}
		c.chunks[field] = cursor
	}
	data, err := cursor.at(page)
	chunk, malformed := column.Open(data)
	return chunk, cmp.Or(err, malformedPage(page, malformed))
}

// Fields returns the fields that have a chunk in a page, though perhaps only for
// rows that have been deleted.
func (c *Columns) Fields(page uint64) ([]string, error) {
	if !c.stored() {
		return nil, nil
	}
	return fieldsOf(c.snapshot.pebble, page)
}

// Close releases the reader and its chunks.
func (c *Columns) Close() {
	for _, cursor := range c.chunks {
		_ = cursor.Close() // repeats an error that was returned
	}
	if c.headers != nil {
		_ = c.headers.Close()
	}
}
