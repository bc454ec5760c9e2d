package simdb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/index/sketch"
)

// SalvageOptions say how to salvage a database.
type SalvageOptions struct {
	Progress func(Progress)
}

// A SalvageReport counts what [Salvage] saved and lost. The counts of losses
// are exact if the header or the file HIGHWATER could be read, and nothing is
// doubtful; otherwise they are estimates.
type SalvageReport struct {
	Graphs, Pairs int  // saved
	Model         bool // saved

	LostGraphs, LostPairs int
	LostIDs               []string // the ids that could be read while their records could not, in order
	LostCommits           int      // whole commits, whatever they changed
	LostModel             bool     // none was saved, or one that may have been replaced
	LostSettings          bool     // no header could be read, so the copy has the default label options

	// Doubtful has, in order, the ids of the saved records that may lack their
	// source, or may have been changed or deleted by a write that was lost.
	Doubtful      []string
	DoubtfulPairs int

	Problems []string // the damage that was met
}

// Complete reports whether the copy is known to hold just what the original did.
func (r *SalvageReport) Complete() bool {
	return r.LostGraphs+len(r.LostIDs)+r.LostPairs+r.LostCommits+len(r.Doubtful)+r.DoubtfulPairs == 0 && !r.LostModel && !r.LostSettings
}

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
	known := store.Options{NormalForm: graphio.NormalForm, WLFormat: sketch.Format}
	report, err := store.Salvage(ctx, from, to, known, &salvageEmbedder{progress: orZero(opts).Progress})
	var saved *DB
	if err == nil {
		saved, err = Open(to, nil)
	}
	if err == nil {
		err = saved.Shutdown(ctx) // which seals its records
	}
	if err != nil {
		return nil, fmt.Errorf("salvage %s to %s: %w", from, to, err)
	}
	return (*SalvageReport)(report), nil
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

// A salvageEmbedder is the [store.Embedder] of a salvage.
type salvageEmbedder struct {
	model    *encoder.Model
	done     int
	progress reporter
}

func (x *salvageEmbedder) UseModel(data []byte) (err error) {
	x.model, err = decodeModel(data)
	return err
}

func (x *salvageEmbedder) Embed(ctx context.Context, records []store.Stored) ([][]byte, error) {
	embeddings := make([][]byte, len(records))
	err := parallel.For(ctx, (len(records)+chunkSize-1)/chunkSize, func(_, i int) error {
		var graphs []*graph.Graph
		for _, r := range records[i*chunkSize : min((i+1)*chunkSize, len(records))] {
			graphs = append(graphs, r.Graph)
		}
		copy(embeddings[i*chunkSize:], embed(x.model, graphs))
		return nil
	})
	x.done += len(records)
	x.progress.step("salvage", x.done, 0)
	return embeddings, err
}
