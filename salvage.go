package simdb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"example.com/simdb/db"
	"example.com/simdb/encoder"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/index"
)

// SalvageOptions say how to salvage a database.
type SalvageOptions struct {
	Progress func(Progress)
}

// A SalvageReport counts what [Salvage] saved and lost.
type SalvageReport = db.SalvageReport

// Salvage copies what can still be read of the database at from to the folder
// to, which must be absent or empty. It works where [Open] returns [ErrCorrupt],
// reads past the damage, and changes nothing at from.
//
// The copy is an ordinary database, with indexes computed anew. A loss is no
// error: the report's Complete method tells whether there was any. The report
// also names each saved record that a lost write may have changed or deleted.
func Salvage(ctx context.Context, from, to string, opts *SalvageOptions) (*SalvageReport, error) {
	if from == "" || to == "" {
		return nil, errors.New("the path of the database, or of its copy, is empty")
	}
	if isWithin(to, from) {
		return nil, fmt.Errorf("salvage %s: %s is inside it; name a folder elsewhere", from, to)
	}
	known := db.Options{NormalForm: graphio.NormalForm, WLFormat: index.Format}
	report, err := db.Salvage(ctx, from, to, known, &reindexer{progress: orZero(opts).Progress})
	if err != nil {
		return nil, fmt.Errorf("salvage %s to %s: %w", from, to, err)
	}
	return report, nil
}

// isWithin reports whether a path, which need not exist, is a folder or is below it.
func isWithin(path, folder string) bool {
	outer, err := os.Stat(folder)
	if err != nil {
		return false
	}
	path, _ = filepath.Abs(path) // the store reports a failure
	for last := ""; path != last; path, last = filepath.Dir(path), path {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, outer) {
			return true
		}
	}
	return false
}

// A reindexer is the [db.Indexer] of a salvage.
type reindexer struct {
	model    *encoder.Model
	done     int
	progress reporter
}

func (x *reindexer) UseModel(data []byte) (err error) {
	x.model, err = decodeModel(data)
	return err
}

func (x *reindexer) Index(ctx context.Context, records []db.Stored) (entries, embeddings [][]byte, err error) {
	for _, r := range records {
		entries = append(entries, index.NewEntry(r.ID, r.Graph))
	}
	embeddings, err = embedAll(ctx, x.model, records)
	x.done += len(records)
	x.progress.step("salvage", x.done, 0)
	return entries, embeddings, err
}
