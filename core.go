package simdb

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/graph/detail"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/query/plan"
	"example.com/simdb/internal/similarity/subgraph"
)

// A core is common if a sample of the graphs says that commonShare of them contain it, and commonHits
// in all. A pass over the index decides graphsPerTest graphs in the time of one test of a record.
const (
	coreSample    = 64
	commonShare   = 1.0 / 8
	graphsPerTest = 35
)

var commonHits = 500_000 // which tests lower

// containing returns those records that pass the filter of a search and contain its pattern,
// or nil if it has neither. If the pattern is common in a large collection, it is left out of
// that, and returned as a core for the search to test. The state must have its index.
func (s *state) containing(ctx context.Context, o SearchOptions) (bitset.Set, *core, error) {
	var c *core
	if o.Contains != "" {
		var err error
		if c, err = s.core(ctx, o.Contains); err != nil {
			return nil, nil, err
		}
	}
	passed, err := s.filter(ctx, ScanOptions{Where: o.Where, Filter: o.Filter, Params: o.Params})
	if err != nil || c == nil || passed == nil && c.commonAmong(s.Meta().Graphs) || passed != nil && c.commonAmong(passed.Count()) {
		return passed, c, err
	}
	evaluate := func() (bitset.Set, error) { return s.allContaining(ctx, c.pattern, passed) }
	if o.Filter != nil {
		passed, err = evaluate()
	} else {
		passed, err = s.filters.Get(fmt.Sprintf("%q %#v contains %q", o.Where, o.Params, o.Contains), evaluate)
	}
	return passed, nil, err
}

func (s *state) allContaining(ctx context.Context, p *subgraph.Pattern, among bitset.Set) (bitset.Set, error) {
	hits := bitset.New(s.Meta().NextSerial)
	add := func(hit plan.Match) error { hits.Add(hit.Serial); return nil }
	if _, err := s.contain(ctx, []*subgraph.Pattern{p}, among, plan.MatchOptions{Serials: true, Found: add}); err != nil {
		return nil, err
	}
	return hits, nil
}

// A core is the pattern of some searches of one state, with what they have found out. They
// test the records that they meet until that has cost as much as finding all that contain it,
// and then do so. So they never spend much more than twice what the better way would have.
type core struct {
	text    string
	pattern *subgraph.Pattern
	share   float64 // of the sample, or 0 if none was taken

	verdicts sync.Map // from a serial number to a bool
	tests    atomic.Int64
	all      atomic.Pointer[bitset.Set] // once it is known
}

func (c *core) commonAmong(graphs int) bool {
	return c.share >= commonShare && c.share*float64(graphs) >= float64(commonHits)
}

// core returns that of a SMARTS. The state keeps the last that was common.
func (s *state) core(ctx context.Context, text string) (*core, error) {
	if c := s.lastCore.Load(); c != nil && c.text == text {
		return c, nil
	}
	patterns, err := s.compile([]Pattern{{SMARTS: text}}, false)
	if err != nil {
		return nil, err
	}
	c := &core{text: text, pattern: patterns[0]}
	if s.Meta().Graphs < commonHits {
		return c, nil
	}
	sample := func(yield func(uint64) bool) {
		for serial := uint64(1); yield(serial); serial += s.Meta().NextSerial/coreSample + 1 {
		}
	}
	test, sampled, hits := s.newCoreTest(ctx, c), 0, 0
	for r, err := range s.RecordsAmong(sample, s.Meta().NextSerial, store.GraphField|store.SourceField) {
		found := false
		if err == nil {
			found, err = test.match(r.Record)
		}
		if sampled++; err != nil {
			return nil, err
		} else if found {
			hits++
		}
	}
	if c.share = float64(hits) / float64(max(sampled, 1)); c.commonAmong(s.Meta().Graphs) {
		s.lastCore.Store(c)
	}
	return c, nil
}

// A coreTest tests the candidates of one query.
type coreTest struct {
	*core
	state *state
	ctx   context.Context

	mu      sync.Mutex
	err     error
	graph   flat.Graph
	details detail.Writer
	matcher subgraph.Matcher
}

func (s *state) newCoreTest(ctx context.Context, c *core) *coreTest {
	return &coreTest{core: c, state: s, ctx: ctx, details: detail.Writer{Options: s.Meta().Settings.GraphOptions()}}
}

// known returns whether a record contains the core, if that is known.
func (c *core) known(serial uint64) (contains, ok bool) {
	if all := c.all.Load(); all != nil {
		return all.Has(serial), true
	}
	verdict, ok := c.verdicts.Load(serial)
	return verdict == true, ok
}

// accepts reports whether a record may contain the core. After an error all may that have not
// been tested, so that a scan does not go on for want of rows; the hits must then be checked.
func (t *coreTest) accepts(serial uint64) bool {
	if contains, ok := t.known(serial); ok {
		return contains
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.err == nil {
		t.err = cmp.Or(t.ctx.Err(), t.decide(serial))
	}
	contains, ok := t.known(serial)
	return contains || !ok
}

func (t *coreTest) decide(serial uint64) error {
	if t.tests.Add(1)%int64(t.state.Meta().Graphs/graphsPerTest+1) == 0 { // again and again, if time runs out
		all, err := t.state.allContaining(t.ctx, t.pattern, nil)
		if err == nil {
			t.all.Store(&all)
			t.verdicts.Clear()
		}
		return err
	}
	r, err := t.state.Record(serial, store.GraphField|store.SourceField)
	if err != nil {
		return err
	}
	contains, err := t.match(r)
	if err == nil {
		t.verdicts.Store(serial, contains)
	}
	return err
}

func (t *coreTest) match(r graph.Record) (bool, error) {
	t.graph.Set(r.Graph)
	t.matcher.Load(string(t.graph.Pack(nil)), t.details.Details(&t.graph, r.Source), nil)
	return t.matcher.Match(t.ctx, t.pattern)
}

// and returns a test of the core and of another, which may be nil.
func (t *coreTest) and(selected func(serial uint64) bool) func(uint64) bool {
	return func(serial uint64) bool { return (selected == nil || selected(serial)) && t.accepts(serial) }
}

// search is that of an engine, among the graphs that contain the core.
func (t *coreTest) search(e *plan.Engine, g *graph.Graph, o plan.Options) (plan.Result, error) {
	o.Accept = t.and(o.Accept)
	found, err := e.Search(t.ctx, g, o)
	if t.err != nil {
		found.Hits = slices.DeleteFunc(found.Hits, func(h plan.Hit) bool { contains, _ := t.known(h.Serial); return !contains })
	}
	return found, cmp.Or(t.err, err)
}
