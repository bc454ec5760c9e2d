package db

import (
	"cmp"
	"context"
	"errors"
)

// Backup copies the snapshot into a new store at path, which must be absent or
// an empty folder. The copy is made key by key, so every checksum is verified
// and no space of deleted data comes along. It is no database until it is whole.
func (s *Snapshot) Backup(ctx context.Context, path string) error {
	errTaken := errors.New("there is a database there already")
	f := locate(path)
	f.backup = true
	if exists, err := f.inspect(); exists || err != nil {
		return cmp.Or(err, errTaken)
	}
	filled := false
	backup, err := open(f, Options{}, func(to *Store) error {
		filled = true
		return s.copyTo(ctx, to)
	})
	if err != nil {
		return err
	}
	if err := backup.Close(); err != nil || filled {
		return err
	}
	return errTaken
}

func (s *Snapshot) copyTo(ctx context.Context, to *Store) error {
	const batchBytes = 4 << 20
	batch := to.pebble.NewBatch()
	defer batch.Close()
	err := scan(s.pebble, nil, nil, func(key, value []byte) error {
		if err := batch.Set(key, value, nil); err != nil || batch.Len() < batchBytes {
			return classify(err)
		}
		defer batch.Reset()
		return cmp.Or(ctx.Err(), to.apply(batch))
	})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	return to.apply(batch)
}
