package simdb

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/query/plan"
	"example.com/simdb/similarity"
)

// JoinOptions say which pairs are near. Set either Within or K.
type JoinOptions struct {
	// Within asks for every pair at no more than this distance, which is exact. In
	// one database a pair comes once: with the record that was stored first as A, or
	// under asymmetric costs in the cheaper direction.
	Within *float64
	// K asks for the nearest so many to each record, as a search in Mode finds
	// them, which is Refined by default or else Exact.
	K    int
	Mode Mode

	Costs similarity.Costs
	// Where and Params choose the records of this database. All those of another count.
	Where  string
	Params Params

	// Records asks for whole records, and for the mapping between them.
	Records bool
	// Change asks for that of each pair.
	Change bool
	// Difference, if not empty, names a field (see [Field]) and asks for its difference in each pair.
	// AtLeast leaves out the pairs in which that is smaller, either way, but not those that have none.
	Difference string
	AtLeast    float64

	// Timeout, if it is not 0, ends the pairs with [context.DeadlineExceeded].
	Timeout  time.Duration
	Progress func(Progress)
}

// A NearPair is a row of a join.
type NearPair struct {
	A, B     graph.Record // only their ids, unless the options ask for Records
	Distance float64      // from A to B
	Exact    bool         // or else Distance is an upper bound
	Mapping  []int        `json:",omitzero"` // from the nodes of A to those of B, or to -1

	// Change says how A becomes B. For molecules it is the SMILES of one fragment becoming another,
	// such as Cl[*:1]>>C[*:1], with whole rings and without stereo; where no fragment changes, it is
	// a phrase such as "only stereo differs". For other graphs it lists the edits. It is empty for equals.
	Change string `json:",omitzero"`
	// Difference is a field of B less that of A, or nil unless both are numbers.
	Difference *float64 `json:",omitzero"`
}

// Join yields the near pairs of this database, or if other is not nil, those of a record of
// this and one of that. It uses all cores, and memory that does not grow with the answer. The order
// is that of the index, on any number of cores. An error ends the sequence.
func (d *DB) Join(ctx context.Context, other *DB, opts *JoinOptions) iter.Seq2[NearPair, error] {
	o := orZero(opts)
	return streamed(func(send func(NearPair) error) error {
		switch {
		case o.K < 0 || (o.K == 0) == (o.Within == nil):
			return badOption("Within", "a join needs either a distance or a number of neighbours of at least 1")
		case o.Mode != "" && o.Mode != Exact && (o.Mode != Refined || o.Within != nil):
			return badOption("Mode", "a join has no mode %q: one within a distance is exact, and one for the nearest is refined or exact", o.Mode)
		case !(o.AtLeast >= 0) || o.AtLeast > 0 && o.Difference == "":
			return badOption("AtLeast", "the least difference is %g: it needs a field to compare, and cannot be negative", o.AtLeast)
		}
		return d.survey(ctx, other, scope{o.Costs, o.Where, o.Params, o.Timeout}, func(ctx context.Context, s *survey) error {
			j := plan.Join{Selection: s.selection, Other: s.otherIndex, Progress: reporter(o.Progress).of("join"), Found: func(l plan.Link) error {
				return s.sendPair(l, &o, send)
			}}
			if o.Within != nil {
				return s.engine.JoinWithin(ctx, j, *o.Within)
			}
			if o.Mode == "" {
				o.Mode = Refined
			}
			return s.engine.JoinNearest(ctx, j, plan.Options{Mode: plan.Mode(o.Mode), K: o.K})
		})
	})
}

// sendPair sends the row of a link, unless its difference is too small.
func (s *survey) sendPair(l plan.Link, o *JoinOptions, send func(NearPair) error) error {
	p := NearPair{A: graph.Record{ID: l.A.ID}, B: graph.Record{ID: l.B.ID}, Distance: s.engine.Measure.Distance(l.Upper), Exact: l.Lower >= l.Upper}
	if !o.Records && !o.Change && o.Difference == "" {
		return send(p)
	}
	a, errA := s.own.Record(l.A.Serial, store.AllFields)
	b, errB := s.other.Record(l.B.Serial, store.AllFields)
	err := cmp.Or(errA, errB)
	if err != nil {
		return err
	}
	if o.Difference != "" {
		if p.Difference = difference(a, b, o.Difference); p.Difference != nil && math.Abs(*p.Difference) < o.AtLeast {
			return nil
		}
	}
	if o.Change {
		if p.Change, err = describeChange(a, b, l.Mapping, o.Costs); err != nil {
			return err
		}
	}
	if o.Records {
		p.A, p.B, p.Mapping = a, b, l.Mapping
	}
	return send(p)
}

// A scope is the options that joins, clusters and picks share.
type scope struct {
	costs   similarity.Costs
	where   string
	params  Params
	timeout time.Duration
}

// A survey is what those work on: the chosen rows of a state, and perhaps another state.
type survey struct {
	own, other *state // which are one if there is no other
	engine     *plan.Engine
	selection  scan.Selection
	otherIndex *scan.Index // or nil
}

// survey runs body on the current states of d and of other, which may be nil.
func (d *DB) survey(ctx context.Context, other *DB, o scope, body func(context.Context, *survey) error) error {
	ctx, cancel, err := limitTo(ctx, o.timeout)
	if err != nil {
		return err
	}
	defer cancel()
	return d.call(ctx, func(ctx context.Context) error {
		return d.viewIndexed(ctx, o.costs, func(own *state, engine *plan.Engine) error {
			passed, err := own.filter(ctx, ScanOptions{Where: o.where, Params: o.params})
			if err != nil {
				return err
			}
			s := &survey{own: own, other: own, engine: engine, selection: scan.Selection{Only: passed}}
			if other == nil {
				return planError(body(ctx, s))
			}
			return other.call(ctx, func(ctx context.Context) error {
				return other.viewIndexed(ctx, o.costs, func(theirs *state, e *plan.Engine) error {
					if err := checkComparable(own.Meta(), theirs.Meta()); err != nil {
						return err
					}
					s.other, s.otherIndex, engine.Model = theirs, e.Index, e.Model // which is the one that is searched
					return planError(body(ctx, s))
				})
			})
		})
	})
}

// checkComparable returns an error unless the graphs of two databases were made alike.
func checkComparable(a, b store.Meta) error {
	switch {
	case a.Graphs == 0 || b.Graphs == 0:
	case a.Settings.Shape() != b.Settings.Shape():
		return fmt.Errorf("%w: this database's graphs are %v, but the other's are %v", ErrSchema, a.Settings.Shape(), b.Settings.Shape())
	case describe(a.Settings) != describe(b.Settings):
		return fmt.Errorf("%w: this one's graphs were read with %s, and the other's with %s", ErrLabelOptions, describe(a.Settings), describe(b.Settings))
	}
	return nil
}

// of returns the callback of a plan that is one stage.
func (r reporter) of(stage string) func(done, total int) {
	return func(done, total int) { r.step(stage, done, total) }
}
