package store

import (
	"bytes"
	"fmt"

	"example.com/simdb/graph"
)

// Record returns the record under id as the batch leaves it, and whether there
// is one. A record that cannot be read fails the batch.
func (b *Batch) Record(id string, fields Fields) (graph.Record, bool) {
	serial := b.Find(id).Serial
	if serial == 0 {
		return graph.Record{}, false
	}
	r, err := decodeRecord(b.encodedRecord(id, serial), fields)
	b.keep(err)
	if fields&SourceField != 0 {
		c, written := b.contents[serial]
		if !written {
			c.source, _ = b.lookUp(key(sourceFamily, serial))
		}
		r.Source = bytes.Clone(c.source)
	}
	return r, b.err == nil
}

// Amend rewrites the properties and the source of the record under id. The
// record keeps its serial number, and with it its pairs, its index entries and
// its place in a scan. If there is no such record, or its graph is not that of
// c, Amend fails the batch.
func (b *Batch) Amend(id string, c Content) {
	ref := b.Find(id)
	if b.err == nil && ref.Serial == 0 {
		b.err = fmt.Errorf("graph %q: %w", id, ErrNotFound)
	}
	if b.err != nil || ref.Digest == c.digest {
		return
	}
	record := c.encode(id)
	stored, err := encodedGraph(b.encodedRecord(id, ref.Serial))
	b.keep(err)
	if given, _ := encodedGraph(record); b.err == nil && !bytes.Equal(stored, given) {
		b.err = fmt.Errorf("record %q cannot be amended to another graph: put it", id)
	}
	ref.Digest = c.digest
	b.ids[id] = ref
	b.remember(ref.Serial, id, c)
	b.set(idKey(id), ref.encode())
	b.set(key(recordFamily, ref.Serial), record)
	if len(c.source) > 0 {
		b.set(key(sourceFamily, ref.Serial), c.source)
	} else {
		b.delete(key(sourceFamily, ref.Serial))
	}
}

// remember lets the batch read back a record that it writes.
func (b *Batch) remember(serial uint64, id string, c Content) {
	if b.contents == nil {
		b.contents = make(map[uint64]Content)
	}
	b.contents[serial] = c
	b.change(serial, rowChange{id: id})
}

// encodedRecord returns the value of a record's key as the batch leaves it,
// which lasts until the next look-up.
func (b *Batch) encodedRecord(id string, serial uint64) []byte {
	if c, written := b.contents[serial]; written {
		return c.encode(id)
	}
	value, found := b.lookUp(key(recordFamily, serial))
	if !found {
		b.keep(corrupt("record %d is missing", serial))
	}
	return value
}

// encodedGraph returns the part of an encoded record that holds its graph.
func encodedGraph(record []byte) (encoded []byte, err error) {
	err = unpack("record", record, 3, func(u *unpacker) {
		u.bytes() // the id
		encoded = u.bytes()
	})
	return encoded, err
}
