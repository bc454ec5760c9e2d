package store

import (
	"bytes"
	"fmt"
	"iter"
	"math"

	"github.com/cockroachdb/pebble/v2"

	"example.com/simdb/graph"
)

// A Snapshot is the state of a store between two commits. It is safe for
// concurrent use, and must be closed.
type Snapshot struct {
	pebble *pebble.Snapshot
	meta   Meta
	format format
}

// Snapshot returns the state after the last commit. It must not be called
// during a commit, nor after one has failed.
func (s *Store) Snapshot() *Snapshot { return &Snapshot{s.pebble.NewSnapshot(), s.meta, s.format} }

// Close releases the snapshot.
func (s *Snapshot) Close() { _ = s.pebble.Close() } // never fails

// Meta returns the counts and settings.
func (s *Snapshot) Meta() Meta { return s.meta }

// Find returns what is stored under id, or an error that is [ErrNotFound].
func (s *Snapshot) Find(id string) (ref Ref, err error) {
	found, err := get(s.pebble, idKey(id), ref.decode)
	if err == nil && !found {
		err = fmt.Errorf("graph %q: %w", id, ErrNotFound)
	}
	return ref, err
}

// IDs yields the ids that start with prefix, in order.
func (s *Snapshot) IDs(prefix string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		from := idKey(prefix)
		err := scan(s.pebble, from, key(idFamily+1), func(k, _ []byte) error {
			if !bytes.HasPrefix(k, from) || !yield(string(k[1:]), nil) {
				return errStop
			}
			return nil
		})
		if err != nil {
			yield("", err)
		}
	}
}

// Record returns the record with a serial number that the snapshot is known to hold.
func (s *Snapshot) Record(serial uint64, fields Fields) (r graph.Record, err error) {
	found, err := get(s.pebble, key(recordFamily, serial), func(value []byte) (err error) {
		r, err = decodeRecord(value, fields)
		return err
	})
	if err == nil && !found {
		err = corrupt("record %d is missing", serial)
	}
	if err == nil && fields&SourceField != 0 {
		_, err = get(s.pebble, key(sourceFamily, serial), func(value []byte) error {
			r.Source = bytes.Clone(value)
			return nil
		})
	}
	return r, err
}

// A Stored record is one with its serial number.
type Stored struct {
	Serial uint64
	graph.Record
}

// Records yields the records from a serial number on, in order. An error ends
// the sequence, as in the other iterators of a snapshot.
func (s *Snapshot) Records(from uint64, fields Fields) iter.Seq2[Stored, error] {
	return s.RecordsBetween(from, math.MaxUint64, fields)
}

// RecordsBetween yields the records whose serial numbers are at least from and below to.
func (s *Snapshot) RecordsBetween(from, to uint64, fields Fields) iter.Seq2[Stored, error] {
	return s.records(from, to, fields, func(records *cursor, use func(serial uint64, value []byte) error) error {
		for records.First(); records.Valid(); records.Next() {
			value, err := records.ValueAndErr()
			if err != nil {
				return classify(err)
			}
			if err := use(lastNumber(records.Key()), value); err != nil {
				return err
			}
		}
		return classify(records.Error())
	})
}

// RecordsAmong yields the records that have some serial numbers, which must rise
// and be below to. It passes over those that no record has.
func (s *Snapshot) RecordsAmong(serials iter.Seq[uint64], to uint64, fields Fields) iter.Seq2[Stored, error] {
	return s.records(0, to, fields, func(records *cursor, use func(serial uint64, value []byte) error) error {
		for serial := range serials {
			value, err := records.at(serial)
			if err == nil && value != nil {
				err = use(serial, value)
			}
			if err != nil || !records.Valid() {
				return err
			}
		}
		return nil
	})
}

// records decodes the values that walk picks from a range of records.
func (s *Snapshot) records(from, to uint64, fields Fields, walk func(*cursor, func(uint64, []byte) error) error) iter.Seq2[Stored, error] {
	run := func(yield func(Stored, error) bool) error {
		records, err := newCursor(s.pebble, key(recordFamily, from), key(recordFamily, to))
		if err != nil {
			return err
		}
		defer records.Close()
		sources, err := newCursor(s.pebble, key(sourceFamily, from), key(sourceFamily, to))
		if err != nil {
			return err
		}
		defer sources.Close()
		return walk(records, func(serial uint64, value []byte) error {
			r, err := decodeRecord(value, fields)
			if err == nil && fields&SourceField != 0 {
				r.Source, err = sources.at(serial)
				r.Source = bytes.Clone(r.Source)
			}
			if err == nil && !yield(Stored{serial, r}, nil) {
				return errStop
			}
			return err
		})
	}
	return func(yield func(Stored, error) bool) {
		if err := run(yield); err != nil && err != errStop {
			yield(Stored{}, err)
		}
	}
}

// Pairs yields every labelled pair once, by the serial numbers of A and then B.
func (s *Snapshot) Pairs() iter.Seq2[Pair, error] {
	return func(yield func(Pair, error) bool) {
		err := scanFamily(s.pebble, pairFamily, func(k, value []byte) error {
			if len(value) == 0 {
				return nil
			}
			pair := pairOfKey(k)
			err := pair.decode(value)
			if err == nil && !yield(pair, nil) {
				return errStop
			}
			return err
		})
		if err != nil {
			yield(Pair{}, err)
		}
	}
}

func pairOfKey(k []byte) Pair { return Pair{A: lastNumber(k[:max(len(k)-8, 0)]), B: lastNumber(k)} }

// Model returns the stored model, or nil.
func (s *Snapshot) Model() (model []byte, err error) {
	err = scanFamily(s.pebble, modelFamily, func(_, piece []byte) error {
		model = append(model, piece...)
		return nil
	})
	return model, err
}

// HeldOut returns the serial numbers given to [Batch.SwitchModel], rising. Some
// may be of graphs that were deleted since.
func (s *Snapshot) HeldOut() (serials []uint64, err error) {
	err = scanFamily(s.pebble, heldOutFamily, func(k, _ []byte) error {
		serials = append(serials, lastNumber(k))
		return nil
	})
	return serials, err
}
