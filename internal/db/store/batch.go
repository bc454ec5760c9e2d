package store

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/cockroachdb/pebble/v2"
)

// A Batch is a set of changes that become durable together or not at all. It
// sees its own changes. It keeps the first error that it meets, for Err and
// Commit to return, and must end in Commit or Close.
type Batch struct {
	store  *Store
	pebble *pebble.Batch
	meta   Meta
	err    error

	cleared  bool                 // of all committed pairs
	ids      map[string]Ref       // those looked up or changed
	contents map[uint64]Content   // of the records that were put or amended
	changed  map[uint64]rowChange // by serial number
	finder   *pebble.Iterator     // cheaper than a Get for each look-up
	partners map[uint64][]uint64  // of each graph, in the pairs that were put
	pairs    map[[2]uint64]*Pair  // those changed, lesser serial number first; nil if deleted

	tombstones map[uint64][]byte // the pages that changed
}

// NewBatch starts a batch.
func (s *Store) NewBatch() *Batch {
	b := &Batch{store: s, pebble: s.pebble.NewBatch(), meta: s.meta, err: s.failure(), ids: make(map[string]Ref)}
	if s.readOnly {
		b.err = ErrReadOnly
	}
	return b
}

// Err returns the error that will fail the batch, if there is one yet.
func (b *Batch) Err() error { return b.err }

// Meta returns the counts and settings as the batch leaves them.
func (b *Batch) Meta() Meta { return b.meta }

// SetSettings records how graphs are read and indexed.
func (b *Batch) SetSettings(s Settings) { b.meta.Settings = s }

// SetOwnPairs sets [Meta.OwnPairs].
func (b *Batch) SetOwnPairs(own bool) { b.meta.OwnPairs = own }

func (b *Batch) keep(err error) { b.err = cmp.Or(b.err, classify(err)) }

func (b *Batch) set(key, value []byte) {
	if b.fits(len(key) + len(value)) {
		b.keep(b.pebble.Set(key, value, nil))
	}
}

func (b *Batch) delete(key []byte) {
	if b.fits(len(key)) {
		b.keep(b.pebble.Delete(key, nil))
	}
}

func (b *Batch) clear(from, to []byte) { b.keep(b.pebble.DeleteRange(from, to, nil)) }

// fits fails a batch well before it reaches the size at which Pebble panics.
func (b *Batch) fits(more int) bool {
	if b.err == nil && more > 1<<30-b.pebble.Len() {
		b.err = errors.New("more than 1 GiB in one commit: write less at a time, or use a load")
	}
	return b.err == nil
}

// Find returns what is stored under id, with a serial number of 0 if nothing is.
func (b *Batch) Find(id string) Ref {
	ref, known := b.ids[id]
	if known {
		return ref
	}
	if value, found := b.lookUp(idKey(id)); found {
		b.keep(ref.decode(value))
	}
	b.ids[id] = ref
	return ref
}

// lookUp returns the committed value of a key, which lasts until the next call.
func (b *Batch) lookUp(key []byte) (value []byte, found bool) {
	var err error
	if b.finder == nil && b.err == nil {
		b.finder, err = b.store.pebble.NewIter(&pebble.IterOptions{UseL6Filters: true})
		b.keep(err)
	}
	if b.err != nil {
		return nil, false
	}
	if found = b.finder.SeekPrefixGE(key) && bytes.Equal(b.finder.Key(), key); found {
		value, err = b.finder.ValueAndErr()
	}
	b.keep(cmp.Or(err, b.finder.Error()))
	return value, found
}

// Put stores a record in place of any with its id, with its embedding if the store
// has a model. It returns the new serial number.
func (b *Batch) Put(id string, c Content, embedding []byte) uint64 {
	b.Delete(id)
	ref := Ref{b.meta.NextSerial, c.nodes, c.edges, c.digest}
	b.meta.NextSerial++
	b.count(ref, +1)
	b.ids[id] = ref
	b.remember(ref.Serial, id, c)
	b.set(idKey(id), ref.encode())
	b.set(key(recordFamily, ref.Serial), c.encode(id))
	if len(c.source) > 0 {
		b.set(key(sourceFamily, ref.Serial), c.source)
	}
	b.PutEmbedding(ref.Serial, embedding)
	return ref.Serial
}

// Delete removes the record under id, if any, with its pairs, and leaves a tombstone.
func (b *Batch) Delete(id string) {
	ref := b.Find(id)
	if ref.Serial == 0 {
		return
	}
	b.count(ref, -1)
	b.ids[id] = Ref{}
	b.change(ref.Serial, rowChange{deleted: true})
	b.delete(idKey(id))
	b.delete(key(recordFamily, ref.Serial))
	b.delete(key(sourceFamily, ref.Serial))
	if b.meta.Generation > 0 {
		b.delete(key(embeddingFamily, b.meta.Generation, ref.Serial))
	}
	b.SetTombstone(ref.Serial, true)
	b.deletePairsOf(ref.Serial)
}

func (b *Batch) count(ref Ref, sign int) {
	b.meta.Graphs += sign
	b.meta.Nodes += sign * ref.Nodes
	b.meta.Edges += sign * ref.Edges
}

// SwitchModel makes the next generation live, with the model that embedded it
// and the graphs that the model did not learn from.
func (b *Batch) SwitchModel(model []byte, heldOut []uint64) {
	b.meta.Generation, b.meta.Unembedded = b.meta.Generation+1, false
	b.clear(key(embeddingFamily), key(embeddingFamily, b.meta.Generation))
	b.SetModel(model)
	b.clear(key(heldOutFamily), key(heldOutFamily+1))
	for _, serial := range heldOut {
		b.set(key(heldOutFamily, serial), nil)
	}
}

// SetUnembedded sets [Meta.Unembedded].
func (b *Batch) SetUnembedded(unembedded bool) { b.meta.Unembedded = unembedded }

// RemoveModel leaves the store as one that never had a model, with no embeddings outside its segments.
func (b *Batch) RemoveModel() {
	b.meta.Generation, b.meta.Unembedded = 0, false
	for _, family := range []byte{embeddingFamily, modelFamily, heldOutFamily} {
		b.clear(key(family), key(family+1))
	}
}

// SetModel replaces the model of the live generation, by one that makes the same embeddings.
func (b *Batch) SetModel(model []byte) {
	// Before Pebble reports a bad checksum it hunts for the flipped bit, which
	// would take many seconds in a block that held the whole model.
	const pieceSize = 2 << 10
	b.clear(key(modelFamily), key(modelFamily+1))
	for i, piece := range slices.Collect(slices.Chunk(model, pieceSize)) {
		b.set(key(modelFamily, uint64(i)), piece)
	}
}

// Commit ends the batch. If it returns nil, the changes survive a power cut. If
// it returns [ErrIO], they may or may not be there when the store is next opened.
func (b *Batch) Commit() error {
	defer b.Close()
	if b.err != nil || b.pebble.Empty() && b.tombstones == nil && b.meta == b.store.meta {
		return b.err
	}
	b.updateColumns()
	b.writeTombstones()
	if b.set(key(metaFamily), b.meta.encode()); b.err != nil {
		return b.err
	}
	return b.store.apply(b.pebble, b.meta)
}

// Close ends the batch, and drops its changes unless they were committed.
func (b *Batch) Close() {
	if b.finder != nil {
		_ = b.finder.Close() // repeats the error that lookUp has kept
	}
	if b.pebble != nil {
		_ = b.pebble.Close() // fails only when closed twice
	}
	b.finder, b.pebble = nil, nil
}
