package simdb

import (
	"context"
	"errors"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/learn"
	"example.com/simdb/internal/learn/labelling"
	"example.com/simdb/internal/similarity/ged"
	"example.com/simdb/query"
)

// learnDB is a DB as a [learn.Database].
type learnDB struct{ *DB }

func (d learnDB) View(ctx context.Context, body func(learn.Collection) error) error {
	return d.viewIndexed(ctx, func(s *state, engine *query.Engine) error { return body(collection{s, engine}) })
}

func (d learnDB) SetOwnPairs(ctx context.Context, own bool) error {
	return d.write(ctx, func(t *transaction) error { t.SetOwnPairs(own); return nil })
}

func (d learnDB) PutLabels(ctx context.Context, labels []labelling.Label) (stored []labelling.Label, err error) {
	err = d.write(ctx, func(t *transaction) error {
		for _, l := range labels {
			pair := store.Pair{A: t.Find(l.A.ID()).Serial, B: t.Find(l.B.ID()).Serial,
				Kind: graph.Distance, Lower: float64(l.Lower), Upper: float64(l.Upper), Computed: true}
			if pair.A == l.A.Serial() && pair.B == l.B.Serial() && t.PutPair(pair) {
				stored = append(stored, l)
			}
		}
		return nil
	})
	return stored, err
}

func (d learnDB) Install(ctx context.Context, model *encoder.Model, heldOut []uint64, progress learn.Reporter) error {
	return d.install(ctx, model, heldOut, func(p Progress) { progress(learn.Progress(p)) })
}

// collection is a state as a [learn.Collection]. An evaluation needs no engine.
type collection struct {
	*state
	engine *query.Engine
}

func (c collection) Graph(serial uint64) (*graph.Graph, error) { return c.graph(serial) }

func (c collection) Serials(context.Context) (serials bitset.Set, _ error) {
	for row := range c.engine.Index.Rows() {
		serials.Add(row.Serial())
	}
	return serials, nil
}

func (c collection) Search(ctx context.Context, g *graph.Graph, how learn.Setting, k int, self uint64) ([]learn.Hit, error) {
	result, err := c.engine.Search(ctx, g, query.Options{Mode: Mode(how.Mode), K: k, Effort: how.Effort, Accept: except(nil, self)})
	hits := make([]learn.Hit, len(result.Hits))
	for i, h := range result.Hits {
		hits[i] = learn.Hit{Serial: h.Serial, HasBounds: result.Mode == Refined || result.Mode == Exact, Upper: h.Upper}
	}
	return hits, err
}

func (c collection) Labeller(accept func(uint64) bool, seed uint64) *labelling.Labeller {
	return labelling.New(c.engine.Index, ged.Unit{}, accept, seed)
}

// checkSetting returns the OptionError that a search under a setting would get.
func checkSetting(model *encoder.Model, how learn.Setting) error {
	return checkQuery(model, query.Options{Mode: Mode(how.Mode), Effort: how.Effort})
}

func learnReporter(progress func(Progress)) learn.Reporter {
	return func(p learn.Progress) {
		if progress != nil {
			progress(Progress(p))
		}
	}
}

// learnError gives an error of package learn its public type.
func learnError(err error) error {
	if bad, ok := errors.AsType[*learn.OptionError](err); ok {
		return &OptionError{bad.Option, bad.Err}
	}
	return err
}
