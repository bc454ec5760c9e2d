package lsm

import (
	"context"
	"math"
	"slices"

	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/index/segment"
)

// A job makes new segments, and the manifest that is to list them.
type job struct {
	*Tree
	ctx      context.Context
	meta     store.Meta // the latest that it has seen
	manifest store.Manifest
	run      segment.Run

	embed    Embedder // or nil, for the stored embeddings
	progress func(done int)
	done     int

	// What the next commit drops.
	sealed  uint64 // the embeddings from this serial number up to that of the manifest
	retired []store.Segment
	spent   bitset.Set // the tombstones of rows that the new segments lack
}

// newJob starts by dropping what an interrupted one has left.
func (t *Tree) newJob(ctx context.Context) (*job, error) {
	j, leftovers := &job{Tree: t, ctx: ctx, progress: func(int) {}}, false
	err := j.view(func(s *store.Snapshot) (err error) {
		if j.manifest, _, err = s.Manifest(); err == nil {
			leftovers, err = s.HasPages(j.manifest.NextID)
		}
		return err
	})
	if j.sealed = j.manifest.Sealed; err != nil || !leftovers {
		return j, err
	}
	t.discard(store.Segment{ID: j.manifest.NextID, Rows: j.meta.Graphs})
	t.garbageUpTo = math.MaxUint64
	return j, t.db.Write(ctx, func(b *store.Batch, _ *store.Snapshot) error {
		b.DropPages(j.manifest.NextID, math.MaxUint64)
		return nil
	})
}

func (t *Tree) discard(s store.Segment) {
	t.garbageRows, t.garbageFrom, t.garbageUpTo = t.garbageRows+s.Rows, min(t.garbageFrom, s.ID), max(t.garbageUpTo, s.ID+1)
}

func (j *job) view(body func(*store.Snapshot) error) error {
	return j.db.View(func(s *store.Snapshot) error {
		j.meta = s.Meta()
		return body(s)
	})
}

func (j *job) retire(segments []store.Segment) { j.retired = append(j.retired, segments...) }

// write adds to the manifest a segment that takes the place of the serial numbers from
// one up to another. Fill is given the tombstones, and returns the second number.
func (j *job) write(from uint64, rounds int, fill func(*store.Snapshot, *segment.Writer, bitset.Set) (end uint64, _ error)) error {
	const commitBytes = 4 << 20
	type page struct {
		number uint64
		data   []byte
	}
	id, size := j.manifest.NextID, 0
	var pages []page
	flush := func() error {
		defer func() { pages, size = nil, 0 }()
		return j.db.Write(j.ctx, func(b *store.Batch, _ *store.Snapshot) error {
			for _, p := range pages {
				b.PutPage(id, p.number, p.data)
			}
			return nil
		})
	}
	w := segment.NewWriter(rounds, func(number uint64, data []byte) error {
		if pages, size = append(pages, page{number, data}), size+len(data); size < commitBytes {
			return nil
		}
		return flush()
	})
	return j.view(func(s *store.Snapshot) error {
		tombstones, err := s.Tombstones()
		if err != nil {
			return err
		}
		end, err := fill(s, w, tombstones)
		if err != nil {
			return Classify(err)
		}
		rows, err := w.Close()
		if err != nil {
			return err
		}
		if j.manifest.NextID++; rows > 0 {
			j.manifest.Segments = append(j.manifest.Segments, store.Segment{ID: id, End: end, Rows: rows})
		}
		j.spend(tombstones, from, end)
		return flush()
	})
}

func (j *job) spend(tombstones bitset.Set, from, to uint64) {
	for serial := range tombstones.All() {
		if from <= serial && serial < to {
			j.spent.Add(serial)
		}
	}
}

// sealAndMerge makes a segment of the first records that are in none, below a serial
// number, and does the merges that this makes due. It calls done after each step.
func (j *job) sealAndMerge(below uint64, done func() error) error {
	from := j.manifest.Sealed
	err := j.write(from, j.policy.SealRounds, func(s *store.Snapshot, w *segment.Writer, _ bitset.Set) (end uint64, err error) {
		if end, err = read(j.ctx, s, &j.run, from, min(max(from, 1)+j.policy.SealRows, below, s.Meta().NextSerial), j.embed); err != nil {
			return 0, err
		}
		j.manifest.Sealed, j.done = end, j.done+len(j.run.Rows)
		w.Interim = end-from >= j.policy.SealRows
		return end, w.Add(j.ctx, &j.run)
	})
	if err == nil {
		j.progress(j.done)
		err = done()
	}
	if err != nil {
		return err
	}
	return j.mergeDue(0, done)
}

