package store

import "context"

// A store without a manifest has an index entry and an embedding for each record,
// which its user keeps true. That is format 1, and what package db gives its users.

// PutEntry sets what the indexes hold of a stored graph.
func (b *Batch) PutEntry(serial uint64, entry, embedding []byte) {
	b.set(key(entryFamily, serial), entry)
	b.PutEmbedding(serial, embedding)
}

// DropEntry removes the index entry of a record, and its embedding in the next generation.
func (b *Batch) DropEntry(serial uint64) {
	b.delete(key(entryFamily, serial))
	b.delete(key(embeddingFamily, b.meta.Generation+1, serial))
}

// DropEntries removes the index entries of the serial numbers that are at least from and below to.
func (b *Batch) DropEntries(from, to uint64) { b.clear(key(entryFamily, from), key(entryFamily, to)) }

// Entries calls use with the index entry and the embedding, if there is a
// model, of each graph whose serial number is at least from and below to. The
// slices last only for the call. It stops at the first error.
func (s *Snapshot) Entries(from, to uint64, use func(serial uint64, entry, embedding []byte) error) error {
	generation := s.meta.Generation
	embeddings, err := newCursor(s.pebble, key(embeddingFamily, generation, from), key(embeddingFamily, generation, to))
	if err != nil {
		return err
	}
	defer embeddings.Close()
	return scan(s.pebble, key(entryFamily, from), key(entryFamily, to), func(k, entry []byte) error {
		embedding, err := embeddings.at(lastNumber(k))
		if err != nil {
			return err
		}
		return use(lastNumber(k), entry, embedding)
	})
}

// DropNextEmbeddings removes those of the generations after the live one.
func (b *Batch) DropNextEmbeddings() {
	b.clear(key(embeddingFamily, b.meta.Generation+1), key(embeddingFamily+1))
}

// PutNextEmbedding sets a graph's embedding in the next generation.
func (b *Batch) PutNextEmbedding(serial uint64, embedding []byte) {
	b.set(key(embeddingFamily, b.meta.Generation+1, serial), embedding)
}

// Reclaim frees the space of the embeddings of the generations before the given one.
func (s *Store) Reclaim(ctx context.Context, generation uint64) error {
	if generation <= 1 {
		return nil
	}
	return s.compact(ctx, [2][]byte{key(embeddingFamily), key(embeddingFamily, generation)})
}
