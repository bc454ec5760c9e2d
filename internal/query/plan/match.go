package plan

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/detail"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/similarity/subgraph"
)

// MatchOptions describe a search for the graphs that contain patterns.
type MatchOptions struct {
	scan.Selection
	Limit int // on the hits of each pattern, unless it is 0

	// Depict gives the stereo of a row, or nil if it is no molecule. It may be called from any goroutine.
	Depict func(serial uint64) (*molecule.Depiction, error)
	// Found, unless it is nil, is called on the caller's goroutine with each hit.
	Found func(Match) error
	// Progress, unless it is nil, is told there about how many rows have been passed.
	Progress func(done int)
	// Serials and Mappings say whether hits need those. With Mappings they have ids too.
	Serials, Mappings bool
}

// A Match is a graph that contains one pattern of a batch.
type Match struct {
	Pattern int
	Serial  uint64
	ID      string
	Mapping []int
}

// A Tally is what a search has found of one pattern.
type Tally struct {
	Count    int
	Complete bool // there are no more, or no more are wanted
	Slow     bool // it was put off to a later pass
}

const (
	pieceWork = 1 << 12 // a piece has leads with about so many pairs of a row and a pattern

	// In the first pass, a pattern may take so many steps in a block, and so many more for each
	// byte of the graphs that pass its screen. Each later pass allows passGrowth times as many.
	blockSteps = 1 << 16
	byteSteps  = 32
	passGrowth = 16
)

// Contain finds the graphs that contain each pattern, and returns their tallies, even
// with an error. The hits of a pattern come in the order of the index, however many cores look for them.
//
// The patterns share one pass over the index. One that takes far more steps than is usual is
// put off to a further pass that allows more, so that it cannot keep the others from finishing.
func Contain(ctx context.Context, x *scan.Index, patterns []*subgraph.Pattern, o MatchOptions) ([]Tally, error) {
	c := &containment{
		index: x, patterns: patterns, options: o, tallies: make([]Tally, len(patterns)),
		screens: make([]scan.Screen, len(patterns)), done: make([]atomic.Bool, len(patterns)),
	}
	err := parallel.For(ctx, len(patterns), func(_, i int) error {
		c.screens[i] = scan.Screen{Query: patterns[i].Screen(), Nodes: len(patterns[i].Atoms), Done: c.done[i].Load}
		return nil
	})
	for c.patience = 1; err == nil; c.patience *= passGrowth {
		open := 0
		for i, t := range c.tallies {
			if c.done[i].Store(t.Complete); !t.Complete {
				open++
			}
		}
		if open == 0 {
			break
		} else if open == 1 {
			c.patience = 0
		}
		err = c.pass(ctx, open)
	}
	return c.tallies, err
}

// A containment is one call of Contain.
type containment struct {
	index    *scan.Index
	patterns []*subgraph.Pattern
	options  MatchOptions
	screens  []scan.Screen
	tallies  []Tally

	done     []atomic.Bool // of each pattern: this pass has no more to do for it
	patience int           // the factor on the steps that this pass allows, or 0 for no limit
}

// pass looks for the open patterns. It leaves out the hits that an earlier pass has reported.
func (c *containment) pass(ctx context.Context, open int) (failure error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	seen := make([]int, len(c.patterns))
	pieces := func(yield func([]scan.Lead) bool) { failure = c.pieces(ctx, yield) }
	for p := range parallel.Map(pieces, func(leads []scan.Lead) *piece { return c.decide(ctx, leads) }) {
		if c.options.Progress != nil {
			c.options.Progress(min(p.passed, c.index.Len()))
		}
		var err error
		for at := 0; at < len(p.outcomes) && err == nil; at++ {
			i, overrun := p.outcomes[at].pattern, p.outcomes[at].overrun
			t := &c.tallies[i]
			if seen[i]++; c.done[i].Load() || !overrun && seen[i] <= t.Count {
				continue
			}
			if overrun {
				t.Slow = true
			} else if t.Count++; c.options.Found != nil {
				err = c.options.Found(p.hits[at])
			}
			if t.Complete = !overrun && t.Count == c.options.Limit; t.Complete || overrun {
				c.done[i].Store(true)
				open--
			}
		}
		if err != nil || open == 0 || p.err != nil {
			if cancel(); open > 0 {
				err = cmp.Or(err, p.err)
			}
			return err
		}
	}
	for i := range c.tallies {
		if failure == nil && !c.done[i].Load() {
			c.tallies[i].Complete = true
		}
	}
	return failure
}

