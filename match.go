package simdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/source"
	"example.com/simdb/internal/index/lsm"
	"example.com/simdb/internal/query/plan"
	"example.com/simdb/internal/similarity/smarts"
	"example.com/simdb/internal/similarity/subgraph"
)

// A Pattern is what stored graphs may contain: a text in the SMARTS language, or
// else a graph, or else the stored record with the id. The id names the first two.
//
// A graph is contained if its nodes map one-to-one onto nodes with the same labels,
// so that each edge lands on an edge of its own with the same label and direction.
// The charges and isotopes in its Source count where it has any, and vectors never.
// A molecule's pseudo-atom, such as * in SMILES, stands for any atom.
type Pattern struct {
	graph.Record
	SMARTS string
}

// MatchOptions describe a search for the graphs that contain patterns.
type MatchOptions struct {
	// Limit, if not 0, ends the search for each pattern at so many graphs.
	Limit int
	// Stereo makes the configurations that a pattern states count.
	Stereo bool
	// Records gives each match its whole record, and not just its id, at the cost of reading it.
	Records bool
	// Timeout, if not 0, ends the whole search that long after its start. It is no
	// error: the tallies say that they are incomplete.
	Timeout time.Duration
	// Partial is as in [SearchOptions], and makes the tallies incomplete.
	Partial bool

	// Where, Filter and Params choose the graphs to look in, as in [SearchOptions].
	Where  string
	Filter func(id string, props map[string]string) bool
	Params Params

	// Progress, if not nil, is called on the caller's goroutine.
	Progress func(Progress)
}

// A Match is a stored graph that contains a pattern.
type Match struct {
	Pattern int // its place in the list
	graph.Record

	// Mapping gives the node on which each node or atom of the pattern lands, in one of the
	// ways that there may be. It has -1 for a hydrogen that hangs from another atom.
	Mapping []int
}

// A Tally says how many graphs were found to contain a pattern.
type Tally struct {
	Count      int
	Incomplete bool // time ran out or a shard was lacking, so there may be more
	Slow       bool // and it was among the patterns that took far more work than is usual

	// Warning, if not empty, says why the pattern may not mean what was intended.
	Warning string `json:",omitzero"`
}

// A PatternError says why a [Pattern] cannot be searched for.
type PatternError struct {
	Pattern int    // its place in the list
	Name    string // its id, or else its text
	Column  int    // of a mistake in SMARTS, in characters from 1; or 0
	Reason  string
}

func (e *PatternError) Error() string {
	if e.Column > 0 {
		return fmt.Sprintf("pattern %.200q, column %d: %s", e.Name, e.Column, e.Reason)
	}
	return fmt.Sprintf("pattern %.200q: %s", e.Name, e.Reason)
}

// Match calls found with each stored graph that contains each pattern, and returns
// a tally for each. If found is nil it only counts, and if found fails it stops with
// that error. The patterns share one pass over one state of the database, on all cores.
// One that takes far more work than is usual is put off until the others have finished.
//
// Matches come on the caller's goroutine as they are found, those of a pattern in the order
// of the index, which is not that of the ids but does not depend on the number of cores.
func (d *DB) Match(ctx context.Context, patterns []Pattern, opts *MatchOptions, found func(Match) error) (tallies []Tally, err error) {
	o := orZero(opts)
	err = d.read(ctx, func(ctx context.Context, s *state) error {
		if err := o.validate(); err != nil {
			return err
		}
		compiled, err := s.compile(patterns, o.Stereo)
		if err == nil {
			err = d.index(ctx, s)
		}
		if err != nil {
			return err
		}
		limited, cancel := (&searcher{timeout: o.Timeout}).limit(ctx)
		defer cancel()
		reached, err := s.match(limited, compiled, o, found)
		late := ctx.Err() == nil && limited.Err() != nil && errors.Is(err, context.DeadlineExceeded)
		if err != nil && !late {
			return err
		}
		for i, t := range reached {
			tallies = append(tallies, patterns[i].warn(Tally{Count: t.Count, Incomplete: !t.Complete, Slow: t.Slow && !t.Complete}))
		}
		return nil
	})
	return tallies, err
}

