package store

import (
	"bytes"
	"cmp"

	"github.com/cockroachdb/pebble/v2"

	"example.com/simdb/internal/db/scavenge"
	"example.com/simdb/internal/graph/shape"
)

// Every put, change or deletion of a record writes both its own key and that of
// its id, which has a digest of the record and its source. So either key can
// vouch for the other, or prove it stale, and a record is in doubt only if
// later writes to both may have been lost.

// An idEntry is the newest version of an id's key that can be read.
type idEntry struct {
	Ref     // with a serial number of 0 if the id was deleted, or has no version
	seq     pebble.SeqNum
	doubted bool

	fate fate // of the record under the id
}

type fate uint8

const (
	unseen fate = iota
	deleted
	certain
	doubtful
)

func (s *salvager) readIDs() error {
	s.ids, s.saved = make(map[string]*idEntry), make(map[uint64]string)
	return s.each(idFamily, func(v scavenge.Version) error {
		e := &idEntry{seq: v.Seq, doubted: v.Doubted}
		if v.Deleted || e.decode(v.Value) == nil {
			s.ids[string(v.Key[1:])] = e
		}
		return nil
	})
}

func (s *salvager) copyRecords() error {
	sources := s.files.Scan(key(sourceFamily), key(sourceFamily+1))
	next, more := sources.Next()
	sourceOf := func(serial uint64) scavenge.Version {
		for more && lastNumber(next.Key) < serial {
			next, more = sources.Next()
		}
		if more && lastNumber(next.Key) == serial {
			return next
		}
		return scavenge.Version{Doubted: s.files.Doubted(key(sourceFamily, serial), 0)}
	}
	var page []Stored
	pageBytes, gone := 0, make(map[uint64]bool)
	err := s.each(recordFamily, func(v scavenge.Version) (err error) {
		if v.Deleted {
			gone[lastNumber(v.Key)] = true
		} else if r, ok := s.judge(v, sourceOf(lastNumber(v.Key))); ok {
			page, pageBytes = append(page, r), pageBytes+len(v.Value)+len(r.Source)
			if settings := &s.batch.meta.Settings; s.LostSettings && !settings.Shape().Fits(r.Graph) {
				settings.SetShape(shape.Of(r.Graph))
			}
		}
		if pageBytes >= copyBatchBytes/4 {
			page, pageBytes, err = nil, 0, s.put(page)
		}
		return err
	})
	for _, e := range s.ids {
		if e.fate == unseen && gone[e.Serial] {
			e.fate = deleted
		}
	}
	if err := cmp.Or(err, classify(sources.Err())); err != nil {
		return err
	}
	err = s.put(page)
	s.batch.meta.NextSerial = max(s.batch.meta.NextSerial, s.header.NextSerial)
	return err
}

// judge decodes a record, notes its fate, and reports whether to save it.
func (s *salvager) judge(record, source scavenge.Version) (Stored, bool) {
	serial := lastNumber(record.Key)
	r, err := decodeRecord(record.Value, AllFields)
	if err != nil {
		return Stored{}, false
	}
	id := s.ids[r.ID]
	if id == nil {
		id = &idEntry{doubted: true}
		s.ids[r.ID] = id
	}
	if id.Serial > serial || id.Serial == 0 && id.seq > record.Seq { // replaced, or deleted
		return Stored{}, false
	}
	if !source.Deleted {
		r.Source = bytes.Clone(source.Value)
	}
	agrees := id.Serial == serial && id.Digest == NewContent(r).digest
	if agrees && !(id.doubted && record.Doubted) || id.doubted && !record.Doubted && !source.Doubted {
		id.fate = certain
	} else {
		id.fate = doubtful
	}
	return Stored{serial, r}, true
}

// put writes records to the copy, each in place of any earlier one with its id.
func (s *salvager) put(records []Stored) error {
	embeddings, err := s.embedder.Embed(s.ctx, records)
	if err != nil {
		return err
	}
	for i, r := range records {
		delete(s.saved, s.batch.Find(r.ID).Serial)
		s.saved[r.Serial], s.batch.meta.NextSerial = r.ID, r.Serial
		s.batch.Put(r.ID, NewContent(r.Record), embeddings[i])
	}
	return s.commitIfFull()
}