// pieces yields the leads, a few at a time. The first pieces are small, since they may be all that a limit needs.
func (c *containment) pieces(ctx context.Context, yield func([]scan.Lead) bool) (err error) {
	var leads []scan.Lead
	work, enough := 0, 1
	for lead, failure := range c.index.Leads(ctx, c.screens) {
		if err = failure; err != nil {
			break
		}
		if leads, work = append(leads, lead), work+lead.Work(); work >= enough {
			if !yield(leads) {
				return nil
			}
			leads, work, enough = nil, 0, min(enough+work, pieceWork)
		}
	}
	if leads != nil {
		yield(leads)
	}
	return err
}

// An outcome is a hit of a pattern, or the end of its steps.
type outcome struct {
	pattern int32
	overrun bool
}

// A piece is the outcomes in some leads, up to any error.
type piece struct {
	outcomes []outcome
	hits     []Match // of each, if they are wanted
	passed   int     // rows before them
	err      error
}

// A matchWorker is the memory with which a piece is decided.
type matchWorker struct {
	scan.Screener
	subgraph.Matcher
	counts []int // of each pattern in the piece, or -1 once it has overrun
	steps  []int // that each has left in the block
}

var matchWorkers = sync.Pool{New: func() any { return new(matchWorker) }}

func (c *containment) decide(ctx context.Context, leads []scan.Lead) *piece {
	w, p := matchWorkers.Get().(*matchWorker), &piece{passed: leads[0].Passed}
	defer matchWorkers.Put(w)
	w.counts = append(w.counts[:0], make([]int, len(c.patterns))...)
	w.steps = append(w.steps[:0], w.counts...)
	var suspect *scan.Suspect
	depict := func() (*molecule.Depiction, error) {
		serial, err := suspect.Serial()
		if err != nil {
			return nil, err
		}
		return c.options.Depict(serial)
	}
	try := func(s *scan.Suspect) error {
		suspect = s
		w.Load(s.Packed, s.Details, depict)
		for _, i := range s.Screens {
			if limit := c.options.Limit; w.counts[i] < 0 || limit > 0 && w.counts[i] == limit || c.done[i].Load() {
				continue
			}
			w.steps[i] += c.patience * byteSteps * len(s.Packed)
			found, err := w.MatchWithin(ctx, c.patterns[i], &w.steps[i])
			if found || err == subgraph.ErrOverrun {
				err = c.keep(p, outcome{i, !found}, s, w)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	for i := 0; i < len(leads) && p.err == nil; i++ {
		for j := range w.steps {
			w.steps[j] = cmp.Or(c.patience*blockSteps, subgraph.Unlimited)
		}
		if p.err = ctx.Err(); p.err == nil {
			p.err = w.Suspects(c.index, leads[i], c.screens, c.options.Selection, try)
		}
	}
	if p.err == flat.ErrPacked || p.err == detail.ErrMalformed {
		p.err = segment.ErrMalformed
	}
	return p
}

// keep adds to a piece the outcome that a worker has just reached.
func (c *containment) keep(p *piece, o outcome, s *scan.Suspect, w *matchWorker) (err error) {
	if w.counts[o.pattern]++; o.overrun {
		w.counts[o.pattern] = -1
	}
	if c.options.Found != nil {
		hit := Match{Pattern: int(o.pattern)}
		if c.options.Mappings && !o.overrun {
			hit.ID, hit.Mapping = strings.Clone(s.ID()), w.Mapping()
		}
		if c.options.Serials {
			if hit.Serial, err = s.Serial(); err != nil {
				return err
			}
		}
		p.hits = append(p.hits, hit)
	}
	p.outcomes = append(p.outcomes, o)
	return nil
}
