package simdb

import (
	"cmp"
	"context"
	"errors"

	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/index/lsm"
)

// treeDB is a DB as an [lsm.Database].
type treeDB struct{ *DB }

func (d treeDB) View(body func(*store.Snapshot) error) error {
	return d.view(func(s *state) error { return body(s.Snapshot) })
}

func (d treeDB) Write(ctx context.Context, body func(*store.Batch, *store.Snapshot) error) error {
	return d.commit(ctx, func(t *transaction) error { return body(t.Batch, t.base.Snapshot) })
}

// Compact first gives the readers of older states a moment to end, since their snapshots keep what was dropped.
func (d treeDB) Compact(ctx context.Context, from, to uint64) error {
	if !d.awaitReaders(ctx) {
		return cmp.Or(ctx.Err(), lsm.ErrInUse)
	}
	if to == 0 {
		return d.store.CompactAll(ctx)
	}
	return d.store.CompactIndexes(ctx, from, to)
}

// maintain does the work that is due on the segments. That can be left for later, so
// a failure is only logged: one of the disk comes out in the next write, and damage in reads.
func (d *DB) maintain(ctx context.Context, settle bool) {
	if d.reindexing.Load() {
		return
	}
	err := d.indexer.with(ctx, func() error { return d.tree.Maintain(ctx, settle) })
	failed := err != nil && !errors.Is(err, ctx.Err())
	if d.stuck.Store(failed); failed {
		d.log.Warn("the indexes were not merged; searches may be slower", "error", err)
	}
}

// backlog returns how many times over maintenance is due, or 0 if it is not to be tried.
func (d *DB) backlog() (n int) {
	if !d.stuck.Load() && !d.reindexing.Load() {
		_ = d.view(func(s *state) error { n = d.policy.Backlog(s.Snapshot); return nil })
	}
	return n
}

// wake starts maintenance in the background, if it is due and not running.
func (d *DB) wake() {
	if d.tree != nil && d.backlog() > 0 && d.awake.CompareAndSwap(false, true) {
		d.background.Go(func() {
			d.maintain(d.life, false)
			if d.awake.Store(false); d.life.Err() == nil {
				d.wake()
			}
		})
	}
}

// keepUp holds a load back while it is far ahead of the indexes.
func (d *DB) keepUp(ctx context.Context) {
	const mostBacklog = 4
	if d.backlog() >= mostBacklog {
		d.maintain(ctx, false)
	}
}