// warn gives a tally its warning. A SMARTS is doubted only if nothing contains it.
func (p Pattern) warn(t Tally) Tally {
	if p.SMARTS == "" {
		t.Warning = source.Doubt(p.Source)
	} else if t.Count == 0 && !t.Incomplete {
		t.Warning = smarts.Doubt(p.SMARTS)
	}
	return t
}

func (o *MatchOptions) validate() error {
	switch {
	case o.Limit < 0:
		return badOption("Limit", "the limit %d is negative", o.Limit)
	case o.Timeout < 0:
		return badOption("Timeout", "the timeout %v is negative", o.Timeout)
	}
	return nil
}

func (s *state) compile(patterns []Pattern, stereo bool) (compiled []*subgraph.Pattern, err error) {
	meta := s.Meta()
	for i, p := range patterns {
		var c *subgraph.Pattern
		switch {
		case p.SMARTS != "" && p.Graph != nil:
			err = errors.New("it has both SMARTS and a graph")
		case p.SMARTS != "" && meta.Graphs > 0 && meta.Settings.Directed:
			err = errors.New("SMARTS describes molecules, and this database has directed graphs: give the query as a graph, from a file or by its id")
		case p.SMARTS != "" || p.Graph == nil && p.ID == "":
			c, err = smarts.Parse(p.SMARTS, stereo)
		case p.Graph == nil:
			stored, err := s.byID(p.ID, store.AllFields)
			if p.Record = stored.Record; err != nil {
				return nil, err
			}
			fallthrough
		default:
			c, err = subgraph.OfRecord(p.Record, meta.Settings.GraphOptions(), stereo)
		}
		if err != nil {
			bad := &PatternError{Pattern: i, Name: cmp.Or(p.ID, p.SMARTS), Reason: err.Error()}
			if mistake, ok := errors.AsType[*smarts.Error](err); ok {
				bad.Column, bad.Reason = mistake.Column, mistake.Reason
			}
			return nil, bad
		}
		if meta.Graphs > 0 && c.Directed != meta.Settings.Directed {
			return nil, fmt.Errorf("%w: the pattern %.200q and the database's graphs must both be directed, or neither", ErrSchema, cmp.Or(p.ID, p.SMARTS))
		}
		compiled = append(compiled, c)
	}
	return compiled, nil
}

// match returns the tallies so far, even with an error. The state must have its index.
func (s *state) match(ctx context.Context, patterns []*subgraph.Pattern, o MatchOptions, found func(Match) error) ([]plan.Tally, error) {
	passed, err := s.filter(ctx, ScanOptions{Where: o.Where, Filter: o.Filter, Params: o.Params})
	if err != nil {
		return make([]plan.Tally, len(patterns)), err
	}
	options := plan.MatchOptions{Limit: o.Limit, Serials: o.Records, Mappings: true}
	if o.Progress != nil {
		options.Progress = func(done int) { o.Progress(Progress{Stage: "match", Done: done, Total: s.Meta().Graphs}) }
	}
	if found != nil {
		options.Found = func(hit plan.Match) (err error) {
			m := Match{hit.Pattern, graph.Record{ID: hit.ID}, hit.Mapping}
			if o.Records {
				if m.Record, err = s.Record(hit.Serial, store.AllFields); err != nil {
					return err
				}
			}
			return found(m)
		}
	}
	return s.contain(ctx, patterns, passed, options)
}

// contain runs the plan on the records that a filter has passed, or on all if that is nil.
func (s *state) contain(ctx context.Context, patterns []*subgraph.Pattern, passed bitset.Set, o plan.MatchOptions) ([]plan.Tally, error) {
	o.Only = passed
	o.Depict = func(serial uint64) (*molecule.Depiction, error) {
		r, err := s.Record(serial, store.GraphField|store.SourceField)
		return source.Depict(r), err
	}
	tallies, err := plan.Contain(ctx, s.index.Load().Index, patterns, o)
	return tallies, lsm.Classify(err)
}
