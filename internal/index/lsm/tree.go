package lsm

import (
	"context"
	"errors"
	"math"

	"example.com/simdb/internal/db/store"
)

// A Database is a store as its other readers and writers share it.
type Database interface {
	// View runs body on the latest snapshot.
	View(body func(*store.Snapshot) error) error
	// Write runs body as the only writer, on a batch that follows the snapshot, and commits.
	Write(ctx context.Context, body func(*store.Batch, *store.Snapshot) error) error
	// Compact frees the space of the segments from one up to another, or of everything if
	// to is 0. While readers still see what was dropped, it returns [ErrInUse] instead.
	Compact(ctx context.Context, from, to uint64) error
}

// ErrInUse puts a compaction off until the next [Tree.Maintain]. One that went ahead
// would keep all that a snapshot sees, in tables that no later one rewrites.
var ErrInUse = errors.New("readers hold an earlier snapshot")

// A Tree maintains the segments of a database, beside its other writers. Only one
// goroutine may use it at a time.
//
// New pages go in through ordinary commits, under an id that the manifest does not
// have yet, and one more commit switches to them. So a crash leaves the old
// segments or the new, and work that is given up costs nothing but time.
type Tree struct {
	db      Database
	policy  Policy
	settled uint64 // the records from this serial number on have come since the tree last settled

	// What has been dropped, and may still take space.
	garbageRows              int
	garbageFrom, garbageUpTo uint64
	garbageRecords           bool // which may be anywhere in the store
}

// Open returns the tree of a database. If that has no manifest, it gets an empty
// one in place of its index entries, and its records are sealed like any new ones.
func Open(db Database, policy Policy) (*Tree, error) {
	t := &Tree{db: db, policy: policy, garbageFrom: math.MaxUint64}
	return t, db.Write(context.Background(), func(b *store.Batch, s *store.Snapshot) error {
		m, found, err := s.Manifest()
		if t.settled = m.Sealed; found || err != nil {
			return err
		}
		if t.garbageRows = s.Meta().Graphs; t.garbageRows > 0 {
			b.DropEntries(0, math.MaxUint64)
			b.DropNextEmbeddings()
		}
		b.SetManifest(m)
		return nil
	})
}

// Backlog returns how many times over it is time for [Tree.Maintain] in a snapshot.
func (p *Policy) Backlog(s *store.Snapshot) int {
	m, _, err := s.Manifest()
	if err != nil {
		return 0 // reads report it
	}
	if backlog := int(unsealed(s.Meta(), &m) / p.SealRows); backlog > 0 || !p.vacuumDue(s.Meta(), &m, false) {
		return backlog
	}
	return 1
}

// Maintain seals, merges and vacuums until nothing is due. If it is to settle, no
// more writes are expected soon, and it does all that would help the searches that follow.
func (t *Tree) Maintain(ctx context.Context, settle bool) error {
	j, err := t.newJob(ctx)
	if err != nil {
		return err
	}
	first := j.meta // what comes later is left to the next call, so that this one ends
	if t.policy.vacuumDue(first, &j.manifest, settle) {
		return j.vacuum()
	}
	for t.policy.sealDue(first, &j.manifest, settle) && err == nil {
		err = j.sealAndMerge(first.NextSerial, j.commit)
	}
	if err == nil && settle {
		err = j.mergeDue(int(first.NextSerial-min(t.settled, first.NextSerial)), j.commit)
		t.settled = j.manifest.Sealed
	}
	if err != nil {
		return err
	}
	return t.collect(ctx, j.meta)
}

// collect frees the space of what has been dropped, once that is worth a compaction.
func (t *Tree) collect(ctx context.Context, meta store.Meta) error {
	from, to := min(t.garbageFrom, t.garbageUpTo), max(t.garbageUpTo, 1)
	if t.garbageRecords {
		from, to = 0, 0
	} else if t.garbageRows <= max(meta.Graphs/32, int(t.policy.LeastRows)) {
		return nil
	}
	switch err := t.db.Compact(ctx, from, to); {
	case err == nil:
		t.garbageRows, t.garbageFrom, t.garbageUpTo, t.garbageRecords = 0, math.MaxUint64, 0, false
	case !errors.Is(err, ErrInUse):
		return err
	}
	return nil
}

// Reindex makes the indexes anew from the records, with the embeddings that embed
// gives, while the old ones serve and other writes go on. The number of graphs done goes
// to progress. The last write, which switches to them, goes through the given function in
// place of [Database.Write], so that the caller can switch to a model with it.
func (t *Tree) Reindex(ctx context.Context, embed Embedder, progress func(done, total int), write func(func(*store.Batch, *store.Snapshot) error) error) error {
	j, err := t.newJob(ctx)
	if err != nil {
		return err
	}
	j.retire(j.manifest.Segments)
	j.embed, j.manifest.Segments, j.manifest.Sealed = embed, nil, 0
	j.manifest.Builds++
	j.progress = func(done int) { progress(min(done, j.meta.Graphs), j.meta.Graphs) }
	stay := func() error { return nil }
	for began := j.meta.NextSerial; t.policy.sealDue(j.meta, &j.manifest, j.manifest.Sealed < began) && err == nil; {
		err = j.sealAndMerge(math.MaxUint64, stay)
	}
	if err == nil {
		err = j.mergeDue(j.meta.Graphs, stay)
	}
	if err == nil {
		err = write(j.switchOver)
	}
	if err != nil {
		return err
	}
	t.settled = j.manifest.Sealed
	progress(j.meta.Graphs, j.meta.Graphs)
	return nil
}
