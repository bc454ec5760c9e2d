package db

import (
	"context"
	"iter"

	"example.com/simdb/graph"
	"example.com/simdb/internal/db/store"
)

// A Snapshot is the state of a store between two commits. It is safe for
// concurrent use, and must be closed.
type Snapshot struct{ snapshot *store.Snapshot }

// Close releases the snapshot.
func (s *Snapshot) Close() { s.snapshot.Close() }

// Meta returns the counts and settings.
func (s *Snapshot) Meta() Meta { return metaOf(s.snapshot.Meta()) }

// Find returns what is stored under id, or an error that is [ErrNotFound].
func (s *Snapshot) Find(id string) (Ref, error) {
	ref, err := s.snapshot.Find(id)
	return Ref(ref), err
}

// IDs yields the ids that start with prefix, in order.
func (s *Snapshot) IDs(prefix string) iter.Seq2[string, error] { return s.snapshot.IDs(prefix) }

// Record returns the record with a serial number that the snapshot is known to hold.
func (s *Snapshot) Record(serial uint64, fields Fields) (graph.Record, error) {
	return s.snapshot.Record(serial, store.Fields(fields))
}

// Records yields the records from a serial number on, in order.
func (s *Snapshot) Records(from uint64, fields Fields) iter.Seq2[Stored, error] {
	return func(yield func(Stored, error) bool) {
		s.snapshot.Records(from, store.Fields(fields))(func(r store.Stored, err error) bool { return yield(Stored(r), err) })
	}
}

// Entries calls use with the index entry and the embedding, if there is a
// model, of each graph whose serial number is at least from and below to. The
// slices last only for the call. It stops at the first error.
func (s *Snapshot) Entries(from, to uint64, use func(serial uint64, entry, embedding []byte) error) error {
	_, sealed, err := s.snapshot.Manifest()
	if err != nil {
		return err
	}
	if sealed {
		return computeEntries(s.snapshot, from, to, use)
	}
	return s.snapshot.Entries(from, to, use)
}

// Pairs yields every labelled pair once, by the serial numbers of A and then B.
func (s *Snapshot) Pairs() iter.Seq2[Pair, error] {
	return func(yield func(Pair, error) bool) {
		s.snapshot.Pairs()(func(p store.Pair, err error) bool { return yield(Pair(p), err) })
	}
}

// Model returns the stored model, or nil.
func (s *Snapshot) Model() ([]byte, error) { return s.snapshot.Model() }

// HeldOut returns the serial numbers given to [Batch.SwitchModel], rising.
func (s *Snapshot) HeldOut() ([]uint64, error) { return s.snapshot.HeldOut() }

// Check calls problem for each way in which the ids, records, pairs and counts
// disagree. It returns an error only if it could not finish.
func (s *Snapshot) Check(ctx context.Context, problem func(string)) error {
	return s.snapshot.Check(ctx, problem)
}

// Backup copies the snapshot into a new store at path, which must be absent or an empty folder.
func (s *Snapshot) Backup(ctx context.Context, path string) error {
	return s.snapshot.Backup(ctx, path)
}
