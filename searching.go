package simdb

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/index/lsm"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/query/plan"
	"example.com/simdb/query"
)

// A searcher answers queries on one state, under one set of options.
type searcher struct {
	*state
	engine  *plan.Engine
	options plan.Options
	timeout time.Duration // what the filter has left of it

	otherCosts string // of the model, if the engine must do without it

	filtered []query.Stage // the stage of the filter, if there is one
	late     bool          // time ran out in it
	lazy     *core         // that candidates are still to be tested for, or nil
}

func (d *DB) searching(ctx context.Context, o SearchOptions, body func(context.Context, *searcher) error) error {
	return d.call(ctx, func(ctx context.Context) error {
		if o.Timeout < 0 {
			return badOption("Timeout", "the timeout %v is negative", o.Timeout)
		}
		return d.viewIndexed(ctx, o.Costs, func(s *state, engine *plan.Engine) error {
			if _, err := s.model(); err != nil && (o.Mode == Fast || o.Mode == "") {
				return err // even the default mode depends on the model
			}
			searcher := &searcher{state: s, engine: engine, timeout: o.Timeout}
			if _, searcher.otherCosts = s.modelFor(o.Costs); searcher.otherCosts != "" && o.Mode == Fast {
				return errOtherCosts(searcher.otherCosts, o.Costs)
			}
			passed, err := searcher.runFilter(ctx, o)
			if err != nil {
				return err
			}
			excluded, err := s.serialsOf(o.Exclude)
			if err != nil {
				return err
			}
			searcher.options = plan.Options{Mode: plan.Mode(o.Mode), K: o.K, Within: o.within(), Effort: o.Effort, Selection: scan.Selection{Only: passed, Accept: except(nil, excluded...)}}
			if err := searcher.narrow(passed); err != nil {
				return err
			}
			return body(ctx, searcher)
		})
	})
}

// runFilter is the first stage of all the queries, and its time counts against the
// timeout of each. If it takes all of that, nothing passes.
func (s *searcher) runFilter(ctx context.Context, o SearchOptions) (bitset.Set, error) {
	start := time.Now()
	limited, cancel := s.limit(ctx)
	defer cancel()
	passed, core, err := s.containing(limited, o)
	s.lazy = core
	if s.late = ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded); s.late {
		passed, err = bitset.New(0), nil
	}
	if passed == nil {
		return nil, err
	}
	took := time.Since(start)
	s.filtered = []query.Stage{{Name: "filter", In: s.Meta().Graphs, Out: passed.Count(), Time: took}}
	if s.timeout > 0 {
		s.timeout = max(s.timeout-took, 1)
	}
	return passed, nil
}

// narrow makes an index of just the records that have passed the filter, if reading
// them is less work than finding their rows among all.
func (s *searcher) narrow(passed bitset.Set) (err error) {
	if graphs := s.Meta().Graphs; passed != nil && passed.Count() <= graphs/4000 {
		s.engine.Index, err = lsm.Subset(s.Snapshot, passed, embedder(s.engine.Model))
	}
	return err
}

// limit returns a context that ends with the timeout, if there is one.
func (s *searcher) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.timeout == 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, s.timeout)
}

// serialsOf returns the serial numbers of those ids that are stored, each once.
func (s *state) serialsOf(ids []string) ([]uint64, error) {
	var serials []uint64
	for _, id := range ids {
		switch ref, err := s.Find(id); {
		case err == nil:
			serials = append(serials, ref.Serial)
		case !errors.Is(err, ErrNotFound):
			return nil, err
		}
	}
	slices.Sort(serials)
	return slices.Compact(serials), nil
}

// except returns a test that passes what accept does, apart from some rows. A
// nil test passes everything.
func except(accept func(uint64) bool, serials ...uint64) func(uint64) bool {
	if len(serials) == 0 {
		return accept
	}
	slices.Sort(serials)
	return func(serial uint64) bool {
		_, excluded := slices.BinarySearch(serials, serial)
		return !excluded && (accept == nil || accept(serial))
	}
}

func (s *searcher) search(ctx context.Context, q graph.Record, cores int) (*Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	options := s.options
	options.Workers = cores
	if q.Graph == nil {
		stored, err := s.byID(q.ID, store.AllFields)
		if err != nil {
			return nil, err
		}
		q, options.Accept = stored.Record, except(options.Accept, stored.Serial)
	}
	if err := s.checkQuery(q.Graph); err != nil {
		return nil, err
	}
	limited, cancel := s.limit(ctx)
	defer cancel()
	found, err := s.find(limited, q.Graph, options)
	if err != nil && !errors.Is(err, limited.Err()) {
		return nil, planError(err)
	}
	late, records := err != nil, make([]graph.Record, len(found.Hits))
	for i, h := range found.Hits {
		if records[i], err = s.Record(h.Serial, store.AllFields); err != nil {
			return nil, err
		}
	}
	if late {
		err = ctx.Err()
	}
	return s.result(q, found, records, late), err
}

// result returns what a plan found, with the records of its hits. It is late if the plan was cut short.
func (s *searcher) result(q graph.Record, found plan.Result, records []graph.Record, late bool) *Result {
	result := &Result{
		Query: q, Mode: Mode(found.Mode), Hits: make([]Hit, len(found.Hits)), Stages: slices.Clone(s.filtered),
		HasDistance: found.HasDistance, HasBounds: found.Mode == plan.Refined || found.Mode == plan.Exact, Incomplete: s.late || late || found.Undecided > 0,
	}
	if result.HasBounds {
		result.UnusedModel = s.otherCosts
	}
	if found.Guidance != nil && !late {
		result.MissChance = &found.Guidance.Missed
	}
	for _, stage := range found.Stages {
		result.Stages = append(result.Stages, query.Stage(stage))
	}
	for i, h := range found.Hits {
		lower, upper := s.engine.Measure.Distance(h.Lower), s.engine.Measure.Distance(h.Upper)
		result.Hits[i] = Hit{
			Record: records[i], Similarity: h.Similarity, Distance: h.Distance, Exact: result.HasBounds && h.Lower == h.Upper, Mapping: h.Mapping,
			Lower: int(lower), Upper: int(math.Ceil(upper)), LowerCost: lower, UpperCost: upper,
		}
	}
	return result
}

func (s *searcher) find(ctx context.Context, g *graph.Graph, o plan.Options) (plan.Result, error) {
	if s.lazy != nil {
		return s.newCoreTest(ctx, s.lazy).search(s.engine, g, o)
	}
	return s.engine.Search(ctx, g, o)
}

// planError gives an error of a plan its public type.
func planError(err error) error {
	if bad, ok := errors.AsType[*plan.OptionError](err); ok {
		return &OptionError{bad.Option, bad.Err}
	}
	return lsm.Classify(err)
}
