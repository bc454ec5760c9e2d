package db

import "example.com/simdb/internal/db/store"

// A Batch is a set of changes that become durable together or not at all. It
// keeps the first error that it meets, and must end in Commit or Close.
type Batch struct{ batch *store.Batch }

// Err returns the error that will fail the batch, if there is one yet.
func (b *Batch) Err() error { return b.batch.Err() }

// Meta returns the counts and settings as the batch leaves them.
func (b *Batch) Meta() Meta { return metaOf(b.batch.Meta()) }

// SetSettings records how graphs are read and indexed.
func (b *Batch) SetSettings(s Settings) {
	all := b.batch.Meta().Settings
	all.NormalForm, all.WLFormat, all.NodeLabel, all.EdgeLabel, all.AsDrawn = s.NormalForm, s.WLFormat, s.NodeLabel, s.EdgeLabel, s.AsDrawn
	b.batch.SetSettings(all)
}

// SetOwnPairs sets [Meta.OwnPairs].
func (b *Batch) SetOwnPairs(own bool) { b.batch.SetOwnPairs(own) }

// Find returns what is stored under id, with a serial number of 0 if nothing is.
func (b *Batch) Find(id string) Ref { return Ref(b.batch.Find(id)) }

// Put stores a record in place of any with its id, with its index entry and, if
// the store has a model, its embedding. It returns the new serial number.
func (b *Batch) Put(id string, c Content, entry, embedding []byte) uint64 {
	b.Delete(id)
	serial := b.batch.Put(id, c.content, embedding)
	b.batch.PutEntry(serial, entry, embedding)
	return serial
}

// PutEntry sets what the indexes hold of a stored graph.
func (b *Batch) PutEntry(serial uint64, entry, embedding []byte) {
	b.batch.PutEntry(serial, entry, embedding)
}

// DeleteEntries removes the entries of the serial numbers that are at least from and below to.
func (b *Batch) DeleteEntries(from, to uint64) {
	b.batch.DropEntries(from, to)
	b.batch.DropEmbeddings(from, to)
}

// Delete removes the record under id, if any, with its index entries and pairs.
func (b *Batch) Delete(id string) {
	if serial := b.batch.Find(id).Serial; serial != 0 {
		b.batch.DropEntry(serial)
		b.batch.Delete(id)
	}
}

// PutPair stores a pair of two stored graphs, except that a computed pair never
// replaces a user's. It reports whether that changed anything.
func (b *Batch) PutPair(p Pair) bool { return b.batch.PutPair(store.Pair(p)) }

// ClearPairs removes every pair.
func (b *Batch) ClearPairs() { b.batch.ClearPairs() }

// BeginModel starts the next generation of embeddings, beside the live one.
func (b *Batch) BeginModel() { b.batch.DropNextEmbeddings() }

// PutNextEmbedding sets a graph's embedding in the next generation.
func (b *Batch) PutNextEmbedding(serial uint64, embedding []byte) {
	b.batch.PutNextEmbedding(serial, embedding)
}

// SwitchModel makes the next generation live, with the model that embedded it
// and the graphs that the model did not learn from.
func (b *Batch) SwitchModel(model []byte, heldOut []uint64) { b.batch.SwitchModel(model, heldOut) }

// Commit ends the batch. If it returns nil, the changes survive a power cut.
func (b *Batch) Commit() error { return b.batch.Commit() }

// Close ends the batch, and drops its changes unless they were committed.
func (b *Batch) Close() { b.batch.Close() }
