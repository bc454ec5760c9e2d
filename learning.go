package simdb

import (
	"context"
	"errors"
	"iter"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/learn"
	"example.com/simdb/internal/learn/labelling"
	"example.com/simdb/internal/query/plan"
	"example.com/simdb/similarity"
)

// learnDB is a DB, under some costs, as a [learn.Database].
type learnDB struct {
	*DB
	costs similarity.Costs
}

// prepareToLabel makes its costs those of the computed pairs.
func (d learnDB) prepareToLabel(ctx context.Context) error {
	return d.write(ctx, func(t *transaction) error {
		if _, err := t.base.measure(d.costs); err != nil {
			return err
		}
		return t.adoptCosts(costsName(d.costs.String()))
	})
}

func (d learnDB) View(ctx context.Context, body func(learn.Collection) error) error {
	return d.viewIndexed(ctx, d.costs, func(s *state, engine *plan.Engine) error {
		return body(collection{s, engine, costsName(d.costs.String())})
	})
}

func (d learnDB) SetOwnPairs(ctx context.Context, own bool) error {
	return d.write(ctx, func(t *transaction) error { t.SetOwnPairs(own); return nil })
}

func (d learnDB) PutLabels(ctx context.Context, labels []labelling.Label) (stored []labelling.Label, err error) {
	err = d.write(ctx, func(t *transaction) error {
		if costs := pairCosts(t.Meta()); costs != costsName(d.costs.String()) {
			return badOption("Costs", "another call has begun to label pairs under the costs %s", costs)
		}
		for _, l := range labels {
			pair := store.Pair{A: t.Find(l.A.ID).Serial, B: t.Find(l.B.ID).Serial,
				Kind: graph.Distance, Lower: l.Lower, Upper: l.Upper, Computed: true}
			if pair.A == l.A.Serial && pair.B == l.B.Serial && t.PutPair(pair) {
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

func (d learnDB) InstallUnembedded(ctx context.Context, model *encoder.Model, heldOut []uint64) error {
	return d.installUnembedded(ctx, model, heldOut)
}

func (d learnDB) Amend(ctx context.Context, model *encoder.Model) error {
	data, err := model.MarshalBinary()
	if err != nil {
		return err
	}
	return d.write(ctx, func(t *transaction) error {
		t.SetModel(data)
		t.model = func() (*encoder.Model, error) { return model, nil }
		return nil
	})
}

// collection is a state as a [learn.Collection]. An evaluation needs no engine.
type collection struct {
	*state
	engine *plan.Engine
	costs  string // by name
}

// Pairs leaves out those that were computed under other costs.
func (c collection) Pairs() iter.Seq2[store.Pair, error] {
	return func(yield func(store.Pair, error) bool) {
		all := pairCosts(c.Meta()) == c.costs
		for p, err := range c.state.Pairs() {
			if (all || err != nil || !p.Computed) && !yield(p, err) {
				return
			}
		}
	}
}

func (c collection) Engine() *plan.Engine { return c.engine }

func (c collection) Graph(serial uint64) (*graph.Graph, error) { return c.graph(serial) }

func (c collection) Serials(ctx context.Context) (serials bitset.Set, err error) {
	err = c.engine.Index.Each(ctx, scan.Selection{}, func(row scan.Candidate) error {
		serials.Add(row.Serial())
		return nil
	})
	return serials, err
}

// checkSetting returns the OptionError that a search under a setting would get.
func checkSetting(model *encoder.Model, how learn.Setting) error {
	return planError((&plan.Options{Mode: plan.Mode(how.Mode), Effort: how.Effort}).Complete(model))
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
