package store

import (
	"context"
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// Marks are what a replica notes of the log that it follows. They are committed with the
// changes that they tell of, and a backup has them. Nothing else reads them.

// SetMark sets the mark with a number.
func (b *Batch) SetMark(number uint64, value []byte) { b.set(key(markFamily, number), value) }

// Marks passes the marks whose numbers are at least from and below to to use, which must not keep them.
func (s *Snapshot) Marks(from, to uint64, use func(value []byte) error) error {
	return scan(s.pebble, key(markFamily, from), key(markFamily, to), func(_, value []byte) error { return use(value) })
}

// Digest returns a hash of the settings, the pairs, and the id, serial number and digest of each
// record. Stores that took the same writes have the same, however their indexes were merged.
func (s *Snapshot) Digest(ctx context.Context) (uint64, error) {
	h, m := xxh3.New(), s.meta
	m.Generation = 0           // a model that is installed again is the same
	m.Unembedded = false       // and so is one whose embeddings are on their way
	_, _ = h.Write(m.encode()) // a hash never fails
	var entry []byte
	for _, family := range []byte{idFamily, pairFamily} {
		err := scanFamily(s.pebble, family, func(k, value []byte) error {
			entry = append(append(binary.AppendUvarint(entry[:0], uint64(len(k))), k...), value...)
			_, _ = h.Write(entry)
			return ctx.Err()
		})
		if err != nil {
			return 0, err
		}
	}
	return h.Sum64(), nil
}
