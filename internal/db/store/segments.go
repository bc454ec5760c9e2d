package store

import (
	"cmp"
	"context"
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/base/wire"
)

// A Manifest lists the segments of the indexes. Each has the records of a range
// of serial numbers, which starts where that of the one before ends.
type Manifest struct {
	Segments []Segment
	Sealed   uint64 // the records from this serial number on are in no segment
	NextID   uint64 // pages of this segment and of later ones are leftovers of interrupted work
	Builds   uint64 // how often all the segments have been made anew
	Vacuumed uint64 // what [Meta.Deleted] was when the space of deleted records was last freed
}

// A Segment is an entry of the manifest.
type Segment struct {
	ID, End uint64
	Rows    int // of which some may have tombstones
}

// Deleted returns how many serial numbers have been given out and are of no record now.
func (m Meta) Deleted() uint64 { return m.NextSerial - 1 - uint64(m.Graphs) }

// Manifest returns it, and whether the store has one.
func (s *Snapshot) Manifest() (m Manifest, found bool, err error) {
	found, err = get(s.pebble, key(manifestFamily), m.decode)
	return m, found, err
}

func (m *Manifest) encode() (b []byte) {
	numbers := []uint64{m.Sealed, m.NextID, m.Builds, m.Vacuumed, uint64(len(m.Segments))}
	for _, s := range m.Segments {
		numbers = append(numbers, s.ID, s.End, uint64(s.Rows))
	}
	for _, n := range numbers {
		b = binary.AppendUvarint(b, n)
	}
	return b
}

func (m *Manifest) decode(data []byte) error {
	r := wire.NewReader(data)
	*m = Manifest{Sealed: r.Uvarint(), NextID: r.Uvarint(), Builds: r.Uvarint(), Vacuumed: r.Uvarint()}
	for range r.Count() {
		m.Segments = append(m.Segments, Segment{r.Uvarint(), r.UpTo(m.Sealed), r.Below(math.MaxInt)})
	}
	if !r.Done() {
		return corrupt("its list of segments is malformed")
	}
	return nil
}

// SetManifest replaces the manifest.
func (b *Batch) SetManifest(m Manifest) { b.set(key(manifestFamily), m.encode()) }

// DropManifest removes the manifest and all that belongs to it.
func (b *Batch) DropManifest() {
	b.delete(key(manifestFamily))
	b.clear(key(segmentFamily), key(segmentFamily+1))
	b.clear(key(tombstoneFamily), key(tombstoneFamily+1))
}

// Page passes a page of a segment to use, which must not keep it, and reports whether there is one.
func (s *Snapshot) Page(segment, number uint64, use func(page []byte) error) (found bool, err error) {
	return get(s.pebble, key(segmentFamily, segment, number), use)
}

// HasPages reports whether a segment, or any later one, has pages.
func (s *Snapshot) HasPages(from uint64) (found bool, err error) {
	err = scan(s.pebble, key(segmentFamily, from), key(segmentFamily+1), func(_, _ []byte) error { found = true; return errStop })
	return found, err
}

// PutPage stores a page of a segment.
func (b *Batch) PutPage(segment, number uint64, page []byte) {
	b.set(key(segmentFamily, segment, number), page)
}

// DropPages removes those of the segments from one up to another.
func (b *Batch) DropPages(from, to uint64) { b.clear(key(segmentFamily, from), key(segmentFamily, to)) }

const tombstonesPerPage = 1 << 15

// Tombstones returns the serial numbers of the records that were deleted, and may still be in the indexes.
func (s *Snapshot) Tombstones() (set bitset.Set, err error) {
	const words = tombstonesPerPage / 64
	err = scanFamily(s.pebble, tombstoneFamily, func(k, value []byte) error {
		page := lastNumber(k)
		if len(value) != 8*words || page > s.meta.NextSerial/tombstonesPerPage {
			return corrupt("page %d of its tombstones is malformed", page)
		}
		set = append(set, make(bitset.Set, max(int(page+1)*words-len(set), 0))...)
		for i := range words {
			set[int(page)*words+i] = binary.LittleEndian.Uint64(value[8*i:])
		}
		return nil
	})
	return set, err
}

// SetTombstone marks a serial number as deleted, or takes the mark away.
func (b *Batch) SetTombstone(serial uint64, deleted bool) {
	page, bit := serial/tombstonesPerPage, serial%tombstonesPerPage
	if b.tombstones[page] == nil {
		if b.tombstones == nil {
			b.tombstones = make(map[uint64][]byte)
		}
		stored, _ := b.lookUp(key(tombstoneFamily, page))
		b.tombstones[page] = make([]byte, tombstonesPerPage/8)
		copy(b.tombstones[page], stored)
	}
	if b.tombstones[page][bit/8] &^= 1 << (bit % 8); deleted {
		b.tombstones[page][bit/8] |= 1 << (bit % 8)
	}
}

func (b *Batch) writeTombstones() {
	for _, page := range slices.Sorted(maps.Keys(b.tombstones)) {
		if value := b.tombstones[page]; slices.Max(value) == 0 {
			b.delete(key(tombstoneFamily, page))
		} else {
			b.set(key(tombstoneFamily, page), value)
		}
	}
}

// PutEmbedding sets that of a record which is in no segment, if the store has embeddings.
func (b *Batch) PutEmbedding(serial uint64, embedding []byte) {
	if b.meta.HasEmbeddings() {
		b.set(key(embeddingFamily, b.meta.Generation, serial), embedding)
	}
}

// DropEmbeddings removes those of the serial numbers that are at least from and below to.
func (b *Batch) DropEmbeddings(from, to uint64) {
	if b.meta.Generation > 0 && from < to {
		b.clear(key(embeddingFamily, b.meta.Generation, from), key(embeddingFamily, b.meta.Generation, to))
	}
}

// CompactIndexes frees the space of the embeddings and entries that were dropped, and
// of the segments from one up to another that were, unless a snapshot holds them.
func (s *Store) CompactIndexes(ctx context.Context, from, to uint64) error {
	return s.compact(ctx,
		[2][]byte{key(embeddingFamily), key(embeddingFamily + 1)},
		[2][]byte{key(entryFamily), key(entryFamily + 1)},
		[2][]byte{key(segmentFamily, from), key(segmentFamily, max(to, from+1))})
}

// CompactAll frees the space of all that was deleted, unless a snapshot holds it.
func (s *Store) CompactAll(ctx context.Context) error { return s.compact(ctx, [2][]byte{{0}, {0xff}}) }

// compact may run beside a batch.
func (s *Store) compact(ctx context.Context, spans ...[2][]byte) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer s.fuse.AfterBlown(cancel)()
	for _, span := range spans {
		err := s.pebble.Compact(ctx, span[0], span[1], false)
		if err := cmp.Or(s.failure(), ctx.Err(), classify(err)); err != nil {
			return err
		}
	}
	return nil
}
