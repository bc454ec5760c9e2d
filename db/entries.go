package db

import (
	"fmt"
	"math"

	"example.com/simdb/graph"
	"example.com/simdb/index"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/index/lsm"
)

// Package simdb keeps its indexes in segments, and this package promises an entry
// for each record. So a reader works the entries out, and a writer first stores them
// in place of the segments, which package simdb makes again when it next writes.

// computeEntries is [Snapshot.Entries] for a store that has a manifest.
func computeEntries(s *store.Snapshot, from, to uint64, use func(serial uint64, entry, embedding []byte) error) error {
	embeddings, err := lsm.Embeddings(s, from, to)
	if err != nil {
		return err
	}
	return s.Encoded(from, to, func(r store.Encoded) error {
		g, err := graph.Decode(r.Graph)
		if err != nil {
			return fmt.Errorf("%w: the graph of %q: %w", ErrCorrupt, r.ID, err)
		}
		if sealed, ok := embeddings[r.Serial]; ok {
			r.Embedding = sealed
		}
		return use(r.Serial, index.NewEntry(r.ID, g), r.Embedding)
	})
}

// unseal gives a store entries in place of its segments. Until its last commit, the
// entries are leftovers that nothing reads.
func unseal(s *store.Store) error {
	const commitBytes = 4 << 20
	from := s.Snapshot()
	defer from.Close()
	if _, sealed, err := from.Manifest(); !sealed || err != nil {
		return err
	}
	b, size := s.NewBatch(), 0
	defer func() { b.Close() }()
	b.DropEntries(0, math.MaxUint64)
	err := computeEntries(from, 0, math.MaxUint64, func(serial uint64, entry, embedding []byte) error {
		b.PutEntry(serial, entry, embedding)
		if size += len(entry) + len(embedding); size < commitBytes {
			return b.Err()
		}
		err := b.Commit()
		b, size = s.NewBatch(), 0
		return err
	})
	if err != nil {
		return err
	}
	b.DropManifest()
	return b.Commit()
}