func (j *job) mergeDue(loaded int, done func() error) error {
	for from := j.policy.mergeFrom(j.manifest.Segments, loaded); from >= 0; from = j.policy.mergeFrom(j.manifest.Segments, loaded) {
		if err := j.merge(from); err != nil {
			return err
		}
		if err := done(); err != nil {
			return err
		}
	}
	return nil
}

// merge puts one segment in place of those from a place on.
func (j *job) merge(place int) error {
	var roots []*segment.Group
	for _, entry := range j.manifest.Segments[place:] {
		roots = append(roots, segment.Root(entry.ID, entry.Rows))
	}
	j.retire(j.manifest.Segments[place:])
	j.manifest.Segments, j.run = slices.Clone(j.manifest.Segments[:place]), segment.Run{}
	var from uint64
	if place > 0 {
		from = j.manifest.Segments[place-1].End
	}
	return j.write(from, j.policy.MergeRounds, func(s *store.Snapshot, w *segment.Writer, tombstones bitset.Set) (uint64, error) {
		keep := func(serial uint64) bool { return !tombstones.Has(serial) }
		limit := j.policy.MergeBlocks
		if j.embed != nil || s.Meta().Generation > 0 {
			limit /= 2
		}
		return j.manifest.Sealed, w.Merge(j.ctx, segment.Reader{Source: s}, roots, limit, keep)
	})
}

// vacuum rewrites the indexes and the store without what has been deleted. It
// notes that in the manifest last, so that it stays due if it is interrupted.
func (j *job) vacuum() (err error) {
	first := j.meta
	for j.manifest.Sealed < first.NextSerial && err == nil {
		err = j.sealAndMerge(first.NextSerial, j.commit)
	}
	if err == nil {
		err = j.merge(0)
	}
	if err == nil {
		err = j.commit()
	}
	if err == nil {
		j.settled, j.garbageRecords = j.manifest.Sealed, true
		err = j.collect(j.ctx, j.meta)
	}
	if err != nil {
		return err
	}
	j.manifest.Vacuumed = first.Deleted()
	return j.commit()
}

// commit switches to the job's manifest.
func (j *job) commit() error {
	return j.db.Write(j.ctx, func(b *store.Batch, _ *store.Snapshot) error {
		j.apply(b)
		return nil
	})
}

func (j *job) apply(b *store.Batch) {
	b.SetManifest(j.manifest)
	for _, s := range j.retired {
		b.DropPages(s.ID, s.ID+1)
		j.discard(s)
	}
	for serial := range j.spent.All() {
		b.SetTombstone(serial, false)
	}
	if b.DropEmbeddings(j.sealed, j.manifest.Sealed); b.Meta().Generation > 0 && j.sealed < j.manifest.Sealed {
		j.garbageRows += int(j.manifest.Sealed - j.sealed)
	}
	j.sealed, j.retired, j.spent = j.manifest.Sealed, nil, nil
}

// switchOver is apply for a job that has embeddings of its own. Since it is the only
// writer meanwhile, it can give them to all the records that it has not sealed.
func (j *job) switchOver(b *store.Batch, s *store.Snapshot) error {
	tombstones, err := s.Tombstones()
	j.meta, j.sealed = s.Meta(), j.manifest.Sealed
	j.spend(tombstones, j.sealed, math.MaxUint64)
	j.apply(b)
	b.SetUnembedded(false)
	b.DropEmbeddings(0, math.MaxUint64)
	b.DropEntries(0, math.MaxUint64) // any are strays
	for from := j.sealed; from < j.meta.NextSerial && err == nil; {
		from, err = read(j.ctx, s, &j.run, from, j.meta.NextSerial, j.embed)
		for _, row := range j.run.Rows {
			b.PutEmbedding(row.Serial, row.Embedding)
		}
	}
	return err
}
