// Package learn labels the pairs of a database, trains a model on them, and
// judges the model and the searches.
//
// It sees a database through two interfaces, and holds in memory only the graphs
// that pairs name. It imports the plans, encoder, similarity, wl, graph and the store's types.
package learn

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/learn/labelling"
	"example.com/simdb/internal/query/plan"
)

// A Database is a collection that changes, and that takes what was learned.
type Database interface {
	// View runs body on the collection as it is now. Body may write.
	View(ctx context.Context, body func(Collection) error) error
	// SetOwnPairs records whether the pairs are all of a training's own choosing.
	SetOwnPairs(ctx context.Context, own bool) error
	// PutLabels commits labels as computed pairs, and returns those that it stored:
	// a graph may have gone in the meantime, or a user's pair have come.
	PutLabels(ctx context.Context, labels []labelling.Label) ([]labelling.Label, error)
	// Install embeds every graph with a model, and switches to it.
	Install(ctx context.Context, model *encoder.Model, heldOut []uint64, progress Reporter) error
	// InstallUnembedded switches to a model at once, and stores no embeddings.
	InstallUnembedded(ctx context.Context, model *encoder.Model, heldOut []uint64) error
	// Amend replaces the model by one that makes the same embeddings.
	Amend(ctx context.Context, model *encoder.Model) error
}

// A Collection is one state of a database, whose graphs go by serial number. It
// is safe for concurrent use.
type Collection interface {
	Meta() store.Meta
	Serials(ctx context.Context) (bitset.Set, error)
	// Find fails with store.ErrNotFound for an unknown id.
	Find(id string) (store.Ref, error)
	Graph(serial uint64) (*graph.Graph, error)
	Pairs() iter.Seq2[store.Pair, error]
	// HeldOut lists the graphs that the model did not learn from.
	HeldOut() ([]uint64, error)

	// Engine searches it, under the costs of its labels.
	Engine() *plan.Engine
}

// A Setting is a mode of search, by its name, at an effort.
type Setting struct {
	Mode   string
	Effort float64
}

// Progress is simdb.Progress.
type Progress struct {
	Stage                string
	Done, Total          int
	Loss, ValidationLoss float64
	Remaining            time.Duration
}

// A Reporter is told of progress. It is never nil.
type Reporter func(Progress)

func (r Reporter) step(stage string, done, total int) {
	r(Progress{Stage: stage, Done: done, Total: total})
}

// An OptionError is a simdb.OptionError.
type OptionError struct {
	Option string
	Err    error
}

func (e *OptionError) Error() string { return e.Err.Error() }

func badOption(option, format string, args ...any) error {
	return &OptionError{option, fmt.Errorf(format, args...)}
}

// serialsOf returns the serial numbers of those ids that are stored.
func serialsOf(c Collection, ids []string) (serials bitset.Set, _ error) {
	for _, id := range ids {
		if ref, err := c.Find(id); err == nil {
			serials.Add(ref.Serial)
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
	}
	return serials, nil
}
