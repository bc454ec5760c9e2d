package store

import (
	"cmp"
	"context"
)

// Backup copies the snapshot into a new store at path, which must be absent or
// an empty folder. The copy is made key by key, so every checksum is verified
// and no space of deleted data comes along. It has the format of the original,
// so the version that made the one reads the other. It is no database until it
// is whole.
func (s *Snapshot) Backup(ctx context.Context, path string) error {
	return createCopy(path, s.format, func(to *Store) error { return s.copyTo(ctx, to) })
}

func (s *Snapshot) copyTo(ctx context.Context, to *Store) error {
	batch := to.pebble.NewBatch()
	defer batch.Close()
	err := scan(s.pebble, nil, nil, func(key, value []byte) error {
		if isCommitKey(key) { // the copy has a history of its own
			return nil
		}
		if err := batch.Set(key, value, nil); err != nil || batch.Len() < copyBatchBytes {
			return classify(err)
		}
		defer batch.Reset()
		return cmp.Or(ctx.Err(), to.apply(batch, s.meta))
	})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	return to.apply(batch, s.meta)
}

const copyBatchBytes = 4 << 20
