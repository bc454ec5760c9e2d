package store

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/cockroachdb/pebble/v2"
)

// get passes the value of a key to use, which must not keep it, and reports
// whether there is one.
func get(r pebble.Reader, key []byte, use func(value []byte) error) (found bool, err error) {
	value, closer, err := r.Get(key)
	if errors.Is(err, pebble.ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, classify(err)
	}
	defer closer.Close()
	return true, use(value)
}

// errStop ends a scan early without failing it.
var errStop = errors.New("stop")

// scan passes each key from one up to another, with its value, to use, which
// must not keep them.
func scan(r pebble.Reader, from, to []byte, use func(key, value []byte) error) error {
	c, err := newCursor(r, from, to)
	if err != nil {
		return err
	}
	defer c.Close()
	for c.First(); c.Valid(); c.Next() {
		value, err := c.ValueAndErr()
		if err != nil {
			return classify(err)
		}
		if err := use(c.Key(), value); err == errStop {
			return nil
		} else if err != nil {
			return err
		}
	}
	return classify(c.Error())
}

func scanFamily(r pebble.Reader, family byte, use func(key, value []byte) error) error {
	return scan(r, key(family), key(family+1), use)
}

// A cursor reads keys that differ only in the number that ends them.
type cursor struct {
	*pebble.Iterator
	sought  []byte // the last key that it went to, or else the first that it may
	started bool
}

func newCursor(r pebble.Reader, from, to []byte) (*cursor, error) {
	it, err := r.NewIter(&pebble.IterOptions{LowerBound: from, UpperBound: to})
	return &cursor{Iterator: it, sought: bytes.Clone(from)}, classify(err)
}

// at returns the value of the key that ends in n, or nil. Numbers must not fall
// from call to call, and the value lasts until the next call with another.
func (c *cursor) at(n uint64) ([]byte, error) {
	const near = 4 // a seek costs about as much as so many steps
	for c.started && c.Valid() && lastNumber(c.Key()) < n && n-lastNumber(c.Key()) <= near {
		c.Next()
	}
	if !c.started || c.Valid() && lastNumber(c.Key()) < n {
		binary.BigEndian.PutUint64(c.sought[len(c.sought)-8:], n)
		c.SeekGE(c.sought)
		c.started = true
	}
	if !c.Valid() || lastNumber(c.Key()) != n {
		return nil, classify(c.Error())
	}
	value, err := c.ValueAndErr()
	return value, classify(err)
}

func readMeta(r pebble.Reader) (m Meta, err error) {
	found, err := get(r, key(metaFamily), m.decode)
	if err == nil && !found {
		err = corrupt("its header is missing")
	}
	return m, err
}
